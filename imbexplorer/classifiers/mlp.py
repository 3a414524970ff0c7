"""A small neural network."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import Statement
from ..core.wording import counted
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .base import (
    SAMPLE,
    SAMPLE_STATED,
    Classifier,
    output_count,
    prediction_over,
    probabilities_from,
    sampled,
    sampled_rows,
)
from .checks import (
    check_classes,
    check_floats,
    check_list,
    require,
)


@stored("mlp")
@dataclass(frozen=True, eq=False)
class Network:
    """The arcsinh of the view passes through layers of ReLU units to the logits."""

    classes: Array
    weights: list[Array]  # For each layer (inputs, units).
    biases: list[Array]

    def predict(self, rows: Rows) -> Prediction:
        # Scoring in float32 would round confident rows to exactly 1 and tie them.
        (logits,) = deque(forward(_inputs(rows).astype(float), self.weights, self.biases), maxlen=1)
        return prediction_over(rows, self.classes, probabilities_from(logits), probabilities=True)

    def check(self, encoding: Encoding) -> None:
        check_classes(self.classes, encoding)
        check_list(self.weights, np.ndarray)
        check_list(self.biases, np.ndarray)
        require(len(self.weights) == len(self.biases), "a layer is incomplete")
        units = encoding.width
        for weights, biases in zip(self.weights, self.biases, strict=True):
            check_floats(weights, units, None)
            units = weights.shape[1]
            check_floats(biases, units)
        require(units == output_count(self.classes), "the network's outputs are for other classes")

    def describe(self, encoding: Encoding) -> str:
        *hidden, outputs = map(len, self.biases)
        size = sum(each.size for each in (*self.weights, *self.biases))
        return (
            f"Multilayer perceptron with {counted(encoding.width, 'input')}, {counted(len(hidden), 'hidden layer')} of "
            f"{counted(max(hidden, default=0), 'ReLU unit')} and {counted(outputs, 'output')}: "
            f"{size:,} weights and biases."
        )


def forward(signal: Array, weights: list[Array], biases: list[Array]) -> Iterator[Array]:
    """Each hidden layer's signals, and then the logits."""
    for layer, (weight, bias) in enumerate(zip(weights, biases, strict=True), 1):
        signal = signal @ weight
        signal += bias
        yield signal if layer == len(weights) else np.maximum(signal, 0, out=signal)


def _inputs(rows: Rows) -> Array:
    """Near the centre arcsinh changes little; far outliers no longer swamp the gradient."""
    inputs: Array = np.arcsinh(rows.view)
    return inputs


def _fit(
    rows: Rows, context: Context, *, hidden: int, layers: int, decay: float, steps: int, sample: int | None
) -> FittedModel:
    from .mlp_training import train

    rows = sampled(rows, sample, context)
    classes, y = np.unique(rows.y, return_inverse=True)
    units = [*[hidden] * layers, output_count(classes)]
    return Network(classes, *train(_inputs(rows), y, rows.weights, units, decay, steps, context.random_state()))


MLP = Classifier(
    name="mlp",
    title="Multilayer perceptron",
    short_title="MLP",
    family="Neural",
    use_when="Attributes act together in smooth, non-linear ways.",
    source=papers.RUMELHART_1986,
    statement=Statement(
        "was a network of ReLU units on the arcsinh of its inputs, trained by L-BFGS",
        (
            "{layers:hidden layer}",
            "{hidden:unit} per hidden layer",
            "an L2 penalty of {decay}",
            "at most {steps:step}",
            SAMPLE_STATED,
        ),
    ),
    options=(
        Option("hidden", "int", 16, "Hidden units", "Units in each hidden layer.", 1, 2000),
        Option("layers", "int", 1, "Hidden layers", "How many hidden layers there are.", 1, 10),
        Option("decay", "float", 1, "Weight decay", "Higher keeps the weights small, against overfitting.", 0, 1e6),
        Option("steps", "int", 50, "Training steps", "L-BFGS steps, each over all training rows.", 1, 100000),
        SAMPLE,
    ),
    fit=_fit,
    search_space=lambda values: {"hidden": (16, 64), "decay": (1, 0.1, 10)},
    modules=("imbexplorer.classifiers.mlp_training",),
    seconds=lambda shape, v: (
        v["steps"]
        * (
            1.5e-4
            + 1e-10
            * sampled_rows(shape, v["sample"])
            * v["hidden"]
            * (shape.columns + 40 * v["layers"] + 5 * shape.classes)
        )
    ),
    faster="logistic",
)
