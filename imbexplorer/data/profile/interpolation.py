"""Recognising a class that SMOTE or one of its kin has grown, from the rows alone.

A synthetic row lies between two others of its class: on the line that joins them or, as WEKA draws a gap for each
attribute, in the box that they span. Real rows do too, now and then, so each share is set against two controls:
another class, and the same class with every column shuffled but its correlations kept.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, blocks
from ..dataset import Dataset
from ..equality import equal_sets
from .groups import grouping, labelled_rows, plain_values
from .memo import columns_of

_FEWEST_ROWS = 20
_MOST_COLUMNS = 40  # Of each type. A row that is between two others is so in any of its columns.
_MOST_CLASSES = 10
_MOST_DECIMALS = 6
_PROBES = 200
_NEIGHBOURS = np.array([3, 6, 12, 32])
# By kind of between: on a line, and in a box; then the same with every label taken from one of the two ends.
_LEAST_SHARE = np.array([0.12, 0.18, 0.12, 0.18])[:, None]
_TIMES_CHANCE = np.array([3.5, 2.5, 3.5, 2.5])[:, None]
_TELLING_COLUMNS, _ANY_COLUMNS = np.array([3, 5, 5]), np.zeros(3)  # For a line, a box, and with labels.
_LEAST_Z, _CERTAIN_Z = 4, 11


@dataclass(frozen=True, eq=False)
class _Points:
    numbers: Array
    codes: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def shuffled(self, rng: np.random.Generator) -> "_Points":
        """Numbers keep their rank correlations: columns that rise together put real rows in each other's boxes."""
        order = self.numbers.argsort(axis=0)
        ranks = order.argsort(axis=0) - (len(self) - 1) / 2
        mixing = np.linalg.qr(ranks, mode="r")
        drawn = (rng.standard_normal((len(self), len(mixing))) @ mixing).argsort(axis=0).argsort(axis=0)
        numbers = np.take_along_axis(np.take_along_axis(self.numbers, order, axis=0), drawn, axis=0)
        return _Points(numbers, rng.permuted(self.codes, axis=0))


def interpolated_class(dataset: Dataset) -> str | None:
    rows, y = labelled_rows(dataset)
    used = [a for a in grouping(dataset).hiding_identifier(dataset).attributes if a.used]
    numeric, nominal = (
        [plain_values(columns_of(dataset)[a.name], rows) for a in [a for a in used if a.kind == kind][:_MOST_COLUMNS]]
        for kind in ("numeric", "nominal")
    )
    if not len(rows) or not (numeric or nominal):
        return None
    labels, first = list(dataset.class_counts), equal_sets([y, *numeric, *nominal]) == np.arange(len(y))
    if _ends_in_new_rows(numeric if first.all() else [column[first] for column in numeric], y[first]):
        return labels[int(y[first][-1])]
    rng = np.random.default_rng(0)
    distinct = rng.permutation(np.flatnonzero(first))
    sizes = np.bincount(y[distinct])
    members = {n: distinct[y[distinct] == n] for n in np.argsort(-sizes)[:_MOST_CLASSES] if sizes[n] >= _FEWEST_ROWS}

    def points(index: Array) -> _Points:
        numbers, codes = (np.array([c[index] for c in part]).reshape(-1, len(index)).T for part in (numeric, nominal))
        return _Points(np.where(np.abs(numbers) < 1e15, numbers, np.nan), codes)

    for label, own in members.items():
        # Nobody oversamples a class to far beyond every other.
        others = [index for n, index in members.items() if n != label and 2.5 * len(index) >= len(own)][:3]
        if not others:
            continue
        suspect, controls = points(own), [points(index[: max(len(own), _PROBES)]) for index in others]
        if any(_has_finer_values(suspect, control) for control in controls) or _lies_between(suspect, controls, rng):
            return labels[int(label)]
    return None


def _ends_in_new_rows(numeric: list[Array], y: Array) -> bool:
    """Mixed rows are followed by a long run of one class, none of which leaves the range of its earlier rows."""
    others = np.flatnonzero(y != y[-1])
    if not len(others):
        return False
    start = others[-1] + 5  # The last real rows may be of that class too.
    earlier, added = np.flatnonzero(y[:start] == y[-1]), len(y) - start
    if len(earlier) < 12 or added < _FEWEST_ROWS or (len(earlier) / start) ** added > 1e-9:
        return False
    lone_extremes = 0
    for column in numeric:
        real, new = column[earlier], column[start:]
        lowest, highest = np.fmin.reduce(real), np.fmax.reduce(real)
        if (new < lowest).any() or (new > highest).any():
            return False
        lone_extremes += sum(np.count_nonzero(real == extreme) == 1 for extreme in (lowest, highest))
    # Among real rows, each extreme is as likely to be in one row as in any other.
    return bool((len(earlier) / (len(earlier) + added)) ** lone_extremes < 0.07)


def _decimals(numbers: Array) -> Array:
    """Of each value, up to one more than the most that are looked for. A missing value has none."""
    decimals = np.zeros(numbers.shape, int)
    for places in range(_MOST_DECIMALS + 1):
        decimals += np.abs(numbers - numbers.round(places)) > np.maximum(1.2e-7 * np.abs(numbers), 1e-9)
    return decimals


def _precision(numbers: Array) -> tuple[Array, Array]:
    """Each value's decimals, and its significant digits."""
    decimals, size = _decimals(numbers), np.abs(np.nan_to_num(numbers))
    return decimals, np.where(size > 0, decimals + 1 + np.floor(np.log10(np.maximum(size, 1e-300))), 0)


def _has_finer_values(suspect: _Points, control: _Points) -> bool:
    """Some rows have more decimals than the other class ever has, in several columns, and the rest have not.

    They must have more digits too: a file with six significant digits gives small values more decimals.
    """
    if len(control) < 50 or not control.numbers.size:
        return False
    (decimals, digits), (usual_decimals, usual_digits) = (
        _precision(each.numbers[:5000]) for each in (suspect, control)
    )
    usual = usual_decimals.max(axis=0)
    finer = ((decimals > usual + 1) & (digits > usual_digits.max(axis=0))).sum(axis=1)
    made = finer >= min(2, len(usual))
    return bool(made.sum() >= 10 and made.mean() >= 0.1 and not finer.all())


def _lies_between(suspect: _Points, controls: list[_Points], rng: np.random.Generator) -> bool:
    steps = 10.0 ** -_decimals(suspect.numbers[:5000]).max(axis=0)
    probes = min(len(suspect), _PROBES)
    for scaled in (True, False):  # imbalanced-learn finds neighbours in the columns' own units.
        shares = _shares_between(suspect, steps, scaled, _TELLING_COLUMNS)
        if not _exceeds(shares, np.zeros_like(shares), probes).any():
            continue
        chance = np.min([_shares_between(control, steps, scaled) for control in controls], axis=0)
        if not _exceeds(shares, chance, probes).any():
            continue
        if _exceeds(shares, np.maximum(chance, _shares_between(suspect.shuffled(rng), steps, scaled)), probes).any():
            return True
    return False


def _exceeds(shares: Array, chance: Array, probes: int) -> Array:
    z = 2 * (np.arcsin(np.sqrt(shares)) - np.arcsin(np.sqrt(chance))) * np.sqrt(probes / 2)
    exceeds: Array = z >= np.where(shares >= _LEAST_SHARE + _TIMES_CHANCE * chance, _LEAST_Z, _CERTAIN_Z)
    return exceeds


def _shares_between(points: _Points, steps: Array, scaled: bool, least: Array = _ANY_COLUMNS) -> Array:
    """(kinds of between, numbers of neighbours): the share of the first rows that lie between two neighbours.

    `steps` is what each column was rounded to. `least` is how many columns the two must differ in.
    """
    near = _neighbours(points, scaled)
    later, earlier = np.tril_indices(near.shape[1], -1)
    probes = points.numbers[: len(near), None]
    offsets = np.nan_to_num(points.numbers[near] - probes)
    noise = 2e-6 * np.abs(np.nan_to_num(probes))  # Of arithmetic in single precision.

    def in_both(flags: Array) -> Array:
        """For each row and pair of its neighbours, the columns that are flagged in the two."""
        counts = flags.astype(np.float32)
        return np.asarray((counts @ counts.transpose(0, 2, 1))[:, later, earlier])

    # A gap in one of the two rows rules out this neighbour as the row's source for that column.
    gaps = np.isnan(points.numbers[near]) != np.isnan(probes)
    in_box = in_both(np.concatenate([(offsets > noise) | gaps, (offsets < -noise) | gaps], axis=2)) == 0
    same_labels = points.codes[near] == points.codes[: len(near), None]
    # A column in which all three rows agree is no evidence, and real rows often differ in only one or two.
    numeric, columns = offsets.shape[2], offsets.shape[2] + same_labels.shape[2]
    differing = numeric - in_both(np.abs(offsets) <= noise)
    with_labels = in_box & (in_both(~same_labels) == 0)
    with_labels &= differing + same_labels.shape[2] - in_both(same_labels) >= min(columns, least[2])
    probe, pair = np.nonzero(in_box & (differing >= min(max(numeric, 2), least[0])))
    in_box &= differing >= least[1]
    start, end, slack = offsets[probe, earlier[pair]], offsets[probe, later[pair]], steps + noise[probe, 0]
    # Each column allows a stretch of the way from one neighbour to the other. On a line, they all overlap.
    way = np.maximum(np.abs(end - start), 1e-30)
    first, last = (np.abs(start) - slack) / way, (np.abs(start) + slack) / way
    on_line = np.zeros_like(in_box)
    on_line[probe, pair] = first.max(axis=1, initial=0) <= last.min(axis=1, initial=1)
    needed = np.where([on_line, in_box, on_line & with_labels, with_labels], later, np.inf).min(axis=2)
    shares: Array = (needed[..., None] < _NEIGHBOURS).mean(axis=1)
    return shares


def _neighbours(points: _Points, scaled: bool) -> Array:
    """For each of the first rows, the nearest others in order."""
    known = ~np.isnan(points.numbers)
    means = np.nansum(points.numbers, axis=0) / np.maximum(known.sum(axis=0), 1)
    view = np.where(known, points.numbers - means, 0)
    if scaled:
        view /= np.maximum(view.std(axis=0), 1e-30)
    lengths = np.square(view).sum(axis=1)
    count, probes, found = min(_NEIGHBOURS[-1], len(points) - 1), np.arange(min(len(points), _PROBES)), []
    for block in blocks(len(probes), len(points), 1 << 22):
        asking = probes[block]
        distances = lengths - 2 * view[asking] @ view.T
        if scaled or not view.size:
            for codes in points.codes.T:
                distances += codes != codes[asking, None]
        distances[np.arange(len(asking)), asking] = np.inf
        nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1)
        found.append(np.take_along_axis(nearest, order, axis=1))
    return np.concatenate(found)
