"""What in a data set would make a study misleading, in plain words."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from ...core.cautions import Caution
from ...core.wording import counted
from ..dataset import Dataset
from ..edits.catalogue import edit_text
from ..edits.row_edits import duplicate_rows
from ..formats import shown, shown_list
from ..labels import are_short_codes, loose_label
from ..numerals import number_label
from ..prose import is_prose
from ..roles import class_candidates, named_like_id
from .cautions import data_cautions, grouping_caution
from .codes import category_codes, placeholders
from .groups import grouping
from .memo import columns_of
from .summary import attribute_facts, describe

_MOST_OF_A_KIND = 10


class Finding(NamedTuple):
    text: str
    fix: str | None = None  # An edit's spec.
    fix_title: str = ""


def findings(dataset: Dataset, folds: int = 10) -> list[Finding]:
    """The gravest first."""
    with ThreadPoolExecutor(1) as pool:  # On large data, the facts that the last checks need take as long as these.
        pool.submit(attribute_facts, dataset)
        cautions = data_cautions(dataset)
    return [
        *_as_findings(cautions),
        *_class_problems(dataset, folds),
        *_related_rows(dataset),
        *_codes(dataset),
        *_lookalike_labels(dataset),
        *_unused(dataset),
        *_uninformative(dataset),
    ]


def describe_with_findings(dataset: Dataset) -> dict[str, Any]:
    """JSON values, as `imbx info --json` and `imbexplorer.info` give them."""
    return describe(dataset) | {"findings": [{"text": each.text, "fix": each.fix} for each in findings(dataset)]}


def _as_findings(cautions: Iterable[Caution]) -> Iterator[Finding]:
    return (Finding(caution.text, caution.fix, caution.fix_title) for caution in cautions)


def _class_problems(dataset: Dataset, folds: int) -> Iterator[Finding]:
    if dataset.class_name is None:
        name = cut_candidate(dataset)
        advice = f"Cut a number such as {shown(name)} at a threshold, or choose" if name else "Choose"
        yield Finding(f"There is no class yet. {advice} the attribute to predict.")
        return
    sizes = {label: rows for label, rows in dataset.class_counts.items() if rows}
    if len(sizes) < 2:
        yield Finding(f"The class {shown(dataset.class_name)} needs rows of at least two labels; it has {len(sizes)}.")
    small = [label for label, rows in sizes.items() if rows < folds]
    if small:
        if len(small) == 1:
            found = f"Class {shown(small[0])} has {counted(sizes[small[0]], 'row')}"
        else:
            found = (
                f"Classes {shown_list(small)} have at most {counted(max(sizes[label] for label in small), 'row')} each"
            )
        text = (
            f"{found}, fewer than the {folds} folds, so some folds cannot test {'it' if len(small) == 1 else 'them'}."
        )
        if 1 < len(small) < len(sizes):
            merged = "other" if "other" not in sizes else None
            yield Finding(text, edit_text("merge", name=dataset.class_name, labels=small, to=merged), "Merge them")
        else:
            yield Finding(text)
    if unlabelled := len(dataset) - sum(sizes.values()):
        text = f"The class is missing in {counted(unlabelled, 'row')}. Such rows are left out of training and scoring."
        yield Finding(text, "drop-missing-class", "Remove rows") if sizes else Finding(text)


def cut_candidate(dataset: Dataset) -> str | None:
    """The numeric attribute most likely to be the outcome."""
    names = [a.name for a in dataset.attributes if a.kind == "numeric" and a.role == "feature"]
    return next(iter(class_candidates(names) or names[-1:]), None)


def _related_rows(dataset: Dataset) -> Iterator[Finding]:
    found = grouping(dataset)
    if caution := grouping_caution(dataset, kept_together=True):
        fix = found.identifier and edit_text("role", names=found.identifier, to="group")
        yield Finding(caution.text, fix, "Use as group") if fix else Finding(caution.text)
    if found.copies is None:
        yield from _duplicates(dataset)
    if found.identifier is None:
        yield from _repeated_identifiers(dataset)


def _codes(dataset: Dataset) -> Iterator[Finding]:
    for each in placeholders(dataset):
        if not each.harmful:
            numbers = " or ".join(map(number_label, each.values))
            yield Finding(
                f"{shown(each.name)} holds {numbers} in most rows, far from its other values. If that is a code, "
                "such as for 'never', models can tell it from the rest, but the mean is no real value."
            )
    if names := list(category_codes(dataset)):
        text = (
            f"Whole numbers that look like codes for categories: {shown_list(names)}. "
            "Models take them as amounts, unless they are made nominal."
        )
        yield Finding(text, edit_text("retype", names=names, to="nominal"), "Make nominal")


def _duplicates(dataset: Dataset) -> Iterator[Finding]:
    if repeats := len(duplicate_rows(dataset.frame)):
        text = (
            f"Found {counted(repeats, 'duplicate row')}. "
            "If they are one case recorded twice, a model can be tested on a row it was trained on."
        )
        yield Finding(text, "drop-duplicates", "Remove duplicates")


def _repeated_identifiers(dataset: Dataset) -> Iterator[Finding]:
    facts = attribute_facts(dataset)
    for name in (attribute.name for attribute in dataset.attributes if attribute.used and not dataset.group_name):
        if facts[name].distinct >= max(10, len(dataset) / 500) and named_like_id(name):
            text = (
                f"{shown(name)} is named like an ID, but its values repeat and models see it. "
                "If it marks the rows of one person or case, they should stay in one fold."
            )
            yield Finding(text, edit_text("role", names=name, to="group"), "Use as group")
            return


def _lookalike_labels(dataset: Dataset) -> Iterator[Finding]:
    found = 0
    for attribute, column in zip(dataset.attributes, columns_of(dataset).values(), strict=True):
        if attribute.kind != "nominal" or attribute.role == "id" or len(labels := column.cat.categories) > 1000:
            continue
        keep_case = are_short_codes(labels := labels.tolist())
        groups: dict[str, list[str]] = {}
        for label in labels:
            groups.setdefault(loose_label(label, keep_case), []).append(label)
        for group in groups.values():
            if len(group) > 1 and (found := found + 1) <= _MOST_OF_A_KIND:
                usual = column.value_counts()[group].idxmax()
                fix = edit_text("merge", name=attribute.name, labels=group, to=usual)
                yield Finding(f"{shown_list(group)} in {shown(attribute.name)} look like one label.", fix, "Merge them")


def _unused(dataset: Dataset) -> Iterator[Finding]:
    left_out = [a for a in dataset.attributes if not a.used and a.role in ("id", "feature")]
    identifiers = [a.name for a in left_out if a.role == "id"]
    if identifiers:
        yield Finding(f"ID-like, so kept but not shown to models: {shown_list(identifiers)}.")
    facts = attribute_facts(dataset)
    if texts := [a.name for a in left_out if a.role == "feature"]:
        text = f"Free text, so kept but not shown to models: {shown_list(texts)}."
        if all(facts[name].distinct <= min(len(dataset) / 2, 1000) for name in texts):
            yield Finding(text, edit_text("retype", names=texts, to="nominal"), "Make nominal")
        elif prose := [name for name in texts if is_prose(dataset.frame[name])]:
            yield Finding(text, edit_text("role", names=prose, to="words"), "Use as words")
        else:
            yield Finding(text)
    if words := [a.name for a in dataset.attributes if a.role == "words"]:
        yield Finding(f"Free text, which models see as words: {shown_list(words)}.")


def _uninformative(dataset: Dataset) -> Iterator[Finding]:
    facts = attribute_facts(dataset)
    features = [attribute.name for attribute in dataset.attributes if attribute.used]
    empty = [name for name in features if facts[name].distinct == 0]
    constant = [name for name in features if facts[name].distinct == 1 and not facts[name].missing]
    for names, what in ((empty, "Empty"), (constant, "Constant")):
        if names:
            text = f"{what}, so of no use to a model: {shown_list(names)}."
            title = "Remove it" if len(names) == 1 else "Remove them"
            can_go = len(names) < len(dataset.attributes)
            yield Finding(text, edit_text("drop", names=names), title) if can_go else Finding(text)
