"""Tables that come with types: a DataFrame or a Parquet file."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import Floats, encode, matches, nominal, spread, strings, texts, to_numpy
from ..conversion import converted, distinct_texts
from ..dates import DATE_TYPE
from ..formats import DESCRIPTION_KEY, MAX_LABELS, MAX_NUMERIC_CLASSES, ReadError, check_shape, check_size, shown
from ..labels import relabelled
from ..numerals import NO_VALUE_WORDS, label_text, plain_numbers
from ..roles import nearly_all_distinct
from .inference import numbers_in
from .loaded import Loaded, ReadSettings, parse_description
from .trimming import attribute_names

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_TEXT_TYPES = dict.fromkeys([pa.string(), pa.large_string(), pa.string_view()], pa.large_string())
_TEXT_TYPES |= dict.fromkeys([pa.binary(), pa.large_binary(), pa.binary_view()], pa.large_binary())
_PARQUET_LEEWAY = 10  # Its encodings pack honest data far better than an archive does.


def load_frame(frame: pd.DataFrame, keep_strings: bool = False, keep_text: Collection[str] | bool = ()) -> Loaded:
    """Text that holds numbers becomes numeric, but for the columns in `keep_text`; True stands for all."""
    check_shape(*frame.shape)
    titles = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    loaded = Loaded({}, understood={"declares_labels": True})
    for name, (_, column) in zip(attribute_names(titles, loaded), frame.items(), strict=True):
        loaded.columns[name] = typed = _typed(column, name, keep_strings)
        kept = keep_text if isinstance(keep_text, bool) else name in keep_text
        is_text = column.dtype == object or isinstance(column.dtype, pd.StringDtype)
        if is_text and not kept and typed.dtype.kind == "O" and (found := _numbers_in_text(name, typed)):
            loaded.columns[name], notes = found
            loaded.notes += [f"{shown(name)}: {note}" for note in notes or ["text read as numbers."]]
    return loaded


def _numbers_in_text(name: str, column: Any) -> tuple[Floats, list[str]] | None:
    """None where pandas would have read the numbers itself, so that someone chose text: 1, 2, NA or 10115, 80331."""
    values, codes = distinct_texts(pd.Series(column, copy=False))
    if not matches(values, r"^\W*\d").any():
        return None
    is_na = to_numpy(pc.is_in(pc.utf8_lower(values), texts([*NO_VALUE_WORDS, "none"])))
    if (numbers := plain_numbers(values.filter(~is_na))) is not None:
        are_codes = not is_na.any() and (numbers == np.floor(numbers)).all()
        if are_codes or len(numbers) <= MAX_NUMERIC_CLASSES:
            return None
    return numbers_in(name, values.take(pa.array(codes, mask=codes < 0)))


def load_parquet(path: Path, settings: ReadSettings) -> Loaded:
    import pyarrow.parquet as parquet

    try:
        with open(path, "rb") as stream:
            file = parquet.ParquetFile(stream)
            facts = file.metadata
            check_shape(facts.num_rows, facts.num_columns)
            unpacked = sum(facts.row_group(n).total_byte_size for n in range(facts.num_row_groups))
            check_size(path.stat().st_size, unpacked)
            # A run of equal or missing values takes a few bytes in the file.
            row_size = sum(max(8, facts.schema.column(n).length or 0) for n in range(facts.num_columns))
            check_size(path.stat().st_size * _PARQUET_LEEWAY, facts.num_rows * row_size)
            # As dictionaries, so that one long text on many rows is held once.
            words = [field.name for field in file.schema_arrow if field.type in _TEXT_TYPES]
            table = parquet.ParquetFile(stream, read_dictionary=words).read()
        for n, field in enumerate(table.schema):
            if pa.types.is_nested(field.type):
                raise ReadError(f"{shown(field.name)} holds lists or records. Flatten it to one value per cell.")
            if field.name in words:
                _check_text_size(table.column(n), path)
                table = table.set_column(n, field.name, table.column(n).cast(_TEXT_TYPES[field.type.value_type]))
        stored = table.schema.metadata or {}
        table = table.select([n for n, name in enumerate(table.column_names) if not name.startswith("__index_level_")])
        frame = table.to_pandas(ignore_metadata=True, date_as_object=False, split_blocks=True)
    except MemoryError:
        raise  # Arrow's is an ArrowException too, but says nothing of the file.
    except (pa.ArrowException, OSError, ValueError) as error:
        raise ReadError(f"this is not a Parquet file, or it is damaged ({str(error).strip()}).") from None
    description = parse_description(stored.get(DESCRIPTION_KEY.encode(), b""))
    loaded = load_frame(frame, bool(description), keep_text=bool(description or settings.like) or settings.nominal)
    loaded.guessed.append("Parquet")
    restore_labels(loaded, description)
    return loaded


def restore_labels(loaded: Loaded, description: dict[str, Any]) -> None:
    """Bring back a stored description, with the order of labels and those that have no rows."""
    for name, labels in stored_labels(description).items():
        if name in loaded.columns and labels is not None:
            loaded.columns[name] = relabelled(
                converted(pd.Series(loaded.columns[name], name=name), "nominal"), {}, labels
            )
    loaded.restore(description)


def stored_labels(description: dict[str, Any]) -> dict[str, list[str] | None]:
    """The text columns that a description names; None for a string attribute."""
    stored = description.get("labels")
    pairs = stored.items() if isinstance(stored, dict) else ()
    return {name: list(map(str, labels)) if isinstance(labels, list) else None for name, labels in pairs}


def _check_text_size(column: pa.ChunkedArray, path: Path) -> None:
    sizes = (pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0 for chunk in column.chunks)
    check_size(path.stat().st_size * _PARQUET_LEEWAY, sum(sizes))


def _typed(column: pd.Series, name: str, keep_strings: bool) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels, places = encode(texts([label_text(value) for value in column.cat.categories.tolist()]))
        return nominal(spread(places, column.array.codes, -1), labels.to_pylist())
    inferred = pd.api.types.infer_dtype(column, skipna=True) if column.dtype == object else ""
    if column.dtype.kind == "M" or inferred in ("datetime", "date", "datetime64"):
        return pd.to_datetime(column, utc=True, errors="coerce").dt.tz_localize(None).to_numpy(DATE_TYPE)
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(np.float64, na_value=np.nan)
    too_long_for_float = column.dtype.kind in "iu" and bool((column.abs() > 2**53).any())
    if (column.dtype.kind in "fiu" and not too_long_for_float) or inferred in _NUMBERS:
        return column.to_numpy(np.float64, na_value=np.nan)
    if isinstance(column.dtype, pd.StringDtype):
        values, codes = encode(pa.array(column, from_pandas=True))
    else:
        try:
            codes, found = pd.factorize(column, sort=column.dtype.kind == "b")
        except TypeError:
            raise ReadError(f"{shown(name)} holds lists or records. Flatten it to one value per cell.") from None
        values, places = encode(texts([label_text(value) for value in found.tolist()]))
        codes = spread(places, codes, -1)
    if keep_strings or len(values) > MAX_LABELS or nearly_all_distinct(len(values), int((codes >= 0).sum())):
        return strings(values, codes)
    return nominal(codes, values.to_pylist())
