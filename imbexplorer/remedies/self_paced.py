"""The self-paced ensemble: balanced samples that move from the easy rows of the large class to the hard ones."""

import math

import numpy as np

from ..core import papers
from ..core.arrays import Array
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel, Learner
from ..learning.rows import Rows
from .amounts import shrunk
from .base import Remedy, Values
from .ensembles import FAMILY, Committee, member_sample, members_option, sample_sizes
from .synthesis import members_of
from .undersampling import keeping


def self_paced(learn: Learner, rows: Rows, values: Values, context: Context) -> FittedModel:
    sizes = sample_sizes(rows, values, context)
    larger = {label: members_of(rows, label) for label, size in sizes.items() if size < rows.counts[label]}
    models, total = [learn(member_sample(rows, values, context), context.inner(0))], np.zeros(len(rows))
    for turn in range(1, values["members"] + 1):
        prediction = models[-1].predict(rows)
        total += prediction.scores[np.arange(len(rows)), rows.y]
        pace, chosen = math.tan(turn * math.pi / (2 * values["members"])), {}
        for label, index in larger.items():
            hardness = 1 - total[index] / turn if prediction.probabilities else _to_unit_range(-total[index])
            chosen[label] = index[paced_sample(hardness, sizes[label], values["bins"], pace, context.rng)]
        sample, inner = keeping(rows, chosen), context.inner(turn)
        models.append(learn(sample, inner))
        context.facts["trained_on"] = inner.facts.get("trained_on", sample.counts)
    return Committee(tuple(models[1:]))  # The first only starts the hardness off.


def paced_sample(hardness: Array, size: int, bins: int, pace: float, rng: np.random.Generator) -> Array:
    """Places of `size` rows. Each bin of hardness gives rows in proportion to 1 / (its mean hardness + `pace`)."""
    places = np.minimum((_to_unit_range(hardness) * bins).astype(int), bins - 1)
    members = [np.flatnonzero(places == each) for each in np.unique(places)]
    shares = np.array([1 / (hardness[each].mean() + pace) for each in members])
    # Rows take turns by their bin's share, so what a small bin cannot give falls to the others.
    turns = np.empty(len(hardness))
    for each, share in zip(members, shares, strict=True):
        turns[each] = (rng.permutation(len(each)) + rng.random()) / share
    return np.argpartition(turns, size - 1)[:size]


def _to_unit_range(values: Array) -> Array:
    scaled: Array = (values - values.min()) / (np.ptp(values) or 1)
    return scaled


SELF_PACED = Remedy(
    name="self-paced",
    title="Self-paced ensemble",
    family=FAMILY,
    use_when="The imbalance is extreme, and random undersampling raises too many false alarms. It suits trees best.",
    source=papers.LIU_2020,
    statement=Statement(
        "trained the classifier on one balanced undersample after another, drawn by how hard the rows had "
        "been so far, and averaged its scores",
        ("{members:member}", "{bins:bin} of hardness"),
        encoded="no",
    ),
    departures=(
        (
            "Unlike in the paper, the bins span the hardness that occurs, rows that a small bin cannot give come "
            "from the others, and scores that are not probabilities are scaled to a hardness from 0 to 1."
        ),
        When("Each larger class is sampled apart.", data="more classes"),
    ),
    method="Trains the chosen classifier on one balanced sample after another, and averages the scores. The larger "
    "classes' rows are binned by how wrong the ensemble so far is about them; early samples favour the easy bins, and "
    "later ones take from all bins alike.",
    options=(members_option(10), Option("bins", "int", 20, "Hardness bins", "Bins of equal width.", 1, 1000)),
    wrap=self_paced,
    member_sample=member_sample,
    resized=shrunk,
    fits=lambda values: values["members"] + 1,
    modules=("imbexplorer.classifiers.tree_loops",),
    seconds=lambda shape, values: (
        values["members"]
        * (shape.rows * (1.5e-7 * shape.classes + 1e-8 * shape.attributes) + 1e-4 * min(shape.attributes, 1000))
    ),
    faster="random-under",
)
