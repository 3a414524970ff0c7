"""Small bridges between Arrow, which does the bulk work outside the GIL, and pandas."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R")
Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Mask = NDArray[np.bool_]


def each(function: Callable[[T], R], items: Iterable[T], rows: int) -> list[R]:
    """Map over columns, on threads where the columns are long enough to pay for them."""
    if rows < 20_000:
        return list(map(function, items))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(function, items))


def as_buffer(data: bytes) -> pa.Buffer:
    """For Arrow's readers. A small file is copied.

    A reader's thread lets go of its input a moment after the read. If that is Python's memory and the program is ending
    by then, as after a quick refusal, the process aborts.
    """
    if len(data) > 2**24:
        return pa.py_buffer(data)
    copy = pa.BufferOutputStream()
    copy.write(data)
    return copy.getvalue()


def whole(column: Any) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def to_numpy(column: Any) -> NDArray[Any]:
    return np.asarray(whole(column).to_numpy(zero_copy_only=False))


def texts(values: Sequence[str | None]) -> pa.Array:
    return pa.array(values, pa.string())


def encode(column: Any) -> tuple[pa.Array, Codes]:
    """Distinct values in order of appearance, and each row's place among them (-1 for null)."""
    encoded = whole(pc.dictionary_encode(column))
    return encoded.dictionary, to_numpy(encoded.indices.fill_null(-1))


def spread(values: Any, codes: Any, missing: Any) -> NDArray[Any]:
    """One value per row from one value per code."""
    return np.append(values, missing)[codes]  # type: ignore[no-any-return]


def matches(column: Any, pattern: str) -> Mask:
    return to_numpy(pc.match_substring_regex(column, pattern).fill_null(False))


def nominal(codes: Any, labels: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(labels, dtype="str"), validate=False)


def strings(values: pa.Array, codes: Any) -> Any:
    return pd.array(values.take(pa.array(codes, mask=codes < 0)).cast(pa.large_string()), dtype="str")
