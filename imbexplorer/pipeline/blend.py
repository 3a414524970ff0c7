"""A weighted mean of unlike models' calibrated risks, and how its weights are learned."""

from dataclasses import dataclass

import numpy as np

from ..classifiers.checks import check_floats, check_list, require
from ..classifiers.description import aligned
from ..core.arrays import Array
from ..core.wording import counted, number_text
from ..learning.contracts import FittedModel, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored

_PRIOR_ROWS = 4  # As if so many more rows had favoured all members alike, which steadies the weights of small data.
_LEAST_WEIGHT = 0.03  # A member with less is not worth fitting and keeping.


@stored("blend")
@dataclass(frozen=True, eq=False)
class Blend:
    """The heaviest member comes first."""

    titles: list[str]
    members: list[FittedModel]
    weights: Array

    def predict(self, rows: Rows) -> Prediction:
        return mixed([member.predict(rows).scores for member in self.members], self.weights)

    def check(self, encoding: Encoding) -> None:
        check_list(self.titles, str)
        require(len(self.members) == len(self.titles), "the members and their names do not pair up")
        check_floats(self.weights, len(self.members))
        require(self.weights.min() > 0 and np.isclose(self.weights.sum(), 1), "the weights do not add up to 1")

    def describe(self, encoding: Encoding) -> str:
        table = [("Member", "Weight"), *zip(self.titles, (number_text(each, 2) for each in self.weights), strict=True)]
        head = f"Blend of {counted(len(self.members), 'model')}: a class's risk is the weighted mean of theirs."
        members = zip(self.titles, self.members, strict=True)
        return "\n\n".join(
            [head, aligned(table), *(f"== {name} ==\n{each.describe(encoding)}" for name, each in members)]
        )


def mixed(risks: list[Array], weights: Array) -> Prediction:
    total = np.zeros_like(risks[0])
    for each, weight in zip(risks, weights, strict=True):
        total += weight * each
    return Prediction.highest(np.minimum(total, 1))


def blend_weights(likelihoods: Array, row_weights: Array) -> Array:
    """The mixture under which the held-out rows' classes are likeliest.

    `likelihoods` is (rows, members): the risk that each member gave to the row's own class.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax, softmax

    likelihoods, row_weights = np.maximum(likelihoods, 1e-12), row_weights / row_weights.mean()
    prior = _PRIOR_ROWS / likelihoods.shape[1]

    def loss(logits: Array) -> tuple[float, Array]:
        mixture = likelihoods @ (shares := softmax(logits))
        credit = shares * ((row_weights / mixture) @ likelihoods) + prior
        return -row_weights @ np.log(mixture) - prior * log_softmax(logits).sum(), shares * credit.sum() - credit

    weights = softmax(minimize(loss, np.zeros(likelihoods.shape[1]), jac=True, method="L-BFGS-B").x)
    weights[weights < _LEAST_WEIGHT] = 0
    shares: Array = weights / weights.sum()
    return shares
