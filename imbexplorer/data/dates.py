"""Dates in common spellings and in ARFF's Java patterns. Those with a time zone become UTC."""

import re
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .arrow import to_numpy
from .formats import ReadError, shown

Dates = NDArray[np.datetime64]
DATE_TYPE = "datetime64[us]"
NO_DATE = np.datetime64("NaT", "us")

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_TIME = (
    r"(?:(?:T|,? +)(?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|GMT|(?P<sign>[-+])(?P<zone_h>\d\d):?(?P<zone_m>\d\d)?)?)?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(pattern + _TIME, re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<y>\d{4}|\d\d)",
        r"(?P<first>\d\d?)-(?P<second>\d\d?)-(?P<y>(?:1[89]|2[01])\d\d)",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",
        r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)",
        rf"(?:[a-z]+, )?{_DAY}\.?[- /]?(?P<m>[a-z]{{3,9}})\.?,?[- /]?(?P<y>\d{{4}}|\d\d)",
        rf"(?:[a-z]+, )?(?P<m>[a-z]{{3,9}})\.? {_DAY},? (?P<y>\d{{4}})",
    )
]
_JAVA_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_JAVA_LETTERS = {letter: f"%{code}" for letter, code in zip("yYMdDHhmsSaZXzE", "YYmdjHIMSfpzzZa", strict=True)}


def parse_date(text: str, order: str) -> datetime | None:
    """`order` (day-first or month-first) settles only spellings such as 01/02/2024."""
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if found is None:
        return None
    part = found.groupdict(default="")
    if "first" in part:
        part["d"], part["m"] = (part["first"], part["second"])[:: 1 if order == "day-first" else -1]
    year = int(part["y"])
    if len(part["y"]) == 2:
        year += 2000 if year < 69 else 1900
    hour = int(part["H"] or 0)
    if part["half"]:
        hour = hour % 12 + (12 if part["half"].lower() == "pm" else 0)
    zone = timedelta(hours=int(part["zone_h"] or 0), minutes=int(part["zone_m"] or 0))
    try:
        month = _MONTHS.get(part["m"].lower()) or int(part["m"])
        minute = datetime(year, month, int(part["d"]), hour, int(part["M"] or 0))
        seconds = timedelta(seconds=float(part["S"].replace(",", ".") or 0))
        return minute + seconds + (zone if part["sign"] == "-" else -zone)
    except (ValueError, OverflowError):
        return None


def looks_like_date(text: str) -> bool:
    return bool(parse_date(text, "day-first") or parse_date(text, "month-first"))


def parse_dates(values: pa.Array, order: str) -> Dates:
    """NaT where a value is no date."""
    try:
        return to_numpy(values.cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        dates = [parse_date(text, order) for text in values.to_pylist()]
        return to_numpy(pa.array(dates, pa.timestamp("us")))


def strptime_format(java_pattern: str) -> str:
    def translate(found: re.Match[str]) -> str:
        token = found[0]
        if not found[1]:
            return ("'" if token == "''" else token.strip("'")).replace("%", "%%")
        if token[0] not in _JAVA_LETTERS:
            raise ReadError(f"the date pattern {shown(java_pattern)} has the unknown part {shown(token)}.")
        return _JAVA_FIELDS.get(token, _JAVA_LETTERS[token[0]])

    return re.sub(r"'[^']*'|([A-Za-z])\1*|%", translate, java_pattern)


def parse_with_format(values: list[str], strptime: str) -> Dates:
    """NaT where a value does not fit."""
    dates = np.full(len(values), NO_DATE)
    for start in range(0, len(values), 10_000):  # In pieces, as pandas holds the GIL.
        piece = [text if text not in ("now", "today") else "" for text in values[start : start + 10_000]]
        try:
            parsed = pd.to_datetime(piece, format=strptime, errors="coerce", utc=True)
        except (ValueError, re.error):
            break
        dates[start : start + 10_000] = parsed.tz_localize(None).to_numpy(DATE_TYPE)
    return dates


def date_texts(dates: Dates, separator: str = " ") -> pa.Array:
    """ISO text, no finer than the column needs; null where missing."""
    known = dates[~np.isnat(dates)]
    unit = next((unit for unit in ("D", "s", "ms") if (known.astype(f"datetime64[{unit}]") == known).all()), "us")
    written = pa.array(dates.astype(f"datetime64[{unit}]"), from_pandas=True).cast(pa.string())
    return pc.replace_substring(written, " ", separator)
