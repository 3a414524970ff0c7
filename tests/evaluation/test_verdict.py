import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from imbexplorer.evaluation.comparison import against_baseline, decision_measure
from imbexplorer.evaluation.measure import Measure, confusion
from imbexplorer.evaluation.verdict import verdict, verdicts
from imbexplorer.reports.documents.as_json import results_json
from imbexplorer.reports.documents.methods import methods_text
from imbexplorer.reports.tables.comparisons import comparison_table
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


def test_a_gain_is_told_in_rows_and_a_moved_threshold_is_named(made_up):
    plain, moved = scores(2, -2), scores(2, 0)
    found = verdict(made_up(ACTUAL, {("none", "knn"): plain, ("smote", "knn"): moved}))
    more = (moved >= 0.5) & (plain < 0.5)
    assert (found.outcome, found.headline) == ("helped", "Use k-NN with SMOTE.")
    assert found.lines[0] == (
        f"It finds {(moved[1800:] >= 0.5).sum()} of the 200 'yes' rows, {more[1800:].sum()} more than without the "
        f"remedy, at {more[:1800].sum()} more false alarms."
    )
    assert found.lines[1].startswith("The gain is clear") and "mainly the threshold moved" in " ".join(found.why)


def test_a_real_but_slight_gain_says_how_slight_and_is_not_recommended(made_up):
    actual = np.repeat([0, 1], 10_000)
    plain = np.where(np.arange(20_000) % 4, actual, 1 - actual).astype(float)
    remedied = np.where(np.arange(20_000) >= 19_600, 1, plain)
    found = verdict(made_up(actual, {("none", "knn"): plain, ("smote", "knn"): remedied}, folds=1))
    assert found.gain and "by only 0.005 in balanced accuracy" in found.text and found.recommended.remedy == "none"


def test_more_recall_alone_is_no_gain(made_up):
    found = verdict(made_up(ACTUAL, {("none", "knn"): scores(0, -2), ("smote", "knn"): scores(0, 0)}))
    assert not found.gain and found.headline == "No model does clearly better than guessing."


def test_a_lower_cost_on_noise_is_no_gain(made_up):
    cells = {("none", "knn"): scores(0, -2), ("smote", "knn"): scores(0, 2)}
    results = made_up(ACTUAL, cells, costs=np.array([[0, 1], [50, 0]]))
    assert against_baseline(results, Measure("cost"))[0].better and not verdict(results).gain


def test_a_gain_is_denied_only_where_it_is_ruled_out(made_up):
    def outcome(rows):
        cells = {("none", "knn"): scores(2, 0)[rows], ("smote", "knn"): scores(2, 0.02)[rows]}
        return verdict(made_up(ACTUAL[rows], cells))

    many, few = outcome(slice(None)), outcome(slice(None, None, 10))
    assert many.outcome == "no-gain" and "more than 0.02 in balanced accuracy is ruled out" in many.text
    assert many.headline == "Use k-NN with no remedy."
    assert few.outcome == "unclear" and re.search(r"by up to 0\.\d+; roughly \d+ more 'yes' rows", few.text)


def test_the_rows_said_to_settle_it_do(made_up):
    def judged_on(rows):
        cells = {("none", "knn"): scores(2, -1)[rows], ("smote", "knn"): scores(2, -0.5)[rows]}
        return verdict(made_up(ACTUAL[rows], cells))

    rows = np.arange(0, 2000, 10)
    more = int(re.search(r"roughly (\d+) more", judged_on(rows).text)[1])
    assert judged_on(np.tile(rows, 1 + math.ceil(more / 20))).outcome != "unclear"


def test_a_better_ranking_alone_is_pointed_out(made_up):
    cells = {("none", "knn"): scores(0.5, -7), ("smote", "knn"): scores(3, -7), ("none", "svm"): scores(1, 0)}
    found = verdict(made_up(ACTUAL, cells))
    assert not found.gain and "k-NN with SMOTE does rank the rows clearly better" in found.text


@pytest.mark.parametrize("separation", [2, 3])
def test_the_simplest_choice_is_recommended_where_it_is_as_good(made_up, separation):
    cells = {("none", "knn"): scores(2, -2), ("none", "svm"): scores(separation, 0), ("smote", "knn"): scores(2.01, 0)}
    found = verdict(made_up(ACTUAL, cells))
    assert found.gain and found.headline == "Use SVM with no remedy." and "clearly helps k-NN" in found.text
    assert found.recommended.key[1:] == ("none", "svm") and "leaves out 1 combination" in found.why[-1]


def test_an_own_learner_must_beat_the_best_plain_classifier(made_up):
    cells = {("none", "knn"): scores(0, 0), ("none", "svm"): scores(2, 0), ("rusboost", None): scores(2, 0)}
    assert not verdict(made_up(ACTUAL, cells)).gain


def test_the_users_costs_replace_balanced_accuracy(made_up):
    cells = {("none", "knn"): scores(2, -2), ("smote", "knn"): scores(2, 0)}
    found = verdict(made_up(ACTUAL, cells, costs=np.array([[0, 5], [1, 0]])))
    assert found.outcome == "no-gain" and "cost per row" in found.text
    assert found.lines[-1] == "Clearly worse than with no remedy: k-NN with SMOTE."


@pytest.mark.parametrize("t_test", [False, True])
def test_table_and_verdict_show_one_test_and_one_count(course, t_test):
    results = replace(course, study=replace(course.study, t_test=t_test))
    for text in (verdict(results).why, comparison_table(results, "balanced_accuracy").notes):
        assert re.findall(r"(\d+) (?:comparisons|tests)", " ".join(text)) == ["6"]
        assert ("t-test" in " ".join(text), "bootstrap" in " ".join(text)) == (t_test, not t_test)
    assert ("Nadeau" in methods_text(results)) == t_test


def test_a_chosen_class_is_judged_by_and_the_others_are_named():
    data = synthetic((900, 300, 150), shift=0.5, labels=["large", "middle", "small"])
    study = Study((data,), ("none", "random-under"), ("logistic",), Protocol(3))
    for positive, metric in ((None, "balanced_accuracy"), ("middle", "class_balanced_accuracy")):
        results = run_study(replace(study, positive=positive), jobs=1)
        change = np.diagonal(confusion(results.cells[1]) - confusion(results.cells[0]))
        assert decision_measure(results).metric == metric
        assert f"{-change[0]:.0f} fewer of 'large'" in verdict(results).text
        assert all(f"'{label}'" in verdict(results).text for label in ("middle", "small"))


def test_a_give_away_withholds_the_verdict_unless_the_user_vouches():
    data = synthetic((120, 40))
    leaked = replace(data, frame=data.frame.assign(answer=data.frame[data.class_name].cat.codes.astype(float)))
    study = Study((leaked,), ("none", "smote"), ("naive-bayes",), Protocol(3))
    doubted, vouched = (verdict(run_study(replace(study, vouch=vouch), jobs=1)) for vouch in (False, True))
    assert doubted.outcome == "withheld" and "'answer'" in doubted.text and "Use " not in doubted.text
    assert vouched.outcome != "withheld" and vouched.headline.startswith("Optimistic if 'answer'")


def test_the_json_has_the_outcome_and_the_tables_intervals(course):
    found = results_json(course)
    assert found["verdicts"][0]["outcome"] == verdict(course).outcome
    field, result = comparison_table(course, "recall").rows[-1][-1], found["results"][-1]
    change, own = result["against_baseline"]["recall"], result["intervals"]["recall"]
    assert (change["low"], change["high"]) == (field.extras["difference low"], field.extras["difference high"])
    assert change["low"] < change["difference"] < change["high"] and own["low"] < field.value < own["high"]


def test_there_is_no_verdict_without_both_sides(course):
    for kept in (["none"], ["spread:ratio=1"], []):
        assert verdict(replace(course, cells=tuple(cell for cell in course.cells if cell.remedy in kept))) is None


def test_leaky_cells_never_enter_the_verdict(awkward):
    without = replace(awkward, cells=tuple(replace(cell, leaky=None) for cell in awkward.cells))
    assert any(cell.leaky for cell in awkward.cells) and verdict(awkward).text == verdict(without).text


def test_resampled_data_gets_no_verdict_even_if_vouched_for(optimistic):
    found = verdict(replace(optimistic, study=replace(optimistic.study, vouch=True)))
    assert found.outcome == "withheld" and "optimistic" in found.text


def test_each_data_set_has_its_own_verdict(several):
    assert [found.dataset for found in verdicts(several)] == list(several.study.by_name)
