"""The rows of an ARFF file. Arrow reads a plain dense body; any other goes line by line."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ...core.options import suggestion
from ...core.wording import counted
from ..arrow import Codes, Floats, as_buffer, each, encode, nominal, spread, strings, texts, to_numpy
from ..dates import NO_DATE, parse_with_format, strptime_format
from ..formats import ReadError, check_shape, check_size, shown
from ..numerals import as_number, plain_numbers
from .arff_header import Declaration, Header
from .arff_syntax import BARE, MISSING, QUOTED, tokens, unquoted

_ONE_TOKEN = re.compile(f"{BARE}|{QUOTED}", re.DOTALL)
_LEADING_COMMENTS = re.compile(rb"(?:\s++|%[^\r\n]*+)*+")
_BATCH_VALUES = 200_000
_OMITTED = -2  # The code of a value that a sparse row leaves out.


@dataclass
class Body:
    columns: dict[str, Any]
    weights: Floats | None = None
    notes: list[str] = field(default_factory=list)


def read_plain(data: bytes, header: Header) -> Body | None:
    """None unless splitting at commas gives exactly one legal value per attribute."""
    attributes = list(header.attributes.values())
    types = {str(n): pa.float64() if a.kind == "numeric" else pa.string() for n, a in enumerate(attributes)}
    start = _LEADING_COMMENTS.match(data, header.body_start).end()  # type: ignore[union-attr]
    end = len(data)
    while end > start and data[(last := data.rfind(b"\n", start, end - 1) + 1) : last + 1] == b"%" and last:
        if b"\r" in data[last:end].rstrip():
            break
        end = last
    try:
        table = arrow_csv.read_csv(
            as_buffer(data)[start:end],
            arrow_csv.ReadOptions(column_names=list(types), block_size=max(2**21, 2000 * len(types))),
            arrow_csv.ParseOptions(quote_char=False),
            arrow_csv.ConvertOptions(column_types=types, null_values=[*MISSING, " ?", " <null>"], check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    check_shape(*table.shape)

    def column(n: int) -> Any:
        if attributes[n].kind == "numeric":
            return to_numpy(table.column(n))
        distinct, codes = encode(table.column(n))
        words = [word.strip(" \t") for word in distinct.to_pylist()]
        return _typed(attributes[n], words, codes, ()) if all(_ONE_TOKEN.fullmatch(w) for w in words) else None

    try:
        columns = each(column, range(len(attributes)), len(table))
    except ReadError:
        return None  # The other reader knows the line.
    return None if any(c is None for c in columns) else Body(dict(zip(header.attributes, columns, strict=True)))


@dataclass
class _Batch:
    """Rows as one run of words. `places` has each word's attribute, and `sizes` each row's number of words."""

    words: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    rows_with_gaps: int = 0


def read_general(data: bytes, header: Header) -> Body:
    attributes = list(header.attributes.values())
    is_numeric = np.array([attribute.kind == "numeric" for attribute in attributes])
    vocabulary = [""]  # A cell that is not numeric holds the place of its word here; 0 stands for omitted.
    pieces, lines, weights, gaps = [], [], [], 0
    for batch in _batches(data, header):
        lines += batch.lines
        weights += batch.weights
        gaps += batch.rows_with_gaps
        check_shape(len(lines), len(attributes))
        words, places = texts(batch.words), np.array(batch.places, dtype=np.int32)
        rows = np.repeat(np.arange(len(lines) - len(batch.lines), len(lines), dtype=np.int32), batch.sizes)
        numeric = is_numeric[places]
        values = np.empty(len(words))
        values[numeric] = _numbers(words.filter(numeric), places[numeric], rows[numeric], attributes, lines)
        distinct, codes = encode(words.filter(~numeric))
        values[~numeric] = codes + len(vocabulary)
        vocabulary += distinct.to_pylist()
        pieces.append((places, rows, values))
    cells = np.zeros((len(attributes), len(lines)))
    while pieces:
        places, rows, values = pieces.pop()
        cells[places, rows] = values
    columns = {}
    for attribute, column in zip(attributes, cells, strict=True):
        if attribute.kind == "numeric":
            columns[attribute.name] = column
        else:
            used, codes = encode(pa.array(column.astype(np.int64), mask=column == 0))
            found = [vocabulary[place] for place in used.to_pylist()]
            columns[attribute.name] = _typed(attribute, found, np.where(codes < 0, _OMITTED, codes), lines)
    notes = [f"Empty values in {counted(gaps, 'row')} were read as missing."] if gaps else []
    return Body(columns, np.array(weights) if any(weight != 1 for weight in weights) else None, notes)


def _batches(data: bytes, header: Header) -> Iterator[_Batch]:
    stream = io.BytesIO(data)
    stream.seek(header.body_start)
    width = len(header.attributes)
    every_place = list(range(width))
    batch = _Batch()
    for number, line in enumerate(io.TextIOWrapper(stream, encoding="utf-8"), header.body_line):
        try:
            if not (words := tokens(line)):
                continue
            batch.weights.append(_take_weight(words))
            if words[0] == "{":
                places, words = _sparse(words, width)
            else:
                places = every_place
                if len(words) != width or "{" in words or "}" in words:
                    words = _with_gaps(line, words, width)
                    batch.rows_with_gaps += 1
        except ReadError as error:
            raise ReadError(str(error), number) from None
        batch.words += words
        batch.places += places
        batch.sizes.append(len(words))
        batch.lines.append(number)
        if len(batch.words) + len(batch.lines) > _BATCH_VALUES:
            yield batch
            batch = _Batch()
    yield batch


def _take_weight(words: list[str]) -> float:
    if len(words) < 4 or words[-1] != "}" or words[-3] != "{":
        return 1.0
    weight = as_number(words[-2])
    if weight is None or weight < 0:
        raise ReadError(f"a row weight must be a number of at least 0, not {shown(words[-2])}.")
    del words[-3:]
    return weight


def _sparse(words: list[str], width: int) -> tuple[list[int], list[str]]:
    indices, values = words[1:-1:2], words[2:-1:2]
    digits = "".join(indices) or "0"
    if words[-1] != "}" or len(words) % 2 or "{" in values or "}" in values or not digits.isdecimal():
        raise ReadError("a sparse row must look like {0 1.5, 3 yes}.")
    places = list(map(int, indices)) if max(map(len, indices), default=0) < 10 else [width]
    if max(places, default=0) >= width:
        raise ReadError(f"a sparse index is past the last attribute, which is {width - 1} (they count from 0).")
    if len(set(places)) < len(places):
        raise ReadError("a sparse row gives one attribute twice.")
    return places, values


def _with_gaps(line: str, words: list[str], width: int) -> list[str]:
    """A short row is whole if nothing between two commas stands for a missing value."""
    if "{" in words or "}" in words:
        raise ReadError("a brace stands among the values. Quote a value that holds one.")
    fields: list[list[str]] = [[]]
    for word in tokens(line, commas=True):
        if word == ",":
            fields.append([])
        else:
            fields[-1].append(word)
    if len(fields) == width and all(len(found) <= 1 for found in fields):
        return [found[0] if found else "?" for found in fields]
    hint = " Quote values that hold spaces or commas." if len(words) > width else ""
    raise ReadError(f"the row has {counted(len(words), 'value')} for {counted(width, 'attribute')}.{hint}")


def _numbers(words: pa.Array, places: Codes, rows: Codes, attributes: list[Declaration], lines: list[int]) -> Floats:
    words = pc.if_else(pc.is_in(words, texts(MISSING)), None, words)
    if (numbers := plain_numbers(words)) is not None:
        return numbers
    bare = pc.replace_substring_regex(words, r"""^['"] *(.*?) *['"]$|^(.*[\d.])[dDfF]$""", r"\1\2")
    if (numbers := plain_numbers(bare)) is not None:
        return numbers
    low, high = 0, len(bare)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if plain_numbers(bare[low:middle]) is None else (middle, high)
    name = attributes[places[low]].name
    cause = f"{shown(words[low].as_py())} is not a number, but {shown(name)} is numeric. Write ? for a missing value."
    raise ReadError(cause, lines[rows[low]])


def _typed(attribute: Declaration, words: list[str], codes: Codes, lines: Sequence[int]) -> Any:
    """The column of a nominal, string or date attribute, from its words and each row's place among them."""
    values = unquoted(words)
    missing = np.array([word in MISSING for word in words], dtype=bool)

    def refuse_first(wrong: Any, cause: str, known: Sequence[str] = ()) -> None:
        if wrong.any():
            first = int(np.argmax(wrong))
            line = lines[int(np.argmax(codes == first))] if lines else None
            hint = f" {suggestion(values[first][:100], known)}" if known else ""
            raise ReadError(f"{shown(values[first])} {cause}.{hint}", line)

    if attribute.kind == "date":
        dates = parse_with_format(values, strptime_format(attribute.date_pattern))
        pattern = f"{shown(attribute.date_pattern)}, the date pattern of {shown(attribute.name)}"
        refuse_first(np.isnat(dates) & ~missing, f"is not a date that fits {pattern}")
        return spread(dates, codes, np.array([np.datetime64(0, "us"), NO_DATE]))
    if attribute.kind == "string":
        places = np.where(missing, -1, np.arange(len(words)))
        first_seen = next(iter(places[~missing]), -1)
        if first_seen >= 0:  # Every row that leaves the value out gets a copy.
            check_size(sum(map(len, values)), len(values[first_seen]) * int((codes == _OMITTED).sum()))
        return strings(texts(values), spread(places, codes, [first_seen, -1]))
    declared = {label: n for n, label in enumerate(attribute.labels)}
    places = np.array([declared.get(value, -1) for value in values], dtype=np.int32)
    refuse_first((places < 0) & ~missing, f"is not a declared label of {shown(attribute.name)}", attribute.labels)
    return nominal(spread(np.where(missing, -1, places), codes, [0 if declared else -1, -1]), attribute.labels)
