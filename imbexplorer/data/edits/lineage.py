"""Following an attribute through a data set's edits."""

from collections.abc import Iterable, Sequence

from ...core.specs import Step
from .attribute_edits import names_in
from .catalogue import Edit, edit_steps


def steps_of(edits: Iterable[str]) -> list[Step[Edit]]:
    return [step for text in edits for step in edit_steps(text)]


def attributes_in(step: Step[Edit]) -> Sequence[str]:
    return names_in(step.values) if step.values.keys() & {"name", "names"} else ()


def name_before(name: str, steps: Sequence[Step[Edit]]) -> str:
    """What an attribute was called before `steps`."""
    for step in reversed(steps):
        name = step.entry.original_name(name, step.values)
    return name


def name_after(name: str, steps: Sequence[Step[Edit]]) -> str | None:
    """What an attribute is called after `steps`. None if it was removed and another took its name."""
    for old, new in (step.entry.renames(step.values) for step in steps if step.entry.renames):
        if name == old:
            name = new
        elif name == new:
            return None
    return name


def steps_leading_to(names: Iterable[str], steps: Sequence[Step[Edit]]) -> list[Step[Edit]]:
    """The steps that rename or recode these attributes, each naming no others."""
    wanted, found = set(names), []
    for step in reversed(steps):
        if step.entry.renames:
            old, new = step.entry.renames(step.values)
            if new in wanted:
                wanted = wanted - {new} | {old}
                found.append(step)
        elif step.entry.per_column and (named := tuple(name for name in attributes_in(step) if name in wanted)):
            found.append(Step(step.entry, {**step.values, "names": named}) if "names" in step.values else step)
    return found[::-1]
