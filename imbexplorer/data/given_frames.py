"""Rows from Python, and giving them back with the index, names and types that they came with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ..core.arrays import Array
from ..core.errors import DataError
from ..core.wording import distinct_names
from .dataset import Dataset, GivenFrame, kind_of
from .formats import WEIGHT_COLUMN
from .numerals import as_number, label_text


def is_pair(data: object) -> TypeGuard[tuple[Any, Any]]:
    """Whether it is features and labels, and not two data sets."""
    return (
        isinstance(data, tuple)
        and len(data) == 2
        and isinstance(data[1], np.ndarray | pd.Series | pd.Categorical | list)
    )


def frame_of(features: Any, labels: Any) -> pd.DataFrame:
    """X with y as its last column."""
    frame = features_frame(features)
    if np.ndim(labels) != 1 or len(labels) != len(frame):
        raise DataError(
            f"y must hold one label for each of X's {len(frame):,} rows, but its shape is {np.shape(labels)}."
        )
    if isinstance(features, pd.DataFrame) and isinstance(labels, pd.Series) and not labels.index.equals(frame.index):
        raise DataError("X and y have different indexes. Align them, or pass y.to_numpy() to pair them by position.")
    column = pd.Series(labels).set_axis(frame.index)
    name = distinct_names([*map(str, frame.columns), "class" if column.name is None else str(column.name)])[-1]
    return pd.concat([frame, column.rename(name)], axis=1)


def features_frame(features: Any, names: Sequence[str] = ()) -> pd.DataFrame:
    """An array's columns get `names`, or x0, x1 and so on."""
    if isinstance(features, pd.DataFrame):
        return features
    values = features.toarray() if hasattr(features, "toarray") else features
    if np.ndim(values) != 2 or len(names) not in (0, np.shape(values)[1]):
        columns = f" with {len(names)} columns" if names else ""
        raise DataError(f"Expected a table of rows{columns}, but the array's shape is {np.shape(values)}.")
    return pd.DataFrame(values, columns=list(names) or [f"x{n}" for n in range(np.shape(values)[1])]).infer_objects()


def remembering(dataset: Dataset, frame: pd.DataFrame) -> Dataset:
    """The data set that was made from `frame`, able to go back to its form."""
    columns = (column for name, column in frame.items() if name != WEIGHT_COLUMN)
    return replace(dataset, given=GivenFrame(frame.index, dict(zip(dataset.frame.columns, columns, strict=True))))


def as_given(dataset: Dataset) -> pd.DataFrame:
    """The data set's frame, as like the DataFrame that it was made from as its values allow."""
    if dataset.given is None:
        return dataset.frame
    given = dataset.given.columns
    columns = [_like(column, given[name]) if name in given else column for name, column in dataset.frame.items()]
    frame = pd.concat(columns, axis=1)
    frame.columns = [given[name].name if name in given else name for name in dataset.frame.columns]
    return frame.set_axis(dataset.given.index)


def extended_index(index: pd.Index, positions: Array) -> pd.Index:
    """The labels at `positions`. A new row, at -1, continues a numbering and has no label in any other index."""
    new = positions < 0
    if index.dtype.kind in "iu":
        numbers = np.where(new, index.max() + new.cumsum(), index.to_numpy()[positions])
        return pd.Index(numbers, name=index.name)
    return index.take(positions, allow_fill=True, fill_value=np.nan)


def label_values(dataset: Dataset, labels: Sequence[str]) -> tuple[Any, ...]:
    """The class labels as the numbers or booleans that they stand for; otherwise as text."""
    known: dict[str, Any] = {}
    if dataset.given and dataset.class_name and dataset.class_name in dataset.given.columns:
        known = _by_label(dataset.given.columns[dataset.class_name])
    elif dataset.class_conversion is not None and kind_of(dataset.class_conversion[1].dtype) == "numeric":
        numbers = {label: number for label in labels if (number := as_number(label)) is not None}
        known = (
            {label: int(n) for label, n in numbers.items()} if all(map(float.is_integer, numbers.values())) else numbers
        )
    values = [known.get(label) for label in labels]
    return tuple(values if all(isinstance(value, int | float | str) for value in values) else labels)


def _by_label(column: pd.Series) -> dict[str, Any]:
    values = (
        column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column.dropna().drop_duplicates()
    )
    return {label_text(value): value for value in values.tolist()}


def _like(column: pd.Series, given: pd.Series) -> pd.Series:
    """The column is left as it is if the given type cannot hold its values."""
    match kind_of(column.dtype), given.dtype.kind:
        case "date", "M":
            zone = given.dt.tz
            column = column if zone is None else column.dt.tz_localize("UTC").dt.tz_convert(zone)
            return column.dt.as_unit(given.dt.unit)
        case "numeric", "m":
            return pd.to_timedelta(column, unit="s").astype(given.dtype)
        case "numeric", "f":
            return column.astype(given.dtype)
        case "numeric", "i" | "u" if (column.dropna() % 1 == 0).all():
            return _cast(column, given)
        case "nominal" | "string", _:
            known, labels = _by_label(given), column.astype("category").cat.remove_unused_categories()
            if known.keys() >= set(labels.cat.categories):
                values = np.array([*(known[label] for label in labels.cat.categories), None], dtype=object)
                return _cast(pd.Series(values[labels.cat.codes], dtype=object), given)
    return column


def _cast(column: pd.Series, given: pd.Series) -> pd.Series:
    """NumPy's integers and booleans cannot be missing, so pandas' own stand in for them where needed."""
    if column.hasnans and isinstance(given.dtype, np.dtype) and given.dtype.kind in "biu":
        return column.astype(given.iloc[:0].convert_dtypes().dtype)
    return column.astype(given.dtype)
