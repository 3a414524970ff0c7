"""Facts about a data set and its attributes."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...core.errors import DataError
from ...core.memo import remembered
from ...core.wording import counted
from ..arrow import each, spread, to_numpy, whole
from ..dataset import Dataset, kind_of
from ..default_class import other_classes
from ..edits.catalogue import apply_edit, edit_steps
from ..equality import may_repeat
from ..numerals import as_number, number_label
from .memo import columns_of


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


@remembered
def attribute_facts(dataset: Dataset) -> dict[str, Facts]:
    facts = each(_facts, columns_of(dataset).values(), len(dataset))
    return dict(zip(dataset.frame.columns, facts, strict=True))


def describe(dataset: Dataset) -> dict[str, Any]:
    """As JSON values."""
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
        "class_candidates": other_classes(dataset),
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


def names_matching(dataset: Dataset, pattern: str) -> list[str]:
    """The attributes whose name holds a match of this regular expression, in any letter case."""
    try:
        return list(filter(re.compile(pattern, re.IGNORECASE).search, dataset.frame.columns))
    except (re.error, OverflowError, RecursionError) as error:
        raise DataError(f"That is not a regular expression ({error}). Try G[12] or ^V.") from None


def sorted_rows(column: pd.Series, descending: bool) -> NDArray[np.intp]:
    """Labels sort by their text. Missing values come last, and equal values stay in file order."""
    if kind_of(column.dtype) == "nominal":
        labels = column.cat.categories.tolist()
        numbers = [as_number(label) for label in labels]
        keys: list[Any] = [label.casefold() for label in labels] if None in numbers else numbers
        ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
        column = pd.Series(spread(ranks, column.array.codes, np.nan))
    order = pc.array_sort_indices(
        whole(pa.array(column, from_pandas=True)), "descending" if descending else "ascending"
    )
    return to_numpy(order).astype(np.intp)


def cell_text(value: Any, digits: int | None = None) -> str:
    """A cell as it is shown; without `digits`, in full."""
    if pd.isna(value):
        return "?"
    if isinstance(value, float):
        whole_digits = len(str(int(value))) if abs(value) < 1e15 else 0
        return number_label(value if digits is None else float(f"{value:.{max(digits, whole_digits)}g}"))
    return value if isinstance(value, str) else str(pd.Timestamp(value)).removesuffix(" 00:00:00")


def outcome_text(dataset: Dataset) -> str:
    """Size and classes in one line."""
    size = f"{counted(len(dataset), 'row')}, {counted(len(dataset.attributes), 'attribute')}"
    if dataset.class_name is None:
        return f"{size}, no class yet."
    return f"{size}. Class {dataset.class_name}: {_label_counts(dataset.class_counts)}."


def edit_preview(dataset: Dataset, spec_text: str) -> str:
    """What an edit would leave, in a line or two."""
    edited = apply_edit(dataset, spec_text)
    (step, *_) = edit_steps(spec_text)
    if step.entry.preview is not None:
        return step.entry.preview(dataset, edited, step.values)
    name = step.values.get("name")
    if (
        step.entry.per_column
        and name is not None
        and name != edited.class_name
        and edited.attribute(name).kind == "nominal"
    ):
        return f"{name}: {_label_counts(edited.frame[name].value_counts(sort=False).to_dict())}."
    return outcome_text(edited)


def facts_text(dataset: Dataset, name: str) -> str:
    facts = _facts(dataset.frame[name])
    kind, share = dataset.attribute(name).kind.capitalize(), facts.missing / len(dataset)
    counts = [
        kind,
        f"{facts.missing:,} missing ({share:.0%})",
        f"{facts.distinct:,} distinct",
        f"{facts.unique:,} unique",
    ]
    figures = {"minimum": facts.minimum, "maximum": facts.maximum, "mean": facts.mean, "SD": facts.sd}
    statistics = [f"{title} {cell_text(value, 5)}" for title, value in figures.items() if value is not None]
    if kind == "Nominal":
        statistics = [_label_counts(dataset.frame[name].value_counts().iloc[:50].to_dict(), facts.distinct)]
    return "\n".join("  ·  ".join(line) for line in (counts, statistics))


def _label_counts(counts: dict[str, int], distinct: int = 0) -> str:
    named = [f"{label[:40]} {rows:,}" for label, rows in counts.items() if rows]
    more = max(distinct, len(named)) - 6
    return ", ".join(named[:6]) + (f" and {more:,} more" if more > 0 else "")


def _facts(column: pd.Series) -> Facts:
    kind = kind_of(column.dtype)
    if kind in ("nominal", "string"):
        codes = column.array.codes if kind == "nominal" else pd.factorize(column)[0]
        counts = np.bincount(codes.astype(np.intp) + 1, minlength=1)
        return Facts(int(counts[0]), int((counts[1:] > 0).sum()), int((counts[1:] == 1).sum()))
    values = column.to_numpy()
    if (missing := np.isnan(values)).any():
        values = values[~missing]
    if not len(values):
        return Facts(len(column), 0, 0)
    doubted = np.sort(values.take(may_repeat(values)))
    again = np.concatenate([[False], doubted[1:] == doubted[:-1], [False]])
    distinct, unique = (len(values) - int(np.count_nonzero(mask)) for mask in (again, again[1:] | again[:-1]))
    sizes = len(column) - len(values), distinct, unique
    if kind == "date":
        return Facts(*sizes, cell_text(values.min()), cell_text(values.max()))
    smallest, largest = float(values.min()), float(values.max())
    scale = 2.0**600 if max(-smallest, largest) > 1e140 else 1.0  # Squares of such numbers would overflow.
    if scale > 1:
        values = values / scale
    mean = float(values.mean())
    values = values - mean
    sd = float(np.sqrt(np.square(values, out=values).sum() / (len(values) - 1))) * scale if len(values) > 1 else np.inf
    return Facts(*sizes, smallest, largest, mean * scale, sd if np.isfinite(sd) else None)
