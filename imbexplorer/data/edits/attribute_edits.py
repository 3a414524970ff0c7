"""Edits that name attributes: their checks, and what they mean for the class and the roles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ...core.errors import DataError
from ...core.wording import counted
from ..class_labels import with_na_record_renamed
from ..conversion import converted
from ..dataset import Dataset, Role, make_frame
from ..formats import WEIGHT_COLUMN, shown, shown_list
from ..roles import with_class, without_class
from . import column_edits, row_edits

Values = Mapping[str, Any]


def names_in(values: Values) -> Sequence[str]:
    """The attributes that an edit names."""
    return values["names"] if "names" in values else [values["name"]]


def _checked_names(dataset: Dataset, values: Values) -> list[str]:
    return [dataset.attribute(name).name for name in dict.fromkeys(names_in(values))]


def select(dataset: Dataset, values: Values, keep: bool) -> Dataset:
    named = set(_checked_names(dataset, values))
    kept = [name for name in dataset.frame.columns if (name in named) == keep or (keep and name == dataset.class_name)]
    if not kept:
        raise DataError("That would leave no attributes.")
    if dataset.class_name not in kept:
        dataset = without_class(dataset)
    frame = dataset.frame[kept]
    return replace(dataset, frame=frame, roles={n: role for n, role in dataset.roles.items() if n in frame.columns})


def rename(dataset: Dataset, values: Values) -> Dataset:
    old, new = dataset.attribute(values["name"]).name, values["to"].strip()
    if not new or new == WEIGHT_COLUMN or (new != old and new in dataset.frame.columns):
        raise DataError(f"The name {shown(new)} is taken." if new else "The new name is empty.")
    return replace(
        dataset,
        frame=dataset.frame.rename(columns={old: new}),
        class_name=new if dataset.class_name == old else dataset.class_name,
        roles={new if name == old else name: role for name, role in dataset.roles.items()},
        source=with_na_record_renamed(dataset, old, new),
    )


def set_role(dataset: Dataset, values: Values) -> Dataset:
    names, role = _checked_names(dataset, values), values["to"]
    if role in ("class", "group") and len(names) > 1:
        raise DataError(f"Only one attribute can be the {role}.")
    if role == "class":
        return with_class(dataset, names[0])
    if dataset.class_name in names:
        dataset = without_class(dataset)
    # A former group is an identifier: as a feature it would leak.
    roles: dict[str, Role] = {name: "id" if old == role == "group" else old for name, old in dataset.roles.items()}
    if role == "words":
        if others := [name for name in names if dataset.attribute(name).kind in ("numeric", "date")]:
            raise DataError(f"Only text can be used as words, and not {shown_list(others)}.")
        dataset = _with_columns(dataset, {name: converted(dataset.frame[name], "string") for name in names})
    roles.update((name, role) for name in names)
    return replace(dataset, roles={name: role for name, role in roles.items() if role != "feature"})


def _with_columns(dataset: Dataset, columns: Mapping[str, pd.Series]) -> Dataset:
    return replace(dataset, frame=make_frame(dict(dataset.frame.items()) | dict(columns)))


def retype(dataset: Dataset, values: Values) -> Dataset:
    names, kind = _checked_names(dataset, values), values["to"]
    if dataset.class_name in names:
        dataset = without_class(dataset) if kind != "nominal" else replace(dataset, class_conversion=None)
    columns, notes, roles = {}, [], dict(dataset.roles)
    for name in names:
        before = dataset.frame[name]
        columns[name] = after = converted(before, kind)
        if lost := int(before.count() - after.count()):
            if not after.count():
                raise DataError(f"No value of {shown(name)} is a {'date' if kind == 'date' else 'number'}.")
            notes.append(f"{shown(name)}: {counted(lost, 'value')} became missing when it was made {kind}.")
        if roles.get(name) == "id" and after is not before and kind in ("numeric", "date") and lost:
            del roles[name]  # It looked like an ID only because stray words had kept it text.
        if roles.get(name) == "words" and kind != "string":
            del roles[name]
    return replace(_with_columns(dataset, columns), notes=(*dataset.notes, *notes), roles=roles)


def cut(dataset: Dataset, values: Values) -> Dataset:
    name = dataset.attribute(values["name"]).name
    dataset = without_class(dataset)
    column = dataset.frame[name]
    labelled = column_edits.cut(column, values)
    if dataset.attribute(name).kind == "date" or labelled.count() < column.count():
        raise DataError(f"{shown(name)} is not numeric, so it cannot be cut. Make it numeric first.")
    if labelled.nunique() < 2:
        numbers = converted(column, "numeric")
        raise DataError(
            f"That cut puts every row in one class: {shown(name)} runs from {numbers.min():g} to {numbers.max():g}."
        )
    return with_class(_with_columns(dataset, {name: labelled}), name)


def relabel(change: Callable[[pd.Series, Values], pd.Series]) -> Callable[[Dataset, Values], Dataset]:
    def apply(dataset: Dataset, values: Values) -> Dataset:
        column = converted(dataset.frame[dataset.attribute(values["name"]).name], "nominal")
        for label in values.get("labels") or [values["label"]]:
            row_edits.check_label(column, label)
        return _with_columns(dataset, {values["name"]: change(column, values)})

    return apply


def treat_as_missing(dataset: Dataset, values: Values) -> Dataset:
    before = {name: dataset.frame[name] for name in _checked_names(dataset, values)}
    after = {name: column_edits.treat_as_missing(column, values) for name, column in before.items()}
    if all(after[name].equals(column) for name, column in before.items()):
        raise DataError(f"There is no {shown_list(list(values['values']))} in {shown_list(list(before))}.")
    return _with_columns(dataset, after)
