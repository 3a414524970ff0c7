import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import imbexplorer as imb
from imbexplorer.classifiers.base import learner
from imbexplorer.evaluation.measure import pooled
from imbexplorer.learning.encoding import Encoding
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.preparation import Preparation
from imbexplorer.pipeline.catalogues import CLASSIFIERS
from imbexplorer.pipeline.conditions import Conditions
from support import ROOT, synthetic

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

WEKA = json.loads((ROOT / "tests/fixtures/weka-answers.json").read_text())
WEKA_EXAMPLES = Path(os.environ.get("WEKA_EXAMPLES", "/usr/share/doc/weka/examples"))
EVERY = [entry.name for entry in CLASSIFIERS] + ["svm:kernel=rbf", "svm:kernel=poly", "tree:laplace=true"]
LEARNING = [spec for spec in EVERY if spec not in ("zero-r", "ZeroR")]


def halves(dataset):
    matrix = to_matrix(dataset)
    train, test = np.array_split(np.arange(len(matrix)), 2)
    encoding = Encoding.fit(matrix, train, Preparation())
    return encoding.rows(matrix, train), encoding.rows(matrix, test)


def predict(spec, train, test):
    context = Conditions(positive="c1").context(to_matrix(synthetic()))
    return learner(*CLASSIFIERS.parse(spec).steps)(train, context).predict(test)


@pytest.mark.parametrize("counts", [(300, 100), (200, 100, 60)])
@pytest.mark.parametrize("spec", LEARNING)
def test_learns_from_mixed_data_and_repeats_itself(spec, counts):
    train, test = halves(synthetic(counts, nominal=2, missing=0.05, shift=2))
    prediction = predict(spec, train, test)
    assert np.mean(prediction.predicted == test.y) > 0.8
    least = 0.7 if spec == "OneR" else 0.9  # One attribute, and scores of 0 or 1, cannot rank well.
    assert roc_auc_score(test.y == 1, prediction.scores[:, 1]) > (least if len(counts) == 2 else 0.6)
    assert prediction.probabilities == CLASSIFIERS.parse(spec).steps[0].entry.probabilities
    assert not prediction.probabilities or prediction.scores.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(prediction.scores, predict(spec, train, test).scores)


@pytest.mark.parametrize("spec", EVERY)
def test_copes_with_absent_classes_and_useless_attributes(spec):
    dataset = synthetic((40, 20, 20), numeric=1, nominal=1)
    train, test = halves(dataset)
    absent = predict(spec, train.take(train.y != 1), test).predicted == 1
    assert absent.any() == (spec == "NaiveBayes")  # WEKA's gives a class without rows a narrow curve around 0.
    assert set(predict(spec, train.take(train.y == 2), test).predicted) == {2}
    blank = dataset.frame.assign(x0=np.nan, n0=pd.Categorical(["a"] * 80))
    train, test = halves(replace(dataset, frame=blank))
    balanced = train.take(np.concatenate([np.flatnonzero(train.y == label)[:4] for label in (0, 1)]))
    assert all(np.isfinite(predict(spec, rows, test).scores).all() for rows in (train, balanced))


@pytest.mark.parametrize("spec", EVERY)
def test_weights_move_the_decisions(spec):
    spec = {"IBk": "IBk -K 5"}.get(spec, spec)  # A single voter wins at any weight.
    train, test = halves(synthetic((900, 100), shift=0.5))
    plain = predict(spec, train, test).predicted
    weighted = predict(spec, train.reweighted(np.where(train.y == 1, 20.0, 1)), test).predicted
    has_pure_leaves = spec in ("forest", "extra-trees")  # There, as in scikit-learn, weights move only the splits.
    assert weighted[test.y == 1].sum() > plain[test.y == 1].sum() or has_pure_leaves
    assert not np.array_equal(weighted, plain)


@pytest.mark.parametrize(
    ("counts", "numeric", "tolerance"),
    [((300, 60), 5, 1e-4), ((58000, 2000), 5, 0.01), ((150, 50), 700, 0.01), ((1500, 500), 620, 0.01)],
)
def test_logistic_equals_scikit_learns(counts, numeric, tolerance):
    train, test = halves(synthetic(counts, numeric=numeric, nominal=2, missing=0.02, shift=1 / numeric**0.5))
    train = train.reweighted(np.random.default_rng(0).uniform(0.5, 2, len(train)))
    reference = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-10)
    expected = reference.fit(train.view.astype(float), train.y, train.weights).predict_proba(test.view)
    assert np.abs(predict("logistic", train, test).scores - expected).max() < tolerance


@pytest.mark.parametrize("counts", [(300, 60), (200, 100, 60), (38000, 2000)])
def test_linear_svm_equals_scikit_learns(counts):
    train, test = halves(synthetic(counts, nominal=1, shift=0.7))
    reference = LinearSVC(dual=False, tol=1e-10, intercept_scaling=1000).fit(train.view, train.y)
    scores = predict("svm", train, test).scores
    assert np.abs((scores[:, 1] if len(counts) == 2 else scores) - reference.decision_function(test.view)).max() < 0.01


@pytest.mark.parametrize(("vote", "weights"), [("equal", "uniform"), ("distance", "distance")])
def test_knn_equals_scikit_learns(vote, weights):
    train, test = halves(synthetic((200, 100, 60), nominal=1))
    expected = KNeighborsClassifier(7, weights=weights).fit(train.view, train.y).predict_proba(test.view)
    assert predict(f"knn:k=7,vote={vote}", train, test).scores == pytest.approx(expected, abs=1e-5)


def test_naive_bayes_equals_scikit_learns_on_each_type():
    train, test = halves(synthetic((200, 100), numeric=3))
    prior = (train.counts + 1) / (len(train) + 2)
    expected = GaussianNB(priors=prior).fit(train.numbers, train.y).predict_proba(test.numbers)
    assert predict("naive-bayes", train, test).scores == pytest.approx(expected, abs=1e-5)
    train, test = halves(synthetic((200, 100), numeric=0, nominal=3))
    expected = CategoricalNB(class_prior=prior, min_categories=3).fit(train.codes, train.y).predict_proba(test.codes)
    assert predict("naive-bayes", train, test).scores == pytest.approx(expected)


def test_naive_bayes_skips_missing_values():
    train, test = halves(synthetic(nominal=2))
    unknown = replace(test, numbers=test.numbers * np.nan, codes=test.codes * 0 - 1)
    assert predict("naive-bayes", train, unknown).scores == pytest.approx(predict("zero-r", train, test).scores)


@pytest.mark.parametrize("spec", ["forest", "forest:sample=400"])
def test_the_forest_ranks_as_well_as_scikit_learns(spec):
    train, test = halves(synthetic((3000, 400), shift=0.7))
    expected = RandomForestClassifier(random_state=0).fit(train.view, train.y).predict_proba(test.view)[:, 1]
    assert roc_auc_score(test.y, predict(spec, train, test).scores[:, 1]) > roc_auc_score(test.y, expected) - 0.015


def test_laplace_leaves_are_never_certain():
    train, test = halves(synthetic(shift=10))
    assert set(predict("tree", train, test).scores.ravel()) == {0, 1}
    smoothed = predict("tree:laplace=true", train, test).scores[test.y == 1, 1]
    assert smoothed == pytest.approx((train.counts[1] + 1) / (train.counts[1] + 2))


def test_one_class_ignores_the_class_it_does_not_learn():
    train, test = halves(synthetic((2000, 200), shift=3))
    moved = replace(train, numbers=np.where(train.y[:, None] == 1, -train.numbers, train.numbers))
    prediction = predict("one-class", train, test)
    assert np.array_equal(prediction.scores, predict("one-class", moved, test).scores)
    assert prediction.predicted[test.y == 0].mean() == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("name", WEKA["accuracy"])
def test_accuracy_is_within_two_points_of_wekas(name):
    path = WEKA_EXAMPLES / f"{name}.arff"
    if name != "credit-g" and not path.exists():
        pytest.skip("set WEKA_EXAMPLES to the folder of WEKA's sample data")
    for cell in imb.run(imb.sample("credit") if name == "credit-g" else path, "none", WEKA["accuracy"][name]).cells:
        assert 100 * pooled(cell, "accuracy", 0) == pytest.approx(WEKA["accuracy"][name][cell.classifier], abs=2)
