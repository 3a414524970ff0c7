"""The files that a command names: loading its inputs, and checking its outputs before any work is done."""

import csv
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..api.data import Data, load
from ..core.errors import DataError, SpecError
from ..core.outputs import Output, OutputKind
from ..data.dataset import Dataset
from ..data.edits.catalogue import edit_text
from ..data.formats import READ_OPTIONS
from .arguments import EDIT_FLAGS, given
from .terminal import say

DATA_SETTINGS = ("class_name", *(option.name for option in READ_OPTIONS))


def load_input(path: Data, options: Namespace, *, quiet: bool = False) -> Dataset:
    edits = [_edit_spec(flag, text) for flag, text in getattr(options, "edits", ())]
    dataset = load(path, edits=edits, **given(options, *DATA_SETTINGS))
    for note in () if quiet else dataset.notes:
        say(f"{dataset.name}: {note}")
    return dataset


def checked_output(
    path: Path, kind: OutputKind, suffixes: Sequence[str], inputs: Sequence[Path], options: Namespace
) -> Output:
    if not path.name.lower().endswith(tuple(suffixes)):
        raise DataError(f"Cannot save {path}: end the name with one of {', '.join(suffixes)}.")
    output = Output(path, kind, inputs, "overwrite" in options, "--overwrite")
    output.check()
    return output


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
