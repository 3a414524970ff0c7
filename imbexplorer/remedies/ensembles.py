"""Ensembles whose members each see a balanced sample, so that together they lose little of the large class."""

from dataclasses import dataclass, replace

import numpy as np

from ..classifiers.base import class_totals, learner
from ..classifiers.binned_tree import BinnedTree, Trees, level_seconds
from ..classifiers.binning import BINNED, Binning
from ..classifiers.catalogue import CLASSIFIERS
from ..classifiers.forest import FOREST, FOREST_DEPARTURES, FOREST_STATED, fit_forest, forest_seconds
from ..classifiers.tree import DEPTH, leaf_option
from ..core import papers
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..core.wording import counted
from ..learning.contracts import Context, FittedModel, Learner, Prediction
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from ..learning.state import stored
from .amounts import RATIO, RATIO_STATED, ceiling, shrunk
from .base import Remedy, Values
from .inner import weights_at
from .undersampling import drawn

FAMILY = "Ensembles"
_DESCRIBED_MEMBERS = 3
_RATIO = replace(RATIO, help="Largest class to smallest in each member's sample. If not set, they are balanced.")


@stored("committee")
@dataclass(frozen=True, eq=False)
class Committee:
    """The mean of its members' scores."""

    members: tuple[FittedModel, ...]

    def predict(self, rows: Rows) -> Prediction:
        scores, probabilities = np.zeros((len(rows), len(rows.labels))), True
        for member in self.members:
            prediction = member.predict(rows)
            scores += prediction.scores
            probabilities &= prediction.probabilities
        return Prediction.highest(scores / len(self.members), probabilities)

    def check(self, encoding: Encoding) -> None:
        if not self.members:
            raise ValueError("an ensemble has no members")

    def describe(self, encoding: Encoding) -> str:
        size = counted(len(self.members), "model")
        parts = [f"Ensemble of {size}, each trained on its own sample: a class's score is the mean of theirs."]
        for number, member in enumerate(self.members[:_DESCRIBED_MEMBERS], 1):
            parts.append(f"Member {number}:\n{member.describe(encoding)}")
        if (others := len(self.members) - _DESCRIBED_MEMBERS) > 0:
            parts.append(f"Not shown: {counted(others, 'more member')}.")
        return "\n\n".join(parts)


def member_sample(rows: Rows, values: Values, context: Context) -> Rows:
    return drawn(rows, sample_sizes(rows, values, context), context, repeats=values.get("replace", False))


def bootstrap_sample(rows: Rows, values: Values, context: Context) -> Rows:
    """As a tree of the balanced forest draws it: even a tiny class is brought to the common size."""
    size = ceiling(rows, 1, replace(context, notes=[]))
    return drawn(rows, dict.fromkeys(np.flatnonzero(rows.counts).tolist(), size), context, repeats=True)


def balanced_bagging(learn: Learner, rows: Rows, values: Values, context: Context) -> FittedModel:
    members = []
    for turn in range(values["members"]):
        sample, inner = member_sample(rows, values, context), context.inner(turn)
        members.append(learn(sample, inner))
        context.facts["trained_on"] = inner.facts.get("trained_on", sample.counts)
    return Committee(tuple(members))


def easy_ensemble(rows: Rows, values: Values, context: Context) -> FittedModel:
    (booster,) = CLASSIFIERS.parse(f"adaboost:rounds={values['rounds']}").steps
    return balanced_bagging(learner(booster), rows, values, context)


def rusboost(rows: Rows, values: Values, context: Context) -> FittedModel:
    """AdaBoost.M2, which weights each pair of a row and a wrong class."""
    sizes = sample_sizes(rows, values, context)
    context.facts["trained_on"] = counts = np.array([sizes.get(label, 0) for label in range(len(rows.labels))])
    everyone, binning = np.arange(len(rows)), Binning.fit(rows)
    bins = binning.of(rows)
    members = {label: np.flatnonzero(rows.y == label) for label in sizes}
    # Start balanced: under the real shares the loss would reward the very bias that the samples remove.
    start = weights_at(rows, everyone) * (counts / np.maximum(class_totals(rows), 1e-300))[rows.y]
    pairs = np.outer(start, rows.counts > 0)
    pairs[everyone, rows.y] = 0
    trees, tree_weights = [], []
    for _ in range(values["rounds"]):
        pairs /= pairs.sum() or 1
        row_weights = pairs @ np.ones(pairs.shape[1]) + 1e-300
        samples = [context.rng.choice(members[label], size, replace=False) for label, size in sizes.items()]
        weights = np.concatenate([row_weights[sample] / row_weights[sample].mean() for sample in samples])
        index = np.concatenate(samples)
        trees.append(BinnedTree.grow(bins, rows, index, weights, context.rng, depth=values["depth"]))
        chances = trees[-1].scores(bins)
        pseudo_losses = (1 - chances[everyone, rows.y, None] + chances) / 2
        loss = np.clip(np.vdot(pairs, pseudo_losses), 1e-6, 0.5 - 1e-6)  # At chance, a tree weighs almost nothing.
        tree_weights.append(values["rate"] * float(np.log((1 - loss) / loss)))
        pairs *= np.exp(tree_weights[-1] * (pseudo_losses - 1))
    return Trees(binning, trees, tree_weights)


def balanced_forest(rows: Rows, values: Values, context: Context) -> FittedModel:
    context.facts["trained_on"] = bootstrap_sample(rows, values, context.inner(0)).counts
    shape = {name: values[name] for name in ("trees", "depth", "leaf", "features")}
    return fit_forest(rows, context, **shape, balanced=True)


def sample_sizes(rows: Rows, values: Values, context: Context) -> dict[int, int]:
    most = ceiling(rows, values.get("ratio") or 1, context)
    return {int(label): min(most, int(rows.counts[label])) for label in np.flatnonzero(rows.counts)}


def members_option(default: int) -> Option:
    return Option("members", "int", default, "Members", "Models, each on its own sample.", 1, 1000)


def _rounds(default: int) -> Option:
    return Option("rounds", "int", default, "Boosting rounds", "Trees, each correcting those before it.", 1, 10_000)


def _level_seconds(shape: Shape, values: Values) -> float:
    return level_seconds(shrunk(shape, values).rows, shape.costly_columns + 10 * shape.classes**0.8)


EASY_ENSEMBLE = Remedy(
    name="easy-ensemble",
    title="EasyEnsemble",
    family=FAMILY,
    use_when="The imbalance is extreme and simple rules separate the classes.",
    source=papers.LIU_2009,
    statement=Statement(
        "averaged AdaBoost models of stumps, each trained on the minority class and its own random sample of "
        "the larger ones",
        ("{members:member}", "{rounds:boosting round}", *RATIO_STATED),
    ),
    departures=("The members' scores are averaged; the paper adds up the votes of all their trees.", BINNED),
    method="Averages AdaBoost models, each trained on the small class and its own sample of the larger ones.",
    options=(members_option(10), _rounds(30), _RATIO),
    learn=easy_ensemble,
    member_sample=member_sample,
    modules=("imbexplorer.classifiers.tree_loops",),
    seconds=lambda shape, values: values["members"] * values["rounds"] * _level_seconds(shape, values),
    faster="random-under",
)
BALANCED_BAGGING = Remedy(
    name="balanced-bagging",
    title="Balanced bagging",
    family=FAMILY,
    use_when="Undersampling helps, but its results vary or it wastes too many rows.",
    source=papers.WALLACE_2011,
    statement=Statement(
        "trained the classifier on several random undersamples and averaged its scores",
        (
            "{members:member}",
            *RATIO_STATED,
            When("draws with replacement", {"replace": True}),
            When("draws without replacement", {"replace": False}),
        ),
        encoded="no",
    ),
    method="Trains the chosen classifier on several balanced samples and averages the scores.",
    options=(
        members_option(10),
        _RATIO,
        Option("replace", "bool", True, "With replacement", "If off, every member sees the whole small class."),
    ),
    wrap=balanced_bagging,
    member_sample=member_sample,
    resized=shrunk,
    fits=lambda values: values["members"],
    faster="random-under",
)
RUSBOOST = Remedy(
    name="rusboost",
    title="RUSBoost",
    family=FAMILY,
    use_when="You want boosting, but it ignores the small class.",
    source=papers.SEIFFERT_2010,
    statement=Statement(
        "boosted trees by AdaBoost.M2, growing each on a new random undersample",
        ("{rounds:round}", "a depth of at most {depth}", "a learning rate of {rate}", *RATIO_STATED),
    ),
    departures=(
        (
            "Unlike in the paper, the classes start with the weights that they have in a sample, not their real "
            "shares, and each tree's weight is multiplied by the learning rate."
        ),
        BINNED,
    ),
    method="Boosts small trees by AdaBoost.M2. Each grows on a new balanced sample and is judged on all rows.",
    options=(
        _rounds(50),
        Option("depth", "int", 3, "Tree depth", "Levels of tests in each tree.", 1, 100),
        Option("rate", "float", 0.5, "Learning rate", "Lower values move the weights more gently.", 0.001, 2),
        _RATIO,
    ),
    learn=rusboost,
    member_sample=member_sample,
    modules=("imbexplorer.classifiers.tree_loops",),
    seconds=lambda shape, values: (
        values["rounds"] * (values["depth"] * _level_seconds(shape, values) + 1e-8 * shape.rows * (6 + shape.classes))
    ),
    faster="balanced-forest",
)
BALANCED_FOREST = Remedy(
    name="balanced-forest",
    title="Balanced random forest",
    family=FAMILY,
    use_when="You want a strong model with no tuning; it is also fast on large data.",
    source=papers.CHEN_2004,
    statement=Statement(
        "grew each tree of a random forest on a bootstrap sample with equally many rows of every class", FOREST_STATED
    ),
    departures=FOREST_DEPARTURES,
    method="A random forest in which each tree grows on a balanced bootstrap sample.",
    options=(
        Option("trees", "int", 100, "Trees", "More trees give steadier scores.", 1, 10_000),
        DEPTH,
        leaf_option(1),
        FOREST.option("features"),
    ),
    learn=balanced_forest,
    member_sample=bootstrap_sample,
    modules=("imbexplorer.classifiers.tree_loops",),
    seconds=lambda shape, values: forest_seconds(values["trees"], shrunk(shape, values).rows, shape),
    faster="random-under",
)
