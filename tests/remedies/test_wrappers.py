"""Weights, costs, thresholds, calibration, ensembles, and how chains nest."""

from dataclasses import fields, replace

import numpy as np
import pytest
from imblearn.ensemble import BalancedRandomForestClassifier, EasyEnsembleClassifier, RUSBoostClassifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import balanced_accuracy_score, brier_score_loss, f1_score, recall_score, roc_auc_score
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from imbexplorer.classifiers.base import learner
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.core.errors import SpecError
from imbexplorer.learning.contracts import Prediction
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.preparation import Preparation
from imbexplorer.learning.rows import Origin
from imbexplorer.learning.state import STORED
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.pipeline import Pipeline
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.remedies.chain import split_chain, split_samplers, wrap
from imbexplorer.remedies.inner import held_out
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

DATA = synthetic((4500, 500), shift=0.8)
COSTS = '{"c1":{"c0":4}}'


class Spy:
    """A learner that records what it is given. Its score for the last class is the first attribute."""

    def __init__(self):
        self.fitted, self.asked = [], []

    def __call__(self, rows, context):
        self.fitted.append(rows)
        return self

    def predict(self, rows):
        self.asked.append(rows)
        numbers = rows.source.numbers[rows.places]  # Unscaled, as every inner fold scales anew.
        scores = np.column_stack([-numbers[:, 1 : len(rows.labels)], numbers[:, 0]])
        return Prediction.highest(scores.astype(float), probabilities=False)


def spied(bench, dataset, spec):
    rows, _, context = bench.rows(dataset)
    spy = Spy()
    return spy, wrap(REMEDIES.parse(spec).steps, spy)(rows, context), rows, context


def test_class_weights_equal_scikit_learns(bench):
    done = bench.sample(synthetic((100, 30, 12)), "class-weight")
    assert done.after.weights == pytest.approx(compute_sample_weight("balanced", done.before.y))
    softer = bench.sample(synthetic((100, 30, 12)), "class-weight:ratio=4").after
    assert np.bincount(softer.y, softer.weights) == pytest.approx(np.array([100, 30, 25]) * 142 / 155)


def test_class_weights_build_on_the_rows_own(bench):
    after = bench.sample(replace(synthetic((100, 30)), weights=np.arange(130.0)), "class-weight").after
    assert np.bincount(after.y, after.weights) == pytest.approx([130 * 129 / 4] * 2)


def test_cost_weights_follow_the_matrix(bench):
    after = bench.sample(DATA, f"cost-weight:costs={COSTS}").after
    assert after.weights[after.y == 1] == pytest.approx(4 * after.weights[after.y == 0][0])
    with pytest.raises(SpecError, match="nothing to learn"):
        bench.sample(DATA, 'cost-weight:costs={"c1":{"c0":0},"c0":{"c1":0}}')


def test_minimum_expected_cost_cuts_at_elkans_threshold(bench):
    _, prediction = bench.predict(DATA, f"min-cost:costs={COSTS}", train=1000)
    assert (prediction.predicted == (prediction.scores[:, 1] > 1 / 5)).all()


def test_minimum_expected_cost_calibrates_bare_scores(bench):
    train, test, context = bench.rows(DATA, train=1000)
    model, context = bench.fit(train, context, "min-cost", "svm")
    assert model.predict(test).scores[:, 1].mean() == pytest.approx(0.1, abs=0.02)
    assert "calibrated" in context.notes[0]


UNGRADED = ("zero-r", "ZeroR", "OneR")  # Their scores leave a threshold nothing to move.


@pytest.mark.parametrize("classifier", [entry.name for entry in CLASSIFIERS if entry.name not in UNGRADED])
def test_algorithm_level_remedies_work_with_every_classifier(bench, classifier):
    spec = {
        "forest": "forest:trees=10,leaf=5",
        "extra-trees": "extra-trees:trees=10,leaf=5",
        "boosted-trees": "boosted-trees:trees=8",
        "adaboost": "adaboost:rounds=8",
        "SMO": 'SMO -M -C 10 -K "RBFKernel -G 1"',  # By default it only names the majority here.
        "J48": "J48 -U -A",  # Pruning leaves only the root on this data.
    }
    for remedy in (
        "class-weight",
        "cost-weight",
        "min-cost:folds=2",
        "threshold:folds=3",
        "random-under+calibrate:folds=2+min-cost",
    ):
        actual, prediction = bench.predict(DATA, remedy, spec.get(classifier, classifier), train=500)
        assert balanced_accuracy_score(actual, prediction.predicted) > 0.58, remedy


def g_mean(actual, predicted):
    return recall_score(actual, predicted, average=None).prod()


@pytest.mark.parametrize("counts", [(150, 30), (80, 60, 25)])
@pytest.mark.parametrize(
    ("options", "merit"),
    [
        ("", g_mean),
        (":goal=f1", lambda actual, predicted: f1_score(actual, predicted, average=None)[-1]),
        (
            f":costs={COSTS}",
            lambda actual, predicted: -(actual != predicted).sum() - 3 * ((actual == 1) & (predicted == 0)).sum(),
        ),
    ],
)
def test_the_threshold_is_the_best_there_is(bench, counts, options, merit):
    spy, model, rows, _ = spied(bench, synthetic(counts), f"threshold{options}")
    scores = spy.predict(rows).scores
    tried = (np.where(scores[:, -1] >= cut, len(counts) - 1, scores[:, :-1].argmax(axis=1)) for cut in scores[:, -1])
    prediction = model.predict(rows)
    assert merit(rows.y, prediction.predicted) == pytest.approx(max(merit(rows.y, each) for each in tried))
    assert (prediction.scores == scores).all()


@pytest.mark.parametrize("wanted", [0.5, 0.9, 1])
def test_a_required_recall_is_just_reached(bench, wanted):
    _, model, rows, _ = spied(bench, synthetic((150, 30)), f"threshold:recall={wanted}")
    assert recall_score(rows.y, model.predict(rows).predicted) == pytest.approx(wanted)


def test_too_few_rows_leave_the_threshold_alone(bench):
    spy, model, _, context = spied(bench, synthetic((30, 1)), "threshold")
    assert model is spy
    assert "not tuned" in context.notes[0]


@pytest.mark.parametrize("spec", ["smote+threshold", "threshold+smote", "calibrate+smote", "smote+min-cost"])
def test_tuning_reruns_the_sampler_and_judges_unseen_real_rows_of_other_groups(bench, spec):
    dataset = synthetic((150, 50))
    grouped = replace(dataset, frame=dataset.frame.assign(g=np.arange(200.0) // 4), roles={"g": "group"})
    spy, _, _, context = spied(bench, grouped, spec)
    inner = [rows for rows in spy.fitted if (rows.origin == Origin.ORIGINAL).sum() < 200]
    assert len(inner) == 5
    for fitted, asked in zip(inner, spy.asked[-5:], strict=True):
        assert fitted.counts[0] == fitted.counts[1]
        assert set(asked.origin) == {Origin.ORIGINAL}
        assert not np.isin(fitted.parents, asked.parents[:, 0]).any()
        assert not np.isin(fitted.groups, asked.groups).any()
    assert context.facts["trained_on"].tolist() == [150, 150]


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_calibration_is_as_good_as_scikit_learns(bench, method):
    train, test, context = bench.rows(DATA, train=2000)
    ours = bench.fit(train, context, f"calibrate:method={method}", "svm")[0].predict(test)
    theirs = CalibratedClassifierCV(LinearSVC(), method=method, ensemble=False).fit(train.view, train.y)
    assert ours.probabilities
    assert np.abs(ours.scores - theirs.predict_proba(test.view)).mean() < 0.015


@pytest.mark.parametrize("classifier", ["logistic", "knn", "tree", "naive-bayes", "svm"])
def test_calibration_restores_the_shares_of_several_classes(bench, classifier):
    actual, prediction = bench.predict(synthetic((2400, 450, 150)), "smote+calibrate", classifier, train=1500)
    assert prediction.scores.sum(axis=1) == pytest.approx(1)
    assert prediction.scores.mean(axis=0) == pytest.approx(np.bincount(actual) / 1500, abs=0.035)
    assert brier_score_loss(actual == 2, prediction.scores[:, 2]) < 0.05


def test_bagging_gives_each_member_its_own_balanced_sample(bench):
    spy, model, rows, context = spied(bench, synthetic((300, 30)), "balanced-bagging:members=4,ratio=2")
    assert [member.counts.tolist() for member in spy.fitted] == [[60, 30]] * 4
    assert len({member.parents.tobytes() for member in spy.fitted}) == 4
    assert model.predict(rows).scores == pytest.approx(spy.predict(rows).scores)
    assert context.facts["trained_on"].tolist() == [60, 30]


@pytest.mark.parametrize(
    ("spec", "peer"),
    [
        ("easy-ensemble:members=3", EasyEnsembleClassifier(3, random_state=0)),
        ("rusboost", RUSBoostClassifier(random_state=0)),
        ("balanced-forest", BalancedRandomForestClassifier(random_state=0)),
    ],
)
def test_ensembles_are_as_good_as_imbalanced_learns(bench, spec, peer):
    train, test, context = bench.rows(DATA, train=1500)
    ours = bench.fit(train, context, spec)[0].predict(test)
    peer.fit(train.view, train.y)
    assert roc_auc_score(test.y, ours.scores[:, 1]) > roc_auc_score(test.y, peer.predict_proba(test.view)[:, 1]) - 0.02
    assert (
        balanced_accuracy_score(test.y, ours.predicted)
        > balanced_accuracy_score(test.y, peer.predict(test.view)) - 0.02
    )


def test_rusboost_learns_what_one_stump_cannot(bench):
    actual, one = bench.predict(DATA, "rusboost:depth=1,rounds=1", train=1500)
    _, many = bench.predict(DATA, "rusboost:depth=1", train=1500)
    assert roc_auc_score(actual, many.scores[:, 1]) > roc_auc_score(actual, one.scores[:, 1]) + 0.12


@pytest.mark.parametrize(
    ("spec", "shared", "rest"),
    [
        ("none", [], []),
        ("smote+tomek", ["smote", "tomek"], []),
        ("smote+class-weight+tomek", ["smote"], ["class-weight", "tomek"]),
        ("smote+calibrate+none+threshold", [], ["threshold", "calibrate", "smote"]),
        ("tomek+rusboost", ["tomek"], ["rusboost"]),
    ],
)
def test_what_classifiers_can_share(spec, shared, rest):
    assert [[step.entry.name for step in steps] for steps in split_chain(REMEDIES.parse(spec).steps)] == [shared, rest]


def test_the_leak_check_gets_every_sampler():
    parts = split_samplers(REMEDIES.parse("none+smote+class-weight+tomek").steps)
    assert [[step.entry.name for step in steps] for steps in parts] == [["smote", "tomek"], ["class-weight"]]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("rusboost+smote", "smote cannot come after"),
        ("threshold+min-cost", "only one of threshold and min-cost"),
        ("smote:percent=100,ratio=2", "only one of percent and ratio"),
        ("threshold:goal=f1,recall=0.9", "does not go with recall"),
        ("smote:class=lo", "no class 'lo'"),
        ('random-under:counts={"lo":3}', "no class 'lo'"),
        ('min-cost:costs={"low":{"lo":3}}', "no class 'lo'"),
    ],
)
def test_senseless_specs_are_refused(spec, message):
    with pytest.raises(SpecError, match=message):
        Pipeline(Preparation(), REMEDIES.parse(spec).steps).check_labels(["high", "low"])


def test_inner_folds_refit_the_selection_so_noise_stays_noise():
    areas = []
    for seed in range(5):
        matrix = to_matrix(synthetic((140, 60), numeric=2000, shift=0, seed=seed))
        rows = Pipeline(Preparation(select=10)).prepare(matrix)
        judged = held_out(learner(*CLASSIFIERS.parse("logistic").steps), rows, 5, Conditions().context(matrix))
        areas.append(roc_auc_score(rows.y[judged.index], judged.prediction.scores[:, 1]))
    assert np.mean(areas) == pytest.approx(0.5, abs=0.06)


def assert_storable(value, encoding):
    if isinstance(value, tuple):
        for item in value:
            assert_storable(item, encoding)
    elif not isinstance(value, np.ndarray | int | float | None):
        assert type(value) in STORED.values()
        value.check(encoding)
        for field in fields(value):
            if field.name not in ("inner", "members"):
                assert_storable(getattr(value, field.name), encoding)


@pytest.mark.parametrize("sizes", [(80, 20), (60, 40, 20)])
@pytest.mark.parametrize(
    ("spec", "words", "damage"),
    [
        ("calibrate", "'c1': a sigmoid curve", {"curves": (None, None)}),
        ("calibrate:method=isotonic", "'c1': an isotonic curve", {"factors": np.ones(7)}),
        ("threshold", "where its score is at least 0.", {"positive": 3}),
        ('min-cost:costs={"c1":{"c0":5}}', "Predicting 'c0' for a row of 'c1' costs 5.", {"costs": np.ones((2, 3))}),
        ("balanced-bagging:members=2", "Ensemble of 2 models", {"members": ()}),
    ],
)
def test_fitted_state_is_plain_checked_and_described(bench, sizes, spec, words, damage):
    rows, _, context = bench.rows(synthetic(sizes))
    model, _ = bench.fit(rows, context, spec, "naive-bayes")
    assert_storable(model, rows.encoding)
    rule, _, rest = model.describe(rows.encoding).partition("\n\n")
    assert words in rule
    assert (model.inner if hasattr(model, "inner") else model.members[1]).describe(rows.encoding) in rest
    with pytest.raises(ValueError, match=r"match|outside|no members"):
        replace(model, **damage).check(rows.encoding)
