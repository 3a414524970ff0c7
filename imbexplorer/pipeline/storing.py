"""Model files: a ZIP archive of JSON and arrays. The format is in docs/models.md."""

from __future__ import annotations

import io
import json
import math
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.archives import ArchiveFormat, ArchiveReader
from ..core.arrays import Array
from ..core.errors import DataError
from ..core.files import atomic_write
from ..core.version import __version__
from . import catalogues as _catalogues  # noqa: F401  Importing these lists their stored classes.
from .stored_state import NotStorable, from_json, stored_objects, to_json
from .trained import TrainedModel

FORMAT = "imbexplorer-model"
VERSION = 1
_HOLDS_ROWS = "This model works by comparing new rows with training rows, so the file holds some or all of them."
_HOLDS_WORDS = "The file holds words of the training text, which may include names that occur in two rows or more."
_MANIFEST = "model.json"


def holds_rows(model: TrainedModel) -> bool:
    return any(getattr(part, "holds_rows", False) for part in stored_objects(model.fitted.model))


def disclosure(model: TrainedModel) -> str:
    """What to tell whoever saves the model about the training data in its file. Empty if there are only summaries."""
    held = {_HOLDS_ROWS: holds_rows(model), _HOLDS_WORDS: bool(model.fitted.encoding.vocabularies)}
    return " ".join(text for text, applies in held.items() if applies)


def save_model(model: TrainedModel, path: Path) -> None:
    arrays: dict[str, Array] = {}

    def store_array(array: Array) -> str:
        arrays[name := f"arrays/{len(arrays)}.npy"] = array
        return name

    try:
        state = to_json(model, store_array)
    except NotStorable:
        raise DataError(
            f"{model.title} cannot be saved as a model: it is another library's object, and model files hold only "
            "numbers and text. Choose a classifier from imbexplorer's own list, or keep the script that trains it."
        ) from None
    manifest = {"format": FORMAT, "version": VERSION, "written_by": __version__, "model": state}
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, allow_nan=False))
        for name, array in arrays.items():
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_model(path: Path) -> TrainedModel:
    def load(archive: ArchiveReader, manifest: dict[str, Any]) -> TrainedModel:
        return _checked(from_json(manifest["model"], cache(lambda name: _array(archive.read(name)))))

    # Damaged state can fail in any way at all.
    return ArchiveFormat("model", FORMAT, VERSION, _MANIFEST, (Exception,)).read(path, load)


def _array(content: bytearray) -> Array:
    """A view of the member's own bytes: `np.load` would allocate whatever the header claims."""
    header = io.BytesIO(content[:65536])
    np.lib.format.read_magic(header)
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(header)
    if dtype.kind not in "biuf" or not dtype.isnative or max(shape, default=0) > 2**31:
        raise ValueError("an array is of an unknown kind")
    values = np.frombuffer(content, dtype, math.prod(shape), header.tell())
    return values.reshape(shape, order="F" if fortran_order else "C")


def _checked(model: object) -> TrainedModel:
    if not isinstance(model, TrainedModel):
        raise ValueError("it holds no model")
    encoding = model.fitted.encoding
    for part in (encoding, *stored_objects(model)):
        if hasattr(part, "check"):
            part.check(encoding)
    model.try_out()
    return model
