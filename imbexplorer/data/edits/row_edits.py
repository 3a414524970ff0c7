"""Edits that choose, order or change rows. A test file never gets them."""

import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...core.errors import DataError
from ...core.options import suggestion
from ..dataset import Dataset, kind_of
from ..equality import equal_sets
from ..formats import shown
from ..roles import with_column
from .column_edits import cell_value

_COMPARISONS = {
    "equals": operator.eq,
    "differs": operator.ne,
    "below": operator.lt,
    "at-most": operator.le,
    "above": operator.gt,
    "at-least": operator.ge,
}
TESTS = (*_COMPARISONS, "missing", "present")


def duplicate_rows(frame: pd.DataFrame) -> NDArray[np.intp]:
    """The rows that repeat an earlier row in every column."""
    first = equal_sets([column.values for _, column in frame.items()])
    return np.flatnonzero(first != np.arange(len(frame)))


def drop_duplicates(dataset: Dataset, values: Mapping[str, Any]) -> Dataset:
    frame = dataset.frame
    if values["ignore_ids"]:
        frame = frame[[each.name for each in dataset.attributes if each.used or each.role == "class"] or frame.columns]
    return _take(dataset, np.delete(np.arange(len(dataset)), duplicate_rows(frame)))


def drop_missing_class(dataset: Dataset, values: Mapping[str, Any]) -> Dataset:
    if dataset.class_name is None:
        raise DataError("Choose a class first.")
    return _take(dataset, np.flatnonzero(dataset.frame[dataset.class_name].notna()))


def filter_rows(dataset: Dataset, values: Mapping[str, Any]) -> Dataset:
    """A missing value passes only the tests `missing` and `differs`."""
    attribute = dataset.attribute(values["name"])
    column, test = dataset.frame[attribute.name], values["test"]
    if test in ("missing", "present"):
        passes = column.isna() == (test == "missing")
    elif values["value"] is None:
        raise DataError(f"The test '{test}' needs a value.")
    elif attribute.kind in ("nominal", "string") and test not in ("equals", "differs"):
        raise DataError(f"{shown(attribute.name)} holds text, which has no order. Test with equals or differs.")
    else:
        if attribute.kind == "nominal":
            check_label(column, values["value"])
        passes = _COMPARISONS[test](column, _value(column, values["value"]))
    return _take(dataset, np.flatnonzero(passes != values["remove"]))


def randomize(dataset: Dataset, values: Mapping[str, Any]) -> Dataset:
    return _take(dataset, _shuffled(len(dataset), values["seed"]))


def subsample(dataset: Dataset, values: Mapping[str, Any]) -> Dataset:
    """The same share of every class, at least one row of each, in file order."""
    order = _shuffled(len(dataset), values["seed"])
    if dataset.class_name is None:
        classes = np.zeros(len(dataset), dtype=np.intp)
    else:
        classes = dataset.frame[dataset.class_name].array.codes[order].astype(np.int16) + 1
    by_class = np.split(order[np.argsort(classes, kind="stable")], np.cumsum(np.bincount(classes))[:-1])
    kept = [rows[: max(1, int(len(rows) * values["percent"] / 100 + 0.5))] for rows in by_class]
    return _take(dataset, np.sort(np.concatenate(kept)))


def set_cell(dataset: Dataset, values: Mapping[str, Any]) -> Dataset:
    attribute = dataset.attribute(values["name"])
    if values["row"] > len(dataset):
        raise DataError(f"There is no row {values['row']:,}; the last is {len(dataset):,}.")
    column = dataset.frame[attribute.name].copy()
    value = None if values["value"] in (None, "", "?") else _value(column, values["value"])
    if attribute.kind == "nominal" and value is not None and value not in column.cat.categories:
        column = column.cat.add_categories([value])
    column.iloc[values["row"] - 1] = value
    return replace(dataset, frame=with_column(dataset.frame, attribute.name, column))


def check_label(column: pd.Series, label: str) -> None:
    if label not in column.cat.categories:
        known = column.cat.categories.tolist()
        raise DataError(f"{shown(column.name)} has no label {shown(label)}. {suggestion(label, known)}")


def _value(column: pd.Series, text: str) -> Any:
    if (value := cell_value(column, text)) is None:
        wanted = "a number such as 1.5" if kind_of(column.dtype) == "numeric" else "a date such as 2024-01-31"
        raise DataError(f"{shown(column.name)} needs {wanted}, not {shown(text)}.")
    return value


def _shuffled(rows: int, seed: int) -> NDArray[Any]:
    # NumPy promises never to change RandomState's stream, so a saved edit always replays the same.
    return np.random.RandomState(seed).permutation(rows)


def _take(dataset: Dataset, rows: NDArray[Any]) -> Dataset:
    if not len(rows):
        raise DataError("That would leave no rows.")
    conversion = dataset.class_conversion
    if conversion is not None and len(conversion[0]) == len(dataset):
        chosen, before = (column.take(rows).reset_index(drop=True) for column in conversion)
        conversion = chosen, before
    return replace(
        dataset,
        frame=dataset.frame.take(rows).reset_index(drop=True),
        weights=None if dataset.weights is None else dataset.weights[rows],
        class_conversion=conversion,
        given=dataset.given and replace(dataset.given, index=dataset.given.index.take(rows)),
    )
