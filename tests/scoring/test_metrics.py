import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from imbexplorer.evaluation.measure import confusion, pooled
from support import scored


@given(st.integers(0, 10**6), st.integers(2, 5), st.booleans(), st.booleans())
def test_metrics_equal_scikit_learns(seed, classes, weighted, tied):
    rng = np.random.default_rng(seed)
    actual = np.concatenate([np.arange(classes), rng.choice(classes, 60, p=rng.dirichlet(np.ones(classes)))])
    scores = rng.dirichlet(np.ones(classes), len(actual)).round(1 if tied else 12)
    predicted = np.concatenate([np.arange(classes), scores.argmax(axis=1)[classes:]])
    weights = rng.uniform(0.1, 3, len(actual)) if weighted else None
    ours = scored(actual, predicted, scores, probabilities=True, weights=weights)

    def check(metric, of, function, *arguments, **settings):
        assert pooled(ours, metric, of) == pytest.approx(function(*arguments, sample_weight=weights, **settings))

    assert confusion(ours) == pytest.approx(reference.confusion_matrix(actual, predicted, sample_weight=weights))
    check("accuracy", 0, reference.accuracy_score, actual, predicted)
    check("balanced_accuracy", 0, reference.balanced_accuracy_score, actual, predicted)
    check("kappa", 0, reference.cohen_kappa_score, actual, predicted)
    check("mcc", 0, reference.matthews_corrcoef, actual, predicted)
    recalls = reference.recall_score(actual, predicted, average=None, sample_weight=weights)
    assert pooled(ours, "g_mean", 0) == pytest.approx(recalls.prod() ** (1 / classes))
    label = seed % classes
    for metric in ("precision", "recall", "f1"):
        function = getattr(reference, f"{metric}_score")
        check(metric, label, function, actual == label, predicted == label)
        for average in ("macro", "weighted"):
            check(metric, average, function, actual, predicted, average=average)
    check("class_mcc", label, reference.matthews_corrcoef, actual == label, predicted == label)
    check("roc_auc", label, reference.roc_auc_score, actual == label, scores[:, label])
    check("average_precision", label, reference.average_precision_score, actual == label, scores[:, label])
    check("brier", label, reference.brier_score_loss, actual == label, scores[:, label])
    true_negative_rate = reference.recall_score(actual != label, predicted != label, sample_weight=weights)
    assert pooled(ours, "fp_rate", label) == pytest.approx(1 - true_negative_rate)


@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 0.7, 100)])
def test_always_predicting_the_majority(weights):
    actual = np.repeat([0, 1], [95, 5])
    cell = scored(actual, np.zeros(100, int), np.tile([1.0, 0], (100, 1)), probabilities=False, weights=weights)
    assert [pooled(cell, name, 1) for name in ("recall", "f1", "g_mean", "mcc", "class_mcc")] == [0] * 5
    assert pooled(cell, "roc_auc", 1) == pytest.approx(0.5)
    assert np.isnan([pooled(cell, "precision", 1), pooled(cell, "precision", "macro"), pooled(cell, "brier", 1)]).all()


def test_cost_is_the_mean_over_rows():
    actual, predicted = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 0])
    cell = scored(actual, predicted, np.zeros((4, 2)), probabilities=False, costs=np.array([[0, 1], [5, 0]]))
    assert pooled(cell, "cost", 1) == 11 / 4
