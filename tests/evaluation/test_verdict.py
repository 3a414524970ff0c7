from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from imbexplorer.evaluation.verdict import verdict, verdicts
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from support import synthetic

ACTUAL = np.repeat([0, 1], (1800, 200))
NOISE = np.random.default_rng(0).normal(size=2000)


def scores(separation, offset):
    return norm.cdf(NOISE + separation * (ACTUAL - 0.5) + offset)


def judged(data, protocol):
    study = Study((data,), ("none", "smote", "random-under"), ("logistic", "naive-bayes", "knn"), protocol)
    return verdict(run_study(study, jobs=1))


@pytest.mark.parametrize(
    ("counts", "protocol"), [((135, 25), Protocol()), ((135, 25), Protocol(split=66)), ((30, 6), Protocol(2))], ids=str
)
def test_noise_is_rarely_called_a_gain(counts, protocol):
    assert sum(judged(synthetic(counts, shift=0, seed=seed), protocol).gain for seed in range(30)) <= 1


@pytest.mark.parametrize("protocol", [Protocol(), Protocol(split=66)], ids=str)
def test_real_gains_are_found(protocol):
    assert all(judged(synthetic((3000, 200), shift=0.6, seed=seed), protocol).gain for seed in range(2))


def test_a_moved_threshold_is_named_with_its_trade_in_rows(made_up):
    plain, moved = scores(2, -2), scores(2, 0)
    found = verdict(made_up(ACTUAL, {("none", "knn"): plain, ("smote", "knn"): moved}))
    more = (moved >= 0.5) & (plain < 0.5)
    assert found.gain and found.headline == "A remedy helped."
    assert (
        f"finds {more[1800:].sum()} more of the 200 'yes' rows, at {more[:1800].sum()} more false alarms" in found.text
    )
    assert "mainly the threshold moved" in found.text


def test_a_real_but_slight_gain_says_how_slight(made_up):
    plain = np.where(np.arange(20_000) % 2, 0.9, 0.1)
    remedied = np.where(np.arange(20_000) >= 19_800, 0.9, plain)
    found = verdict(made_up(np.repeat([0, 1], 10_000), {("none", "knn"): plain, ("smote", "knn"): remedied}, folds=1))
    assert found.gain and found.headline == "A remedy helped, but only by 0.005 in balanced accuracy."


def test_more_recall_alone_is_a_trade(made_up):
    found = verdict(made_up(ACTUAL, {("none", "knn"): scores(0, -2), ("smote", "knn"): scores(0, 0)}))
    assert not found.gain
    assert found.headline == "Nothing helped beyond noise." and "a trade" in found.text


def test_a_better_ranking_is_a_gain_even_with_the_same_decisions(made_up):
    found = verdict(made_up(ACTUAL, {("none", "knn"): scores(0.5, -7), ("smote", "knn"): scores(2.5, -7)}))
    assert found.headline == "A remedy helped the ranking."
    assert [gain.measure.metric for gain in found.gains] == ["average_precision"]


@pytest.mark.parametrize(
    ("separation", "words"), [(2, "only catches up with SVM with no remedy"), (3, "still trails plain svm")]
)
def test_catching_up_with_another_plain_classifier_is_said(made_up, separation, words):
    cells = {("none", "knn"): scores(2, -2), ("none", "svm"): scores(separation, 0), ("smote", "knn"): scores(2.01, 0)}
    found = verdict(made_up(ACTUAL, cells))
    assert found.gain and words in found.text and "best plain classifier" in found.headline
    assert "leaves out 1 cell" in found.text


def test_an_own_learner_must_beat_the_best_plain_classifier(made_up):
    cells = {("none", "knn"): scores(0, 0), ("none", "svm"): scores(2, 0), ("rusboost", None): scores(2, 0)}
    assert not verdict(made_up(ACTUAL, cells)).gain


def test_the_users_costs_replace_balanced_accuracy(made_up):
    cells = {("none", "knn"): scores(2, -2), ("smote", "knn"): scores(2, 0)}
    found = verdict(made_up(ACTUAL, cells, costs=np.array([[0, 5], [1, 0]])))
    assert not found.gain and "is worse than k-NN with no remedy" in found.text and "cost per row" in found.text


def test_both_metrics_and_all_cells_are_one_family(made_up):
    cells = {("none", "knn"): scores(2, -2), **{(name, "knn"): scores(2, 0) for name in ("smote", "adasyn", "enn")}}
    gain = verdict(made_up(ACTUAL, cells)).gains[0]
    assert gain.adjusted_p == pytest.approx(6 * gain.p)


def test_there_is_no_verdict_without_both_sides(course):
    for kept in (["none"], ["spread:ratio=1"], []):
        assert verdict(replace(course, cells=tuple(cell for cell in course.cells if cell.remedy in kept))) is None


def test_leaky_cells_never_enter_the_verdict(awkward):
    without = replace(awkward, cells=tuple(replace(cell, leaky=None) for cell in awkward.cells))
    assert any(cell.leaky for cell in awkward.cells) and verdict(awkward).text == verdict(without).text


def test_resampled_data_is_called_optimistic_first(optimistic):
    assert verdict(optimistic).headline.startswith("Optimistic")


def test_each_data_set_has_its_own_verdict(several):
    assert [found.dataset for found in verdicts(several)] == list(several.study.by_name)


def test_a_best_cell_that_only_the_table_marks_is_explained(made_up, monkeypatch):
    plain = {("none", name): scores(2, -2) for name in ("knn", "svm")}
    results = made_up(ACTUAL, plain | {("smote", "knn"): scores(2, -1), ("smote", "svm"): scores(2, 0)})
    for p, explained in ((0.03, True), (0.001, False)):

        def with_p(cell, reference, measure, difference, p=p):
            return (1.0 if measure.metric == "average_precision" else p if cell.classifier == "svm" else 1e-6), ""

        monkeypatch.setattr("imbexplorer.evaluation.comparison._over_folds", with_p)
        found = verdict(results)
        assert found.gain and found.best.classifier == "svm"
        assert ("A mark in the table" in found.text) == explained
