"""Array types and blocking, shared by the numeric code."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

CACHE_CELLS = 1 << 16


def blocks(rows: int, columns: int, cells: int = CACHE_CELLS) -> Iterator[slice]:
    """Row slices of about `cells` values each, so that temporaries stay in the processor's cache."""
    step = max(1, cells // max(1, columns))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))
