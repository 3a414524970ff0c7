from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from imbexplorer.classifiers import tree
from imbexplorer.classifiers.base import learner
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.classifiers.newton import Design, fit_linear, logistic_loss, squared_hinge_loss
from imbexplorer.classifiers.wide_newton import fit_wide
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.pipeline.conditions import Conditions
from support import synthetic


def rows_of(*arguments, **settings):
    return Conditions().rows(to_matrix(synthetic(*arguments, **settings)))


def fitted(spec, rows):
    return learner(*CLASSIFIERS.parse(spec).steps)(rows, Conditions().context(rows.source))


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize(("counts", "leaf", "depth"), [((300, 90), 5, 30), ((200, 90, 40), 1, 3), ((500, 60), 17, 30)])
@pytest.mark.parametrize("seed", range(4))
def test_the_tree_of_large_data_equals_scikit_learns(monkeypatch, criterion, counts, leaf, depth, seed):
    monkeypatch.setattr(tree, "_LARGE_CELLS", 0)
    rows, rng = rows_of(counts, numeric=4, nominal=2, missing=0.05, shift=0.6, seed=seed), np.random.default_rng(seed)
    numbers = rows.numbers.copy()
    numbers[:, 0], numbers[:, 1] = numbers[:, 0].round(1), numbers[:, 1] * (rng.random(len(rows)) < 0.3)
    rows = replace(rows, numbers=numbers, weights=rng.uniform(1, 3, len(rows)))  # These weights leave no ties.
    ours = fitted(f"tree:criterion={criterion},leaf={leaf},depth={depth}", rows)
    ours.check(rows.encoding)
    theirs = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=leaf, max_depth=depth, random_state=0)
    theirs.fit(rows.view, rows.y, rows.weights)
    assert ours.predict(rows).scores == pytest.approx(theirs.predict_proba(rows.view))
    assert (ours.columns[0], ours.thresholds[0]) == (theirs.tree_.feature[0], pytest.approx(theirs.tree_.threshold[0]))
    assert ours.node_rows[ours.columns < 0].sum() == len(rows)


def test_without_weights_it_cuts_where_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(tree, "_LARGE_CELLS", 0)
    rows, unseen = (rows_of((2000, 500), numeric=3, nominal=1, shift=0.6, seed=seed) for seed in (0, 1))
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=3).fit(rows.view, rows.y)
    assert fitted("tree:leaf=1,depth=3", rows).predict(unseen).scores == pytest.approx(
        theirs.predict_proba(unseen.view)
    )


@pytest.mark.parametrize(
    ("counts", "leaf", "leaves"), [((900, 150), 20, 15), ((500, 200, 90), 7, 6), ((150, 30), 20, 2)]
)
def test_boosted_trees_equal_scikit_learns_on_rows_that_neither_has_seen(counts, leaf, leaves):
    rows = rows_of(counts, numeric=14, nominal=2, missing=0.05, shift=0.3)
    rows = rows.reweighted(np.random.default_rng(0).uniform(1, 3, len(rows)))
    train, test = rows.take(np.arange(len(rows)) % 10 > 0), rows.take(slice(None, None, 10))
    ours = fitted(f"boosted-trees:trees=25,leaf={leaf},leaves={leaves}", train)
    ours.check(rows.encoding)
    settings = {"max_iter": 25, "max_leaf_nodes": leaves, "min_samples_leaf": leaf, "l2_regularization": 1}
    theirs = HistGradientBoostingClassifier(**settings).fit(ours.binning.of(train).T, train.y, train.weights)
    assert ours.predict(train).scores == pytest.approx(theirs.predict_proba(ours.binning.of(train).T), abs=1e-5)
    # A cut through a gap in a node's rows may lie elsewhere in that gap.
    assert np.abs(ours.predict(test).scores - theirs.predict_proba(ours.binning.of(test).T)).mean() < 2e-3


def test_logistic_regression_on_wide_data_equals_scikit_learns():
    rows = rows_of((60, 20), numeric=700, nominal=1, missing=0.02, shift=0.2)
    rows = rows.reweighted(np.random.default_rng(0).uniform(1, 3, len(rows)))
    theirs = LogisticRegression(C=10, tol=1e-10, solver="newton-cg").fit(rows.view.astype(float), rows.y, rows.weights)
    assert fitted("logistic", rows).coefficients[0] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=2e-3)


@pytest.mark.parametrize("loss", [logistic_loss, squared_hinge_loss])
@pytest.mark.parametrize("c", [1e-6, 1, 1e4, 1e9])
def test_the_wide_solver_is_as_good_as_the_other_where_copies_contradict(loss, c):
    rows = rows_of((40, 15), numeric=80, shift=0.2)
    rows = rows.take(np.append(np.arange(len(rows)), [0, 1, 2]))
    rows = replace(rows, y=np.append(rows.y[:-1], 1 - rows.y[-1]))
    context, sign = Conditions().context(rows.source), np.where(rows.y == 1, 1, -1)

    def objective(each):
        return c * loss((rows.view @ each[:-1] + each[-1]) * sign)[0].sum() + each[:-1] @ each[:-1] / 2

    (wide,) = fit_wide(rows, [1], loss, c, context)
    assert not context.notes
    assert objective(wide) <= objective(fit_linear(rows, 1, loss, c, context)) * (1 + 1e-4)


def test_sparse_curvature_equals_the_dense_one():
    rows = Conditions().rows(to_matrix(synthetic((9000, 1000), numeric=2, nominal=20, missing=0.05)))
    design, index = Design(rows, np.float64), np.arange(0, len(rows) - 7)
    factors = np.random.default_rng(0).random(len(index))
    root = design.root(index, factors)
    assert np.allclose(design.gram(index, factors), root.T @ root)
