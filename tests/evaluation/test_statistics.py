"""Each test's numbers against scipy, scikit-learn or a plain loop."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from imbexplorer.evaluation.comparison import against_baseline, compare
from imbexplorer.evaluation.fold_test import _untied
from imbexplorer.evaluation.measure import AVERAGES, Measure, confusion, fold_rows, pooled
from imbexplorer.evaluation.ranks import Ranking, rank_remedies
from imbexplorer.evaluation.row_test import TRAINING_LUCK, Pair, score_interval
from imbexplorer.evaluation.significance import corrected_t_test, holm
from imbexplorer.evaluation.threshold import ThresholdSweep
from imbexplorer.scoring.metrics import METRICS
from support import scored

ORACLES = {
    "balanced_accuracy": lambda y, s, w: metrics.balanced_accuracy_score(y, s >= 0.5, sample_weight=w),
    "average_precision": lambda y, s, w: metrics.average_precision_score(y, s, sample_weight=w),
    "roc_auc": lambda y, s, w: metrics.roc_auc_score(y, s, sample_weight=w),
    "brier": lambda y, s, w: metrics.brier_score_loss(y, s, sample_weight=w),
}


def two_scores(sizes, seed=0):
    rng = np.random.default_rng(seed)
    actual = rng.permutation(np.repeat([0, 1], sizes))
    shared = rng.normal(1.5 * actual - 1)
    return actual, [stats.norm.cdf(shared + rng.normal(shift, 0.6, len(actual))) for shift in (-0.4, 0.2)]


def pair(made_up, actual, scores, **given):
    return made_up(actual, {("none", "knn"): scores[0], ("smote", "knn"): scores[1]}, **given).cells


def t_tested(cell, reference, measure):
    return compare([Pair(cell, reference)], measure, by_folds=True)[0]


def bootstrapped(cell, reference, measure):
    return compare([Pair(cell, reference)], measure)[0]


@pytest.mark.filterwarnings("error")
def test_a_folds_value_is_that_of_its_rows_alone(awkward):
    cell = awkward.cells[-1]
    holdout = cell.holdout
    alone = [
        scored(
            holdout.actual[rows],
            cell.predicted[repeat, rows],
            cell.scores[repeat, rows],
            probabilities=cell.probabilities,
            weights=None if holdout.weights is None else holdout.weights[rows],
            costs=holdout.costs,
        )
        for repeat, rows in fold_rows(holdout)
    ]
    for metric, of in itertools.product(METRICS, (0, 4, 5, *AVERAGES)):
        measure = Measure(metric, average=of) if of in AVERAGES else Measure(metric, holdout.labels[of])
        assert measure.by_fold(cell) == pytest.approx([pooled(fold, metric, of) for fold in alone], nan_ok=True)


@pytest.mark.parametrize("metric", ORACLES)
def test_the_corrected_t_test_is_a_paired_t_test_with_a_wider_error(made_up, metric):
    actual, scores = two_scores((300, 100), seed=1)
    plain, remedied = pair(made_up, actual, scores)
    folds = [plain.holdout.fold[0] == fold for fold in range(10)]
    before, after = ([ORACLES[metric](actual[rows], each[rows], None) for rows in folds] for each in scores)
    t = stats.ttest_rel(after, before).statistic * np.sqrt((1 / 10) / (1 / 10 + 1 / 9))
    comparison = t_tested(remedied, plain, Measure(metric))
    assert comparison.difference * t > 0
    assert comparison.p == pytest.approx(2 * stats.t.sf(abs(t), 9))


def test_without_spread_p_is_one_or_zero():
    assert corrected_t_test(np.zeros(10), 1 / 9) == 1
    assert corrected_t_test(np.full(10, 0.1), 1 / 9) == 0


def test_folds_that_agree_on_a_few_rows_get_no_mark(made_up):
    actual = np.repeat([0, 1], (600, 300))
    plain = np.tile(np.repeat([0.0, 1.0], 15), 30)
    remedied = np.r_[plain[:600], 1 - plain[600:]]
    remedied[615:618] = 1  # One more hit in each of three folds, among hundreds of changed answers.
    plain, remedied = pair(made_up, actual, [plain, remedied], folds=3)
    assert corrected_t_test(Measure().by_fold(remedied) - Measure().by_fold(plain), 1 / 2) == 0
    assert t_tested(remedied, plain, Measure()).p > 0.5


def test_holm_steps_down_and_skips_undefined_tests():
    adjusted = holm([0.01, 0.04, np.nan, 0.03, 0.005, 0.9])
    assert adjusted == pytest.approx([0.04, 0.09, np.nan, 0.09, 0.025, 0.9], nan_ok=True)
    assert holm([]) == []


def test_untied_precision_is_the_mean_over_all_orders_of_tied_rows(made_up):
    actual, scores = np.array([1, 0, 1, 1, 0, 0]), np.array([0.9, 0.9, 0.4, 0.4, 0.4, 0.1])
    cell = made_up(actual, {("none", "knn"): scores}, folds=1).cells[0]
    orders = [np.array([*a, *b, 0]) for a in itertools.permutations([0, 1]) for b in itertools.permutations(range(3))]
    expected = np.mean([metrics.average_precision_score(actual, scores + order / 100) for order in orders])
    assert _untied(cell, Measure("average_precision"), METRICS["average_precision"].untied) == pytest.approx([expected])


def test_breaking_ties_at_random_is_no_better_ranking(made_up):
    actual = np.repeat([0, 1], (2700, 300))
    plain, random = pair(made_up, actual, [np.zeros(3000), np.random.default_rng(3).random(3000)], folds=100)
    measure = Measure("average_precision")
    assert corrected_t_test(measure.by_fold(random) - measure.by_fold(plain), 1 / 99) < 0.001
    assert t_tested(random, plain, measure).p > 0.05
    assert bootstrapped(random, plain, measure).p > 0.05


def test_a_fold_without_the_class_gives_a_reason_and_no_mark(made_up):
    actual, scores = two_scores((60, 6))
    results = made_up(actual, {("none", "knn"): scores[0], ("smote", "knn"): scores[1]})
    assert not against_baseline(results, Measure())[0].untested
    (comparison,) = against_baseline(replace(results, study=replace(results.study, t_test=True)), Measure())
    assert np.isnan(comparison.p) and comparison.mark == ""
    assert comparison.untested == "some folds test no row of 'yes'; use fewer folds"


@pytest.mark.parametrize("metric", ORACLES)
@pytest.mark.parametrize(("sizes", "weighted"), [((200, 60), True), ((2500, 500), False)])
def test_the_bootstrap_has_the_spread_of_drawing_rows(made_up, metric, sizes, weighted):
    actual, scores = two_scores(sizes)
    rng = np.random.default_rng(1)
    weights = rng.uniform(0.2, 3, len(actual)) if weighted else np.ones(len(actual))
    plain, remedied = pair(made_up, actual, scores, folds=1, weights=weights if weighted else None)
    members = [np.flatnonzero(actual == label) for label in (0, 1)]
    differences = []
    for _ in range(120):
        rows = np.concatenate([rng.choice(each, len(each)) for each in members])
        before, after = (ORACLES[metric](actual[rows], each[rows], weights[rows]) for each in scores)
        differences.append(after - before)
    assert Pair(remedied, plain).error(Measure(metric)) == pytest.approx(np.std(differences), rel=0.25)


def test_copies_within_a_group_add_no_certainty(made_up):
    actual, scores = two_scores((150, 50))
    once = pair(made_up, actual, scores, folds=1)
    copied = [np.repeat(actual, 9), [np.repeat(each, 9) for each in scores]]
    grouped = pair(made_up, *copied, folds=1, groups=np.repeat(np.arange(200), 9))
    ungrouped = pair(made_up, *copied, folds=1)
    errors = [Pair(*cells).error(Measure()) for cells in (once, grouped, ungrouped)]
    assert errors[1] == pytest.approx(errors[0], rel=0.15)
    assert errors[2] == pytest.approx(errors[0] / 3, rel=0.2)


def test_five_hits_out_of_five_prove_nothing(made_up):
    actual = np.repeat([0, 1], (100, 5))
    plain, eager = pair(made_up, actual, [np.zeros(105), np.r_[np.arange(100) < 60, np.ones(5)]], folds=1)
    assert bootstrapped(eager, plain, Measure()).p > 0.05


@pytest.mark.parametrize("remedies", [3, 5, 12])
def test_friedman_and_the_critical_difference_equal_scipy(remedies):
    scores = (np.random.default_rng(remedies).normal(size=(9, remedies)) + np.arange(remedies) / 2).round()
    ranking = Ranking(tuple(map(str, range(remedies))), scores)
    assert ranking.ranks == pytest.approx(stats.rankdata(-scores, axis=1))
    assert (ranking.statistic, ranking.p) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))
    q = stats.studentized_range.ppf(0.95, remedies, np.inf) / np.sqrt(2)
    assert ranking.critical_difference == pytest.approx(q * np.sqrt(remedies * (remedies + 1) / (6 * 9)))


def test_wins_ties_losses_and_wilcoxon_equal_a_recount():
    gains = np.array([0.05, 0.02, 0, -0.01, 0.07, 0.03, 0.04, 0.06])
    plain = np.linspace(0.6, 0.8, 8)
    records = Ranking(("none", "a", "b"), np.c_[plain, plain + gains, plain]).records("none")
    signs = np.array(list(itertools.product((0, 1), repeat=7)))
    exact = 2 * np.mean(signs @ np.arange(1, 8) <= 1)  # The one loss has rank 1.
    assert records["a"] == pytest.approx((6, 1, 1, exact, 2 * exact))
    assert records["b"] == (0, 8, 0, 1, 1)


def test_a_scores_interval_is_the_binomial_one_widened_for_training_luck(made_up):
    actual, scores = two_scores((900, 300))
    cell, _ = pair(made_up, actual, scores)
    recall = Measure("recall").pooled(cell)
    reach = TRAINING_LUCK * 1.96 * np.sqrt(recall * (1 - recall) / 300)
    assert score_interval(cell, Measure("recall")) == pytest.approx((recall - reach, recall + reach), abs=reach / 10)


def test_intervals_widen_for_independent_comparisons_but_not_for_copies(made_up):
    actual, (plain, remedied) = two_scores((900, 300))
    first, reference = pair(made_up, actual, [remedied, plain])
    rng = np.random.default_rng(0)
    others = [replace(first, predicted=rng.integers(2, size=(1, 1200))) for _ in range(80)]

    def width(further):
        test = compare([Pair(first, reference), *further], Measure())[0]
        return test.high - test.low

    assert width([Pair(replace(first), reference) for _ in range(40)]) == pytest.approx(width([]))
    error = Pair(first, reference).error(Measure())
    independent = width(list(map(Pair, others[:40], others[40:])))
    assert independent == pytest.approx(2 * stats.norm.isf(0.05 / 41) * error, rel=0.05)


@pytest.mark.parametrize("metric", [*ORACLES, "f1", "precision"])
def test_a_mark_means_that_the_interval_excludes_zero(made_up, metric):
    for seed in range(6):
        actual, scores = two_scores((120, 40), seed)
        test = bootstrapped(*pair(made_up, actual, scores), Measure(metric))
        assert test.low < test.difference < test.high
        assert bool(test.mark) == (test.low > 0 or test.high < 0)


def test_one_class_against_the_rest_has_scikit_learns_balanced_accuracy(awkward):
    cell = awkward.cells[-1]
    truth, weights = cell.holdout.actual == cell.holdout.positive, cell.holdout.weights
    called = cell.predicted == cell.holdout.positive
    expected = np.mean([metrics.balanced_accuracy_score(truth, each, sample_weight=weights) for each in called])
    assert pooled(cell, "class_balanced_accuracy") == pytest.approx(expected)


def test_cliques_join_only_remedies_within_the_critical_difference():
    ranking = Ranking(tuple("abcd"), np.tile([4.0, 3, 2, 1], (10, 1)))
    assert ranking.cliques == [(1, 2), (2, 3), (3, 4)]
    assert "Ahead of the baseline by that much: a and b." in ranking.text("d")
    tied = Ranking(tuple("ab"), np.ones((3, 2)))
    assert tied.p == 1 and "do not differ" in tied.text("a")


def test_ranks_prefer_low_values_where_those_are_better_and_skip_incomplete_data_sets(several):
    ranking = rank_remedies(replace(several, cells=several.cells[:-1]), Measure("fp_rate"))
    assert len(ranking.ranks) == 5
    assert ranking.mean_ranks[ranking.remedies.index("none")] == 1


def test_the_threshold_sweep_counts_like_a_loop(made_up):
    actual, (scores, _) = two_scores((200, 40))
    scores = scores.round(1)
    sweep = ThresholdSweep.of(made_up(actual, {("none", "knn"): scores}, costs=np.array([[0, 2], [7, 0]])).cells[0])
    thresholds = np.array([-1, 0, 0.1, 0.25, 0.5, 0.9, 1, 2])
    expected = [metrics.confusion_matrix(actual, scores >= t, labels=[1, 0]) for t in thresholds]
    assert np.array_equal(sweep.confusions(thresholds), expected)

    def cost(threshold):
        return (7 * ((scores < threshold) & (actual == 1)) + 2 * ((scores >= threshold) & (actual == 0))).mean()

    assert sweep.metrics(thresholds)["cost"] == pytest.approx(list(map(cost, thresholds)))
    assert cost(sweep.cheapest()) == pytest.approx(min(map(cost, np.linspace(0, 1.1, 111))))
    assert replace(sweep, miss_cost=0).confusions(np.array([replace(sweep, miss_cost=0).cheapest()]))[0, 1, 0] == 0


def test_the_sweep_of_ranking_scores_starts_at_the_cells_own_decisions(course):
    cell = course.cell("smote:percent=200", "svm")
    sweep = ThresholdSweep.of(cell)
    assert not cell.probabilities
    assert np.array_equal(sweep.confusions(np.array([sweep.start]))[0], confusion(cell)[::-1, ::-1])
