"""The catalogue of edits. Each is a line of spec text, so a data set's history can be shown, saved and replayed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal, get_args

import pandas as pd

from ...core.entries import Entry
from ...core.errors import SpecError
from ...core.options import Option
from ...core.specs import Catalogue, Step, step_text, value_text
from ...core.wording import counted, listed
from ..dataset import Attribute, Dataset, Role
from ..numerals import as_number
from ..roles import with_class
from . import attribute_edits, column_edits, row_edits
from .attribute_edits import Values, names_in
from .emptied import with_labels_back, without_emptied_labels

_MOST_REPORTED = 40
WITHHELD = "(withheld)"  # In a saved edit, in place of a value that the data no longer holds.


@dataclass(frozen=True, kw_only=True, eq=False)
class Edit(Entry):
    apply: Callable[[Dataset, Values], Dataset]
    describe: Callable[[Values], str]
    reported: Callable[[Values], str]  # In the methods text, after "was edited by".
    required: tuple[str, ...] = ()
    per_column: Callable[[pd.Series, Values], pd.Series] | None = None  # What it does to each column that it names.
    removes: Literal["attributes", "rows", "values"] | None = None  # What must then stay out of saved files.
    quotes: Callable[[Values], tuple[str, ...]] = lambda values: ()  # The options that hold values of cells.
    renames: Callable[[Values], tuple[str, str]] | None = None  # The old name and the new.
    once_only: bool = False  # A second go blanks the column, which shows that a file was saved after the edit.
    preview: Callable[[Dataset, Dataset, Values], str] | None = None  # From the data before and after.
    obstacle: Callable[[Dataset | None, Attribute | None], str] = lambda dataset, selected: ""  # Why it does not suit.
    in_menu: bool = True  # False where the window has a control of its own for it.
    also_required: Callable[[Values], tuple[str, ...]] = lambda values: ()
    placeholders: Mapping[str, str] = field(default_factory=dict)  # For empty fields of its form.
    ticked_labels: str = ""  # The option that its form fills from a list of the attribute's labels.

    @property
    def edits_rows(self) -> bool:
        return self.family == "Rows"

    def lacking(self, values: Values) -> list[Option]:
        """The options that must still be given."""
        return [self.option(name) for name in (*self.required, *self.also_required(values)) if values[name] is None]

    def original_name(self, name: str, values: Values) -> str:
        """What an attribute was called before this edit."""
        old, new = self.renames(values) if self.renames else (name, name)
        return old if name == new else name

    def repeat_on(self, columns: dict[str, pd.Series], values: Values) -> None:
        """Do to the columns of a test file, or of new rows, what was done to the training data's."""
        if self.renames is not None:
            old, new = self.renames(values)
            if old in columns:
                columns[new] = columns.pop(old)
        if self.per_column is not None:
            for name in filter(columns.__contains__, names_in(values)):
                changed = self.per_column(columns[name], values)
                if changed.count() or not self.once_only:
                    columns[name] = changed


def apply_edit(dataset: Dataset, spec_text: str) -> Dataset:
    for step in edit_steps(spec_text):
        dataset = replace(_applied(step, dataset), edits=(*dataset.edits, step.canonical))
    return dataset


def _applied(step: Step[Edit], dataset: Dataset) -> Dataset:
    quoted = quoted_values(step)
    if WITHHELD in quoted:
        raise SpecError(f"Put the real value in place of {WITHHELD} in the edit {step.canonical}.")
    if quoted:
        dataset = with_labels_back(dataset, names_in(step.values), quoted)
    edited = step.entry.apply(dataset, step.values)
    if step.entry.removes == "rows":
        return without_emptied_labels(
            dataset, edited, [each.name for each in edited.attributes if each.kind == "nominal"]
        )
    return without_emptied_labels(dataset, edited, names_in(step.values)) if step.entry.removes == "values" else edited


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
    if name != dataset.class_name:
        return apply_edit(dataset, edit_text("class", name=name))
    return with_class(dataset, name)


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


def quoted_values(step: Step[Edit]) -> list[str]:
    """The values of cells that an edit spells out."""
    given = (step.values[option] for option in step.entry.quotes(step.values))
    return [text for value in given if value for text in ([value] if isinstance(value, str) else value)]


def _names(values: Values) -> str:
    names = names_in(values)
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3:,} more"


def _quoted(names: Sequence[str]) -> str:
    return listed([f"'{name}'" for name in names], _MOST_REPORTED)


def _report_cut(values: Values) -> str:
    at = values["at"]
    labels = values["labels"] or column_edits.cut_labels([as_number(text) or 0 for text in at])
    ranges = [f"below {at[0]}", *(f"{low} to below {high}" for low, high in pairwise(at)), f"{at[-1]} and above"]
    classes = [f"'{name}'" + ("" if name == span else f" ({span})") for name, span in zip(labels, ranges, strict=True)]
    return f"cutting '{values['name']}' into {listed(classes, len(classes))}"


def _describe_filter(values: Values) -> str:
    return f"{'Remove' if values['remove'] else 'Keep'} rows where {_condition(values)}"


def _condition(values: Values) -> str:
    test = {"equals": "is", "differs": "is not"}.get(values["test"], "is " + values["test"].replace("-", " "))
    value = "" if values["test"] in _WITHOUT_VALUE else f" {values['value']}"
    return f"{values['name']} {test}{value}"


def _preview_missing(before: Dataset, after: Dataset, values: Values) -> str:
    names = list(values["names"])
    blanked = int(before.frame[names].count().sum() - after.frame[names].count().sum())
    return f"{counted(blanked, 'value')} would become missing."


def _needs_numbers(dataset: Dataset | None, selected: Attribute | None) -> str:
    suits = selected is not None and (selected.kind == "numeric" or selected.role == "class")
    return "" if suits else "Select a numeric attribute."


def _needs_labels(dataset: Dataset | None, selected: Attribute | None) -> str:
    return "" if selected is not None and selected.kind == "nominal" else "Select a nominal attribute."


def _needs_class(dataset: Dataset | None, selected: Attribute | None) -> str:
    return "" if dataset is not None and dataset.class_name is not None else "Choose a class first."


_WITHOUT_VALUE = ("missing", "present")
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
            apply=lambda dataset, values: attribute_edits.select(dataset, values, keep=False),
            removes="attributes",
            in_menu=False,
            reported=lambda values: f"removing {_quoted(names_in(values))}",
            describe=lambda values: f"Remove {_names(values)}",
        ),
        Edit(
            name="keep",
            title="Keep only these attributes",
            family="Attributes",
            use_when="Only a few attributes are wanted. The class stays too.",
            options=(_NAMES,),
            required=("names",),
            apply=lambda dataset, values: attribute_edits.select(dataset, values, keep=True),
            removes="attributes",
            in_menu=False,
            reported=lambda values: f"keeping only {_quoted(names_in(values))} beside the class",
            describe=lambda values: f"Keep only {_names(values)}",
        ),
        Edit(
            name="rename",
            title="Rename",
            family="Attributes",
            use_when="Tables and figures should show a better name.",
            options=(_NAME, Option("to", "text", None, "New name", "The new name.")),
            required=("name", "to"),
            apply=attribute_edits.rename,
            renames=lambda values: (values["name"], values["to"].strip()),
            reported=lambda values: f"renaming '{values['name']}' to '{values['to']}'",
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
            apply=attribute_edits.retype,
            in_menu=False,
            per_column=column_edits.retype,
            reported=lambda values: f"making {_quoted(names_in(values))} {values['to']}",
            describe=lambda values: f"Make {_names(values)} {values['to']}",
        ),
        Edit(
            name="role",
            title="Set role",
            family="Attributes",
            use_when="Models see only features, and text that is used as words. Rows of one group are never split "
            "between training and test.",
            options=(
                _NAMES,
                Option("to", "choice", None, "Role", "The new role.", choices=get_args(Role)),
            ),
            required=("names", "to"),
            apply=attribute_edits.set_role,
            in_menu=False,
            reported=lambda values: (
                f"giving {_quoted(names_in(values))} the role of {values['to'].replace('id', 'ID')}"
            ),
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
            in_menu=False,
            reported=lambda values: "",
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
            apply=attribute_edits.cut,
            per_column=column_edits.cut,
            once_only=True,
            obstacle=_needs_numbers,
            placeholders={"labels": "low, high"},
            reported=_report_cut,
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
            apply=attribute_edits.relabel(column_edits.merge),
            per_column=column_edits.merge,
            removes="values",
            quotes=lambda values: ("labels", "to"),
            obstacle=_needs_labels,
            placeholders={"to": "a+b"},
            ticked_labels="labels",
            reported=lambda values: (
                f"merging {_quoted(values['labels'])} in '{values['name']}'"
                + (f" into '{values['to']}'" if values["to"] else "")
            ),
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
            apply=attribute_edits.relabel(column_edits.one_against_rest),
            per_column=column_edits.one_against_rest,
            quotes=lambda values: ("label",),
            obstacle=_needs_labels,
            reported=lambda values: (
                f"merging all values of '{values['name']}' but '{values['label']}' into '{values['rest']}'"
            ),
            describe=lambda values: f"Set {values['label']} against the rest in {values['name']}",
        ),
        Edit(
            name="missing",
            title="Treat a value as missing",
            family="Attributes",
            use_when="A code such as -1, 999 or unknown stands for no value.",
            options=(_NAMES, Option("values", "names", None, "Values", "One value, or several as [-1,999].")),
            required=("names", "values"),
            apply=attribute_edits.treat_as_missing,
            per_column=column_edits.treat_as_missing,
            removes="values",
            quotes=lambda values: ("values",),
            preview=_preview_missing,
            placeholders={"values": "such as -1, 999"},
            reported=lambda values: f"treating {_quoted(values['values'])} in {_quoted(names_in(values))} as missing",
            describe=lambda values: f"Treat {', '.join(values['values'])} as missing in {_names(values)}",
        ),
        Edit(
            name="drop-duplicates",
            title="Remove duplicate rows",
            family="Rows",
            use_when="Rows were recorded twice. The first of each stays.",
            options=(Option("ignore_ids", "bool", False, "Ignore IDs", "Compare only the class and what models see."),),
            apply=row_edits.drop_duplicates,
            reported=lambda values: f"removing duplicate rows{', whatever their IDs' if values['ignore_ids'] else ''}",
            describe=lambda values: f"Remove duplicate rows{', whatever their IDs' if values['ignore_ids'] else ''}",
        ),
        Edit(
            name="drop-missing-class",
            title="Remove rows with no class",
            family="Rows",
            use_when="They should not be saved either. Studies leave them out anyway.",
            apply=row_edits.drop_missing_class,
            removes="rows",
            obstacle=_needs_class,
            reported=lambda values: "removing rows with no class",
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
            removes="rows",
            quotes=lambda values: () if values["test"] in ("below", "at-most", "above", "at-least") else ("value",),
            also_required=lambda values: () if values["test"] in _WITHOUT_VALUE else ("value",),
            reported=lambda values: (
                f"{'removing' if values['remove'] else 'keeping only'} rows where {_condition(values)}"
            ),
            describe=_describe_filter,
        ),
        Edit(
            name="randomize",
            title="Randomize",
            family="Rows",
            use_when="The rows should be in random order. Cross-validation shuffles them anyway.",
            options=(_SEED,),
            apply=row_edits.randomize,
            reported=lambda values: f"shuffling the rows with seed {values['seed']}",
            describe=lambda values: f"Randomize with seed {values['seed']}",
        ),
        Edit(
            name="subsample",
            title="Stratified subsample",
            family="Rows",
            use_when="A quick trial on large data is wanted. Every class keeps its share.",
            options=(Option("percent", "float", 10, "Percent to keep", "Of each class.", 0.001, 100), _SEED),
            apply=row_edits.subsample,
            removes="rows",
            reported=lambda values: f"keeping a random {values['percent']:g}% of each class (seed {values['seed']})",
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
            removes="values",
            quotes=lambda values: ("value",),
            in_menu=False,
            reported=lambda values: (
                f"setting '{values['name']}' in row {values['row']:,} to {values['value'] or 'missing'}"
            ),
            describe=lambda values: f"Set {values['name']} in row {values['row']:,} to {values['value'] or 'missing'}",
        ),
    ],
)
