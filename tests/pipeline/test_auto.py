from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.metrics import average_precision_score, roc_auc_score

import imbexplorer as imb
from imbexplorer.core.entries import Shape
from imbexplorer.evaluation.measure import pooled
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.pipeline import auto
from imbexplorer.pipeline.auto_members import members_for
from imbexplorer.pipeline.blend import blend_weights
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.pipeline import Pipeline
from imbexplorer.remedies.inner import inner_folds, with_offspring
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

DATA = synthetic((2700, 300), shift=0.7)


def predict(remedy, classifier="auto", data=DATA, train=700):
    """The classes of the later rows, and the prediction for them from the first."""
    matrix, conditions = to_matrix(data), Conditions()
    pipeline = Pipeline(conditions.preparation, REMEDIES.parse(remedy).steps, *CLASSIFIERS.parse(classifier).steps)
    fitted = pipeline.fit(matrix, conditions.context(matrix), np.arange(train))
    return matrix.y[train:], fitted.predict(fitted.encode(matrix, np.arange(train, len(matrix))))


@pytest.fixture(scope="module")
def plain():
    return predict("none")


def test_its_risks_are_true_and_rank_better_than_a_forests(plain):
    actual, prediction = plain
    risks = prediction.scores[:, 1]
    for part in np.array_split(np.argsort(risks), 4):
        assert risks[part].mean() == pytest.approx(actual[part].mean(), abs=0.04)
    forest = predict("none", "forest")[1].scores[:, 1]
    assert average_precision_score(actual, risks) > average_precision_score(actual, forest) + 0.03


def test_a_threshold_reuses_its_inner_folds_and_finds_the_class(plain, monkeypatch):
    fits, real = [], auto.held_out_each
    monkeypatch.setattr(auto, "held_out_each", lambda *given, **named: fits.append(1) or real(*given, **named))
    actual, prediction = predict("threshold")
    assert len(fits) == 1
    assert np.array_equal(prediction.scores, plain[1].scores)
    assert [np.mean(prediction.predicted[actual == label] == label) for label in (0, 1)] == pytest.approx(
        [0.75] * 2, abs=0.1
    )


@pytest.mark.parametrize("remedy", ["smote", "random-under", "class-weight"])
def test_its_calibration_does_not_undo_a_remedy(plain, remedy):
    actual, prediction = predict(remedy)
    assert prediction.predicted[actual == 1].mean() > plain[1].predicted[actual == 1].mean() + 0.3


def test_no_inner_fold_trains_on_a_row_made_from_its_held_out_rows():
    matrix, conditions = to_matrix(synthetic()), Conditions()
    context = conditions.context(matrix)
    rows = Pipeline(conditions.preparation, REMEDIES.parse("smote").steps).resample(conditions.rows(matrix), context)
    for train, held in with_offspring(rows, inner_folds(rows, 3, context)):
        assert rows.origin[train].any() and not rows.origin[held].any()
        assert not np.isin(rows.parents[train], rows.parents[held, 0]).any()


def test_it_finds_nothing_in_noise():
    noise = [synthetic((1000, 250), shift=0, seed=seed, name=str(seed)) for seed in range(2)]
    cells = imb.run(noise, "threshold", "auto", folds=2, jobs=1).cells
    for metric in ("roc_auc", "balanced_accuracy"):
        assert np.mean([pooled(cell, metric) for cell in cells]) == pytest.approx(0.5, abs=0.04)


def test_it_sees_a_class_that_differs_only_in_how_two_attributes_part():
    data, rng = synthetic((900, 100), shift=0), np.random.default_rng(0)
    apart = rng.normal(0, 0.02, len(data)) + 0.06 * (data.frame["class"] == "c1")
    data = replace(data, frame=data.frame.assign(x1=data.frame.x0 + apart))
    actual, prediction = predict("none", data=data)
    assert roc_auc_score(actual, prediction.scores[:, 1]) > 0.93
    assert roc_auc_score(actual, predict("none", "forest", data)[1].scores[:, 1]) < 0.85


def test_the_weights_are_the_likeliest_mixture():
    rng = np.random.default_rng(0)
    likelihoods, counts = rng.uniform(0, [1, 0.9, 0.8], (4000, 3)), rng.uniform(1, 3, 4000)
    best = minimize(lambda free: -np.average(np.log(likelihoods @ softmax(free)), weights=counts), np.zeros(3))
    assert blend_weights(likelihoods, counts) == pytest.approx(softmax(best.x), abs=0.01)


def test_a_rare_class_decides_the_weights_among_many_easy_rows():
    likelihoods = np.vstack([np.full((50_000, 2), 0.999), np.tile([0.8, 0.1], (100, 1))])
    assert blend_weights(likelihoods, np.ones(len(likelihoods)))[0] > 0.95


def test_on_large_data_its_work_grows_less_than_the_rows():
    small, large = Shape(3000, 30, 2, 150), Shape(3_000_000, 30, 2, 5000)
    assert len(members_for(large, 30)) < len(members_for(small, 30))
    assert auto.AUTO.seconds(large, {}) < 50 * auto.AUTO.seconds(small, {})
