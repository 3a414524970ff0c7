"""An attribute's values as a few subgroups of rows."""

import numpy as np
import pandas as pd

from .dataset import kind_of
from .numerals import number_label

MISSING, REST = "(missing)", "(all others)"
_MOST_VALUES = 12  # Of a number or date. With more, it is cut at its quartiles.
_MOST_LABELS = 40


def subgroups(column: pd.Series) -> pd.Categorical:
    """Every row is in one, and none is empty."""
    if kind_of(column.dtype) in ("numeric", "date"):
        groups = _bands(column.where(~column.isin([np.inf, -np.inf])) if column.dtype.kind == "f" else column)
    else:
        groups = pd.Categorical(column).remove_unused_categories()
        if len(groups.categories) > _MOST_LABELS:
            largest = groups.value_counts().nlargest(_MOST_LABELS - 1).index
            groups = _filled(groups.set_categories(list(largest)), REST, ~pd.isna(groups))
    return _filled(groups, MISSING, np.ones(len(groups), bool))


def _bands(column: pd.Series) -> pd.Categorical:
    if column.nunique() > _MOST_VALUES:
        tops = np.unique(column.quantile([0.25, 0.5, 0.75, 1], interpolation="lower").to_numpy())
    else:
        tops = np.unique(column.dropna().to_numpy())
    codes = np.where(column.isna(), -1, tops.searchsorted(column.to_numpy()))
    ends = ((column[codes == band].min(), column[codes == band].max()) for band in range(len(tops)))
    return pd.Categorical.from_codes(codes, [" to ".join(dict.fromkeys(map(value_label, pair))) for pair in ends])


def value_label(value: object) -> str:
    """Of a number or a date."""
    if isinstance(value, float | int):
        return number_label(float(value))
    return str(pd.Timestamp(value)).removesuffix(" 00:00:00")


def _filled(groups: pd.Categorical, name: str, where: np.ndarray) -> pd.Categorical:
    empty = pd.isna(groups) & where
    if not empty.any():
        return groups
    filled = groups.copy() if name in groups.categories else groups.add_categories([name])
    filled[empty] = name
    return filled
