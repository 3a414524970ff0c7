"""Remedies that both add and remove rows."""

import math
from collections.abc import Callable

import numpy as np

from ..core import papers
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.rows import Rows
from .amounts import AMOUNTS, GROWTH, GROWTH_STATED, at_least_one, check_size, exact, grown, note_shortfall
from .base import Remedy, Values, neighbours_option
from .cleaning import AGREE, AGREE_STATED, STRICTER, enn, enn_seconds, link_seconds, tomek
from .oversampling import PARTNERS, smote, smote_seconds
from .synthesis import FROM_PARENTS, NEW_VALUES
from .undersampling import drawing_seconds, drawn

FAMILY = "Combined"


RESAMPLE_STATED = (
    "a bias towards equal classes of {bias}",
    "a sample size of {size}%",
    When("draws with replacement", {"replace": True}),
    When("draws without replacement", {"replace": False}),
    When("the rows that were not drawn kept instead", {"invert": True}),
)


def smote_tomek(rows: Rows, values: Values, context: Context) -> Rows:
    return tomek(smote(rows, values, context), {"clean": "all"}, context)


def smote_enn(rows: Rows, values: Values, context: Context) -> Rows:
    return enn(smote(rows, values, context), {"clean": "all", "k": values["voters"], "agree": values["agree"]}, context)


def resample(rows: Rows, values: Values, context: Context) -> Rows:
    present = np.flatnonzero(rows.counts).tolist()
    bias, share = exact(values["bias"]), exact(values["size"]) / 100
    target = np.zeros_like(rows.counts)
    for label in present:
        count = int(rows.counts[label])
        target[label] = math.floor(share * ((1 - bias) * count + bias * len(rows) / len(present)))
        if not values["replace"]:
            note_shortfall(rows, label, target[label], count, "no row may be drawn twice", context)
    if not values["replace"]:
        target = np.minimum(target, rows.counts)
        target = rows.counts - target if values["invert"] else target  # The rest of a random sample is one too.
    target = at_least_one(rows, target, context)
    check_size(rows, target.sum())
    return drawn(rows, {label: target[label] for label in present}, context, repeats=values["replace"])


def _after_smote(cleaning_seconds: Callable[[Shape, Values], float]) -> Callable[[Shape, Values], float]:
    return lambda shape, values: smote_seconds(shape, values) + cleaning_seconds(grown(shape, values), values)


SMOTE_TOMEK = Remedy(
    name="smote-tomek",
    title="SMOTE with Tomek links",
    family=FAMILY,
    use_when="SMOTE blurs the border a little.",
    source=papers.BATISTA_2004,
    statement=Statement(
        "ran SMOTE and then removed both rows of every Tomek link", (*GROWTH_STATED, FROM_PARENTS, "k = {k:neighbour}")
    ),
    departures=NEW_VALUES,
    method="SMOTE, then removes both rows of every Tomek link. The chain smote+tomek removes only the larger class's.",
    options=(*GROWTH, PARTNERS),
    exclusive=AMOUNTS,
    sample=smote_tomek,
    resized=grown,
    seconds=_after_smote(link_seconds),
    faster="smote",
)
SMOTE_ENN = Remedy(
    name="smote-enn",
    title="SMOTE with ENN",
    family=FAMILY,
    use_when="The classes overlap, so that SMOTE puts new rows among the large class.",
    source=papers.BATISTA_2004,
    statement=Statement(
        "ran SMOTE and then removed rows of any class whose nearest neighbours disagreed with it",
        (*GROWTH_STATED, FROM_PARENTS, "k = {k:neighbour} for SMOTE", "{voters} for editing", *AGREE_STATED),
    ),
    departures=(STRICTER, *NEW_VALUES),
    method="SMOTE, then ENN on every class. The chain smote+enn cleans only the larger classes.",
    options=(*GROWTH, PARTNERS, neighbours_option(3, "The nearest rows that judge a row.", "voters", "Voters"), AGREE),
    exclusive=AMOUNTS,
    sample=smote_enn,
    resized=grown,
    seconds=_after_smote(enn_seconds),
    faster="smote",
)
RESAMPLE = Remedy(
    name="resample",
    title="Resample towards uniform",
    family=FAMILY,
    use_when="You want even classes at the same total size, as with WEKA's Resample.",
    source=papers.WEKA,
    statement=Statement("drew a new random sample of each class", RESAMPLE_STATED, encoded="no"),
    departures=("It follows the rule of WEKA's Resample but draws other rows.",),
    method="Draws a new random sample whose class shares lie between the real ones and equal ones.",
    options=(
        Option("bias", "float", 1, "Bias to uniform", "0 keeps the class shares; 1 makes them equal.", 0, 1),
        Option("size", "float", 100, "Size in percent", "The sample's size, as a percentage of the rows.", 0, 1e7),
        Option("replace", "bool", True, "With replacement", "If off, no class can grow."),
        Option("invert", "bool", False, "Invert", "Keep the rows that were not drawn; only without replacement."),
    ),
    sample=resample,
    resized=lambda shape, values: shape._replace(rows=max(1, int(shape.rows * values["size"] / 100))),
    seconds=lambda shape, values: 10 * drawing_seconds(shape, values),
    conflict=lambda values: (
        "invert needs replace=false."
        if values["invert"] and values["replace"]
        else "a size above 100 needs replacement."
        if values["size"] > 100 and not values["replace"]
        else ""
    ),
)
