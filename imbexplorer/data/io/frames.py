"""Tables that come with types: a DataFrame or a Parquet file."""

import numbers
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import encode, nominal, spread, strings, texts
from ..conversion import converted
from ..dates import DATE_TYPE
from ..formats import DESCRIPTION_KEY, MAX_LABELS, ReadError, check_shape, check_size, shown
from ..labels import relabelled
from ..numerals import number_label
from ..roles import nearly_all_distinct
from .loaded import Loaded, Settings, parse_description
from .trimming import attribute_names

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def load_frame(frame: pd.DataFrame, keep_strings: bool = False) -> Loaded:
    check_shape(*frame.shape)
    titles = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    loaded = Loaded({}, understood={"declares_labels": True})
    for name, (_, column) in zip(attribute_names(titles, loaded), frame.items(), strict=True):
        loaded.columns[name] = _typed(column, name, keep_strings)
    return loaded


def load_parquet(path: Path, settings: Settings) -> Loaded:
    import pyarrow.parquet as parquet

    try:
        with open(path, "rb") as stream:
            file = parquet.ParquetFile(stream)
            facts = file.metadata
            check_shape(facts.num_rows, facts.num_columns)
            unpacked = sum(facts.row_group(n).total_byte_size for n in range(facts.num_row_groups))
            check_size(path.stat().st_size, unpacked)
            # As dictionaries, so that one long text on many rows is held once.
            words = [field.name for field in file.schema_arrow if field.type in (pa.string(), pa.large_string())]
            table = parquet.ParquetFile(stream, read_dictionary=words).read()
        for n, field in enumerate(table.schema):
            if pa.types.is_nested(field.type):
                raise ReadError(f"{shown(field.name)} holds lists or records. Flatten it to one value per cell.")
            if field.name in words:
                _check_text_size(table.column(n), path)
                table = table.set_column(n, field.name, table.column(n).cast(pa.large_string()))
        stored = table.schema.metadata or {}
        table = table.select([n for n, name in enumerate(table.column_names) if not name.startswith("__index_level_")])
        frame = table.to_pandas(ignore_metadata=True, date_as_object=False, split_blocks=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise ReadError(f"this is not a Parquet file, or it is damaged ({str(error).strip()}).") from None
    description = parse_description(stored.get(DESCRIPTION_KEY.encode(), b""))
    loaded = load_frame(frame, keep_strings=bool(description))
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
    check_size(path.stat().st_size * 10, sum(sizes))


def _typed(column: pd.Series, name: str, keep_strings: bool) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels, places = encode(texts([_label(value) for value in column.cat.categories.tolist()]))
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
        values, places = encode(texts([_label(value) for value in found.tolist()]))
        codes = spread(places, codes, -1)
    if keep_strings or len(values) > MAX_LABELS or nearly_all_distinct(len(values), int((codes >= 0).sum())):
        return strings(values, codes)
    return nominal(codes, values.to_pylist())


def _label(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return number_label(float(value))
    return str(value)
