"""The tree and the network that small studies fit without loading scikit-learn."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from imbexplorer.classifiers.mlp_training import train
from imbexplorer.classifiers.small_tree import grow_small


def tied_rows(seed):
    """Coarse, repeated and constant columns, among which many splits are equally good."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(12, 300)
    view = np.column_stack([rng.normal(size=(rows, 3)).round(seed % 3), rng.random((rows, 8)) < 0.2, np.ones(rows)])
    y = np.digitize(view[:, 0] + view[:, 3] + rng.normal(size=rows), [0.8, 1.5, 2][: 1 + seed % 3])
    return np.column_stack([view, -view[:, :5]]).astype(np.float32), np.unique(y, return_inverse=True)[1]


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize(("leaf", "depth"), [(5, None), (1, None), (2, 3), (200, None)])
def test_the_small_tree_is_scikit_learns_even_where_splits_tie(criterion, leaf, depth):
    for seed in range(30):
        view, y = tied_rows(seed)
        columns, thresholds, left, right, totals, sizes = grow_small(view, y, depth, leaf, criterion == "entropy", seed)
        peer = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=leaf, max_depth=depth, random_state=seed)
        nodes = peer.fit(view, y).tree_
        assert columns.tolist() == np.maximum(nodes.feature, -1).tolist()
        assert thresholds.tolist() == nodes.threshold.tolist()
        assert (left.tolist(), right.tolist()) == (nodes.children_left.tolist(), nodes.children_right.tolist())
        assert sizes.tolist() == nodes.n_node_samples.tolist()
        assert totals / sizes[:, None] == pytest.approx(nodes.value[:, 0])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("seed", "hidden", "decay"), [(0, [16], 1), (1, [16], 1), (2, [5, 5], 0.1), (3, [1], 0)])
def test_the_network_has_scikit_learns_weights(weighted, seed, hidden, decay):
    view, y = tied_rows(seed)
    row_weights = 1 + 1.7 * y if weighted else None
    weights, biases = train(view, y, row_weights, [*hidden, 1 if y.max() == 1 else y.max() + 1], decay, 50, seed)
    peer = MLPClassifier(hidden, solver="lbfgs", alpha=decay, max_iter=50, random_state=seed).fit(view, y, row_weights)
    for ours, theirs in zip(weights + biases, peer.coefs_ + peer.intercepts_, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-8)


def test_a_small_study_loads_neither_scikit_learn_nor_the_compiler():
    script = (
        "import sys, imbexplorer as imb\n"
        "classifiers = ['knn', 'mlp', 'naive-bayes', 'svm', 'tree']\n"
        "results = imb.run(imb.sample('course'), ['none', 'spread', 'smote'], classifiers, jobs=1)\n"
        "print(sum(cell.error is None for cell in results.cells), {'sklearn', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "15 set()"
