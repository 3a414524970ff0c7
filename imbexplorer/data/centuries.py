"""The century of two-digit years. Each column gets a span of a hundred years, which is named by its last."""

import re
from datetime import date

import numpy as np
import pyarrow as pa

from .arrow import Mask, matches
from .dates import DATE_TYPE, Dates

_BIRTH = re.compile(r"birth|born|dob|geb|naiss|nacim|nasc|urodz", re.IGNORECASE)
_YET_TO_COME = re.compile(r"expir|due(?![a-z])|matur|deadline|until|valid.?(to|thru)|renewal|planned", re.IGNORECASE)
_LONGEST_PAUSE = 5  # Between the years of one run.
_NEAR = 10  # Years.


def have_short_years(values: pa.Array, dates: Dates) -> Mask:
    return ~np.isnat(dates) & ~matches(values, r"^[^:]*\d{4}| \d{4}$")


def in_centuries(dates: Dates, short: Mask, name: str, last_year: int | None = None) -> tuple[Dates, int]:
    """The dates with the `short` ones moved into their span, and its last year. A training file may have set that."""
    months = dates[short].astype("datetime64[M]")
    written = months.astype(np.int64) // 12 + 1970
    last = last_year or _last_year(set((written % 100).tolist()), name)
    years = last - (last - written) % 100
    moved = dates.copy()
    moved[short] = (months + 12 * (years - written)).astype(DATE_TYPE) + (dates[short] - months)
    if last_year is not None:
        return moved, last_year
    if _BIRTH.search(name) and moved[short].max() > np.datetime64(date.today()):
        return in_centuries(dates, short, name, date.today().year - 1)
    # New rows may come later than any of these.
    return moved, int(min(years.min() + 99, max(last, years.max() + _NEAR)))


def century_note(dates: Dates) -> str:
    first, last = (str(each.astype("datetime64[Y]")) for each in (dates.min(), dates.max()))
    span = first if first == last else f"{first} to {last}"
    return f"two-digit years read as {span}. If that is wrong, save the dates with four-digit years."


def _last_year(years: set[int], name: str) -> int:
    """This year, unless the name speaks of the future, or a run of years would be torn a century apart."""
    now, is_birth = date.today().year, _BIRTH.search(name)
    if _YET_TO_COME.search(name) and not is_birth:
        return now + 50
    start, end = _end_of_run(years, now + 1, -1), _end_of_run(years, now, 1)
    if start > now or end == now:
        return now
    if end - now <= _NEAR and not is_birth:
        return end
    return start - 1 if now - start <= 2 * _NEAR and end - start < 100 else now


def _end_of_run(years: set[int], origin: int, step: int) -> int:
    reached = origin
    for year in range(origin + step, origin + 100 * step, step):
        if year % 100 in years and abs(year - reached) <= _LONGEST_PAUSE:
            reached = year
    return reached
