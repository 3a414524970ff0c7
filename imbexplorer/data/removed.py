"""Keeping what the user removed out of what they save: edit texts, notes, earlier states and test files."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from ..core.specs import Step
from .dataset import Dataset, Source, make_frame
from .edits.catalogue import WITHHELD, Edit, apply_edit, edit_text, quoted_values
from .edits.column_edits import cell_value
from .edits.lineage import attributes_in, name_after, name_before, steps_leading_to, steps_of
from .formats import shown
from .labels import loose_name
from .roles import without_class

_QUOTATIONS = re.compile(r"(?<!\w)'.*'")  # From the first quotation mark to the last: values may hold apostrophes.


def without_removed(dataset: Dataset) -> Dataset:
    """The same rows, with nothing around them that quotes what the edits removed."""
    steps = steps_of(dataset.edits)
    removed = {step.entry.removes for step in steps} - {None}
    names = {*dataset.frame.columns, *(name_before(name, steps) for name in dataset.frame.columns)}
    named = {name for step in steps for name in attributes_in(step)}
    notes = dataset.notes
    if removed:
        notes = _notes_about(notes, names, values_removed=removed != {"attributes"})
    return replace(
        dataset,
        frame=_without_old_labels(dataset) if removed & {"rows", "values"} else dataset.frame,
        edits=shareable_edits(dataset),
        notes=notes,
        source=dataset.source and _shareable_source(dataset.source, names | named),
    )


def for_new_rows(dataset: Dataset) -> Dataset:
    """With only the edits that a model's inputs and class need, and not even the names of removed attributes."""
    inputs = [attribute.name for attribute in dataset.attributes if attribute.used or attribute.role == "class"]
    steps = steps_of(shareable_edits(dataset))
    names = {spelling for name in dataset.frame.columns for spelling in (name, name_before(name, steps))}
    edits = tuple(step.canonical for step in steps_leading_to(inputs, steps))
    return replace(dataset, edits=edits, source=dataset.source and _shareable_source(dataset.source, names))


def shareable_edits(dataset: Dataset) -> tuple[str, ...]:
    """The edits, with `WITHHELD` for each quoted value that the data no longer holds.

    A recoding of the class or of a model's input stays whole: test files and new rows must get it too.
    """
    steps = steps_of(dataset.edits)
    recodings = [(place, step) for place, step in enumerate(steps) if step.entry.per_column or step.entry.renames]

    @cache
    def distinct(name: str) -> pd.Series:
        return dataset.frame[name].dropna().drop_duplicates()

    def holds(name: str, text: str) -> bool:
        return bool((distinct(name) == cell_value(distinct(name), text)).any())

    def shareable(place: int, step: Step[Edit]) -> str:
        if not quoted_values(step):
            return step.canonical
        later = [each for number, each in recodings if number > place]
        afterwards = ((then, name_after(then, later)) for then in attributes_in(step))
        names = {then: now for then, now in afterwards if now is not None and now in dataset.frame}
        if any(_is_needed(dataset, then, now, [step, *later]) for then, now in names.items()):
            return step.canonical
        gone = {text for text in quoted_values(step) if not any(holds(name, text) for name in names.values())}
        return _withholding(step, gone).canonical

    return tuple(shareable(place, step) for place, step in enumerate(steps))


def remains_of(earlier: Dataset, current: Dataset) -> Dataset | None:
    """Another state of the same data, less what has been removed from `current`.

    That is `earlier` itself if nothing was, and None if a study of it would need what was removed.
    """
    pairs = enumerate(zip(earlier.edits, current.edits, strict=False))
    shared = next((n for n, (one, other) in pairs if one != other), min(len(earlier.edits), len(current.edits)))
    own, since = steps_of(earlier.edits[shared:]), steps_of(current.edits[shared:])
    if any(step.entry.removes == "rows" and step not in own for step in since):
        return None
    overwritten = _changed_by(since, lambda step: step.entry.removes == "values" and step not in own)
    recoded = _changed_by(since, lambda step: step.entry.per_column)

    def is_gone(name: str) -> bool:
        now = name_after(name_before(name, own), since)
        if now not in current.frame or now in overwritten:
            return True
        return now in recoded and _tells_more(earlier.frame[name], current.frame[now])

    gone = [attribute for attribute in earlier.attributes if is_gone(attribute.name)]
    if not gone:
        return earlier
    if len(gone) == len(earlier.attributes) or any(each.used or each.role in ("class", "group") for each in gone):
        return None
    remains = apply_edit(earlier, edit_text("drop", names=[attribute.name for attribute in gone]))
    return current if remains.attributes == current.attributes and remains.frame.equals(current.frame) else remains


def without_other_columns(other: Dataset, train: Dataset, needed: Collection[str] = ()) -> Dataset:
    """A test file with only the columns that the training data still has. Those `needed` count as used."""
    steps = steps_of(train.edits)
    overwritten = _changed_by(steps, lambda step: step.entry.removes == "values") - set(needed)
    wanted = [
        each.name for each in train.attributes if each.used or each.role == "class" or each.name not in overwritten
    ]
    known = {loose_name(spelling) for name in wanted for spelling in (name, name_before(name, steps))}
    kept = [name for name in other.frame.columns if loose_name(name) in known]
    if len(kept) == len(other.attributes):
        return other
    if other.class_name not in kept:
        other = without_class(other)
    return replace(
        other,
        frame=other.frame[kept],
        roles={name: role for name, role in other.roles.items() if name in kept},
        notes=_notes_about(other.notes, kept, values_removed=False),
        given=other.given and replace(other.given, columns={n: c for n, c in other.given.columns.items() if n in kept}),
    )


def _is_needed(dataset: Dataset, then: str, now: str, steps: Sequence[Step[Edit]]) -> bool:
    """Whether new rows need the first of `steps`, for the attribute that was called `then` and is called `now`."""
    attribute = dataset.attribute(now)
    if steps[0].entry.per_column is None or not (attribute.used or attribute.role == "class"):
        return False
    if attribute.role == "class" or attribute.kind != "nominal":
        return True
    columns = {then: pd.Series(quoted_values(steps[0]), dtype="category", name=then)}
    for step in steps:
        step.entry.repeat_on(columns, step.values)
    made = columns[now].dropna()  # A label that training has lost counts as missing, under any name.
    return bool(made.empty or made.isin(dataset.frame[now].unique()).any())


def _changed_by(steps: Sequence[Step[Edit]], counts: Callable[[Step[Edit]], object]) -> set[str | None]:
    """The attributes that the steps which count name, as they are called after all the steps."""
    renames = [(place, step) for place, step in enumerate(steps) if step.entry.renames]
    return {
        name_after(name, [rename for number, rename in renames if number > place])
        for place, step in enumerate(steps)
        if counts(step)
        for name in attributes_in(step)
    }


def _tells_more(before: pd.Series, after: pd.Series) -> bool:
    return bool(before.nunique() > after.nunique() or before.count() > after.count())


def _withholding(step: Step[Edit], gone: Collection[str]) -> Step[Edit]:
    values = dict(step.values)
    for option in step.entry.quotes(step.values):
        if isinstance(values[option], tuple):
            values[option] = tuple(WITHHELD if text in gone else text for text in values[option])
        elif values[option] in gone:
            values[option] = WITHHELD
    return Step(step.entry, values)


def _notes_about(notes: Iterable[str], names: Collection[str], *, values_removed: bool) -> tuple[str, ...]:
    """The reader's notes, quoting only the values of these attributes, and none if some values were removed."""
    subjects = set(map(shown, names))
    kept = []
    for note in notes:
        subject, colon, rest = note.partition("': ")
        if not note.startswith("'"):  # About the file; it may quote a whole row.
            kept.append(_QUOTATIONS.sub(WITHHELD, note))
        elif f"{subject}'" in subjects:
            kept.append(subject + colon + _QUOTATIONS.sub(WITHHELD, rest) if values_removed else note)
    return tuple(kept)


def _shareable_source(source: Source, names: Collection[str]) -> Source:
    """Without the names of other sheets and columns. A file without a header still needs the columns' places."""
    understood = {key: value for key, value in source.understood.items() if key != "sheets"}
    if kinds := understood.get("kinds"):
        public = {name: name if name in names else f"(removed {place})" for place, name in enumerate(kinds, 1)}
        understood["kinds"] = {public[name]: kind for name, kind in kinds.items()}
        understood["class"] = public.get(understood.get("class"))
    for key in understood.keys() & {"na", "columns"}:
        understood[key] = {name: record for name, record in understood[key].items() if name in names}
    return replace(source, understood=understood)


def _without_old_labels(dataset: Dataset) -> pd.DataFrame:
    """Data from a version-1 project still has its removed rows' labels. An input's declared labels affect results."""
    declared = dataset.source is None or dataset.source.understood.get("declares_labels", True)
    columns = dict(dataset.frame.items())
    for each in dataset.attributes:
        if each.kind == "nominal" and each.role != "class" and not (declared and each.used):
            columns[each.name] = columns[each.name].cat.remove_unused_categories()
    return make_frame(columns)
