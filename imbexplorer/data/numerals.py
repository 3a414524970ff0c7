"""Numbers as people and spreadsheets spell them."""

import math
import re
from numbers import Integral, Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .arrow import Floats, Mask, matches, to_numpy
from .units import CURRENCY, SYMBOL, parse_times, without_unit

# Missing among numbers and dates, but labels in a text column.
NO_VALUE_WORDS = frozenset(["na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "<null>", "\\n"])
NO_NUMBER_WORDS = NO_VALUE_WORDS | {"none", "nil", "missing", "-", "--", "–", "—", "."}

# A spreadsheet's errors, in any language: #DIV/0!, #¿NOMBRE?, #Н/Д, Err:502, and the #### of a narrow column.
_SPREADSHEET_ERROR = (
    r"^(#[¡¿]?\p{Lu}[\p{Lu}/._0 ]*[!?]|#\p{Lu}/\p{Lu}|#(NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA)"
    r"|(Err|Fehler):\d{3}|#{4,})$"
)
_LOOKS_NUMERIC = re.compile(
    rf"[-+(−]?(?:{CURRENCY})?\s?[-−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?(?:{SYMBOL})?[-)]?|[-+]?(?i:inf|infinity)"
)
_LOOKS_MEASURED = re.compile(r"(?:[<>]=?|[≤≥])?\s*[-+−]?[.,]?\d[\d.,'’]*\+?\s?(?:[^\d\s:-]\S*(?: [a-z]+\.?)?)?")
_LIMIT = r"^(?P<sign>[<>]=?|[≤≥])\s*(?P<after>.+)$|^(?P<before>.*\d)\s*\+$"


def number_label(number: float) -> str:
    """`0`, not `0.0`; every digit is kept."""
    return str(int(number)) if abs(number) < 1e16 and number == int(number) else repr(float(number))


def as_number(text: str) -> float | None:
    """The finite number that plain `text` stands for."""
    if not re.fullmatch(r"\s*[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*", text):
        return None
    return number if math.isfinite(number := float(text)) else None


def are_limits(values: pa.Array) -> Mask:
    return matches(values, _LIMIT)


def are_spreadsheet_errors(values: pa.Array) -> Mask:
    suspects = matches(values, r"^#|r:\d")  # The full pattern is slow to compile.
    return matches(values, _SPREADSHEET_ERROR) if suspects.any() else suspects


def looks_numeric(text: str) -> bool:
    return len(text) < 60 and _LOOKS_NUMERIC.fullmatch(text) is not None


def looks_measured(text: str) -> bool:
    """A number, perhaps as a limit or with a word that may be its unit."""
    return looks_numeric(text) or (len(text) < 60 and _LOOKS_MEASURED.fullmatch(text) is not None)


def plain_numbers(column: Any) -> Floats | None:
    """The column's numbers if each is written the way programs write them. Nulls give NaN."""
    try:
        column[:20].cast(pa.float64())  # Failing costs Arrow as much as succeeding, so try a few first.
        return to_numpy(column.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def parse_numbers(values: pa.Array, decimal: str) -> Floats:
    """Read with this decimal mark and any thousands mark. What is no such number gives NaN."""
    other = "," if decimal == "." else "."
    if not pc.any(pc.match_substring(values, other)).as_py():
        numbers = plain_numbers(pc.replace_substring(values, decimal, "."))
        if numbers is not None:
            return numbers
    group = f"[{other} '’]"
    digits = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    legal = rf"^[-+]?(({digits}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?|(?i:inf|infinity))$"
    valid = matches(values, legal)
    cleaned = pc.replace_substring(pc.replace_substring_regex(values.filter(valid), group, ""), decimal, ".")
    numbers = np.full(len(values), np.nan)
    numbers[valid] = to_numpy(cleaned.cast(pa.float64()))
    return numbers


def _parse_limits(values: pa.Array, decimal: str) -> Floats:
    """The numbers for values such as `<5`, `≥90` and `65+`; NaN for the others.

    `<5` is 4.999, so that a cut or a filter at 5 puts it on the right side.
    """
    numbers = np.full(len(values), np.nan)
    parts = pc.extract_regex(values, _LIMIT)
    found = to_numpy(parts.is_valid())
    signs, after, before = parts.filter(found).flatten()
    limits = parse_numbers(pc.binary_join_element_wise(after, before, ""), decimal)
    for place, sign, limit in zip(np.flatnonzero(found), signs.to_pylist(), limits.tolist(), strict=True):
        if math.isfinite(limit):
            step = 10.0 ** (math.floor(math.log10(abs(limit) or 1)) - 3)
            numbers[place] = float(f"{limit + {'<': -step, '>': step}.get(sign, 0):.15g}")
    return numbers


def parse_measurements(values: pa.Array, decimal: str) -> Floats:
    """Numbers and limits."""
    numbers = parse_numbers(values, decimal)
    if (failed := np.isnan(numbers)).any():
        numbers = numbers.copy()
        numbers[failed] = _parse_limits(values.filter(failed), decimal)
    return numbers


def likeliest_numbers(values: pa.Array, unit: str = "") -> Floats:
    """Read with the decimal mark that suits more of the values, or as times. `unit` is that of the training data."""
    values, _ = without_unit(pc.utf8_trim_whitespace(values), unit)
    numbers = min((parse_measurements(values, mark) for mark in ".,"), key=lambda read: int(np.isnan(read).sum()))
    if np.isnan(numbers).all():
        return parse_times(values)
    return np.where(np.isinf(numbers), np.nan, numbers)


def label_text(value: Any) -> str:
    """The label that a Python value stands for."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Real) and not isinstance(value, Integral):
        return number_label(float(value))
    return str(value)
