"""Whether a column that mixes numbers or dates with words holds measurements or labels."""

from typing import Any

import numpy as np
import pyarrow as pa

from ..arrow import Mask, matches
from ..formats import MAX_NUMERIC_CLASSES
from ..roles import named_like_class, named_like_code

_CODE = r"^(\pL{1,4}[-_/.]?\d[\w./-]*|\d+[-/]?[A-Z]{1,2}\d*)$"  # V57, C-1043, 12B


def few_strays(strays: int, present: int) -> bool:
    """Whether so few values are words that the column seems meant to hold numbers."""
    return 0 < strays <= max(0.1 * present, 1 if present >= 4 else 0)


def is_scale(distinct: int, present: int) -> bool:
    """Whether so few values recur that a word may be one more of them, as in 1, 2, 3, more."""
    return distinct <= min(MAX_NUMERIC_CLASSES, max(4, present // 2))


def holds_measurements(name: str, values: pa.Array, counts: Any, read: Any, is_word: Mask) -> bool:
    """`values` are the distinct cells, `counts` their rows, and `read` their numbers or dates."""
    measured, present, strays = np.unique(read[~is_word]), int(counts.sum()), int(counts[is_word].sum())
    if is_scale(len(measured), present):
        return False
    if read.dtype.kind == "f":
        is_whole = (measured == np.floor(measured)).all()
        if is_whole and (named_like_code(name) or named_like_class(name) or matches(values, r"^0\d+$").any()):
            return False
        if matches(values.filter(is_word), _CODE).sum() >= (2 if is_whole else 3):
            return False
    words = int(is_word.sum())
    return few_strays(strays, present) or words <= 1 or (words <= 3 and 2 * strays <= present)
