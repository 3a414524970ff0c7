"""The files that a command names: loading its inputs, and checking its outputs before any work is done."""

import csv
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..api.data import Data, load
from ..core.errors import DataError, SpecError
from ..core.outputs import Output, OutputKind
from ..data.dataset import Dataset
from ..data.default_class import class_doubt
from ..data.edits.catalogue import EDITS, edit_text
from ..data.formats import READ_OPTIONS
from .arguments import EDIT_FLAGS, given
from .terminal import say

DATA_SETTINGS = ("class_name", *(option.name for option in READ_OPTIONS))


def load_input(path: Data, options: Namespace, *, quiet: bool = False) -> Dataset:
    edits = [_edit_spec(flag, text) for flag, text in getattr(options, "edits", ())]
    dataset = load(path, edits=edits, **given(options, *DATA_SETTINGS))
    for note in () if quiet else reading_notes(dataset):
        say(f"{dataset.name}: {note}")
    return dataset


def reading_notes(dataset: Dataset) -> list[str]:
    doubt = class_doubt(dataset)
    return [*dataset.notes, f"{doubt} Choose with --class NAME."] if doubt else list(dataset.notes)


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
    form, _, options = EDIT_FLAGS[flag]
    if not options:
        return text
    parts = text.rsplit("=", 1) if "=" in form else [text]
    if ":" in form:
        parts[:1] = parts[0].split(":", 1)
    if len(parts) < len(options):
        raise SpecError(f"Write --{flag} {form}, not '{text}'.")
    lists = {option.name for option in EDITS[flag].options if option.kind == "names"}
    values = {name: comma_separated(part) if name in lists else part for name, part in zip(options, parts, strict=True)}
    return edit_text(flag, **values)


def comma_separated(text: str) -> list[str]:
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]
