"""Edits to the values of one column. A test file gets them too, so they never insist on a label being there."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import DataError
from ..arrow import nominal
from ..conversion import converted
from ..dataset import kind_of
from ..dates import parse_date
from ..formats import shown, shown_list
from ..labels import counterparts, relabelled
from ..numerals import as_number, number_label


def retype(column: pd.Series, values: Mapping[str, Any]) -> pd.Series:
    return converted(column, values["to"])


def cut(column: pd.Series, values: Mapping[str, Any]) -> pd.Series:
    """A value equal to a threshold falls above it."""
    thresholds = [number for text in values["at"] if (number := as_number(text)) is not None]
    if len(thresholds) < len(values["at"]) or any(a >= b for a, b in pairwise(thresholds)):
        raise DataError(f"Cut at one number, or at several in rising order, not at {shown_list(list(values['at']))}.")
    labels = values["labels"] or cut_labels(thresholds)
    if len(labels) != len(thresholds) + 1 or len(set(labels)) < len(labels):
        raise DataError(f"This cut needs {len(thresholds) + 1} different labels, the lowest first.")
    numbers = converted(column, "numeric").to_numpy()
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(thresholds, numbers, side="right"))
    return pd.Series(nominal(codes, labels), name=column.name)


def cut_labels(thresholds: Sequence[float]) -> list[str]:
    if len(thresholds) < 3:
        return ["low", "high"] if len(thresholds) == 1 else ["low", "middle", "high"]
    edges = [number_label(threshold) for threshold in thresholds]
    return [f"below {edges[0]}", *(f"{a} to below {b}" for a, b in pairwise(edges)), f"{edges[-1]} and above"]


def merge(column: pd.Series, values: Mapping[str, Any]) -> pd.Series:
    column = converted(column, "nominal")
    merged = values["to"] if values["to"] is not None else "+".join(values["labels"])
    return relabelled(column, dict.fromkeys(_present(values["labels"], column), merged))


def one_against_rest(column: pd.Series, values: Mapping[str, Any]) -> pd.Series:
    if values["label"] == values["rest"]:
        raise DataError(f"The rest needs another name than {shown(values['label'])}.")
    column = converted(column, "nominal")
    others = dict.fromkeys(column.cat.categories.tolist(), values["rest"])
    kept = dict.fromkeys(_present([values["label"]], column), values["label"])
    return relabelled(column, others | kept, [values["label"], values["rest"]])


def treat_as_missing(column: pd.Series, values: Mapping[str, Any]) -> pd.Series:
    return blanked(column, values["values"])


def blanked(column: pd.Series, markers: Sequence[str]) -> pd.Series:
    if kind_of(column.dtype) == "nominal":
        return relabelled(column, dict.fromkeys(_present(markers, column)))
    found = column.isin([value for marker in markers if (value := cell_value(column, marker)) is not None])
    return column.mask(found) if found.any() else column


def cell_value(column: pd.Series, text: str) -> Any:
    """What typed text stands for in this column; None if it cannot be one of its values."""
    match kind_of(column.dtype):
        case "numeric":
            return as_number(text)
        case "date":
            one, other = (parse_date(text.strip(), order) for order in ("day-first", "month-first"))
            return None if one and other and one != other else one or other
    return text


def _present(labels: Sequence[str], column: pd.Series) -> list[str]:
    return list(counterparts(labels, column.cat.categories.tolist()).values())
