"""The files that a command names: loading its inputs, and checking its outputs before any work is done."""

import csv
import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import api
from ..core.errors import DataError, SpecError
from ..data.dataset import Dataset
from ..data.edits.catalogue import edit_text
from ..data.formats import READ_OPTIONS
from .arguments import EDIT_FLAGS, given
from .terminal import say

DATA_SETTINGS = ("class_name", *(option.name for option in READ_OPTIONS))


def load_input(path: api.Data, options: Namespace, *, quiet: bool = False) -> Dataset:
    edits = [_edit_spec(flag, text) for flag, text in getattr(options, "edits", ())]
    dataset = api.load(path, edits=edits, **given(options, *DATA_SETTINGS))
    for note in () if quiet else dataset.notes:
        say(f"{dataset.name}: {note}")
    return dataset


def check_output(path: Path, suffixes: Sequence[str], inputs: Iterable[Path], options: Namespace) -> None:
    if not path.name.lower().endswith(tuple(suffixes)):
        raise DataError(f"Cannot save {path}: end the name with one of {', '.join(suffixes)}.")
    if path.is_dir():
        raise DataError(f"Cannot save {path}: it is a folder.")
    if not os.access(path.absolute().parent, os.W_OK):
        raise DataError(
            f"Cannot save {path}: its folder {'is read-only' if path.parent.is_dir() else 'does not exist'}."
        )
    if "overwrite" not in options and path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise DataError(f"{path} is an input of this command. Choose another name, or add --overwrite.")


def sources(*datasets: Dataset | None) -> list[Path]:
    return [dataset.source.path for dataset in datasets if dataset is not None and dataset.source is not None]


def _edit_spec(flag: str, text: str) -> str:
    """The shorthand flags, as edit specs."""
    if flag == "edit":
        return text
    if flag == "drop":
        return edit_text(flag, names=_items(text))
    subject, equals, value = text.rpartition("=")
    name, colon, labels = subject.partition(":")
    if not equals or (flag == "merge" and not colon):
        raise SpecError(f"Write --{flag} {EDIT_FLAGS[flag][0]}, not '{text}'.")
    if flag == "retype":
        return edit_text(flag, names=_items(subject), to=value)
    if flag == "cut":
        return edit_text(flag, name=subject, at=_items(value))
    return edit_text(flag, name=name, labels=_items(labels), to=value)


def _items(text: str) -> list[str]:
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]
