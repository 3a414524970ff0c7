"""The files of SPSS, Stata and SAS, which pyreadstat reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..formats import MAX_CELLS, PACKAGES, ReadError, check_shape, check_size, shown, shown_list
from ..numerals import label_text
from .frames import load_frame
from .loaded import Loaded, ReadSettings

_READERS = {".sav": "sav", ".zsav": "sav", ".por": "por", ".dta": "dta", ".sas7bdat": "sas7bdat", ".xpt": "xport"}


def load_statistical(path: Path, settings: ReadSettings) -> Loaded:
    import pyreadstat

    suffix = path.suffix.lower()
    package = PACKAGES[suffix]

    def read(**options: Any) -> Any:
        if settings.encoding and suffix != ".por":
            options["encoding"] = settings.encoding
        with open(path, "rb") as stream:
            return getattr(pyreadstat, f"read_{_READERS[suffix]}")(stream, **options)

    try:
        _, facts = read(metadataonly=True, **({"user_missing": True} if _READERS[suffix] == "sav" else {}))
        row_size = sum(max(8, width) for width in facts.variable_storage_width.values())
        _check_limits(path, facts.number_rows or 0, facts.number_columns, row_size)
        # Not every file declares its rows.
        most = 0 if facts.number_rows else MAX_CELLS // max(1, facts.number_columns) + 1
        frame, _ = read(row_limit=most, dates_as_pandas_datetime=True)
        _check_limits(path, len(frame), facts.number_columns, row_size)
        labels = facts.variable_value_labels
        if suffix == ".sas7bdat" and (catalogue := _catalogue_beside(path)):
            with open(catalogue, "rb") as stream:
                formats = pyreadstat.read_sas7bcat(stream)[1].value_labels
            labels = {name: formats[used] for name, used in facts.variable_to_label.items() if used in formats}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        advice = " Name its encoding (--encoding)." if "encod" in str(error) or "codec" in str(error) else ""
        raise ReadError(f"this is not a file of {package}, or it is damaged ({error}).{advice}") from None
    notes: list[str] = []
    for name, column in frame.items():
        if column.dtype.kind == "O":
            frame[name] = column = column.mask(column == "")  # These formats have no other missing text.
        if name in labels:
            frame[name] = _labelled(column, labels[name], settings, notes)
    loaded = load_frame(frame, keep_text=bool(settings.like) or settings.nominal)
    loaded.guessed.append(package)
    loaded.notes += notes
    if declaring := list(facts.missing_ranges):
        loaded.notes.append(f"{shown_list(declaring)}: the codes that the file declares missing were read as missing.")
    return loaded


def _check_limits(path: Path, rows: int, columns: int, row_size: int) -> None:
    check_shape(rows, columns)
    check_size(path.stat().st_size, rows * row_size)


def _catalogue_beside(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    return next(filter(Path.is_file, (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))), None)


def _labelled(column: pd.Series, labels: Mapping[Any, str], settings: ReadSettings, notes: list[str]) -> pd.Series:
    """Labels in the order of their codes. Numbers of which only some have one, as the ends of a scale, stay numbers."""
    values = sorted(column.dropna().unique().tolist())
    named = [value for value in values if labels.get(value)]
    expected = "nominal" if column.name in settings.nominal else settings.expected_kinds.get(column.name)
    is_text = any(isinstance(value, str) for value in values)
    if expected == "nominal" or is_text or (expected is None and len(named) == len(values)):
        texts = {value: labels.get(value) or label_text(value) for value in values}
        return column.map(texts).astype(pd.CategoricalDtype(list(dict.fromkeys(texts.values()))))
    if named and expected is None:
        examples = shown_list([f"{label_text(value)} = {labels[value]}" for value in named], 3)
        notes.append(
            f"{shown(column.name)}: read as numbers, as only some have a label ({examples}). "
            "Use --missing for a code that means missing, or --nominal for labels."
        )
    return column
