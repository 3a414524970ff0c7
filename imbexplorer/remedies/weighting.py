"""Remedies that change what an error costs in training, and leave the rows alone."""

from dataclasses import replace

import numpy as np

from ..classifiers.base import class_totals
from ..core import papers
from ..core.arrays import Array
from ..core.errors import SpecError
from ..core.options import COSTS
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.costs import cost_matrix
from ..learning.rows import Rows
from .amounts import RATIO
from .base import Remedy, Values, named

FAMILY = "Weights and costs"
OWN_COSTS = replace(
    COSTS,
    help="The cost of each error, by actual and then predicted class; one not named costs 1. "
    "If not set, the study's costs apply; without those, missing a class costs the inverse of its share.",
    automatic="the study's, or else by class share",
)
COSTS_STATED = (
    "costs of {costs}",
    When("the study's costs", {"costs": None}, data="costs"),
    When("the inverse of each class's share as the cost of missing it", {"costs": None}, data="no costs"),
)
_LEAST_WEIGHT = 1e-6


def costs_of(rows: Rows, values: Values, context: Context) -> Array:
    """The remedy's own cost matrix, else the study's, else inverse class shares."""
    if (given := context.costs if values["costs"] is None else values["costs"]) is not None:
        return cost_matrix(given, rows.labels)
    totals = class_totals(rows)
    costs: Array = (1 - np.eye(len(totals))) * (totals.sum() / np.where(totals > 0, totals, np.inf))[:, None]
    return costs


def class_weight(rows: Rows, values: Values, context: Context) -> Rows:
    totals = class_totals(rows)
    wanted = np.maximum(totals, totals.max() / (values["ratio"] or 1))
    return _scaled(rows, wanted / np.where(totals > 0, totals, np.inf))


def cost_weight(rows: Rows, values: Values, context: Context) -> Rows:
    costs = costs_of(rows, values, context)
    regret = (costs - costs.diagonal()[:, None]).sum(axis=1)
    if regret[rows.counts > 0].max() <= 0:
        raise SpecError("With these costs no error costs more than the right answer, so there is nothing to learn.")
    for label in np.flatnonzero((regret <= 0) & (class_totals(rows) > 0)).tolist():
        context.note(f"Errors on class {named(rows, label)} cost nothing, so its rows have almost no weight.")
    return _scaled(rows, np.where(regret > 0, regret, _LEAST_WEIGHT * regret.max()))


def _scaled(rows: Rows, factors: Array) -> Rows:
    """Weighted by class, with the same total weight, so that regularisation keeps its strength."""
    totals = class_totals(rows)
    weighted = totals @ factors
    return rows.reweighted((factors * (totals.sum() / weighted))[rows.y]) if weighted > 0 else rows


CLASS_WEIGHT = Remedy(
    name="class-weight",
    title="Class weights",
    family=FAMILY,
    use_when="You want balance without adding or losing a row; it costs no extra time.",
    source=papers.KING_2001,
    statement=Statement(
        "gave the rows of the smaller classes more weight",
        (
            When("the same total weight for every class", {"ratio": None}),
            "a ratio of at most {ratio}:1 between the classes' total weights",
        ),
        encoded="no",
    ),
    method="Weights the rows so that every class has the same total weight, as WEKA's ClassBalancer does.",
    options=(replace(RATIO, help="Heaviest class to lightest, in total weight. If not set, all weigh the same."),),
    reweigh=class_weight,
)
COST_WEIGHT = Remedy(
    name="cost-weight",
    title="Costs, by reweighting",
    family=FAMILY,
    use_when="You know what each error costs, and the model should learn with that in mind.",
    source=papers.TING_2002,
    statement=Statement("weighted each row by the summed cost of misclassifying its class", COSTS_STATED, encoded="no"),
    method="Weights each row by the summed cost of misclassifying its class.",
    options=(OWN_COSTS,),
    reweigh=cost_weight,
)
