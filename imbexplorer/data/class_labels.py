"""Whether NA, and words like it, name a class or say that the class is missing."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from ..core.wording import counted
from .dataset import Dataset, Source
from .formats import UnreadableFile, format_of, shown, shown_list
from .labels import relabelled
from .numerals import NO_VALUE_WORDS, as_number

# A class with both of these has no room for a third.
_COMPLETE = [{"yes", "no"}, {"y", "n"}, {"true", "false"}, {"t", "f"}, {"0", "1"}, {"ja", "nein"}, {"oui", "non"}]
_COMPLETE += [{"male", "female"}, {"m", "f"}, {"pass", "fail"}, {"positive", "negative"}]
_ALSO_AMOUNTS = {"none", "nil"}  # Beside 1 and 2, they may be the lowest grade.


def na_words(labels: Collection[str]) -> list[str]:
    return [label for label in labels if label.lower() in NO_VALUE_WORDS]


def are_complete(labels: Collection[str]) -> bool:
    return {label.lower() for label in labels} in _COMPLETE


def na_record(dataset: Dataset, name: str) -> Mapping[str, Any]:
    """What reading saw of such words in a column.

    `column` is its name in the file, `meaning` is "label" or "missing" if an override or the file's quotes tell, and
    `among_numbers` has the words that were read as missing numbers, with their rows.
    """
    return dataset.source.understood.get("na", {}).get(name, {}) if dataset.source else {}


def with_na_record_renamed(dataset: Dataset, old: str, new: str) -> Source | None:
    if dataset.source is None or not na_record(dataset, old):
        return dataset.source
    records = {new if name == old else name: record for name, record in dataset.source.understood["na"].items()}
    return replace(dataset.source, understood={**dataset.source.understood, "na": records})


def settled_class(
    column: pd.Series, dataset: Dataset, known: Collection[str] = (), meaning: str = ""
) -> tuple[pd.Series, list[str]]:
    """A nominal column of `dataset` as a class, with notes. Raises `UnreadableFile` if the file leaves NA open.

    For a test file, `known` are the training data's classes, and `meaning` is what NA meant there.
    """
    name, source = shown(column.name), dataset.source
    if source is None:
        if not column.hasnans:
            return column, []
        advice = "pandas reads NA, None and null as missing; if one is a class, read with keep_default_na=False."
        return column, [f"{name}: the class is missing in {counted(int(column.isna().sum()), 'row')}. {advice}"]
    if source.understood.get("declares_labels", format_of(source.path) in ("arff", "parquet")):
        return column, []
    record = na_record(dataset, column.name)
    labels = column.cat.categories.tolist()
    rows = {word: int((column == word).sum()) for word in na_words(labels) if word not in known}
    others = {label.lower() for label in (*labels, *known) if label not in rows}
    meaning = record.get("meaning") or meaning
    if "na" not in source.understood:  # From a project of format 1, whose results took these three as missing.
        rows, meaning = {word: rows[word] for word in ("NA", "N/A", "NaN") if word in rows}, "missing"
    if rows:
        meaning = meaning or ("missing" if others in _COMPLETE else "label" if len(others) == 1 else "")
    elif "among_numbers" in record and column.hasnans and all(as_number(label) is not None for label in labels):
        rows = record["among_numbers"]
        is_open = len(others) == 1 or (others not in _COMPLETE and _ALSO_AMOUNTS & {word.lower() for word in rows})
        meaning = "" if is_open else "missing"
    else:
        return column, []
    found = f"{shown_list(list(rows))} ({counted(sum(rows.values()), 'row')})"
    as_label = f"name {shown(record.get('column', column.name))} under nominal columns (--nominal)"
    as_missing = f"add {shown(','.join(rows))} to the missing markers (--missing)"
    if meaning == "missing":
        note = f"{name}: {found} read as a missing class. If it is a class, {as_label}."
        return relabelled(column, dict.fromkeys(rows)), [note]
    if meaning == "label":
        was_asked = "nominal" in source.overrides
        return column, [] if was_asked else [f"{name}: {found} read as a class. If it means missing, {as_missing}."]
    raise UnreadableFile(
        f"{source.path}: {found} in {name} may be a class, or may mean that the class is missing. "
        f"If it is a class, {as_label}. If it means missing, {as_missing}.",
        source.path,
        source.overrides,
    )
