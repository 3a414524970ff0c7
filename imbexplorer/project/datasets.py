"""A data set in a project file."""

import os
import zipfile
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.archives import ArchiveReader
from ..data.dataset import Dataset, Source, kind_of, make_frame
from .archive import BYTES_PER_ENTRY, read_table, write_table

_WEIGHT, _BEFORE_CLASS = "weight", "before-class"


def store_dataset(archive: zipfile.ZipFile, name: str, dataset: Dataset, folder: Path | None) -> dict[str, Any]:
    """`folder` is the project's, from which the data's file is named. None keeps the full path."""
    columns: dict[str, pa.Array] = {}

    def store(key: str, column: pd.Series) -> dict[str, Any]:
        kind = kind_of(column.dtype)
        columns[key] = pa.array(column.cat.codes if kind == "nominal" else column)
        return {"type": kind, "labels": column.cat.categories.tolist()} if kind == "nominal" else {"type": kind}

    attributes = [
        {"name": attribute.name, "role": attribute.role, **store(str(number), dataset.frame[attribute.name])}
        for number, attribute in enumerate(dataset.attributes)
    ]
    conversion, source = dataset.class_conversion, dataset.source
    restorable = conversion is not None and dataset.frame[dataset.class_name].equals(conversion[0])
    before_class = store(_BEFORE_CLASS, conversion[1]) if conversion and restorable else None
    if dataset.weights is not None:
        columns[_WEIGHT] = pa.array(dataset.weights)
    return {
        "name": dataset.name,
        "relation": dataset.relation,
        "table": write_table(archive, name, columns),
        "attributes": attributes,
        "before_class": before_class,
        "already_resampled": dataset.already_resampled,
        "notes": dataset.notes,
        "source": source
        and {
            "path": str(source.path) if folder is None else _public_path(source.path, folder),
            "overrides": dict(source.overrides),
            "guessed": source.guessed,
            "understood": dict(source.understood),
        },
        "edits": dataset.edits,
    }


def load_dataset(archive: ArchiveReader, entry: dict[str, Any], project: Path) -> Dataset:
    archive.reserve(BYTES_PER_ENTRY * (1 + len(entry["notes"])))
    table = read_table(archive, entry["table"])
    attributes, source = entry["attributes"], entry["source"]
    frame = make_frame({each["name"]: _column(table.column(number), each) for number, each in enumerate(attributes)})
    class_name = next((each["name"] for each in attributes if each["role"] == "class"), None)
    conversion = None
    if entry["before_class"]:
        conversion = frame[class_name], pd.Series(_column(table[_BEFORE_CLASS], entry["before_class"]), name=class_name)
    return Dataset(
        name=entry["name"],
        frame=frame,
        class_name=class_name,
        roles={each["name"]: each["role"] for each in attributes if each["role"] in ("id", "group", "words")},
        weights=np.array(table[_WEIGHT], np.float64) if _WEIGHT in table.column_names else None,
        relation=entry["relation"],
        already_resampled=entry["already_resampled"],
        notes=tuple(entry["notes"]),
        source=source
        and Source(
            _local_path(source["path"], project.parent), source["overrides"], source["guessed"], source["understood"]
        ),
        edits=tuple(entry["edits"]),
        class_conversion=conversion,
        derived_from=(project,),
    )


def _public_path(path: Path, folder: Path) -> str:
    """The way down from the project's folder, or else only the file's name."""
    path = Path(os.path.abspath(path))
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def _local_path(stored: str, folder: Path) -> Path:
    """A full path from another kind of system would be taken for one long name."""
    is_foreign = PureWindowsPath(stored).root and not Path(stored).is_absolute()
    return folder / (PureWindowsPath(stored).name if is_foreign else stored)


def _column(values: pa.ChunkedArray, attribute: dict[str, Any]) -> Any:
    if attribute["type"] == "nominal":
        return pd.Categorical.from_codes(values.to_numpy(), pd.Index(attribute["labels"], dtype="str"))
    return pd.array(values, dtype="str") if attribute["type"] == "string" else values.to_numpy()
