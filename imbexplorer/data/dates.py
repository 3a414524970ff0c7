"""Dates in common spellings and in ARFF's Java patterns. Those with a time zone become UTC."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .arrow import matches, to_numpy
from .formats import ReadError, shown

Dates = NDArray[np.datetime64]
DATE_TYPE = "datetime64[us]"
NO_DATE = np.datetime64("NaT", "us")

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
# Hours east of UTC. Names that stand for several zones, such as IST, are left out; CST is the American one.
_ZONES = {
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "MEZ": 1,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "AKST": -9,
    "AKDT": -8,
    "HST": -10,
    "BRT": -3,
    "MSK": 3,
    "SAST": 2,
    "SGT": 8,
    "HKT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}
_ZONE = r"(?P<zone>Z|(?-i:[A-Z]{3,5}))? ?(?:(?P<sign>[-+])(?P<zone_h>\d\d?):?(?P<zone_m>\d\d)?)?"
_CLOCK = r"(?P<H>\d\d?)[:.h](?P<M>\d\d)(?:[:.](?P<S>\d\d(?:[.,]\d+)?))?[ \u202f]?(?:(?P<half>[ap])\.? ?m\.?)? ?" + _ZONE
_TIME = rf"(?:(?:[T:]|,? +(?:at )?){_CLOCK}(?: ?[(\[][\w /]+[)\]]| \w+/[\w/]+| [A-Z]{{3,4}})?)?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_DAYS = (
    r"(?P<y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
    r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<y>\d{4}|\d\d)",
    r"(?P<first>\d\d?)-(?P<second>\d\d?)-(?P<y>(?:1[89]|2[01])\d\d)",
    r"(?P<first>\d\d)-(?P<second>\d\d)-(?P<y>\d\d)",
    r"(?P<y>\d{4}) ?[年년] ?(?P<m>\d\d?) ?[月월] ?(?:(?P<d>\d\d?) ?[日일])?",
    r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",
    r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)",
    rf"(?:[a-z]+, )?{_DAY}\.?[- /]?(?P<m>[a-z]{{3,9}})\.?,?[- /]?(?P<y>\d{{4}}|\d\d)",
    rf"(?:[a-z]+,? )?(?P<m>[a-z]{{3,9}})\.? {_DAY},? (?P<y>\d{{4}})",
)
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_OTHER_SPELLINGS = (
    rf"{_YEAR}(?:[-/]|-?M)(?P<m>\d\d)",
    rf"(?P<m>\d\d?)[-/]{_YEAR}",
    rf"(?P<m>\d\d)\.{_YEAR}",
    rf"(?P<m>[a-z]{{3,9}})\.?,?[- /]?{_YEAR}",
    rf"{_YEAR}[- ](?P<m>[a-z]{{3,9}})",
    r"(?P<m>[a-z]{3})-(?P<y>\d\d)",  # As Excel shows a month.
    rf"{_YEAR}[- ]?Q(?P<quarter>[1-4])",
    rf"Q(?P<quarter>[1-4])[- /]{_YEAR}",
    rf"[a-z]{{3}} (?P<m>[a-z]{{3}}) +{_DAY} {_CLOCK} ?{_YEAR}",  # As Java and C print a moment.
)
_COULD_BE_DATE = re.compile(r"^(?=.{6})\D*\d\d?\D*\d")
_JAVA_FIELDS = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_JAVA_LETTERS = {letter: f"%{code}" for letter, code in zip("yYMdDHhmsSaZXzE", "YYmdjHIMSfpzzZa", strict=True)}


@cache
def _spellings() -> list[re.Pattern[str]]:
    patterns = (*(day + _TIME for day in _DAYS), *_OTHER_SPELLINGS)
    return [re.compile(pattern, re.IGNORECASE | re.ASCII) for pattern in patterns]


def parse_date(text: str, order: str) -> datetime | None:
    """`order` (day-first or month-first) settles only spellings such as 01/02/2024.

    A month or quarter gives its first day. `centuries.in_centuries` has the last word on two-digit years.
    """
    if not _COULD_BE_DATE.search(text):
        return None
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _spellings())), None)
    if found is None:
        return None
    part = defaultdict(str, found.groupdict(default=""))
    if "first" in part:
        part["d"], part["m"] = (part["first"], part["second"])[:: 1 if order == "day-first" else -1]
    if "quarter" in part:
        part["m"] = str(3 * int(part["quarter"]) - 2)
    year = int(part["y"])
    if len(part["y"]) == 2:
        year += 2000 if year < 69 else 1900
    hour = int(part["H"] or 0)
    if part["half"]:
        hour = hour % 12 + (12 if part["half"].lower() == "p" else 0)
    try:
        month = _MONTHS.get(part["m"].lower()) or int(part["m"])
        minute = datetime(year, month, int(part["d"] or 1), hour, int(part["M"] or 0))
        seconds = timedelta(seconds=float(part["S"].replace(",", ".") or 0))
        return minute + seconds - timedelta(minutes=_minutes_east(part))
    except (ValueError, OverflowError):
        return None


def _minutes_east(part: dict[str, str]) -> int:
    if not part["sign"]:
        return 60 * _ZONES.get(part["zone"], 0)
    minutes = 60 * int(part["zone_h"]) + int(part["zone_m"] or 0)
    return -minutes if part["sign"] == "-" else minutes


def are_seasons(values: pa.Array) -> bool:
    """2010-11 and 2011-12 are school years, not months."""
    if not matches(values[:1], r"^\d{4}[-/]\d\d$").any():
        return False
    return all(text[2:4].isdecimal() and text[5:] == f"{(int(text[2:4]) + 1) % 100:02}" for text in values.to_pylist())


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
    """NaT where a value does not fit. As in Java, a zone may be a name or an offset, whichever the pattern asks for."""
    if "%z" not in strptime.lower():
        return _parse_strictly(values, strptime)
    named = re.compile(rf"(?<![A-Za-z/])(?=[A-Z]{{3}}){_ZONE.replace(' ?', '')}(?![A-Za-z])")
    dates = _parse_strictly([named.sub(_as_offset, text) for text in values], strptime.replace("%Z", "%z"))
    failed = np.flatnonzero(np.isnat(dates))
    dates[failed] = _parse_strictly([values[n] for n in failed], strptime.replace("%z", "%Z"))  # Europe/Paris
    return dates


def _as_offset(found: re.Match[str]) -> str:
    if found["zone"] not in _ZONES:
        return found[0]
    minutes = _minutes_east(found.groupdict(default=""))
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}{abs(minutes) % 60:02}"


def _parse_strictly(values: list[str], strptime: str) -> Dates:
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
