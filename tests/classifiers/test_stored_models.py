import json
import re
from dataclasses import fields, is_dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from imbexplorer.classifiers.base import learner
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.state import STORED
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.stored_state import stored_objects
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

SMALL = {"forest": "forest:trees=2", "boosted-trees": "boosted-trees:trees=2", "adaboost": "adaboost:rounds=2"}
EVERY = [SMALL.get(entry.name, entry.name) for entry in CLASSIFIERS] + ["svm:kernel=rbf", "svm:kernel=poly"]
EVERY += ["SMO -M -K RBFKernel", "MultilayerPerceptron -H 3,2 -N 5"]


def context_for(spec):
    return Conditions().context(to_matrix(synthetic())).for_step(CLASSIFIERS.parse(spec).canonical)


def fit(spec, dataset):
    rows = Conditions().rows(to_matrix(dataset))
    return learner(*CLASSIFIERS.parse(spec).steps)(rows, context_for(spec)), rows


@cache
def fitted(spec, classes):
    rows = Conditions().rows(to_matrix(synthetic((200, 90, 60, 40)[:classes], nominal=2, missing=0.05, shift=0.6)))
    rows = rows.reweighted(np.random.default_rng(0).uniform(0.5, 2, len(rows)))
    return learner(*CLASSIFIERS.parse(spec).steps)(rows, context_for(spec)), rows


def as_read_from_a_file(value):
    if is_dataclass(value):
        assert type(value) in STORED.values()
        return type(value)(**{field.name: as_read_from_a_file(getattr(value, field.name)) for field in fields(value)})
    if isinstance(value, np.ndarray):
        return np.frombuffer(value.tobytes(), value.dtype).reshape(value.shape)
    if isinstance(value, list):
        return list(map(as_read_from_a_file, value))
    return json.loads(json.dumps(value))


def damaged(value):
    """Copies of the value, each with one fault."""
    yield "text"
    if is_dataclass(value):
        for field in fields(value):
            yield from (replace(value, **{field.name: each}) for each in damaged(getattr(value, field.name)))
    elif isinstance(value, list):
        yield []
        yield from ([each, *value[1:]] for each in damaged(value[0]))
    elif isinstance(value, np.ndarray):
        yield from (value[None], value.astype(str), value.astype(complex))
        yield from (value + np.nan, value.astype(bool))
        if value.dtype.kind == "i":
            yield value - 10**6
    elif type(value) is int:
        yield from (-1, 10**6, 1.5)
    elif type(value) is float:
        yield float("nan")


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("spec", EVERY)
def test_a_model_is_arrays_and_json_and_damage_is_refused(spec, classes):
    model, rows = fitted(spec, classes)
    copy = as_read_from_a_file(model)
    copy.check(rows.encoding)
    assert copy.predict(rows).scores == pytest.approx(model.predict(rows).scores, abs=1e-12)
    assert copy.describe(rows.encoding) == model.describe(rows.encoding) != ""
    holds_rows = any(getattr(part, "holds_rows", False) for part in stored_objects(model))
    assert holds_rows == (spec in ("knn", "IBk", "one-class") or "kernel" in spec.lower())
    for broken in list(damaged(model))[1:]:
        with pytest.raises(ValueError, match=r"\w"):
            broken.check(rows.encoding)


@pytest.mark.parametrize(("place", "value"), [((0, 0), 10), ((0, 1), 128), ((0, 2), 0), ((0, 2), 10**6), ((0, 2), 3)])
def test_a_binned_tree_that_would_lead_the_compiled_loop_astray_is_refused(place, value):
    model, rows = fitted("forest:trees=2", 2)
    splits = model.trees[1].splits.copy()
    splits[place] = value
    with pytest.raises(ValueError, match=r"outside|form a tree"):
        replace(model, trees=[model.trees[0], replace(model.trees[1], splits=splits)]).check(rows.encoding)


def test_a_cycle_in_the_tree_is_refused():
    model, rows = fitted("tree", 2)
    left = model.left.copy()
    left[[0, 1]] = left[[1, 0]]
    with pytest.raises(ValueError, match="form a tree"):
        replace(model, left=left).check(rows.encoding)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_a_kernel_svm_scores_as_scikit_learn_does_and_keeps_ties(kernel, classes):
    model, rows = fitted(f"svm:kernel={kernel},degree=3", classes)
    expected = SVC(kernel=kernel, coef0=1).fit(rows.view, rows.y, rows.weights).decision_function(rows.view)
    scores = model.predict(rows).scores
    assert (scores[:, 1] if classes == 2 else scores) == pytest.approx(expected, abs=1e-9)
    assert len(np.unique(model.predict(rows.take(np.zeros(37, int))).scores, axis=0)) == 1


@pytest.mark.parametrize("classes", [2, 4])
def test_the_tree_and_the_network_score_as_scikit_learn_does(classes):
    model, rows = fitted("tree", classes)
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, random_state=0)
    assert model.predict(rows).scores == pytest.approx(
        tree.fit(rows.view, rows.y, rows.weights).predict_proba(rows.view)
    )
    model, rows = fitted("mlp:layers=2", classes)
    seed, inputs = context_for("mlp:layers=2").random_state(), np.arcsinh(rows.view)
    network = MLPClassifier((16, 16), solver="lbfgs", alpha=1, max_iter=50, random_state=seed)
    expected = network.fit(inputs, rows.y, rows.weights).predict_proba(inputs.astype(float))
    assert model.predict(rows).scores == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("classes", "leaves"), [(2, 15), (3, 15), (2, 300)])
def test_boosted_trees_score_as_scikit_learn_does(classes, leaves):
    model, rows = fitted(f"boosted-trees:trees=4,leaf=1,leaves={leaves}", classes)
    bins = model.binning.of(rows).T
    booster = HistGradientBoostingClassifier(max_iter=4, max_leaf_nodes=leaves, min_samples_leaf=1, l2_regularization=1)
    expected = booster.fit(bins, rows.y, rows.weights).predict_proba(bins)  # Its gradients are float32.
    assert model.predict(rows).scores == pytest.approx(expected, abs=1e-6)


def test_the_tree_is_written_in_the_datas_units():
    frame = pd.DataFrame({"age": [20.0] * 30 + [60.0] * 20, "job": pd.Categorical(["no", "yes"] * 25)})
    frame["class"] = pd.Categorical(np.where((frame.age > 40) & (frame.job == "no"), "risk", "safe"))
    model, rows = fit("tree", replace(synthetic(), frame=frame))
    assert model.describe(rows.encoding).splitlines()[3:] == [
        "age ≤ 40 → safe (risk: 0, safe: 30)",
        "age > 40",
        "|   job = yes → safe (risk: 0, safe: 10)",
        "|   job ≠ yes → risk (risk: 10, safe: 0)",
        "",
        "Leaves: 3",
        "Size: 5 nodes",
    ]


def numbers_after(name, text):
    return np.array([line.split() for line in re.findall(rf"^{re.escape(name)}  (.*)$", text, re.MULTILINE)], float)


@pytest.mark.parametrize("counts", [(300, 200), (300, 200, 150)])
def test_coefficients_and_odds_ratios_are_those_of_the_unscaled_data(counts):
    dataset = synthetic(counts, numeric=2, nominal=1, shift=0.4)
    frame = dataset.frame.assign(
        x0=50 + 10 * dataset.frame.x0, x1=pd.Categorical.from_codes(1 * (dataset.frame.x1 > 0), ["no", "yes"])
    )
    model, rows = fit("logistic:c=10000", replace(dataset, frame=frame))
    inputs = np.column_stack([frame.x0, frame.x1 == "yes", frame.n0 == "b", frame.n0 == "c"])
    reference = LogisticRegression(C=1e9, solver="newton-cholesky", tol=1e-10).fit(inputs, rows.y)
    expected = np.column_stack([reference.coef_, reference.intercept_])
    expected = expected if len(counts) == 2 else expected[1:] - expected[0]
    text = model.describe(rows.encoding)
    for name, column in zip(["x0", "x1 = yes", "n0 = b (against a)", "n0 = c (against a)"], expected.T, strict=False):
        assert numbers_after(name, text) == pytest.approx(np.column_stack([column, np.exp(column)]), rel=0.01, abs=1e-3)
    assert numbers_after("Intercept", text)[:, 0] == pytest.approx(expected[:, -1], abs=0.01)


def test_naive_bayes_table_holds_each_classs_means_and_shares():
    dataset = synthetic(nominal=1)
    frame = dataset.frame.assign(x0=50 + 10 * dataset.frame.x0)
    model, rows = fit("naive-bayes", replace(dataset, frame=frame))
    text, by_class = model.describe(rows.encoding), frame.groupby("class")
    assert numbers_after("x0: mean", text)[0] == pytest.approx(by_class.x0.mean(), rel=1e-4)
    assert numbers_after("x0: standard deviation", text)[0] == pytest.approx(by_class.x0.std(ddof=0), rel=1e-4)
    shares = (pd.crosstab(frame.n0, frame["class"]).loc["b"] + 1) / (by_class.size() + 3)
    assert numbers_after("n0 = b", text)[0] == pytest.approx(shares, abs=1e-3)
