"""From a data set to what models see."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Array, blocks
from ..core.entries import Shape
from ..core.errors import StudyError
from ..data.equality import group_codes
from .encoding import MAX_ONE_HOT
from .matrix import Matrix, Schema
from .preparation import Preparation

if TYPE_CHECKING:
    import pandas as pd

    from ..data.dataset import Dataset

_LARGEST = 1e150  # Beyond this a square overflows, so the value counts as missing, like infinity.


def to_matrix(dataset: Dataset) -> Matrix:
    """The rows that have a class."""
    schema = schema_of(dataset)
    y = class_codes(dataset, schema.labels)
    return matrix_under(schema, dataset, y, np.flatnonzero(y >= 0))


def schema_of(dataset: Dataset) -> Schema:
    if dataset.class_name is None:
        raise StudyError(f"{dataset.name} has no class yet. Choose a class attribute, or cut a numeric one.")
    labels = tuple(label for label, rows in dataset.class_counts.items() if rows)
    if len(labels) < 2:
        held = f"only '{labels[0]}'" if labels else "no values"
        raise StudyError(f"The class '{dataset.class_name}' of {dataset.name} has {held}; two classes are needed.")
    used = [attribute for attribute in dataset.attributes if attribute.used]
    if not used:
        raise StudyError(
            f"{dataset.name} has no attribute to learn from: IDs, names and groups are not used. "
            "To learn from a text attribute, give it the role words."
        )
    nominal = tuple(attribute.name for attribute in used if attribute.kind == "nominal")
    return Schema(
        numeric=tuple(attribute.name for attribute in used if attribute.kind in ("numeric", "date")),
        nominal=nominal,
        levels=tuple(tuple(dataset.frame[name].cat.categories) for name in nominal),
        labels=labels,
        dates=frozenset(attribute.name for attribute in used if attribute.kind == "date"),
        declared=tuple(dataset.class_counts),
        order=tuple(attribute.name for attribute in used),
        texts=tuple(attribute.name for attribute in used if attribute.kind == "string"),
    )


def matrix_under(schema: Schema, dataset: Dataset, y: Array, positions: Array) -> Matrix:
    """The rows at `positions`. A label that the schema lacks counts as missing."""
    frame = dataset.frame
    numbers = _side_by_side([numbers_of(frame[name]) for name in schema.numeric], positions, np.float64)
    for block in blocks(*numbers.shape):
        numbers[block][np.abs(numbers[block]) > _LARGEST] = np.nan
    columns = [_codes(frame[name], levels) for name, levels in zip(schema.nominal, schema.levels, strict=True)]
    return Matrix(
        schema,
        numbers,
        _side_by_side(columns, positions, np.int32),
        y[positions],
        positions,
        None if dataset.weights is None else dataset.weights[positions],
        None if dataset.group_name is None else group_codes(frame[dataset.group_name])[positions],
        frame[list(schema.texts)].fillna("").to_numpy(object)[positions] if schema.texts else None,
    )


def class_codes(dataset: Dataset, labels: Sequence[str]) -> Array:
    return _codes(dataset.frame[dataset.class_name], labels)


def default_positive(class_counts: Mapping[str, int], folds: int) -> str:
    """The smallest class with a row for every fold, or the smallest if fewer than two have that many."""
    present = [label for label, rows in class_counts.items() if rows]
    large_enough = [label for label in present if class_counts[label] >= folds]
    return min(large_enough if len(large_enough) >= 2 else present, key=class_counts.__getitem__)


def shape_of(dataset: Dataset) -> Shape:
    sizes = [rows for rows in dataset.class_counts.values() if rows] or [len(dataset)]
    columns = dummies = rare = 0
    for attribute in dataset.attributes:
        if attribute.role == "words":
            columns += Preparation.vocabulary
        elif attribute.used:
            labels = len(dataset.frame[attribute.name].cat.categories) if attribute.kind == "nominal" else 1
            columns += 1
            dummies += min(labels, MAX_ONE_HOT) - 1 if labels > 2 else 0
            rare += max(0, labels - MAX_ONE_HOT)
    return Shape(sum(sizes), max(1, columns + dummies), len(sizes), min(sizes), dummies, rare)


def numbers_of(column: pd.Series) -> Array:
    """Dates are seconds since 1970."""
    if column.dtype.kind != "M":
        return np.asarray(column, dtype=np.float64)
    seconds: Array = (column.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    return seconds


def _codes(column: pd.Series, labels: Sequence[str]) -> Array:
    place = {label: code for code, label in enumerate(labels)}
    recode = np.array([*(place.get(label, -1) for label in column.cat.categories), -1], dtype=np.int32)
    return recode.take(np.asarray(column.cat.codes))


def _side_by_side(columns: list[Array], positions: Array, dtype: type) -> Array:
    table: Array = np.empty((len(positions), len(columns)), dtype)
    if columns:
        for block in blocks(len(positions), min(len(columns), 64), 1 << 17):
            rows = block if len(positions) == len(columns[0]) else positions[block]
            table[block] = np.array([column[rows] for column in columns]).T
    return table
