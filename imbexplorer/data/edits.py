"""The catalogue of edits. Each is a line of spec text, so a data set's history can be shown, saved and replayed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..errors import DataError, SpecError
from ..evaluation.wording import counted
from ..options import Option
from ..specs import Catalogue, Entry, Step, step_text, value_text
from . import column_edits, row_edits
from .conversion import converted
from .dataset import Dataset, Role, make_frame
from .formats import WEIGHT_COLUMN, listed, shown
from .roles import with_class, without_class

Values = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Edit(Entry):
    apply: Callable[[Dataset, Values], Dataset]
    describe: Callable[[Values], str]
    required: tuple[str, ...] = ()
    per_column: Callable[[pd.Series, Values], pd.Series] | None = None  # What it does to each column that it names.


def apply_edit(dataset: Dataset, spec_text: str) -> Dataset:
    for step in edit_steps(spec_text):
        dataset = replace(step.entry.apply(dataset, step.values), edits=(*dataset.edits, step.canonical))
    return dataset


def edit_text(name: str, /, **values: Any) -> str:
    """The spec of an edit. An option that takes a list also takes one value."""
    edit = EDITS[name]
    fields = {}
    for key, value in values.items():
        option = edit.option(key)
        if value is not None:
            if option.kind == "names":
                value = [str(item) for item in ([value] if isinstance(value, str | int | float) else value)]
            fields[key] = value_text(option, value)
    return step_text(edit, fields)


def choose_class(dataset: Dataset, name: str) -> Dataset:
    return dataset if name == dataset.class_name else apply_edit(dataset, edit_text("class", name=name))


def set_role(dataset: Dataset, names: Iterable[str], role: Role) -> Dataset:
    return apply_edit(dataset, edit_text("role", names=names, to=role))


def describe_edit(spec_text: str) -> str:
    return "; ".join(step.entry.describe(step.values) for step in edit_steps(spec_text))


def edit_steps(spec_text: str) -> tuple[Step[Edit], ...]:
    steps = EDITS.parse(spec_text).steps
    for step in steps:
        for name in step.entry.required:
            if step.values[name] in (None, ()):
                raise SpecError(f"{step.entry.name} needs {name}=…: {step.entry.option(name).help}")
    return steps


def names_in(values: Values) -> Sequence[str]:
    """The attributes that an edit names."""
    return values["names"] if "names" in values else [values["name"]]


def _checked_names(dataset: Dataset, values: Values) -> list[str]:
    return [dataset.attribute(name).name for name in dict.fromkeys(names_in(values))]


def _select(dataset: Dataset, values: Values, keep: bool) -> Dataset:
    named = set(_checked_names(dataset, values))
    kept = [name for name in dataset.frame.columns if (name in named) == keep or (keep and name == dataset.class_name)]
    if not kept:
        raise DataError("That would leave no attributes.")
    if dataset.class_name not in kept:
        dataset = without_class(dataset)
    frame = dataset.frame[kept]
    return replace(dataset, frame=frame, roles={n: role for n, role in dataset.roles.items() if n in frame.columns})


def _rename(dataset: Dataset, values: Values) -> Dataset:
    old, new = dataset.attribute(values["name"]).name, values["to"].strip()
    if not new or new == WEIGHT_COLUMN or (new != old and new in dataset.frame.columns):
        raise DataError(f"The name {shown(new)} is taken." if new else "The new name is empty.")
    return replace(
        dataset,
        frame=dataset.frame.rename(columns={old: new}),
        class_name=new if dataset.class_name == old else dataset.class_name,
        roles={new if name == old else name: role for name, role in dataset.roles.items()},
    )


def _set_role(dataset: Dataset, values: Values) -> Dataset:
    names, role = _checked_names(dataset, values), values["to"]
    if role in ("class", "group") and len(names) > 1:
        raise DataError(f"Only one attribute can be the {role}.")
    if role == "class":
        return with_class(dataset, names[0])
    if dataset.class_name in names:
        dataset = without_class(dataset)
    # A former group is an identifier: as a feature it would leak.
    roles: dict[str, Role] = dict.fromkeys(dataset.roles, "id") if role == "group" else dict(dataset.roles)
    roles.update((name, role) for name in names)
    return replace(dataset, roles={name: role for name, role in roles.items() if role != "feature"})


def _with_columns(dataset: Dataset, columns: Mapping[str, pd.Series]) -> Dataset:
    return replace(dataset, frame=make_frame(dict(dataset.frame.items()) | dict(columns)))


def _retype(dataset: Dataset, values: Values) -> Dataset:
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
    return replace(_with_columns(dataset, columns), notes=(*dataset.notes, *notes), roles=roles)


def _cut(dataset: Dataset, values: Values) -> Dataset:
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


def _relabel(change: Callable[[pd.Series, Values], pd.Series]) -> Callable[[Dataset, Values], Dataset]:
    def apply(dataset: Dataset, values: Values) -> Dataset:
        column = converted(dataset.frame[dataset.attribute(values["name"]).name], "nominal")
        for label in values.get("labels") or [values["label"]]:
            row_edits.check_label(column, label)
        return _with_columns(dataset, {values["name"]: change(column, values)})

    return apply


def _treat_as_missing(dataset: Dataset, values: Values) -> Dataset:
    before = {name: dataset.frame[name] for name in _checked_names(dataset, values)}
    after = {name: column_edits.treat_as_missing(column, values) for name, column in before.items()}
    if all(after[name].equals(column) for name, column in before.items()):
        raise DataError(f"There is no {listed(list(values['values']))} in {listed(list(before))}.")
    return _with_columns(dataset, after)


def _names(values: Values) -> str:
    names = names_in(values)
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3:,} more"


def _describe_filter(values: Values) -> str:
    test = {"equals": "is", "differs": "is not"}.get(values["test"], "is " + values["test"].replace("-", " "))
    value = "" if values["test"] in ("missing", "present") else f" {values['value']}"
    return f"{'Remove' if values['remove'] else 'Keep'} rows where {values['name']} {test}{value}"


_NAME = Option("name", "text", None, "Attribute", "The attribute's name.")
_NAMES = Option("names", "names", None, "Attributes", "One attribute, or several as [a,b].")
_SEED = Option("seed", "int", 1, "Seed", "The same seed gives the same rows.", 0, 2**32 - 1)

EDITS: Catalogue[Edit] = Catalogue(
    "edit",
    [
        Edit(
            name="drop",
            title="Remove attributes",
            family="Attributes",
            use_when="An attribute is of no use, or is not known when the prediction is needed.",
            options=(_NAMES,),
            required=("names",),
            apply=lambda dataset, values: _select(dataset, values, keep=False),
            describe=lambda values: f"Remove {_names(values)}",
        ),
        Edit(
            name="keep",
            title="Keep only these attributes",
            family="Attributes",
            use_when="Only a few attributes are wanted. The class stays too.",
            options=(_NAMES,),
            required=("names",),
            apply=lambda dataset, values: _select(dataset, values, keep=True),
            describe=lambda values: f"Keep only {_names(values)}",
        ),
        Edit(
            name="rename",
            title="Rename",
            family="Attributes",
            use_when="Tables and figures should show a better name.",
            options=(_NAME, Option("to", "text", None, "New name", "The new name.")),
            required=("name", "to"),
            apply=_rename,
            describe=lambda values: f"Rename {values['name']} to {values['to']}",
        ),
        Edit(
            name="retype",
            title="Change type",
            family="Attributes",
            use_when="Numbers are really codes, or text is really numbers. What does not fit becomes missing.",
            options=(
                _NAMES,
                Option("to", "choice", None, "Type", "The new type.", choices=("nominal", "numeric", "string", "date")),
            ),
            required=("names", "to"),
            apply=_retype,
            per_column=column_edits.retype,
            describe=lambda values: f"Make {_names(values)} {values['to']}",
        ),
        Edit(
            name="role",
            title="Set role",
            family="Attributes",
            use_when="Models see only features. Rows of one group are never split between training and test.",
            options=(
                _NAMES,
                Option("to", "choice", None, "Role", "The new role.", choices=("feature", "class", "id", "group")),
            ),
            required=("names", "to"),
            apply=_set_role,
            describe=lambda values: f"Use {_names(values)} as {values['to'].replace('id', 'ID')}",
        ),
        Edit(
            name="class",
            title="Choose the class",
            family="Class",
            use_when="Another attribute is the one to predict.",
            options=(_NAME,),
            required=("name",),
            apply=lambda dataset, values: with_class(dataset, values["name"]),
            describe=lambda values: f"Use {values['name']} as class",
        ),
        Edit(
            name="cut",
            title="Cut into a class",
            family="Class",
            use_when="The outcome is a number, such as a grade. Values below the threshold get the first label.",
            options=(
                _NAME,
                Option("at", "names", None, "Threshold", "One number, or several in rising order."),
                Option("labels", "names", None, "Labels", "The lowest first; low and high if not given."),
            ),
            required=("name", "at"),
            apply=_cut,
            per_column=column_edits.cut,
            describe=lambda values: f"Cut {values['name']} at {', '.join(values['at'])} into the class",
        ),
        Edit(
            name="merge",
            title="Merge labels",
            family="Class",
            use_when="Several labels mean the same, or are too rare alone. With one label, this renames it.",
            options=(
                _NAME,
                Option("labels", "names", None, "Labels", "The labels to merge, as [a,b]."),
                Option("to", "text", None, "New label", "The merged label; a+b if not given."),
            ),
            required=("name", "labels"),
            apply=_relabel(column_edits.merge),
            per_column=column_edits.merge,
            describe=lambda values: (
                f"Merge {_names({'names': values['labels']})} in {values['name']}"
                + (f" into {values['to']}" if values["to"] else "")
            ),
        ),
        Edit(
            name="one-vs-rest",
            title="One against the rest",
            family="Class",
            use_when="Only one of several classes matters.",
            options=(
                _NAME,
                Option("label", "text", None, "Label", "The label that stays."),
                Option("rest", "text", "rest", "Call the others", "The label for all other rows."),
            ),
            required=("name", "label"),
            apply=_relabel(column_edits.one_against_rest),
            per_column=column_edits.one_against_rest,
            describe=lambda values: f"Set {values['label']} against the rest in {values['name']}",
        ),
        Edit(
            name="missing",
            title="Treat a value as missing",
            family="Attributes",
            use_when="A code such as -1, 999 or unknown stands for no value.",
            options=(_NAMES, Option("values", "names", None, "Values", "One value, or several as [-1,999].")),
            required=("names", "values"),
            apply=_treat_as_missing,
            per_column=column_edits.treat_as_missing,
            describe=lambda values: f"Treat {', '.join(values['values'])} as missing in {_names(values)}",
        ),
        Edit(
            name="drop-duplicates",
            title="Remove duplicate rows",
            family="Rows",
            use_when="Rows were recorded twice. The first of each stays.",
            apply=row_edits.drop_duplicates,
            describe=lambda values: "Remove duplicate rows",
        ),
        Edit(
            name="drop-missing-class",
            title="Remove rows with no class",
            family="Rows",
            use_when="They should not be saved either. Studies leave them out anyway.",
            apply=row_edits.drop_missing_class,
            describe=lambda values: "Remove rows with no class",
        ),
        Edit(
            name="filter",
            title="Filter rows",
            family="Rows",
            use_when="Only some rows belong in the study. A missing value passes only 'missing' and 'differs'.",
            options=(
                _NAME,
                Option("test", "choice", "equals", "Test", "How to compare.", choices=row_edits.TESTS),
                Option("value", "text", None, "Value", "A number, label or date."),
                Option("remove", "bool", False, "Remove these rows", "Remove the rows that pass, and keep the others."),
            ),
            required=("name",),
            apply=row_edits.filter_rows,
            describe=_describe_filter,
        ),
        Edit(
            name="randomize",
            title="Randomize",
            family="Rows",
            use_when="The rows should be in random order. Cross-validation shuffles them anyway.",
            options=(_SEED,),
            apply=row_edits.randomize,
            describe=lambda values: f"Randomize with seed {values['seed']}",
        ),
        Edit(
            name="subsample",
            title="Stratified subsample",
            family="Rows",
            use_when="A quick trial on large data is wanted. Every class keeps its share.",
            options=(Option("percent", "float", 10, "Percent to keep", "Of each class.", 0.001, 100), _SEED),
            apply=row_edits.subsample,
            describe=lambda values: f"Keep {values['percent']:g}% of each class, seed {values['seed']}",
        ),
        Edit(
            name="set-cell",
            title="Edit a cell",
            family="Rows",
            use_when="One value is wrong.",
            options=(
                Option("row", "int", None, "Row", "The row's number, from 1.", minimum=1),
                _NAME,
                Option("value", "text", None, "Value", "The new value; ? or nothing for missing."),
            ),
            required=("row", "name"),
            apply=row_edits.set_cell,
            describe=lambda values: f"Set {values['name']} in row {values['row']:,} to {values['value'] or 'missing'}",
        ),
    ],
)
