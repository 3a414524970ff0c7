"""Opening a file or a DataFrame as a data set."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...core.errors import DataError, SpecError
from ...core.options import suggestion
from ...core.wording import counted
from ..centuries import century_note, in_centuries
from ..conversion import converted
from ..dataset import Dataset, Source, make_frame
from ..dates import strptime_format
from ..default_class import ClassGuess, guess_class
from ..edits.catalogue import choose_class
from ..edits.column_edits import blanked
from ..formats import (
    DECIMAL_MARKS,
    PROVENANCE_COLUMNS,
    READ_OPTIONS,
    SEPARATORS,
    WEIGHT_COLUMN,
    ReadError,
    UnreadableFile,
    format_of,
    is_table_name,
    shown,
    shown_list,
    stem_of,
    suffix_of,
)
from ..roles import (
    check_default_class,
    guess_identifiers,
    shows_resampling,
    why_not_class,
    with_class,
)
from .arff_header import is_arff, read_header
from .arff_rows import read_general, read_plain
from .delimited import load_delimited
from .foreign import refuse_foreign_file, refuse_foreign_text
from .frames import load_frame, load_parquet
from .loaded import Loaded, ReadSettings, parse_description
from .statistical import load_statistical
from .text import Text, read_text
from .workbook import load_workbook
from .zipped import unzipped

_SIGNATURES = {b"PK\x03\x04": load_workbook, b"\xd0\xcf\x11\xe0": load_workbook, b"PAR1": load_parquet}


def read(path: str | Path, *, class_name: str | None = None, **overrides: Any) -> Dataset:
    """Open a file of any format in `formats.READABLE`. `overrides` are values of `formats.READ_OPTIONS`."""
    dataset = read_with(Path(path), overrides, like={})
    if class_name is not None:
        return choose_class(dataset, class_name)
    check_default_class(dataset, dataset)
    return dataset


def from_frame(
    frame: pd.DataFrame, *, class_name: str | None = None, name: str = "data", keep_text: bool = False
) -> Dataset:
    """A data set with a copy of the frame's columns. The index is left out.

    Text and booleans become nominal, but text that holds numbers becomes numeric unless `keep_text` is set.
    """
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    try:
        dataset = _assemble(load_frame(frame.copy(), keep_text=keep_text), name, None)
    except ReadError as error:
        raise DataError(f"{name}: {error}") from None
    return dataset if class_name is None else choose_class(dataset, str(class_name))


def data_files(folder: str | Path) -> list[Path]:
    """The data files directly in a folder, by name, less hidden files, lock files and read-me texts."""
    try:
        paths = sorted(Path(folder).iterdir(), key=lambda path: path.name.lower())
    except OSError as error:
        raise DataError(f"Cannot read {folder}: {error.strerror or error}.") from None
    return [path for path in paths if is_table_name(path) and path.is_file()]


def first_lines(path: Path, encoding: str | None = None, most: int = 40) -> list[str]:
    """The top of a text file as it is written; nothing if it is not text."""
    if format_of(path) in ("workbook", "parquet", "statistical", "zip"):
        return []
    try:
        top = read_text(path, encoding).data[: 2**18]
    except (ReadError, OSError):
        return []
    return [line[:400].decode(errors="replace") for line in top.splitlines()[:most]]


def read_with(path: Path, overrides: Mapping[str, Any], like: Mapping[str, Any]) -> Dataset:
    """`like` is the `Source.understood` of a file that this one must agree with.

    Where NA in the default class is ambiguous, there is no class yet: see `check_default_class`.
    """
    given = _checked(overrides)
    try:
        loaded = _load(path, _settings(given, like))
        pa.default_memory_pool().release_unused()  # Arrow would keep the memory that held the cells as text.
        source = Source(path.absolute(), given, ", ".join(loaded.guessed), loaded.understood, loaded.as_written)
        return _assemble(loaded, stem_of(path), source, is_like_another=bool(like))
    except ReadError as error:
        message = f"{path}{f', line {error.line}' if error.line else ''}: {error}"
        if not path.is_file():
            raise DataError(message) from None
        raise UnreadableFile(message, path, given) from None
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror or error}.") from None
    except MemoryError:
        raise DataError(f"Cannot read {path}: there is not enough memory.") from None


def _checked(overrides: Mapping[str, Any]) -> dict[str, Any]:
    options = {option.name: option for option in READ_OPTIONS}
    given = {}
    for name, value in overrides.items():
        if name not in options:
            raise SpecError(f"There is no reading option '{name}'. {suggestion(name, options)}")
        if name == "header" and isinstance(value, bool):
            value = int(value)
        if value is not None and value != "":
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            given[name] = options[name].parse(text)
    return {name: value for name, value in given.items() if value is not False}


def _settings(given: Mapping[str, Any], like: Mapping[str, Any]) -> ReadSettings:
    values = dict(given)
    if (separator := given.get("separator")) is not None:
        values["separator"] = separator = (SEPARATORS | {"\\t": "\t"}).get(separator.lower(), separator)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise SpecError(f"separator must be one character or one of {', '.join(SEPARATORS)}, not '{separator}'.")
    if (decimal := given.get("decimal")) is not None:
        values["decimal"] = (DECIMAL_MARKS | {"dot": "."}).get(decimal.lower(), decimal)
        if values["decimal"] not in DECIMAL_MARKS.values():
            raise SpecError(f"decimal must be point or comma, not '{decimal}'.")
    for name in ("missing", "nominal"):
        values[name] = tuple(filter(None, (item.strip() for item in given.get(name, "").split(","))))
    return ReadSettings(**values, like=like)


def _load(path: Path, settings: ReadSettings) -> Loaded:
    if path.exists() and not path.is_file():
        raise ReadError("this is a folder, not a file." if path.is_dir() else "this is not a regular file.")
    with open(path, "rb") as stream:
        start = stream.read(512)
    if not start:
        raise ReadError("the file is empty.")
    refuse_foreign_file(path, start)
    if format_of(path) == "zip":
        with unzipped(path) as (table, member):
            loaded = _load(table, settings)
        loaded.guessed.append(f"from a ZIP archive's {suffix_of(Path(member))} file")
        return loaded
    # Content decides where it can: spreadsheets get renamed, and .dat or .txt may be anything.
    if path.suffix.lower() == ".parquet" or start[:4] in _SIGNATURES:
        loaded = _SIGNATURES.get(start[:4], load_parquet)(path, settings)
    elif format_of(path) == "statistical":
        loaded = load_statistical(path, settings)
    elif format_of(path) == "workbook" and path.suffix.lower() != ".xls":
        refuse_foreign_text(start)
        raise ReadError("this is not a workbook, or it is damaged.")
    else:
        text = read_text(path, settings.encoding, settings.like.get("encoding", "utf-8"))
        arff = is_arff(text.data) or suffix_of(path).startswith(".arff")
        loaded = _load_arff(text, settings) if arff else load_delimited(text, settings)
        loaded.guessed.append(text.described)
        loaded.notes += filter(None, [text.doubt])
        loaded.understood["encoding"] = text.encoding
    for name in settings.nominal:
        if name in loaded.columns:
            loaded.columns[name] = converted(pd.Series(loaded.columns[name], name=name, copy=False), "nominal")
            loaded.record_na(name, meaning="label")
        elif not settings.like:
            raise ReadError(f"there is no column {shown(name)} to read as nominal. {suggestion(name, loaded.columns)}")
    if settings.missing:
        for name, values in loaded.columns.items():
            loaded.columns[name] = blanked(pd.Series(values, name=name, copy=False), settings.missing)
    return loaded


def _load_arff(text: Text, settings: ReadSettings) -> Loaded:
    header = read_header(text.data)
    body = read_plain(text.data, header) or read_general(text.data, header)
    loaded = Loaded(body.columns, body.weights, header.relation, notes=body.notes)
    loaded.guessed = ["KEEL" if header.inputs or header.outputs else "ARFF"]
    loaded.understood = {"format": "arff", "declares_labels": True}
    loaded.class_name = header.outputs[0] if header.outputs else None
    inputs = set(header.inputs or header.attributes) - set(header.outputs)
    unused = [name for name in header.attributes if name not in inputs]
    class_name = loaded.class_name or list(header.attributes)[-1]
    loaded.roles = {name: "id" for name in unused if name != class_name}
    if loaded.roles:
        loaded.notes.append(f"Not among the file's inputs, so not shown to models: {shown_list(list(loaded.roles))}.")
    for name, attribute in header.attributes.items():
        dates = loaded.columns[name]
        if "%y" in strptime_format(attribute.date_pattern) and (known := ~np.isnat(dates)).any():
            loaded.columns[name], last_year = in_centuries(dates, known, name, settings.taught(name).get("last_year"))
            loaded.teach(name, last_year=last_year)
            loaded.notes.append(f"{shown(name)}: {century_note(loaded.columns[name][known])}")
    loaded.restore(parse_description(header.description))
    return loaded


def _assemble(loaded: Loaded, name: str, source: Source | None, is_like_another: bool = False) -> Dataset:
    _take_weights(loaded)
    if not loaded.columns:
        raise ReadError("it has no columns.")
    _blank_infinities(loaded)
    if not loaded.saved_by_us and loaded.columns.keys() >= set(PROVENANCE_COLUMNS):
        loaded.roles |= dict.fromkeys(PROVENANCE_COLUMNS, "id")
        loaded.already_resampled = True
    frame = make_frame(loaded.columns)
    if not len(frame):
        raise ReadError("it is empty below the header: there are no rows.")
    identifiers = {} if loaded.saved_by_us else guess_identifiers(frame, loaded.unnamed, from_file=source is not None)
    dataset = Dataset(
        name,
        frame,
        roles=identifiers | loaded.roles,
        weights=loaded.weights,
        relation=loaded.relation,
        already_resampled=loaded.already_resampled or (shows_resampling(loaded.relation) and not loaded.saved_by_us),
        notes=tuple(loaded.notes),
        source=source,
    )
    loaded.understood.setdefault("na", {})
    loaded.understood["kinds"] = {attribute.name: attribute.kind for attribute in dataset.attributes}
    if loaded.class_name is not None or loaded.saved_by_us:
        guess = ClassGuess(loaded.class_name)
    else:
        guess = guess_class(dataset, last_by_custom=loaded.understood.get("format") == "arff")
    class_name = guess.name if guess.name is not None and not why_not_class(frame[guess.name]) else None
    loaded.understood["class"] = class_name
    if is_like_another:
        return dataset
    if class_name is not None:
        with suppress(UnreadableFile):
            dataset = with_class(dataset, class_name)
    return replace(dataset, class_rivals=guess.others) if guess.others else dataset


def _take_weights(loaded: Loaded) -> None:
    if WEIGHT_COLUMN in loaded.columns:
        weights = np.asarray(loaded.columns.pop(WEIGHT_COLUMN))
        if weights.dtype.kind != "f" or not (np.isfinite(weights) & (weights >= 0)).all():
            raise ReadError(f"every value of {shown(WEIGHT_COLUMN)} must be a number of at least 0.")
        loaded.weights = weights


def _blank_infinities(loaded: Loaded) -> None:
    for name, values in loaded.columns.items():
        if values.dtype == np.float64 and (infinite := np.isinf(np.asarray(values))).any():
            loaded.columns[name] = np.where(infinite, np.nan, values)
            loaded.notes.append(f"{shown(name)}: {counted(int(infinite.sum()), 'infinite value')} read as missing.")
