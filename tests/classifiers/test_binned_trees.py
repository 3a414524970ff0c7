import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from imbexplorer.classifiers.base import learner
from imbexplorer.classifiers.binned_tree import BinnedTree
from imbexplorer.classifiers.binning import BINS, Binning, Flags
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.pipeline.conditions import Conditions
from support import synthetic


def rows_of(dataset):
    return Conditions().rows(to_matrix(dataset))


def coarse_rows(counts, seed):
    """Few enough values for a bin each, and weights that leave no two splits tied."""
    rows = rows_of(synthetic(counts, nominal=2, missing=0.05, shift=0.6, seed=seed))
    return replace(rows, numbers=rows.numbers.round(1), weights=np.random.default_rng(seed).uniform(1, 3, len(rows)))


@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans(), st.sampled_from([1, 2, 3, None]), st.integers(1, 9))
def test_a_tree_equals_scikit_learns(seed, classes, entropy, depth, leaf):
    rows = coarse_rows((150, 60, 30, 20)[:classes], seed)
    bins, rng = Binning.fit(rows).of(rows), np.random.default_rng(seed)
    settings = {"depth": depth, "leaf": leaf, "entropy": entropy, "flags": Flags.of(bins, len(bins))}
    ours = BinnedTree.grow(bins, rows, np.arange(len(rows)), rows.weights, rng, **settings)
    criterion = "entropy" if entropy else "gini"
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=depth, min_samples_leaf=leaf, random_state=0)
    assert ours.scores(bins) == pytest.approx(theirs.fit(rows.view, rows.y, rows.weights).predict_proba(rows.view))


@pytest.mark.parametrize(("classes", "leaf", "random_cuts"), [(2, 1, False), (3, 4, False), (2, 2, True)])
def test_tallying_flags_changes_no_split(classes, leaf, random_cuts):
    rows = rows_of(synthetic((1500, 400, 200)[:classes], numeric=2, nominal=6, missing=0.05, shift=0.4))
    binning = Binning.fit(rows)
    bins, times = binning.of(rows), np.random.default_rng(0).poisson(1, len(rows))
    assert np.array_equal(
        bins, [edges.searchsorted(each) for edges, each in zip(binning.edges, rows.view.T, strict=True)]
    )
    index, flags = np.flatnonzero(times), Flags.of(bins, len(bins))
    assert len(flags.raised_bin) == len(bins) - 2
    if random_cuts:  # A flag has one cut and draws none, so the trees differ; they must still count rightly.
        settings = {"leaf": leaf, "tried": 3, "middles": binning.middles(), "flags": flags}
        tree = BinnedTree.grow(bins, rows, index, times[index], np.random.default_rng(1), **settings)
        assert times @ tree.scores(bins) == pytest.approx(np.bincount(rows.y, times))
        return
    plain, quick = (
        BinnedTree.grow(bins, rows, index, times[index], np.random.default_rng(1), leaf=leaf, tried=3, flags=each)
        for each in (None, flags)
    )
    assert np.array_equal(plain.splits, quick.splits)
    assert np.array_equal(plain.values, quick.values)


@pytest.mark.parametrize(("counts", "depth", "rate"), [((200, 60), 1, 1), ((200, 60), 2, 0.3), ((150, 60, 40), 1, 0.5)])
def test_adaboost_equals_scikit_learns(counts, depth, rate):
    rows = coarse_rows(counts, 0)
    spec = CLASSIFIERS.parse(f"adaboost:depth={depth},rate={rate}")
    ours = learner(*spec.steps)(rows, Conditions().context(to_matrix(synthetic()))).predict(rows)
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), learning_rate=rate, random_state=0)
    expected = theirs.fit(rows.view, rows.y, rows.weights).decision_function(rows.view)
    assert (2 * ours.scores[:, 1] if len(counts) == 2 else ours.scores) == pytest.approx(expected)
    assert np.array_equal(ours.predicted, theirs.predict(rows.view))


def test_each_column_is_tried_equally_often_and_constant_ones_never_end_a_tree():
    dataset = synthetic((60, 60), numeric=3)
    rows = rows_of(replace(dataset, frame=dataset.frame.assign(**{f"flat{n}": 0.0 for n in range(20)})))
    bins, rng, everyone = Binning.fit(rows).of(rows), np.random.default_rng(0), np.arange(len(rows))
    trees = [BinnedTree.grow(bins, rows, everyone, np.ones(len(rows)), rng, tried=1) for _ in range(900)]
    assert np.bincount([tree.splits[0, 0] for tree in trees]) == pytest.approx([300] * 3, abs=45)
    assert all(np.array_equal(tree.scores(bins)[:, 1], rows.y) for tree in trees)


def test_a_rare_class_gets_its_share_of_the_bins():
    rows = rows_of(synthetic((30000, 100), numeric=1, shift=8))
    (bins,) = Binning.fit(rows).of(rows)
    assert bins.max() < BINS
    assert len(np.unique(bins[rows.y == 1])) > 0.45 * BINS
    assert (np.diff(bins[np.argsort(rows.view[:, 0])].astype(int)) >= 0).all()


def test_forests_work_where_the_compiled_code_cannot_be_saved(tmp_path):
    resource = pytest.importorskip("resource")
    code = "import imbexplorer as imb; print(imb.run(imb.sample('course'), 'none', 'forest:trees=2').cells[0].error)"
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert done.stdout == "None\n", done.stderr
    assert not list(tmp_path.rglob("*.nbc"))
