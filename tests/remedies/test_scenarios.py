"""Cases in which other tools fail, mislead or stay silent. Counts are majority/minority rows."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, recall_score

from imbexplorer.evaluation.measure import pooled
from imbexplorer.evaluation.verdict import verdict
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.rows import Origin
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.preview import previews
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from support import synthetic


def cell_of(dataset, remedy, classifier="knn:k=5", **settings):
    (cell,) = run_study(Study((dataset,), (remedy,), (classifier,), **settings), jobs=1).cells
    assert cell.error is None
    return cell


def test_smote_on_noise_scores_chance_unless_it_leaks():
    cell = cell_of(synthetic((270, 30), numeric=10, shift=0), "smote", leak_check=True)
    assert pooled(cell, "roc_auc", 1) == pytest.approx(0.5, abs=0.12)
    assert pooled(cell.leaky, "roc_auc", 1) > 0.85


def test_k_is_lowered_where_a_fold_has_too_few_rows():
    cell = cell_of(synthetic((60, 6)), "smote:k=5")
    assert np.isfinite(pooled(cell, "roc_auc", 1))
    assert any("'c1'" in note and "k was lowered to 4" in note for note in cell.notes)


@pytest.mark.parametrize(
    "name", ["smote", "adasyn", "borderline-smote", "svm-smote", "kmeans-smote", "ga-smote", "rose"]
)
def test_a_class_of_one_row_is_named_and_duplicated(bench, name):
    done = bench.sample(synthetic((30, 1)), name)
    assert done.counts == [30, 30]
    assert set(done.new.origin) == {Origin.COPY}
    assert "'c1'" in done.notes
    assert "duplicated" in done.notes


@pytest.mark.parametrize(("counts", "shift"), [((40, 10), 20), ((52, 50), 1), ((100, 30), 1)])
def test_adasyn_gives_the_exact_amount(bench, counts, shift):
    done = bench.sample(synthetic(counts, shift=shift), "adasyn")
    assert done.counts == [counts[0]] * 2
    assert ("all rows seeded equally" in done.notes) == (shift == 20)


def test_nearmiss_3_shows_asked_and_achieved(bench):
    done = bench.sample(synthetic((200, 10)), 'nearmiss:version=3,counts={"c0":100}')
    assert done.counts[0] <= 30
    assert f"100 rows asked, {done.counts[0]} achieved" in done.notes


def test_nearmiss_2_needs_little_memory(bench):
    dataset = synthetic((100_000, 5_000))
    tracemalloc.start()
    counts = bench.sample(dataset, "nearmiss:version=2").counts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts == [5000, 5000]
    assert peak < 100e6


def test_smote_keeps_the_share_of_ones(bench):
    dataset = synthetic((2000, 200), numeric=30)
    new = bench.sample(
        replace(dataset, frame=dataset.frame.assign(x0=dataset.frame.groupby("class").cumcount() % 2.0)), "smote"
    ).new
    flags = new.numbers[:, 0] * new.encoding.scale[0] + new.encoding.centre[0]
    assert set(flags.round(5)) == {0, 1}
    assert flags.mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("numeric", [0, 3])
def test_smote_takes_nominal_and_blank_cells(bench, numeric):
    done = bench.sample(synthetic((90, 30), numeric=numeric, nominal=3, missing=0.2), "smote")
    seeds = done.before.take(done.new.parents[:, 0])
    assert done.counts == [90, 90]
    assert (np.isnan(done.new.numbers) == np.isnan(seeds.numbers)).all()
    assert ((done.new.codes < 0) == (seeds.codes < 0)).all()


@pytest.mark.parametrize(("spec", "after"), [("smote:ratio=2", [100, 50, 50]), ("random-under:ratio=2", [24, 24, 12])])
def test_a_ratio_applies_to_three_classes(spec, after):
    (preview,) = previews(to_matrix(synthetic((100, 40, 12))), spec, Conditions())
    assert preview.before.tolist() == [100, 40, 12]
    assert preview.after.tolist() == after


def test_enn_erases_no_class(bench):
    done = bench.sample(synthetic((60, 25, 10), shift=0), "enn")
    assert done.counts[1:] == [25, 10]
    assert "would have erased class 'c1'" in done.notes


def test_borderline_smote_says_when_there_is_no_border(bench):
    done = bench.sample(synthetic((60, 20), shift=20), "borderline-smote")
    assert done.counts == [60, 60]
    assert "no border rows" in done.notes


def test_a_threshold_after_smote_raises_recall(bench):
    def recall(spec):
        runs = (
            bench.predict(synthetic((2850, 150), shift=0.8, seed=seed), spec, "knn:k=15", train=1000)
            for seed in range(4)
        )
        return np.mean([recall_score(actual, prediction.predicted) for actual, prediction in runs])

    assert recall("smote+threshold") > 0.68
    assert recall("smote+threshold:recall=0.85") == pytest.approx(0.85, abs=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_smote_on_noise_is_no_gain(seed):
    study = Study((synthetic((270, 30), shift=0, seed=seed),), ("none", "smote"), ("logistic",))
    assert not verdict(run_study(study, jobs=1)).gain


def test_calibrate_corrects_the_risk_that_smote_inflates(bench):
    dataset = synthetic((1900, 100), shift=0.4)
    actual, inflated = bench.predict(dataset, "smote", train=1000)
    _, corrected = bench.predict(dataset, "smote+calibrate", train=1000)
    assert inflated.scores[:, 1].mean() > 0.3
    assert corrected.scores[:, 1].mean() == pytest.approx(0.05, abs=0.015)
    assert brier_score_loss(actual, corrected.scores[:, 1]) < brier_score_loss(actual, inflated.scores[:, 1]) / 3


def test_each_fold_shows_its_training_counts():
    cell = cell_of(synthetic((90, 10)), "smote")
    assert cell.counts_before.reshape(-1, 2).tolist() == [[81, 9]] * 10
    assert cell.counts_after.reshape(-1, 2).tolist() == [[81, 81]] * 10
