"""Numbers that are no amounts: placeholders such as 9999, and codes for categories."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ..dataset import Dataset
from ..roles import words_of
from .groups import grouping
from .memo import columns_of

_NINES = [10**digits - less for digits in range(2, 11) for less in (1, 2, 3, 0.1, 0.01)]
_REPEATED = [int(digit * length) for digit in "78" for length in range(3, 8)]
_PLACEHOLDERS = np.array([-9, *(sign * value for value in (*_NINES, *_REPEATED) for sign in (1, -1))]).round(2)
_CODE_WORDS = {"code", "zip", "zipcode", "postcode", "category", "type"}


class Placeholders(NamedTuple):
    name: str
    values: tuple[float, ...]
    rows: int
    lowest: float  # Of the other values.
    highest: float
    # Where most rows hold it, it is the attribute's main message, such as "never called", and does no harm.
    harmful: bool


def placeholders(dataset: Dataset) -> Iterator[Placeholders]:
    """Values such as 9999 or -999 that lie twice the range of the other values away from them."""
    for name, values in _numeric_features(dataset):
        if np.fmin.reduce(values) not in _PLACEHOLDERS and np.fmax.reduce(values) not in _PLACEHOLDERS:
            continue
        values = values[~np.isnan(values)]
        suspect = np.isin(values, _PLACEHOLDERS)
        rest = values[~suspect]
        if len(rest) < 10 or (reach := 2 * np.ptp(rest)) == 0:
            continue
        far = suspect & ((values > rest.max() + reach) | (values < rest.min() - reach))
        if rows := int(far.sum()):
            found, real = tuple(np.unique(values[far]).tolist()), values[~far]
            yield Placeholders(name, found, rows, float(real.min()), float(real.max()), rows < 0.75 * len(values))


def category_codes(dataset: Dataset) -> Iterator[str]:
    """Whole numbers with few values, whose common ones lie far apart and are not round, or whose name says so."""
    for name, values in _numeric_features(dataset):
        sample = values[:: max(1, len(values) // 5000)]
        if (np.floor(sample) < sample).any():
            continue
        codes, counts = np.unique(sample[~np.isnan(sample)], return_counts=True)
        if not 3 <= len(codes) <= min(60, counts.sum() / 10):
            continue
        common = codes[counts >= 0.02 * counts.sum()]
        scattered = len(common) >= 4 and np.ptp(common) >= 3 * len(common) * np.diff(common).min()
        is_round = any((common % step == 0).mean() > 0.65 for step in (3, 5)) if len(common) else True
        if (scattered and not is_round and counts[counts < 0.02 * counts.sum()].sum() < 0.2 * counts.sum()) or (
            _CODE_WORDS.intersection(words_of(name)[-1:])
        ):
            yield name


def _numeric_features(dataset: Dataset) -> Iterator[tuple[str, Array]]:
    identifier = grouping(dataset).identifier
    for attribute, column in zip(dataset.attributes, columns_of(dataset).values(), strict=True):
        if attribute.used and attribute.kind == "numeric" and attribute.name != identifier and len(column):
            yield attribute.name, column.to_numpy()
