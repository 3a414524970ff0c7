"""A label goes with its last row. Otherwise headers and models would still list the people who were filtered out."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..dataset import Dataset, kind_of, make_frame


def without_emptied_labels(before: Dataset, after: Dataset, names: Iterable[str]) -> Dataset:
    """`after` an edit of these attributes. A label that the file declared but never used stays."""
    columns, emptied = {}, set()
    for name in names:
        column = after.frame[name]
        if unused := _unused_labels(column):
            gone = unused - (_unused_labels(before.frame[name]) - before.emptied_labels)
            columns[name] = _without(column, gone)
            emptied |= gone
    if not emptied:
        return after
    conversion = after.class_conversion
    if conversion is not None:
        conversion = _without(conversion[0], emptied), _without(conversion[1], emptied)
    frame = make_frame(dict(after.frame.items()) | columns)
    return replace(after, frame=frame, class_conversion=conversion, emptied_labels=after.emptied_labels | emptied)


def with_labels_back(dataset: Dataset, names: Iterable[str], labels: Iterable[str]) -> Dataset:
    """For the length of one edit, which may name a label that an earlier edit emptied."""
    wanted = [label for label in dict.fromkeys(labels) if label in dataset.emptied_labels]
    columns = {
        name: column.cat.add_categories([label for label in wanted if label not in column.cat.categories])
        for name in names
        if wanted and kind_of((column := dataset.frame[dataset.attribute(name).name]).dtype) == "nominal"
    }
    return replace(dataset, frame=make_frame(dict(dataset.frame.items()) | columns)) if columns else dataset


def _unused_labels(column: pd.Series) -> set[str]:
    if kind_of(column.dtype) != "nominal":
        return set()
    used = np.zeros(len(column.cat.categories) + 1, bool)  # The last place is for missing values.
    used[column.array.codes] = True
    return set(column.cat.categories[~used[:-1]])


def _without(column: pd.Series, labels: Collection[str]) -> pd.Series:
    """Less those of `labels` that it has and does not use."""
    gone = _unused_labels(column).intersection(labels)
    return column.cat.set_categories(column.cat.categories[~column.cat.categories.isin(gone)]) if gone else column
