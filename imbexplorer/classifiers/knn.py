"""k nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from ..core.options import Option
from ..learning.contracts import Context, Model, Prediction
from ..learning.neighbours import nearest
from ..learning.rows import Rows
from .base import Classifier


@dataclass(frozen=True, eq=False)
class Neighbours:
    known: Rows
    k: int
    by_distance: bool

    def predict(self, rows: Rows) -> Prediction:
        distances, index = nearest(rows.view, self.known.view, self.k)
        votes = 1 / (distances.astype(float) + 1e-9) if self.by_distance else np.ones(index.shape)
        if self.known.weights is not None:
            votes *= self.known.weights[index]
        tally = np.zeros((len(rows), len(rows.labels)))
        voters = self.known.y[index]
        np.add.at(tally, (np.arange(len(rows))[:, None], voters), votes)
        # A tie goes to the class of the nearest voter, not to whichever label was declared first.
        leading = np.take_along_axis(tally, voters, axis=1).argmax(axis=1)
        return Prediction(tally / tally.sum(axis=1, keepdims=True), voters[np.arange(len(rows)), leading], True)


def _fit(rows: Rows, context: Context, *, k: int, vote: str) -> Model:
    if k > len(rows):
        context.note(f"knn used k={len(rows)}: there were only that many training rows.")
    if rows.weights is not None:
        context.note("knn fits nothing to weight, so each neighbour's vote counts by its weight.")
    return Neighbours(rows, min(k, len(rows)), vote == "distance")


KNN = Classifier(
    name="knn",
    title="k nearest neighbours",
    family="Neighbours",
    use_when="Similar rows share a class, and the data is not very large.",
    paper="Cover and Hart (1967), Nearest neighbor pattern classification",
    options=(
        Option("k", "int", 5, "Neighbours", "How many of the nearest training rows vote.", 1, 10000),
        Option(
            "vote", "choice", "equal", "Vote", "distance gives nearer rows more say.", choices=("equal", "distance")
        ),
    ),
    fit=_fit,
    seconds=lambda shape, values: 0.001 + shape.rows**2 / 9 * (3e-11 * shape.columns + 8e-10),
    faster="boosted-trees",
)
