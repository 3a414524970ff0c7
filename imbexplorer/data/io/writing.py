"""Saving a data set."""

import gzip
import json
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import DataError
from ...core.files import atomic_write
from ..arrow import texts
from ..dataset import Dataset, make_frame
from ..dates import date_texts
from ..formats import DESCRIPTION_KEY, EMPTY_CELL_TEXT, WEIGHT_COLUMN, WRITABLE, suffix_of
from ..removed import without_removed
from ..roles import shows_resampling
from .arff_header import DESCRIPTION_MARK
from .arff_syntax import quoted
from .loaded import description_of
from .spreadsheet import cell_texts, write_csv, write_lines
from .xlsx import write_xlsx

_DATE_PATTERNS = {10: "yyyy-MM-dd", 19: "yyyy-MM-dd'T'HH:mm:ss", 23: "yyyy-MM-dd'T'HH:mm:ss.SSS"}  # By length.


def write(dataset: Dataset, path: str | Path, *, comment: str = "") -> None:
    """Save in the format that the suffix names, whole or not at all. `comment` heads an ARFF file."""
    suffix = suffix_of(Path(path))
    if suffix not in WRITABLE:
        raise DataError(f"Cannot write {path}: its name must end in one of {', '.join(WRITABLE)}.")
    dataset = without_removed(dataset)
    with atomic_write(path) as file, ExitStack() as stack:
        stream: Any = file
        if suffix.endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0))
        match suffix.removesuffix(".gz"):
            case ".arff":
                _write_arff(dataset, stream, comment)
            case ".xlsx":
                _write_workbook(dataset, stream)
            case ".parquet":
                _write_parquet(dataset, stream)
            case text:
                write_csv(_with_weights(dataset), stream, separator="\t" if text == ".tsv" else ",", exact_text=True)


def _write_arff(dataset: Dataset, stream: IO[bytes], comment: str) -> None:
    relation = dataset.relation or dataset.name
    if dataset.already_resampled and not shows_resampling(relation):
        relation += "-resampled"  # Unlike a comment, this survives a trip through WEKA.
    lines = [f"% {line}".rstrip() for line in comment.splitlines()]
    lines += [f"{DESCRIPTION_MARK} {json.dumps(description_of(dataset))}", f"@relation {quoted(relation)}", ""]
    columns = []
    for attribute, (_, column) in zip(dataset.attributes, dataset.frame.items(), strict=True):
        declared: str = attribute.kind
        if attribute.kind == "date":
            cells = date_texts(column.to_numpy("datetime64[ms]"), "T")  # Java's dates hold no more.
            declared = f'date "{_DATE_PATTERNS.get(pc.max(pc.utf8_length(cells)).as_py(), _DATE_PATTERNS[10])}"'
        else:
            cells = cell_texts(column, lambda values: texts([quoted(value) for value in values.to_pylist()]))
        if attribute.kind == "nominal":
            declared = "{" + ",".join(cells.dictionary.to_pylist()) + "}"
        lines.append(f"@attribute {quoted(attribute.name)} {declared}")
        columns.append(cells)
    if dataset.weights is not None:
        columns.append(pc.binary_join_element_wise("{", pa.array(dataset.weights).cast(pa.string()), "}", ""))
    stream.write("\n".join([*lines, "", "@data", ""]).encode())
    write_lines(columns, len(dataset), stream, ",", "?")


def _write_workbook(dataset: Dataset, stream: IO[bytes]) -> None:
    labels = {
        attribute.name: dataset.frame[attribute.name].cat.categories.tolist() if attribute.kind == "nominal" else None
        for attribute in dataset.attributes
        if attribute.kind in ("nominal", "string")
    }
    dates = [attribute.name for attribute in dataset.attributes if attribute.kind == "date"]
    text = json.dumps(description_of(dataset) | {"labels": labels, "dates": dates}, separators=(",", ":"))
    text = text.replace(" ", r"\u0020").replace("_", r"\u005f")  # A cell would trim the one and decode the other.
    pieces = pd.DataFrame({DESCRIPTION_KEY: [text[start : start + 30_000] for start in range(0, len(text), 30_000)]})
    title = "data" if dataset.name.lower().strip("' ") == DESCRIPTION_KEY else dataset.name
    columns = {name: _visible(column) if name in labels else column for name, column in _with_weights(dataset).items()}
    write_xlsx({title: make_frame(columns), DESCRIPTION_KEY: pieces}, stream, hidden=[DESCRIPTION_KEY])


def _visible(column: pd.Series) -> pd.Series:
    return column.astype("str").replace("", EMPTY_CELL_TEXT)


def _write_parquet(dataset: Dataset, stream: IO[bytes]) -> None:
    import pyarrow.parquet as parquet

    table = pa.Table.from_pandas(_with_weights(dataset), preserve_index=False)
    nominal = [attribute.name for attribute in dataset.attributes if attribute.kind == "nominal"]
    labels = {name: dataset.frame[name].cat.categories.tolist() for name in nominal}
    description = json.dumps(description_of(dataset) | {"labels": labels})
    table = table.replace_schema_metadata({**table.schema.metadata, DESCRIPTION_KEY: description})
    parquet.write_table(table, stream, use_dictionary=nominal)


def _with_weights(dataset: Dataset) -> pd.DataFrame:
    if dataset.weights is None:
        return dataset.frame
    return make_frame({WEIGHT_COLUMN: dataset.weights, **dict(dataset.frame.items())})
