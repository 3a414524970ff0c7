"""Changing a column's type."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.errors import DataError
from .arrow import Codes, encode, nominal, spread, strings, texts
from .centuries import have_short_years, in_centuries
from .dataset import Kind, kind_of
from .dates import DATE_TYPE, NO_DATE, date_texts, parse_dates
from .formats import MAX_LABELS, shown
from .numerals import likeliest_numbers, number_label

_DAY_ZERO = np.datetime64("1899-12-30", "us")


def distinct_texts(column: pd.Series) -> tuple[pa.Array, Codes]:
    """A column's values as text, each once, and every row's place among them (-1 for missing)."""
    kind = kind_of(column.dtype)
    if kind == "nominal":
        return texts(column.cat.categories.tolist()), column.array.codes
    if kind == "string":
        return encode(pa.array(column, from_pandas=True).cast(pa.string()))
    codes, values = pd.factorize(column.to_numpy(), sort=True)
    return date_texts(values) if kind == "date" else texts([number_label(value) for value in values.tolist()]), codes


def converted(column: pd.Series, kind: Kind, unit: str = "", last_year: int | None = None) -> pd.Series:
    """Text that is no number or date becomes missing. As numbers, dates are a spreadsheet's day numbers.

    `unit` and `last_year` are what a training file's column taught its reader.
    """
    before = kind_of(column.dtype)
    if before == kind:
        return column
    result: Any
    if (before, kind) == ("date", "numeric"):
        result = (column.to_numpy() - _DAY_ZERO) / np.timedelta64(1, "D")
    elif (before, kind) == ("numeric", "date"):
        result = _numbers_as_dates(column)
    else:
        values, codes = distinct_texts(column)
        if kind == "numeric":
            result = spread(likeliest_numbers(values, unit), codes, np.nan)
        elif kind == "date":
            dates = _texts_as_dates(values, column.name)
            if (short := have_short_years(values, dates)).any():
                dates, _ = in_centuries(dates, short, str(column.name), last_year)
            result = spread(dates, codes, NO_DATE)
        elif kind == "string":
            result = strings(values, codes)
        elif len(values) > MAX_LABELS:
            raise DataError(f"{shown(column.name)} has {len(values):,} values; the limit is {MAX_LABELS:,} labels.")
        else:
            result = nominal(codes, values.to_pylist())
    return pd.Series(result, name=column.name, copy=False)


def _numbers_as_dates(column: pd.Series) -> Any:
    numbers = column.dropna()
    if numbers.between(1e7, 1e8).all():
        values, codes = distinct_texts(column)
        iso = texts([f"{text[:4]}-{text[4:6]}-{text[6:]}" for text in values.to_pylist()])
        return spread(parse_dates(iso, "day-first"), codes, NO_DATE)
    if numbers.between(0, 1e5).all():
        return _DAY_ZERO + (column.to_numpy() * 86_400_000).round().astype("timedelta64[ms]")
    raise DataError(f"{shown(column.name)} holds neither dates such as 20240131 nor day numbers such as 45322.")


def _texts_as_dates(values: pa.Array, name: str) -> Any:
    day_first, month_first = (parse_dates(values, order) for order in ("day-first", "month-first"))
    failures = np.isnat(day_first).sum(), np.isnat(month_first).sum()
    if failures[0] == failures[1] and not np.array_equal(day_first, month_first, equal_nan=True):
        example = values[int(np.argmax(day_first.view(np.int64) != month_first.view(np.int64)))].as_py()
        raise DataError(
            f"{shown(example)} in {shown(name)} may have the day or the month first. "
            "Open the file again with a date order (--dates) and the other words as missing markers (--missing)."
        )
    return (day_first if failures[0] <= failures[1] else month_first).astype(DATE_TYPE)
