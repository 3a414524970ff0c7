"""A small neural network."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.options import Option
from ..learning.contracts import Context, Model
from ..learning.rows import Rows
from .base import Classifier, Estimator, sample_option, sampled, sampled_rows


def _tamed(rows: Rows) -> Array:
    """Near the centre this changes little; far outliers no longer swamp the gradient."""
    tamed: Array = np.arcsinh(rows.view)
    return tamed


def _fit(rows: Rows, context: Context, *, hidden: int, layers: int, decay: float, steps: int, sample: int) -> Model:
    from sklearn.neural_network import MLPClassifier

    rows = sampled(rows, sample, context)
    network: Any = MLPClassifier(
        (hidden,) * layers, solver="lbfgs", alpha=decay, max_iter=steps, random_state=context.random_state()
    )
    network.fit(_tamed(rows), rows.y, sample_weight=rows.weights)
    # Scoring in float32 would round confident rows to exactly 1 and tie them.
    return Estimator(network, lambda rows: _tamed(rows).astype(float))


MLP = Classifier(
    name="mlp",
    title="Multilayer perceptron",
    family="Neural",
    use_when="Attributes act together in smooth, non-linear ways.",
    paper="Rumelhart, Hinton and Williams (1986), Learning representations by back-propagating errors",
    options=(
        Option("hidden", "int", 16, "Hidden units", "Units in each hidden layer.", 1, 2000),
        Option("layers", "int", 1, "Hidden layers", "How many hidden layers there are.", 1, 10),
        Option("decay", "float", 1, "Weight decay", "Higher keeps the weights small, against overfitting.", 0, 1e6),
        Option("steps", "int", 50, "Training steps", "L-BFGS steps, each over all training rows.", 1, 100000),
        sample_option(50000),
    ),
    fit=_fit,
    seconds=lambda shape, v: (
        v["steps"]
        * (2e-4 + 1.5e-10 * sampled_rows(shape, v["sample"]) * v["hidden"] * (shape.columns + 40 * v["layers"]))
    ),
    faster="logistic",
)
