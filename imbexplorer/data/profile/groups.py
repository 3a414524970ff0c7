"""Rows that belong together and must stay in one fold: copies, and the rows of one person or case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...core.arrays import Array
from ...core.memo import remembered
from ..dataset import Attribute, Dataset
from ..equality import equal_sets, group_codes
from ..formats import PROVENANCE_COLUMNS
from ..roles import named_like_id, words_of
from .copies import NOTICEABLE, Copies, find_copies, mean_over_classes
from .memo import columns_of

_PERSON = re.compile(
    r"(patient|pat|pt|subject|subj|participant|person|individual|student|pupil|customer|client|user|member|employee"
    r"|respondent|speaker|donor|animal|household|case) ?(id|no|nr|nbr|num|number|code|name|key|ref|#)?|p?id|mrn"
)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Of the rows that have a class."""

    identifier: str | None = None  # An attribute that was found to name a person or case.
    copies: Copies | None = None
    groups: Array | None = None  # What those and the group attribute join; None if neither was found.

    def hiding_identifier(self, dataset: Dataset) -> Dataset:
        if self.identifier is None:
            return dataset
        return replace(dataset, roles={**dataset.roles, self.identifier: "group"})


@remembered
def grouping(dataset: Dataset) -> Grouping:
    rows, y = labelled_rows(dataset)
    seen = {a.name: plain_values(columns_of(dataset)[a.name], rows) for a in dataset.attributes if a.used}
    if not seen or not len(rows) or (y == y[0]).all():
        return Grouping()
    identifier = None
    if dataset.group_name is None:
        # Without the copies, which would make any fine measurement look like an ID.
        distinct = np.flatnonzero(equal_sets([y, *seen.values()]) == np.arange(len(y)))
        candidates = _identifiers(dataset, rows, y, distinct)
        identifier = max(candidates, key=lambda found: found[0], default=(None, None))[1]
    others = [values for name, values in seen.items() if name != identifier]
    copies = find_copies(others, y) if others else None
    if identifier is None and copies is None:
        return Grouping()
    sets = [] if copies is None else [copies.sets]
    if name := identifier or dataset.group_name:
        sets.append(group_codes(dataset.frame[name])[rows])
    return Grouping(identifier, copies, sets[0] if len(sets) == 1 else _joined(*sets))


def labelled_rows(dataset: Dataset) -> tuple[Array, Array]:
    """The rows that have a class, and its codes."""
    y = np.empty(0, int) if dataset.class_name is None else dataset.frame[dataset.class_name].array.codes
    rows = np.flatnonzero(y >= 0)
    return rows, y[rows].astype(np.intp)


def plain_values(column: pd.Series, rows: Array) -> Array:
    """A used attribute at these ascending rows, with codes for labels and texts."""
    if column.dtype.kind == "M":
        values = np.where(column.isna(), np.nan, column.array.asi8)
    elif isinstance(column.dtype, pd.StringDtype):
        values = pd.factorize(column)[0]
    else:
        values = column.array.codes if isinstance(column.dtype, pd.CategoricalDtype) else column.to_numpy()
    return values if len(rows) == len(values) else values[rows]


def _joined(one: Array, other: Array) -> Array:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = one.max() + other.max() + 2
    links = coo_array((np.ones(len(one)), (one, one.max() + 1 + other)), shape=(size, size))
    joined: Array = connected_components(links, directed=False)[1][one]
    return joined


def _identifiers(
    dataset: Dataset, rows: Array, y: Array, distinct: Array
) -> Iterator[tuple[tuple[bool, bool, float], str]]:
    """Attributes whose rows of one value share their class, each after its rank.

    The less its name and role say, the more the content must: a real predictor must never be hidden from models.
    """
    for attribute in dataset.attributes:
        name, column = attribute.name, columns_of(dataset)[attribute.name]
        if attribute.role in ("class", "words") or name in PROVENANCE_COLUMNS or not _holds_keys(attribute, column):
            continue
        person, id_like = bool(_PERSON.fullmatch(" ".join(words_of(name)))), named_like_id(name)
        kept = np.arange(len(rows)) if person or id_like else distinct
        groups, labels = pd.factorize(group_codes(column)[rows[kept]])[0], y[kept]
        sizes = np.bincount(groups)
        if len(sizes) < (10 if person else 20) or sizes.max() > len(groups) / (3 if person else 8):
            continue
        with_mates = sizes[groups] > 1
        share = mean_over_classes(np.bincount(labels, with_mates) / np.maximum(np.bincount(labels), 1), labels)
        if share < NOTICEABLE:
            continue
        purity = _agreement(groups, groups, labels)
        if person:
            found = purity >= 0.05
        elif not attribute.used:
            found = purity * share >= NOTICEABLE
        else:
            in_runs = np.count_nonzero(np.diff(groups)) < 1.1 * len(sizes)
            small = sizes.mean() <= 50
            needed = 0.3 if small and (in_runs or id_like) else 0.8 if small or in_runs or id_like else np.inf
            found = purity >= needed and share >= 0.5 and _beyond_chance(groups, labels, purity)
            if found and attribute.kind == "numeric" and not id_like:
                found = not _is_a_scale(column.to_numpy()[rows[kept]], labels, purity)
        if found:
            yield (person, id_like or not attribute.used, round(purity * share, 2)), name


def _holds_keys(attribute: Attribute, column: pd.Series) -> bool:
    if attribute.kind == "numeric":
        sample = column.to_numpy()[:: max(1, len(column) // 1000)]
        return not (np.floor(sample) < sample).any()
    return attribute.kind == "string" or (attribute.kind == "nominal" and len(column.cat.categories) >= 10)


def _agreement(groups: Array, asked: Array, y: Array) -> float:
    """How far the other rows of the group `asked` have a row's class: 0 by chance, 1 always."""
    classes = y.max() + 1
    keys, counts = np.unique(groups * classes + y, return_counts=True)
    place = pd.Index(keys).get_indexer(asked * classes + y)
    itself = groups == asked
    others = np.bincount(groups, minlength=asked.max() + 1)[asked] - itself
    alike = np.where(place < 0, 0, counts[place]) - itself
    judged = others > 0
    agreeing = np.bincount(y[judged], alike[judged] / others[judged], classes)
    means = agreeing / np.maximum(np.bincount(y[judged], minlength=classes), 1)
    prior = np.bincount(y) / len(y)
    return mean_over_classes((means - prior) / np.maximum(1 - prior, 1e-9), y)


def _beyond_chance(groups: Array, y: Array, purity: float) -> bool:
    rng = np.random.default_rng(0)
    tries = 20 if len(y) < 5000 else 2
    return purity > 2 * max(_agreement(groups, groups, rng.permutation(y)) for _ in range(tries))


def _is_a_scale(values: Array, y: Array, purity: float) -> bool:
    """In a measurement the next value tells the class nearly as well as the same value does; in an ID it does not."""
    ranks = np.unique(values, return_inverse=True)[1]
    return _agreement(ranks, ranks + 1, y) > purity / 2
