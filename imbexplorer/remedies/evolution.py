"""ga-smote: a genetic algorithm decides how many synthetic rows each row of the small class seeds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..core import papers
from ..core.arrays import Array, blocks
from ..core.entries import Shape
from ..core.options import Option
from ..core.statements import Statement, When
from ..learning.contracts import Context
from ..learning.neighbours import nearest, search_seconds
from ..learning.rows import Origin, Rows
from ..scoring.metrics import confusion_matrix, decision_metrics
from .amounts import AMOUNTS, GROWTH, GROWTH_STATED, additions, grown
from .base import Remedy, Values
from .dummies import Dummies, find_dummies
from .inner import inner_folds, weights_at
from .oversampling import FAMILY, PARTNERS, smote_seconds
from .synthesis import FROM_PARENTS, NEW_VALUES, between, class_neighbours, evenly, extended

_FOLDS = 3
_VOTERS = 5  # The cheap classifier is k-NN with this k.
_SYNTHETIC_REACH = 8 * _VOTERS  # The nearest synthetic rows that can vote on a held-out row.
_HEADROOM = 3  # A row seeds at most this many times its even share.
_POOL_CELLS = 1 << 25
_HELD_PER_CLASS = 500  # In each inner fold.


@dataclass(frozen=True, eq=False)
class Genome:
    """One gene for each real row of the classes that grow. An individual's genes add up to each class's amount."""

    seeds: Array
    caps: Array
    classes: tuple[tuple[slice, int], ...]  # Each class's genes, and their sum.

    @classmethod
    def of(cls, rows: Rows, added: dict[int, int]) -> "Genome":
        real = rows.origin == Origin.ORIGINAL.value
        seeds, caps, classes, start = [], [], [], 0
        for label, total in added.items():
            own = rows.y == label
            seeds.append(np.flatnonzero(own & real if (own & real).any() else own))
            caps.append(np.full(len(seeds[-1]), math.ceil(_HEADROOM * total / len(seeds[-1]))))
            classes.append((slice(start, start + len(seeds[-1])), total))
            start += len(seeds[-1])
        return cls(np.concatenate(seeds), np.concatenate(caps), tuple(classes))

    def repaired(self, genes: Array, rng: np.random.Generator) -> Array:
        """`genes`, with rows taken away or added at random until the amounts are right."""
        for part, total in self.classes:
            excess = genes[part].sum() - total
            room = genes[part] if excess > 0 else self.caps[part] - genes[part]
            genes[part] -= np.sign(excess) * rng.multivariate_hypergeometric(room, abs(excess))
        return genes


@dataclass(frozen=True, eq=False)
class ValidationFold:
    """Held-out real rows, each with the rows that could be its nearest neighbours, nearest first.

    Every synthetic row that any individual could ask for is made once, without the held-out rows. An individual only
    switches them on, so judging it needs no search.
    """

    index: Array  # (held out,)
    weights: Array  # (held out,)
    labels: Array  # (held out, candidates)
    genes: Array  # (held out, candidates) The gene that a synthetic candidate belongs to.
    turns: Array  # (held out, candidates) It exists where its gene exceeds this; -1 for a real row.

    def confusion(self, individual: Array, rows: Rows) -> Array:
        present = individual.take(self.genes) > self.turns
        query, place = np.nonzero(present & (present.cumsum(axis=1, dtype=np.int8) <= _VOTERS))
        classes = len(rows.labels)
        votes = np.bincount(query * classes + self.labels[query, place], None, len(self.index) * classes)
        return confusion_matrix(rows.y[self.index], votes.reshape(-1, classes).argmax(axis=1), classes, self.weights)


def ga_smote(rows: Rows, values: Values, context: Context) -> Rows:
    added = additions(rows, values, context)
    if not added:
        return rows
    genome, dummies = Genome.of(rows, added), find_dummies(rows)
    genes = np.concatenate([evenly(genome.seeds[part], total, context) for part, total in genome.classes])
    if splits := inner_folds(rows, _FOLDS, context):
        quiet = replace(context.inner(0), notes=[])
        folds = [validation_fold(rows, genome, train, held, values["k"], dummies, quiet) for train, held in splits]
        genes = _evolved(genes, genome, folds, rows, values, context)
    else:
        context.note("There were too few rows to hold any out, so all rows seeded equally, as in plain SMOTE.")
    batches = []
    for part, _ in genome.classes:
        seeds = genome.seeds[part]
        batches.append(between(seeds, class_neighbours(rows, seeds, values["k"], context), genes[part], context))
    return extended(rows, batches, context, dummies)


def validation_fold(
    rows: Rows, genome: Genome, train: Array, held: Array, k: int, dummies: Dummies, context: Context
) -> ValidationFold:
    """A sample of `held`, facing the real rows at `train` and synthetic rows made from those alone."""
    index, weights = _held_sample(rows, held, context)
    training, queries = rows.take(train), rows.take(index).view
    distances, real = nearest(queries, training.view, _VOTERS)
    candidates = [(distances, training.y[real], np.zeros_like(real), np.full(real.shape, -1))]
    for part, _ in genome.classes:
        genes = part.start + np.flatnonzero(np.isin(genome.seeds[part], train))
        if not len(genes):
            continue
        parents, cap = rows.take(genome.seeds[genes]), genome.caps[part.start]
        seeds = np.arange(len(parents))
        neighbours = class_neighbours(parents, seeds, k, context)
        for block in blocks(len(seeds), cap * rows.encoding.width, _POOL_CELLS):
            batch = between(seeds[block], neighbours[block], genome.caps[genes[block]], context)
            pool = extended(parents, [batch], context, dummies).take(slice(len(parents), None))
            distances, made = nearest(queries, pool.view, _SYNTHETIC_REACH)
            candidates.append((distances, pool.y[made], genes[block][made // cap], made % cap))
    distances, *columns = map(np.hstack, zip(*candidates, strict=True))
    order = distances.argsort(axis=1, kind="stable")[:, : _VOTERS + _SYNTHETIC_REACH]
    return ValidationFold(index, weights, *(np.take_along_axis(column, order, axis=1) for column in columns))


def _held_sample(rows: Rows, held: Array, context: Context) -> tuple[Array, Array]:
    """A bounded sample of each class, weighted to stand for all of it."""
    classes = [held[rows.y[held] == label] for label in np.unique(rows.y[held])]
    samples = [context.rng.permutation(members)[:_HELD_PER_CLASS] for members in classes]
    weights = [weights_at(rows, part) * len(whole) / len(part) for whole, part in zip(classes, samples, strict=True)]
    return np.concatenate(samples), np.concatenate(weights)


def _evolved(
    even: Array, genome: Genome, folds: list[ValidationFold], rows: Rows, values: Values, context: Context
) -> Array:
    rng, size = context.rng, values["population"]
    # A class too small for the folds is seldom found, and would hold G-mean at 0 whatever the genes.
    counted = np.array([label not in context.tiny for label in range(len(rows.labels))])

    def fitness(individual: Array) -> float:
        confusion = sum(fold.confusion(individual, rows) for fold in folds) * counted[:, None]
        metrics = decision_metrics(confusion)
        return float(np.nan_to_num(metrics["f1"][context.minority] if values["fitness"] == "f1" else metrics["g_mean"]))

    def mutated(genes: Array, rate: float) -> Array:
        return genome.repaired(np.where(rng.random(len(genes)) < rate, rng.integers(genome.caps + 1), genes), rng)

    def parent() -> Array:
        rivals = rng.integers(size, size=3)
        return population[int(rivals[scores[rivals].argmax()])]

    def child() -> Array:
        crossed = (rng.random(len(even)) < 0.5) & (rng.random() < values["crossover"])
        return mutated(np.where(crossed, parent(), parent()), values["mutation"])

    population = [even, *(mutated(even, 1) for _ in range(size - 1))]  # Plain SMOTE is the one to beat.
    history: list[tuple[float, float]] = []
    while True:
        scores = np.array([fitness(individual) for individual in population])
        history.append((float(scores.max()), float(scores.mean())))
        best = population[int(scores.argmax())]
        stalled = len(history) > values["patience"] and history[-1][0] <= history[-1 - values["patience"]][0]
        if stalled or len(history) > values["generations"]:
            context.facts["fitness"] = history
            return best
        population = [best, *(child() for _ in range(size - 1))]


def _seconds(shape: Shape, values: Values) -> float:
    queries = min(shape.rows, _FOLDS * _HELD_PER_CLASS * shape.classes)
    pool = _HEADROOM * (grown(shape, values).rows - shape.rows)
    searching = search_seconds(queries, shape.rows + 2 * pool, shape.columns)
    breeding = values["population"] * values["generations"] * (2e-4 + 2e-7 * (queries + shape.minority_rows))
    return float(searching + breeding + 8 * smote_seconds(shape, values))


GA_SMOTE = Remedy(
    name="ga-smote",
    title="Evolutionary SMOTE",
    family=FAMILY,
    use_when="Some rows of the small class make better seeds than others, and a search should find out which.",
    source=papers.JIANG_2016,
    statement=Statement(
        "ran SMOTE after a genetic algorithm had chosen how many new rows each row seeds",
        (
            *GROWTH_STATED,
            "k = {k:neighbour}",
            FROM_PARENTS,
            When("G-mean as the fitness", {"fitness": "g-mean"}),
            When("the F-measure as the fitness", {"fitness": "f1"}),
            "a population of {population}",
            "at most {generations:generation}",
            "a stop after {patience} without gain",
            "a crossover rate of {crossover}",
            "a mutation rate of {mutation}",
        ),
    ),
    departures=(
        (
            "Only the idea of evolving each row's sampling rate is the paper's; the operators and the fitness, by "
            "5-NN on held-out rows, are imbexplorer's."
        ),
        *NEW_VALUES,
    ),
    method="An individual says how many rows each row of the class seeds. Tournament selection, uniform crossover "
    "and mutation evolve a population that starts with plain SMOTE in it. Fitness is that of 5-NN in three inner "
    "folds, on real rows that neither seed nor neighbour the synthetic rows they judge.",
    options=(
        *GROWTH,
        PARTNERS,
        Option(
            "fitness",
            "choice",
            "g-mean",
            "Fitness",
            "f1 is the F-measure of the small class.",
            choices=("g-mean", "f1"),
        ),
        Option("population", "int", 24, "Population", "Individuals in each generation.", 2, 1000),
        Option("generations", "int", 30, "Most generations", "The search stops here at the latest.", 1, 10_000),
        Option(
            "patience",
            "int",
            6,
            "Patience",
            "Stop after this many generations without a gain, which guards against overfitting.",
            1,
            10_000,
        ),
        Option("crossover", "float", 0.9, "Crossover rate", "The chance that a child mixes two parents.", 0, 1),
        Option("mutation", "float", 0.05, "Mutation rate", "The chance that a gene is drawn anew.", 0, 1),
    ),
    exclusive=AMOUNTS,
    sample=ga_smote,
    resized=grown,
    seconds=_seconds,
    faster="smote",
)
