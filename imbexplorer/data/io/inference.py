"""Giving types to columns of text. What one column leaves open, the rest of the file settles."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...core.wording import counted, listed
from ..arrow import Codes, Floats, Mask, each, encode, matches, nominal, spread, strings, texts, to_numpy
from ..centuries import century_note, have_short_years, in_centuries
from ..conversion import converted
from ..dataset import Kind
from ..dates import DATE_TYPE, NO_DATE, are_seasons, looks_like_date, parse_dates
from ..formats import MAX_LABELS, MAX_NUMERIC_CLASSES, ReadError, shown, shown_list
from ..labels import are_short_codes, folded, loose_label
from ..numerals import (
    NO_NUMBER_WORDS,
    NO_VALUE_WORDS,
    are_limits,
    are_spreadsheet_errors,
    looks_measured,
    number_label,
    parse_measurements,
    plain_numbers,
)
from ..roles import named_like_code, nearly_all_distinct
from ..units import looks_like_time, parse_times, without_unit
from .loaded import Loaded, ReadSettings
from .spreadsheet import unescaped
from .strays import few_strays, holds_measurements

_THOUSANDS_POINT = r"^[-+]?([1-9]\d{0,2}\.\d{3}|\d{1,3})$"
_MONTH_POINT_YEAR = r"^(0[1-9]|1[0-2])\.(19|20)\d\d$"
_FIXES = {
    "decimal": "may have a decimal mark or a thousands mark. Choose the decimal mark (--decimal point or comma).",
    "dates": "may have the day or the month first. Choose the date order (--dates day-first or month-first).",
}


@dataclass
class _Column:
    """`readings` holds the values under each answer to `question` that fits; without a question, under ""."""

    readings: dict[str, Any]
    question: str = ""
    example: str = ""
    notes: list[str] = field(default_factory=list)
    na_words: dict[str, int] = field(default_factory=dict)  # Read as missing among few numbers, with their rows.
    taught: dict[str, Any] = field(default_factory=dict)  # What a test file must be read with.


def infer_columns(
    columns: Mapping[str, Any],
    settings: ReadSettings,
    loaded: Loaded,
    usual: str,
    declared: Mapping[str, Kind],
    line_of: Callable[[str], int | None] = lambda value: None,
) -> None:
    """Fill `loaded.columns`. `declared` are the types that the file itself gives.

    `usual` is what the format suggests where no column tells. "comma" (separated): 1.234 is a fraction and 1,234 a
    thousand. "semicolon" comes from places where either may be either. Elsewhere only 1.234 is taken as a fraction.
    """
    kinds: dict[str, Kind] = {**declared, **settings.expected_kinds, **dict.fromkeys(settings.nominal, "nominal")}
    loosely = {folded(name): kind for name, kind in kinds.items() if name not in columns}
    rows = len(next(iter(columns.values()), ()))
    inferred = each(lambda n: _infer(n, columns[n], settings, kinds.get(n) or loosely.get(folded(n))), columns, rows)
    told = {q: {next(iter(c.readings)) for c in inferred if c.question == q and len(c.readings) == 1} for q in _FIXES}
    if usual == "workbook" and "," in told["decimal"]:
        told["decimal"] = {","}  # Stored numbers have a point whatever the author typed.
    for name, column in zip(columns, inferred, strict=True):
        answers = set(column.readings) if len(column.readings) == 1 else told[column.question]
        if not answers and column.question in settings.like:
            answers = {settings.like[column.question]}
        if not answers and column.question == "decimal":
            answers = {"."} if usual == "comma" or ("." in column.example and usual != "semicolon") else set()
        if len(answers) != 1:
            cause = f"{shown(column.example)} in {shown(name)} {_FIXES[column.question]}"
            raise ReadError(cause, line_of(column.example))
        (answer,) = answers
        if column.question == "decimal" and column.example and answer not in column.example:
            column.notes.append(f"{shown(column.example)} was read as having a thousands mark. If not, use --decimal.")
        if column.question:
            loaded.understood.setdefault(column.question, answer)
        loaded.columns[name] = column.readings[answer]
        if declared.get(name) == "string" == kinds[name]:
            loaded.columns[name] = converted(pd.Series(loaded.columns[name], copy=False), "string")
        loaded.notes += [f"{shown(name)}: {note}" for note in column.notes]
        if column.taught:
            loaded.teach(name, **column.taught)
        if column.na_words:
            loaded.record_na(name, among_numbers=column.na_words)
    if settings.like.get("keep_written"):
        differ = each(lambda pair: _differs_from_cells(*pair), zip(inferred, columns.values(), strict=True), rows)
        for name in compress(columns, differ):
            cells, codes = encode(columns[name])
            loaded.as_written[name] = strings(unescaped(cells) if settings.escapes else cells, codes)
    if "decimal" in loaded.understood:
        loaded.guessed.append("decimal " + ("point" if loaded.understood["decimal"] == "." else "comma"))
    if "dates" in loaded.understood:
        loaded.guessed.append(f"{loaded.understood['dates']} dates")


def numbers_in(name: str, column: Any) -> tuple[Floats, list[str]] | None:
    """The numbers and notes that a comma-separated file would give for these cells; None if it gives no numbers."""
    found = _infer(name, column, ReadSettings(escapes=False), None)
    read = found.readings.get(".", next(iter(found.readings.values())))
    return (read, found.notes) if read.dtype == np.float64 else None


def _differs_from_cells(column: _Column, cells: Any) -> bool:
    """Every change but the loss of leading zeros or a plus sign has left a note."""
    is_numeric = next(iter(column.readings.values())).dtype.kind == "f"
    return bool(column.notes or (is_numeric and matches(cells, r"^\s*(0\d|\+)").any()))


def _infer(name: str, column: Any, settings: ReadSettings, expected: Kind | None) -> _Column:
    wants_text = expected in ("nominal", "string")
    if (
        expected in (None, "numeric")
        and settings.decimal != ","
        and (plain := _plain(name, column, settings, expected))
    ):
        return plain
    written, codes = encode(column)
    values = pc.utf8_trim(pc.utf8_trim_whitespace(written), "\0\u200b\ufeff")
    counts = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
    errors = are_spreadsheet_errors(values)
    missing = errors | _among(values, ["", "?", *settings.missing])
    result = None
    if not wants_text:
        lower = pc.utf8_lower(values)
        present = ~missing & ~_among(lower, NO_NUMBER_WORDS)
        if present.any():
            result = _numbers_or_dates(name, values.filter(present), counts[present], settings, expected)
        elif expected or (missing | _among(lower, NO_VALUE_WORDS)).all():
            result = _Column({"": np.empty(0, DATE_TYPE if expected == "date" else float)})
    notes = result.notes if result else []
    if result and result.readings:
        places = spread(np.where(present, np.cumsum(present) - 1, -1), codes, -1)
        for answer, read in result.readings.items():
            result.readings[answer] = spread(read, places, NO_DATE if read.dtype.kind == "M" else np.nan)
        if present.sum() <= MAX_NUMERIC_CLASSES:
            words = ~missing & ~present
            result.na_words = dict(zip(values.filter(words).to_pylist(), counts[words].tolist(), strict=True))
    else:
        result = _Column({"": _text(written, values, codes, counts, missing, settings, notes)}, notes=notes)
    if errors.any():
        found = counted(int(counts[errors].sum()), "spreadsheet error")
        notes.append(f"{found} ({shown_list(values.filter(errors).to_pylist())}) read as missing.")
    return result


def _plain(name: str, column: Any, settings: ReadSettings, expected: Kind | None) -> _Column | None:
    """Most columns are numbers as programs write them, and need one cast."""
    numbers = plain_numbers(column)
    if numbers is None:
        return None
    with np.errstate(invalid="ignore"):
        is_whole = not any((part - np.floor(part) > 0).any() for part in (numbers[:50], numbers))
    if is_whole and not pc.any(pc.match_substring(column, ".")).as_py():
        return None if expected is None and _are_codes(name, column, numbers) else _Column({"": numbers})
    top = list(filter(None, column[:10].to_pylist()))
    for pattern, is_open in ((_THOUSANDS_POINT, settings.decimal is None), (_MONTH_POINT_YEAR, expected is None)):
        if is_open and all(re.match(pattern, text) for text in top) and _all_match(column, pattern):
            return None
    return _Column({".": numbers}, "decimal")


def _are_codes(name: str, column: Any, numbers: Any) -> bool:
    """Digits that a number would not keep: a long account number, or the zero that leads a postal code."""
    if (np.abs(numbers) >= 2**53).any():
        return _all_match(column, r"^\d+$")
    padded = pc.and_(pc.starts_with(column, "0"), pc.greater(pc.binary_length(column), 1))
    if not pc.any(padded).as_py() or not _all_match(column, r"^\d+$"):
        return False
    return named_like_code(name)


def _numbers_or_dates(
    name: str, values: pa.Array, counts: Any, settings: ReadSettings, expected: Kind | None
) -> _Column:
    """Without readings if the values are neither."""
    limits = np.zeros(len(values), dtype=bool)
    taught: dict[str, Any] = {}
    notes = []
    if expected is None and not matches(values, r"\d").any():
        return _Column({})
    are_dates = expected is None and _mostly(looks_like_date, values, counts) and not are_seasons(values)
    if expected == "date" or are_dates:
        question, noun = "dates", "dates"
        orders = [settings.dates] if settings.dates else ["day-first", "month-first"]
        readings: dict[str, Any] = {order: parse_dates(values, order) for order in orders}
        for order in sorted(orders, key=lambda order: -np.isnat(readings[order]).sum()):  # The better one speaks last.
            if (short := have_short_years(values, readings[order])).any():
                last_year = settings.taught(name).get("last_year")
                readings[order], taught["last_year"] = in_centuries(readings[order], short, name, last_year)
                notes = [century_note(readings[order][short])]
    elif _mostly(looks_like_time, values, counts):
        question, noun, readings = "", "times", {"": parse_times(values)}
        notes.append("times read as numbers of hours, so that 8:30 is 8.5.")
    elif expected == "numeric" or _mostly(looks_measured, values, counts):
        question, noun = "decimal", "numbers"
        bare, unit = without_unit(values, settings.taught(name).get("unit", ""))
        readings = {mark: parse_measurements(bare, mark) for mark in settings.decimal or ".,"}
        limits = are_limits(bare)
        if expected is None and _are_codes(name, values, next(iter(readings.values()))):
            return _Column({})
        if unit:
            taught["unit"] = unit
            notes.append(f"read as numbers, without the unit {shown(unit)}.")
    else:
        return _Column({})
    failed = {answer: np.isnan(read) for answer, read in readings.items()}
    best = min(failed, key=lambda answer: int(counts[failed[answer]].sum()))
    fewest, words = failed[best], np.logical_and.reduce(list(failed.values()))
    limits = limits & ~fewest
    mostly = few_strays(int(counts[fewest].sum()), int(counts.sum()))
    measured = not (fewest | limits).any() or holds_measurements(name, values, counts, readings[best], fewest)
    if fewest.any() and not words.any() and not (measured and mostly and question == "decimal"):
        one, other = (shown(values[int(np.argmax(mask))].as_py()) for mask in failed.values())
        return _Column({}, notes=[f"read as text, because {one} and {other} are not written the same way."])
    if fewest.all() or (expected is None and not measured):  # A test file may have been saved after a cut.
        cause = f"read as text, because of {_examples(values, fewest)} among its {noun}."
        return _Column({}, notes=[cause] if mostly else [])
    if limits.any():
        notes.append(_read_as("limit", values, counts, readings[best], limits))
    if question == "decimal" and (other_mark := fewest & ~words).any():
        readings = {best: np.where(other_mark, readings["," if best == "." else "."], readings[best])}
        failed[best] = fewest = words
        notes.append(_read_as("value", values, counts, readings[best], other_mark))
    if fewest.any():
        strays = counted(int(counts[fewest].sum()), "value")
        advice = " If the column holds labels, use --nominal." if expected is None else ""
        notes.append(f"{strays} among its {noun} ({_examples(values, fewest)}) read as missing.{advice}")
    fitting = {answer: read for answer, read in readings.items() if np.array_equal(failed[answer], fewest)}
    if len(fitting) == 1:
        return _Column(fitting, question, notes=notes, taught=taught)
    one, other = fitting.values()
    differ = (one != other) & ~fewest
    if not differ.any():
        return _Column({"": one}, notes=notes, taught=taught)
    return _Column(fitting, question, values[int(np.argmax(differ))].as_py(), notes, taught=taught)


def _mostly(looks_right: Callable[[str], bool], values: pa.Array, counts: Any) -> bool:
    """Of the distinct values, or of the rows."""
    spaced = values[:: max(1, len(values) // 40)]
    by_rows = values.take(np.searchsorted(np.cumsum(counts), np.linspace(1, counts.sum(), min(40, counts.sum()))))
    samples = spaced.to_pylist(), by_rows.to_pylist()
    right = set(filter(looks_right, {*samples[0], *samples[1]}))
    return any(2 * sum(text in right for text in sample) >= len(sample) for sample in samples)


def _examples(values: pa.Array, chosen: Mask) -> str:
    return shown_list(values.filter(chosen).to_pylist(), 3)


def _read_as(noun: str, values: pa.Array, counts: Any, numbers: Floats, chosen: Mask) -> str:
    pairs = zip(values.filter(chosen).to_pylist(), numbers[chosen].tolist(), strict=True)
    examples = listed([f"{shown(text)} as {number_label(number)}" for text, number in pairs])
    return f"{counted(int(counts[chosen].sum()), noun)} among its numbers read as follows: {examples}."


def _text(
    written: pa.Array,
    trimmed: pa.Array,
    codes: Codes,
    counts: Any,
    missing: Any,
    settings: ReadSettings,
    notes: list[str],
) -> Any:
    values = unescaped(trimmed) if settings.escapes else trimmed
    distinct = int((~missing).sum())
    if distinct > MAX_LABELS or nearly_all_distinct(distinct, int(counts[~missing].sum())):
        return strings(values, spread(np.where(missing, -1, np.arange(len(values))), codes, -1))
    spellings, as_written = values.to_pylist(), written.to_pylist()
    present = np.flatnonzero(~missing).tolist()
    keep_case = settings.keep_case or are_short_codes(spellings[n] for n in present)
    groups: dict[str, list[int]] = {}
    for n in present:
        groups.setdefault(spellings[n] if settings.keep_case else loose_label(spellings[n], keep_case), []).append(n)
    labels: list[str] = []
    places = np.full(len(values), -1, dtype=np.int32)
    merged = []
    for group in groups.values():
        if settings.keep_case and len(group) > 1:
            places[group] = np.arange(len(group)) + len(labels)
            labels += [as_written[n] for n in group]
            continue
        places[group] = len(labels)
        labels.append(unicodedata.normalize("NFC", spellings[max(group, key=counts.__getitem__)]))  # As typed.
        if len(group) > 1:
            others = [as_written[n] for n in group if as_written[n] != labels[-1]]
            merged.append(f"{shown_list(others, 3)} into {shown(labels[-1])}")
    if merged:
        more = f" and {len(merged) - 3:,} more" if len(merged) > 3 else ""
        notes.append(f"merged {'; '.join(merged[:3])}{more}. To keep such labels apart, use --keep-case.")
    return nominal(spread(places, codes, -1), labels)


def _among(values: pa.Array, words: Any) -> Any:
    return to_numpy(pc.is_in(values, texts(list(words))))


def _all_match(column: Any, pattern: str) -> bool:
    return bool(matches(column.drop_null(), pattern).all())
