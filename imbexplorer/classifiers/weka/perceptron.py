"""WEKA's MultilayerPerceptron: sigmoid units that learn from one row at a time."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...core import papers
from ...core.arrays import Array
from ...core.entries import Shape
from ...core.options import Option
from ...core.statements import Statement, When
from ...core.wording import counted, listed
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.java_random import JavaRandom
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..base import softmax
from ..checks import check_floats, check_list, check_type, require
from ..description import aligned, significant
from .base import weka_classifier
from .inputs import Inputs, around_midrange, weighted_sums


@stored("weka-perceptron")
@dataclass(frozen=True, eq=False)
class Perceptron:
    inputs: Inputs
    layers: list[Array]  # Each (1 + inputs, units), the thresholds first. The last has a unit per declared class.

    def predict(self, rows: Rows) -> Prediction:
        signal = self.inputs.of(rows.raw)
        for layer in self.layers:
            log_signal = -np.logaddexp(0, -weighted_sums(signal, layer))
            signal = np.exp(log_signal)
        return Prediction.highest(softmax(log_signal[:, rows.encoding.schema.label_places]))

    def check(self, encoding: Encoding) -> None:
        check_type(self.inputs, Inputs)
        self.inputs.check(encoding)
        check_list(self.layers, np.ndarray)
        units = len(self.inputs)
        for layer in self.layers:
            check_floats(layer, 1 + units, None)
            units = layer.shape[1]
        require(units == len(encoding.schema.all_labels), "the network's outputs are for other classes")

    def describe(self, encoding: Encoding) -> str:
        """The nodes are numbered as in WEKA: the outputs, then the hidden layers from the inputs on."""
        schema = encoding.schema
        *hidden, outputs = (layer.shape[1] for layer in self.layers)
        numbers = [*(range(*ends) for ends in pairwise(np.cumsum([outputs, *hidden]))), range(outputs)]
        sources = [self.inputs.names(schema), *([f"Node {number}" for number in each] for each in numbers[:-1])]
        nodes = {}
        for depth, layer in enumerate(self.layers):
            views = {"Weight": layer} | ({} if depth else {"Unscaled": self.inputs.in_own_units(layer, schema)})
            for unit, number in enumerate(numbers[depth]):
                title = f"Sigmoid Node {number}" + (f" (class {schema.all_labels[number]})" if number < outputs else "")
                columns = (map(significant, weights[:, unit]) for weights in views.values())
                table = [("Input", *views), *zip(["Threshold", *sources[depth]], *columns, strict=True)]
                nodes[number] = f"{title}\n{aligned(table)}"
        middle = listed([str(units) for units in hidden], len(hidden)) + " hidden" if hidden else "no hidden"
        return "\n\n".join(
            [
                f"Multilayer perceptron with {counted(len(self.inputs), 'input')}, {middle} "
                f"{'node' if hidden == [1] else 'nodes'} and {counted(outputs, 'output node')}.",
                *(nodes[number] for number in sorted(nodes)),
                "A node adds its threshold to its weighted inputs and takes the sigmoid. The classes' probabilities "
                "are the output nodes' shares of their total.\nWeight is WEKA's figure, for attributes scaled from -1 "
                "to 1. Unscaled is for one more unit of a number, or for having a label.\nA missing value counts as "
                "the middle of the attribute's range in the training rows.",
            ]
        )


def hidden_sizes(text: str, inputs: int, classes: int) -> list[int]:
    """The units of each hidden layer, from the text of -H."""
    letters = {"a": (inputs + classes) // 2, "i": max(1, inputs), "o": classes, "t": inputs + classes}
    sizes = [letters.get(word.strip()) or int(word) for word in text.split(",")]
    return [] if sizes == [0] else sizes


def _initial_layers(sizes: list[int], random: JavaRandom) -> list[Array]:
    """WEKA draws the outputs' thresholds, the hidden layers unit by unit, and then the links at either end."""
    layers = [np.empty((1 + inputs, units)) for inputs, units in pairwise(sizes)]
    parts = [layers[-1][0]]
    if len(layers) > 1:
        parts += [layers[0][0], *(layer.T for layer in layers[1:-1]), layers[0][1:]]
    for part in (*parts, layers[-1][1:]):
        part[...] = random.doubles(part.size).reshape(part.shape) * 0.1 - 0.05
    return layers


def _fit(
    data: Matrix, context: Context, *, rate: float, momentum: float, epochs: int, hidden: str, seed: int
) -> FittedModel:
    from .perceptron_loops import train

    inputs, classes, random = around_midrange(data), len(data.schema.all_labels), JavaRandom(seed)
    data = data.take(random.shuffled(len(data)))
    layers = _initial_layers([len(inputs), *hidden_sizes(hidden, len(inputs), classes), classes], random)
    y = data.schema.label_places[data.y]
    return Perceptron(inputs, train(layers, inputs.of(data), y, rate * data.row_weights, momentum, epochs))


def _conflict(values: Mapping[str, Any]) -> str:
    words = [word.strip() for word in values["hidden"].split(",")]
    if words == ["0"] or all(re.fullmatch("[aiot]|[1-9][0-9]{0,3}", word) for word in words):
        return ""
    return (
        "-H must be 0, or the layers' sizes with commas between them, each a number from 1 to 9999 or one of a, i, o "
        f"and t, not '{values['hidden']}'."
    )


def _seconds(shape: Shape, values: Mapping[str, Any]) -> float:
    sizes = [shape.weka_columns, *hidden_sizes(values["hidden"], shape.weka_columns, shape.classes), shape.classes]
    first, *later = ((1 + inputs) * units for inputs, units in pairwise(sizes))
    per_row = 1.2e-7 + 2.4e-10 * first + 4e-10 * sum(later)
    return float(0.002 + values["epochs"] * shape.rows * per_row)


MULTILAYER_PERCEPTRON = weka_classifier(
    "weka.classifiers.functions.MultilayerPerceptron",
    title="WEKA's MultilayerPerceptron",
    short_title="MultilayerPerceptron",
    use_when="You want WEKA's neural network, with its starting weights and its order of rows.",
    source=papers.RUMELHART_1986,
    statement=Statement(
        "was a network of sigmoid units on inputs scaled to run from −1 to 1, trained by back-propagation",
        (
            When("one hidden layer of (inputs + classes) / 2 units", {"hidden": "a"}),
            When("hidden layers given by '{hidden}' in WEKA's notation", unless={"hidden": "a"}),
            "a learning rate of {rate}",
            "a momentum of {momentum}",
            "{epochs:epoch}",
            "seed {seed}",
        ),
        encoded="no",
    ),
    departures=(
        (
            "As in WEKA, the weights change after every row, and a class's probability is its output's share of all "
            "the outputs."
        ),
    ),
    options=(
        Option("rate", "float", 0.3, "Learning rate", "How far each row moves the weights.", 1e-9, 1, flag="-L"),
        Option("momentum", "float", 0.2, "Momentum", "The share of a weight's last change to repeat.", 0, 1, flag="-M"),
        Option("epochs", "int", 500, "Epochs", "Passes over the training rows.", 1, 1e7, flag="-N"),
        Option(
            "hidden",
            "text",
            "a",
            "Hidden layers",
            "The nodes in each layer, as in 10,5, or 0 for no layer. i stands for the number of inputs, o for that of "
            "classes, t for their sum and a for half of it.",
            flag="-H",
        ),
        Option("seed", "int", 0, "Seed", "For the starting weights and the order of rows.", 0, 2**31 - 1, flag="-S"),
    ),
    fixed={"-V": "0"},
    inert=("-E",),
    conflict=_conflict,
    raw_values=True,
    fit=_fit,
    search_space=lambda values: {"rate": (0.3, 0.05), "epochs": (500, 100)},
    modules=("imbexplorer.classifiers.weka.perceptron_loops",),
    seconds=_seconds,
    faster="mlp",
)
