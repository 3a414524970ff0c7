"""k nearest neighbours."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import Statement, When
from ..core.wording import counted
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.neighbours import nearest
from ..learning.rows import Rows
from ..learning.state import stored
from .base import Classifier
from .checks import (
    check_floats,
    check_integers,
    check_number,
    check_type,
    require,
)
from .description import class_counts


@stored("knn")
@dataclass(frozen=True, eq=False)
class Neighbours:
    holds_rows: ClassVar[bool] = True

    points: Array  # (rows, columns) the training rows' view.
    point_classes: Array
    point_weights: Array | None
    k: int
    by_distance: bool

    def predict(self, rows: Rows) -> Prediction:
        distances, index = nearest(rows.view, self.points, self.k)
        votes = 1 / (distances.astype(float) + 1e-9) if self.by_distance else np.ones(index.shape)
        if self.point_weights is not None:
            votes *= self.point_weights[index]
        tally = np.zeros((len(rows), len(rows.labels)))
        voters = self.point_classes[index]
        np.add.at(tally, (np.arange(len(rows))[:, None], voters), votes)
        # A tie goes to the class of the nearest voter, not to whichever label was declared first.
        leading = np.take_along_axis(tally, voters, axis=1).argmax(axis=1)
        return Prediction(tally / tally.sum(axis=1, keepdims=True), voters[np.arange(len(rows)), leading], True)

    def check(self, encoding: Encoding) -> None:
        check_floats(self.points, None, encoding.width)
        check_integers(self.point_classes, len(self.points), limit=len(encoding.schema.labels))
        if self.point_weights is not None:
            check_floats(self.point_weights, len(self.points))
            require((self.point_weights > 0).all(), "a row's weight is not above 0")
        check_number(self.k, int, 1, len(self.points))
        check_type(self.by_distance, bool)

    def describe(self, encoding: Encoding) -> str:
        counts = class_counts(encoding, *np.unique(self.point_classes, return_counts=True))
        lines = [
            f"Nearest neighbours: the vote of the {self.k:,} nearest among "
            f"{counted(len(self.points), 'training row')} ({counts}).",
            "Distances are Euclidean, on the scaled attributes.",
        ]
        if self.by_distance:
            lines.append("Each vote is divided by its distance.")
        if self.point_weights is not None:
            lines.append("Each vote is multiplied by its row's weight.")
        return "\n".join(lines)


def _fit(rows: Rows, context: Context, *, k: int, vote: str) -> FittedModel:
    if k > len(rows):
        context.note(f"knn used k={len(rows)}: there were only that many training rows.")
    if rows.weights is not None:
        context.note("k-NN fits nothing to weight, so each neighbour's vote counts by its weight.")
    return Neighbours(rows.view, rows.y, rows.weights, min(k, len(rows)), vote == "distance")


KNN = Classifier(
    name="knn",
    title="k nearest neighbours",
    short_title="k-NN",
    family="Neighbours",
    use_when="Similar rows share a class, and the data is not very large.",
    source=papers.COVER_1967,
    statement=Statement(
        "took the vote of the nearest training rows by Euclidean distance",
        (
            "k = {k}",
            When("equal votes", {"vote": "equal"}),
            When("votes weighted by 1 / distance", {"vote": "distance"}),
        ),
    ),
    options=(
        Option("k", "int", 5, "Neighbours", "How many of the nearest training rows vote.", 1, 10000, reads="k = {}"),
        Option(
            "vote", "choice", "equal", "Vote", "distance gives nearer rows more weight.", choices=("equal", "distance")
        ),
    ),
    fit=_fit,
    search_space=lambda values: {"k": (5, 1, 3, 9, 15, 25)},
    seconds=lambda shape, values: (
        0.001 + shape.rows * (8e-9 * shape.columns + shape.rows / 9 * (1.6e-11 * shape.columns + 4e-10))
    ),
    faster="boosted-trees",
)
