"""What is written around a number: a unit or currency, or the colons of a time."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .arrow import Floats, matches, to_numpy

CURRENCY = r"R\$|US\$|[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF"
SYMBOL = rf"{CURRENCY}|%|°[CF]?|zł|kr|kg|mg|km|cm|mm|ms|min|ml|[kM]?Hz|hz|kWh|kwh|[kKMG]B|[mg]b|lbs?| [gmshlLvVwW]"
# Any other unit is a word or two. Without a space before it, a capital or a lone letter makes a code, as in 12B.
_WORD = r"(?: [\pL°‰]|\p{Ll}\pL|[gmshdy]$|\p{Lo})(?:[\pL\pM/.·^]|\(s\))*[23]?(?: \p{Ll}+\.?)?"
_AFFIX = rf"^[-+(]?(?P<before>{CURRENCY})|^[^\pL]*?[\d.+](?: ?(?P<after>{SYMBOL})\)?|(?P<word>{_WORD}))$"
_NO_UNITS = {"st", "nd", "rd", "th", "am", "AM", "PM"}
_PLURAL_ENDINGS = {"s", "es", "(s)", "e", "en", "n"}
_CLOCK = (
    r"(?i)^(?P<h>\d{1,3})(?:[:h](?P<m>[0-5]\d)(?::(?P<s>[0-5]\d))?(?:[.,](?P<part>\d+))?)?"
    r"\s?(?:(?P<half>[ap])\.?m\.?|h|Uhr)?$"
)
_CLOCK_START = re.compile(r"\d{1,3}[:h][0-5]\d(?!\d)|(?:0?\d|1[012])\s?[apAP]\.?[mM]\.?$")


def same_unit(one: str, other: str) -> bool:
    """`1 Year` and `2 years` share theirs; `mW` and `MW` do not."""
    short, long = sorted((one.rstrip("."), other.rstrip(".")), key=len)
    if len(long) <= 3 and {short[:1], long[:1]} == {"m", "M"}:
        return False
    short, long = short.casefold(), long.casefold()
    return short == long or (len(short) > 1 and long.startswith(short) and long[len(short) :] in _PLURAL_ENDINGS)


def without_unit(values: pa.Array, known: str = "") -> tuple[pa.Array, str]:
    """Values in ASCII with a leading sign, less the unit that nearly all with one share, or else the `known` one."""
    if not matches(values, r"[^-+\d.,eE]|-$").any():
        return values, ""
    values = pc.replace_substring_regex(pc.utf8_normalize(values, "NFKC"), "[−–]", "-")
    before, after, words = (_spellings(side) for side in pc.extract_regex(values, _AFFIX).drop_null().flatten())
    units = before + after
    # A word on a few values, as in 1, 2, 3 plus, is no unit.
    if known or 2 * (words + units).total() > matches(values, r"\d").sum():
        units += Counter({word: uses for word, uses in words.items() if word not in _NO_UNITS})
    unit = known if any(same_unit(known, each) for each in units) else max(units, key=units.__getitem__, default="")
    spellings = sorted((each for each in units if same_unit(each, unit)), key=len, reverse=True)
    if unit != known and sum(units[each] for each in spellings) < 0.9 * units.total():
        spellings = []
    if unit == "%" and not matches(values, r"%|^[^1-9]*$").all():
        spellings = []  # Beside 5%, a bare 0.05 may be the same or a hundredth of it.
    if spellings:
        either = "|".join(map(re.escape, spellings))
        values = pc.replace_substring_regex(values, rf" ?(?:{either}) ?", "", max_replacements=1)
    return pc.replace_substring_regex(values, r"^\((.+)\)$|^(.*\d)-$", r"-\1\2"), unit if spellings else ""


def _spellings(found: pa.Array) -> Counter[str]:
    counts = pc.value_counts(pc.utf8_trim_whitespace(found)).to_pylist()
    return Counter({each["values"]: each["counts"] for each in counts if each["values"]})


def looks_like_time(text: str) -> bool:
    return len(text) < 25 and _CLOCK_START.match(text) is not None


def parse_times(values: pa.Array) -> Floats:
    """Times of day and durations in hours: `8:30 PM` is 20.5. NaN for other values."""
    hours = np.full(len(values), np.nan)
    parts = pc.extract_regex(pc.utf8_normalize(values, "NFKC"), _CLOCK)
    found = to_numpy(parts.is_valid()) & ~matches(values, r"^\d+$")
    *digits, part, half = parts.filter(found).flatten()
    hour, minute, second = (to_numpy(pc.utf8_lpad(each, 1, "0").cast(pa.float64())) for each in digits)
    fraction = to_numpy(pc.binary_join_element_wise("0.", part, "0", "").cast(pa.float64()))
    has_seconds = matches(digits[2], ".")
    if has_seconds.any() and (hour[~has_seconds] > 24).any():
        return hours  # Beside 1:02:10, 59:30 is minutes and seconds.
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "[pP]"), hour)
    hours[found] = hour + minute / 60 + second / 3600 + fraction / np.where(has_seconds, 3600, 60)
    return hours
