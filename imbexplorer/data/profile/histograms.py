"""An attribute's values in bins, counted per class."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..dataset import Dataset
from .summary import cell_text

_MOST_BARS = 30
_DAY = 86_400_000_000


@dataclass(frozen=True)
class Histogram:
    name: str
    bars: list[str]  # What each bar holds, in words.
    classes: list[str]  # Those that have rows.
    counts: NDArray[np.intp]  # Bars x classes, plus a last column for the rows with no class.
    ticks: list[tuple[float, str]]  # Along the axis, where bar n spans n to n + 1.
    continuous: bool = False

    def heights(self, shares: bool) -> NDArray[np.float64]:
        """With `shares`, in percent of each class, so that a rare class is as visible as a common one."""
        return self.counts / (np.maximum(self.counts.sum(axis=0), 1) / 100 if shares else 1.0)

    def bar_text(self, bar: int) -> str:
        shares = zip([*self.classes, "no class"], self.counts[bar].tolist(), strict=True)
        parts = [f"{label} {rows:,}" for label, rows in shares if rows and self.classes]
        return f"{self.bars[bar]}: {self.counts[bar].sum():,} rows" + (f" ({', '.join(parts[:8])})" if parts else "")


def histogram(dataset: Dataset, name: str) -> Histogram:
    """Missing values are left out. Beyond 30 labels, the rarest share one bar."""
    column, kind = dataset.frame[name], dataset.attribute(name).kind
    continuous = kind in ("numeric", "date")
    bars: list[str] = []
    ticks: list[tuple[float, str]] = []
    if not column.count():
        places = np.full(len(column), -1)
    elif continuous:
        places, bars, ticks = _binned(column)
    else:
        places, bars = _by_label(column)
        ticks = [(n + 0.5, label) for n, label in enumerate(bars)]
    has_rows = np.array([rows > 0 for rows in dataset.class_counts.values()], dtype=bool)
    classes = [label for label, rows in dataset.class_counts.items() if rows]
    codes = np.full(len(column), -1) if dataset.class_name is None else dataset.frame[dataset.class_name].array.codes
    stacks = np.append(np.cumsum(has_rows) - 1, len(classes))[codes].astype(np.intp)
    cells = (places * (len(classes) + 1) + stacks)[places >= 0]
    counts = np.bincount(cells, minlength=len(bars) * (len(classes) + 1)).reshape(len(bars), len(classes) + 1)
    return Histogram(name, bars, classes, counts, ticks, continuous)


def _by_label(column: pd.Series) -> tuple[NDArray[Any], list[str]]:
    is_nominal = isinstance(column.dtype, pd.CategoricalDtype)
    codes, labels = (column.array.codes, column.cat.categories) if is_nominal else pd.factorize(column)
    codes = codes.astype(np.intp)
    if len(labels) <= _MOST_BARS:
        return codes, labels.tolist()
    usual = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(labels)), kind="stable")[: _MOST_BARS - 1]
    places = np.append(np.full(len(labels), len(usual)), -1)
    places[usual] = np.arange(len(usual))
    return places[codes], [*labels.take(usual).tolist(), f"{len(labels) - len(usual):,} others"]


def _binned(column: pd.Series) -> tuple[NDArray[Any], list[str], list[tuple[float, str]]]:
    is_date = column.dtype.kind == "M"
    values = column.to_numpy()
    if is_date:
        values = (values - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    known = ~np.isnan(values)
    values = np.clip(values, -1e300, 1e300)
    low, high = float(values[known].min()), float(values[known].max())

    def text(number: float) -> str:
        if is_date:
            return cell_text(np.datetime64(round(number * _DAY), "us").astype("datetime64[s]"))
        return cell_text(number, 12 if abs(number) > 1e3 * (high - low) else 6)

    whole = bool((values[known] == np.floor(values[known])).all())
    if high - low <= max(1e-12 * abs(high), 1e-290) or (whole and high - low < _MOST_BARS and abs(high) < 1e12):
        size = int(high - low) + 1 if whole and abs(high) < 1e12 else 1
        bars = [text(low + n) for n in range(size)]
        places = np.where(known, np.minimum(values - low, size - 1), -1).astype(np.intp)
        return places, bars, [(n + 0.5, bar) for n, bar in enumerate(bars)]
    rough = (high - low) / min(_MOST_BARS, max(8, 2 * math.sqrt(known.sum())))
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    steps = np.floor(values / step + 1e-9)  # So that 0.3 falls in the bin that starts at 0.3.
    first, last = int(np.nanmin(steps)), int(np.nanmax(steps))
    edges = [text(n * step) for n in range(first, last + 2)]
    places = np.where(known, steps - first, -1).astype(np.intp)
    return places, [f"{a} to below {b}" for a, b in pairwise(edges)], [(float(n), edge) for n, edge in enumerate(edges)]
