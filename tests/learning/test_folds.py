import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbexplorer.core.errors import StudyError
from imbexplorer.data.dataset import Dataset
from imbexplorer.learning.folds import assign_folds, training_share
from imbexplorer.learning.inputs import default_positive
from imbexplorer.study.planning import plan_splits
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.study import Study
from support import ROOT, synthetic

WEKA = json.loads((ROOT / "tests/fixtures/weka-answers.json").read_text())


def holdout_of(dataset, seed=1, **protocol):
    return plan_splits(Study((dataset,), protocol=Protocol(**protocol), seed=seed), dataset)[1]


def grouped(dataset, groups):
    return replace(dataset, frame=dataset.frame.assign(who=np.asarray(groups, float)), roles={"who": "group"})


@pytest.mark.parametrize("case", WEKA["folds"], ids=lambda case: str(case["rows"]))
def test_folds_hold_the_same_rows_as_wekas(case):
    row = np.arange(case["rows"])
    y = np.maximum(0, (row * row + row // 3) % 11 - (11 - case["classes"]))
    if case["missing_every"]:
        y[:: case["missing_every"]] = -1
    labels = pd.Categorical.from_codes(y, [f"c{label}" for label in range(case["classes"])])
    dataset = Dataset("rows", pd.DataFrame({"x": row.astype(float), "c": labels}), "c")
    holdout = holdout_of(dataset, case["seed"], folds=case["folds"])
    recorded = holdout.positions < len(case["first_rows"])
    assert holdout.fold[0][recorded].tolist() == [int(case["first_rows"][at]) for at in holdout.positions[recorded]]


@given(st.lists(st.integers(1, 40), min_size=2, max_size=5), st.integers(2, 10), st.integers(0, 10**6))
def test_every_class_is_spread_evenly(counts, folds, seed):
    y = np.repeat(np.arange(len(counts)), counts)
    fold = assign_folds(y, folds, seed)
    for label in range(len(counts)):
        assert np.ptp(np.bincount(fold[y == label], minlength=folds)) <= 1


@given(st.integers(0, 10**6), st.integers(5, 40))
def test_groups_stay_whole_and_no_fold_is_empty(seed, group_count):
    rng = np.random.default_rng(seed)
    groups = np.concatenate([np.arange(group_count), rng.integers(0, group_count, 100)])
    y = (rng.random(group_count) < 0.3).astype(int)[groups]
    fold = assign_folds(y, 5, seed, groups)
    assert len(set(zip(groups, fold, strict=True))) == group_count
    assert set(fold) == set(range(5))


def test_grouped_folds_are_stratified():
    groups = np.repeat(np.arange(100), 3)
    y = (groups < 20).astype(int)
    assert np.bincount(assign_folds(y, 10, 1, groups)[y == 1]).tolist() == [6] * 10


def test_a_split_is_stratified():
    y = np.repeat([0, 1, 2], [100, 20, 2])
    assert np.bincount(y[training_share(y, 70, 1)]).tolist() == [70, 14, 1]


def test_a_split_in_file_order_tests_the_last_rows():
    assert holdout_of(synthetic((80, 20)), split=70, keep_order=True).positions.tolist() == list(range(70, 100))


@pytest.mark.parametrize("keep_order", [False, True])
def test_a_split_never_tests_a_training_group(keep_order):
    holdout = holdout_of(grouped(synthetic((80, 20)), np.arange(100) // 4), split=70, keep_order=keep_order)
    assert set(np.unique(holdout.positions // 4, return_counts=True)[1]) == {4}
    assert 24 <= len(holdout.positions) <= 36


def test_each_repeat_is_the_next_seed():
    dataset = synthetic()
    assert np.array_equal(holdout_of(dataset, 5, repeats=3).fold[2], holdout_of(dataset, 7).fold[0])


def test_too_many_folds_are_refused():
    with pytest.raises(StudyError, match="10 folds need 10 rows, but there are 7"):
        holdout_of(synthetic((4, 3)))
    with pytest.raises(StudyError, match="need 10 groups, but there are 3"):
        holdout_of(grouped(synthetic(), np.arange(120) % 3))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [({"a": 3481, "b": 194, "c": 95, "d": 2}, "c"), ({"a": 60, "b": 6}, "b"), ({"a": 20, "b": 0, "c": 20}, "a")],
)
def test_the_class_of_interest(counts, expected):
    assert default_positive(counts, 10) == expected
