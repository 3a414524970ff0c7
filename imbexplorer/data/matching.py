"""Making a test file, or new rows to label, agree with the training data."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.errors import DataError
from ..core.wording import counted
from .arrow import spread
from .class_labels import na_record, settled_class
from .conversion import converted, distinct_texts
from .dataset import Dataset, kind_of, make_frame
from .edits.attribute_edits import names_in
from .edits.lineage import name_before, steps_of
from .formats import UnreadableFile, format_of, shown, shown_list
from .io.reading import from_frame, read_with
from .labels import counterparts, loose_name, relabelled
from .numerals import are_limits
from .roles import why_not_class, without_class
from .units import same_unit, without_unit


def read_like(path: str | Path, train: Dataset, **overrides: Any) -> Dataset:
    """Read a file with the training file's types, and its decimal mark and date order where this one does not tell."""
    like: dict[str, Any] = dict(train.source.understood) if train.source else {}
    if "kinds" not in like:
        steps = steps_of(train.edits)
        retyped = {
            name_before(n, steps[:k]) for k, s in enumerate(steps) if s.entry.per_column for n in names_in(s.values)
        }
        kinds = {name_before(a.name, steps): a.kind for a in train.attributes if a.role != "class"}
        like["kinds"] = {name: kind for name, kind in kinds.items() if name not in retyped}
        like["partial"] = True
    elif train.class_name is not None:
        like["class"] = name_before(train.class_name, steps_of(train.edits))
    given = train.source.overrides if train.source else {}
    inherited = {name: given[name] for name in ("missing", "nominal", "keep_case") if name in given}
    if train.source and format_of(Path(path)) == format_of(train.source.path):
        unusual = "separator" in given and like.get("separator") not in ("comma", "semicolon", "tab", "pipe")
        inherited |= {"separator": given["separator"]} if unusual else {}
        inherited |= {"header": 0} if given.get("header") == 0 else {}
    if "dates" in given:
        like["dates"] = given["dates"]
    return read_with(Path(path), inherited | overrides, like | {"keep_written": True})


def match(train: Dataset, other: Dataset, *, need_class: bool) -> Dataset:
    """`other` as the training data's used columns and class, with every row kept in order.

    It gets the training data's column edits, never its row edits. Labels that training lacks come last.
    """
    steps = steps_of(train.edits)
    wanted = [attribute for attribute in train.attributes if attribute.used or attribute.role == "class"]
    other = _with_text_as_given(other)
    columns = _by_training_names(without_class(other).frame, [name_before(a.name, steps) for a in wanted])
    notes: list[str] = []
    for attribute in wanted:
        if (name := name_before(attribute.name, steps)) in columns:
            columns[name] = _as_taught(columns[name], _taught(train, name), other, notes)
    if train.class_name is not None and (source_name := name_before(train.class_name, steps)) in columns:
        columns[source_name] = _settled(columns[source_name], train, other, need_class, notes)
    for step in steps:
        step.entry.repeat_on(columns, step.values)
    absent = [a.name for a in wanted if a.name not in columns and a.used]
    if absent and len(absent) == sum(attribute.used for attribute in wanted):
        raise DataError(f"{other.name} has none of the attributes of {train.name}, such as {shown_list(absent, 3)}.")
    if need_class and (train.class_name not in columns or not columns[train.class_name].count()):
        raise DataError(f"{other.name} has no values for the class {shown(train.class_name or '')} to test against.")
    if absent:
        notes.insert(0, f"Absent from {other.name}, so treated as missing: {shown_list(absent, 20)}.")
    keep_case = bool(train.source and train.source.overrides.get("keep_case"))
    matched = {}
    for attribute in wanted:
        model = train.frame[attribute.name]
        if attribute.name in columns:
            matched[attribute.name] = _like(columns[attribute.name], model, keep_case, notes)
        else:
            matched[attribute.name] = model.iloc[:0].reindex(range(len(other)))
    return replace(
        other,
        frame=make_frame(matched),
        class_name=train.class_name,
        class_conversion=None,
        roles={},
        notes=tuple(dict.fromkeys([*other.notes, *notes])),
    )


def _taught(dataset: Dataset, name: str) -> Mapping[str, Any]:
    return dataset.source.understood.get("columns", {}).get(name, {}) if dataset.source else {}


def _as_taught(column: pd.Series, taught: Mapping[str, Any], other: Dataset, notes: list[str]) -> pd.Series:
    """With the unit and centuries of the training file. A reader has applied them, but a DataFrame's text has not."""
    is_text = kind_of(column.dtype) in ("nominal", "string")
    if unit := taught.get("unit"):
        own = without_unit(distinct_texts(column)[0], unit)[1] if is_text else _taught(other, column.name).get("unit")
        if own and not same_unit(own, unit):
            raise DataError(
                f"{shown(column.name)} is in {shown(own)} in {other.name}, but in {shown(unit)} in the training data. "
                "Convert it to that unit."
            )
    if not is_text or not taught:
        return column
    result = converted(column, "numeric" if unit else "date", unit or "", taught.get("last_year"))
    _note_lost(column, result, notes)
    return result


def _note_lost(column: pd.Series, result: pd.Series, notes: list[str]) -> None:
    if lost := int(column.count() - result.count()):
        unfit = f"{counted(lost, 'value')} that did not fit its type ({kind_of(result.dtype)})"
        notes.append(f"{shown(result.name)}: {unfit} treated as missing.")


def _with_text_as_given(other: Dataset) -> Dataset:
    """The training data says which of a DataFrame's text columns hold numbers, not the few rows at hand."""
    if other.given is None or other.edits:
        return other
    if all(other.given.columns[a.name].dtype.kind != "O" for a in other.attributes if a.kind == "numeric"):
        return other
    given = {name: column.reset_index(drop=True) for name, column in other.given.columns.items()}
    again = from_frame(make_frame(given), name=other.name, keep_text=True)
    return replace(again, weights=other.weights, given=other.given)


def _settled(column: pd.Series, train: Dataset, other: Dataset, need_class: bool, notes: list[str]) -> pd.Series:
    """The other file's class column, in which NA means what it does in the training data."""
    is_numeric = kind_of(column.dtype) == "numeric"
    if other.source is None or why_not_class(column) or (is_numeric and not need_class):
        return column
    labels = converted(column, "nominal")
    same = counterparts(labels.cat.categories.tolist(), list(train.class_counts))
    # New rows are labelled whatever their class column holds.
    meaning = na_record(train, train.class_name or "").get("meaning", "" if need_class else "missing")
    try:
        settled, remarks = settled_class(labels, other, [*train.class_counts, *same], meaning)
    except UnreadableFile as error:  # A test file has no overrides of its own.
        raise DataError(f"{error} Set this for {train.name}; its test file is read the same way.") from None
    if need_class:
        notes += remarks
    return column if is_numeric else settled


def _by_training_names(frame: pd.DataFrame, names: list[str]) -> dict[str, pd.Series]:
    columns: Mapping[str, pd.Series] = dict(frame.items())
    exact = set(names)
    loose = {loose_name(name): column for name, column in columns.items() if name not in exact}
    found = {name: columns.get(name, loose.get(loose_name(name))) for name in names}
    # A file saved after a rename has the new name already.
    return {**columns, **{name: column for name, column in found.items() if column is not None}}


def _like(column: pd.Series, model: pd.Series, keep_case: bool, notes: list[str]) -> pd.Series:
    kind, name = kind_of(model.dtype), shown(model.name)
    if not column.count():
        return model.iloc[:0].reindex(range(len(column)))
    if {kind, kind_of(column.dtype)} == {"numeric", "date"} and kind == "numeric":
        raise DataError(f"{name} holds dates here, but numbers in the training data.")
    result = converted(column.rename(model.name), kind)
    _note_lost(column, result, notes)
    if kind == "numeric" and kind_of(column.dtype) != "numeric":
        values, codes = distinct_texts(column)
        if limits := int((spread(are_limits(values), codes, False) & result.notna().to_numpy()).sum()):
            notes.append(f"{name}: {counted(limits, 'limit')} such as <5 read as the nearest number that fits.")
    if kind != "nominal":
        return result
    known = model.cat.categories.tolist()
    result = result.cat.remove_unused_categories()
    same = counterparts(result.cat.categories.tolist(), known, keep_case)
    if respelled := [f"{shown(label)} as {shown(to)}" for label, to in same.items() if label != to]:
        notes.append(f"{name}: read {', '.join(respelled[:5])}.")
    result = relabelled(result, same, known)
    if unseen := result.cat.categories.tolist()[len(known) :]:
        rows = int(np.count_nonzero(result.array.codes >= len(known)))
        notes.append(f"{name}: {shown_list(unseen)} (in {counted(rows, 'row')}) never occurs in the training data.")
    return result
