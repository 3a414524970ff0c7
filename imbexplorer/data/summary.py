"""Facts about a data set and its attributes."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from .arrow import each
from .dataset import Dataset, kind_of


@dataclass(frozen=True)
class Facts:
    """`unique` counts the values that occur once. The statistics are None where they do not apply."""

    missing: int
    distinct: int
    unique: int
    minimum: float | str | None = None
    maximum: float | str | None = None
    mean: float | None = None
    sd: float | None = None


_known: WeakKeyDictionary[Dataset, dict[str, Facts]] = WeakKeyDictionary()


def attribute_facts(dataset: Dataset) -> dict[str, Facts]:
    if dataset not in _known:
        facts = each(_facts, [column for _, column in dataset.frame.items()], len(dataset))
        _known[dataset] = dict(zip(dataset.frame.columns, facts, strict=True))
    return _known[dataset]


def describe(dataset: Dataset) -> dict[str, Any]:
    """JSON values, as `imbx info --json` prints them."""
    facts = attribute_facts(dataset)
    attributes = [
        {"name": a.name, "type": a.kind, "role": a.role, "used": a.used}
        | {key: value for key, value in vars(facts[a.name]).items() if value is not None or a.kind == "numeric"}
        for a in dataset.attributes
    ]
    return {
        "name": dataset.name,
        "relation": dataset.relation,
        "rows": len(dataset),
        "class": dataset.class_name,
        "class_counts": dataset.class_counts,
        "missing_class": 0 if dataset.class_name is None else facts[dataset.class_name].missing,
        "imbalance_ratio": dataset.imbalance_ratio,
        "weighted": dataset.weights is not None,
        "already_resampled": dataset.already_resampled,
        "read_as": dataset.source.guessed if dataset.source else "",
        "notes": list(dataset.notes),
        "edits": list(dataset.edits),
        "attributes": attributes,
    }


def _facts(column: pd.Series) -> Facts:
    kind = kind_of(column.dtype)
    if kind in ("nominal", "string"):
        codes = column.array.codes if kind == "nominal" else pd.factorize(column)[0]
        counts = np.bincount(codes.astype(np.intp) + 1, minlength=1)
        return Facts(int(counts[0]), int((counts[1:] > 0).sum()), int((counts[1:] == 1).sum()))
    values = np.sort(column.to_numpy())
    values = values[: len(values) - np.count_nonzero(np.isnan(values))]
    if not len(values):
        return Facts(len(column), 0, 0)
    edges = np.concatenate([[True], values[1:] != values[:-1], [True]])
    sizes = len(column) - len(values), int(np.count_nonzero(edges)) - 1, int(np.count_nonzero(edges[1:] & edges[:-1]))
    if kind == "date":
        low, high = (str(pd.Timestamp(value)).removesuffix(" 00:00:00") for value in values[[0, -1]])
        return Facts(*sizes, low, high)
    smallest, largest = float(values[0]), float(values[-1])
    scale = 2.0**600 if max(-smallest, largest) > 1e140 else 1.0  # Squares of such numbers would overflow.
    if scale > 1:
        values = values / scale
    mean = float(values.mean())
    values -= mean
    sd = float(np.sqrt(np.square(values, out=values).sum() / (len(values) - 1))) * scale if len(values) > 1 else np.inf
    return Facts(*sizes, smallest, largest, mean * scale, sd if np.isfinite(sd) else None)
