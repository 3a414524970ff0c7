"""Undo and redo. Data sets are immutable, so both are steps along a list."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.errors import ImbexplorerError

if TYPE_CHECKING:
    from ..data.dataset import Dataset

_BYTES_PER_STATE, _BYTES_PER_COLUMN = 2**15, 200


@dataclass(frozen=True)
class History:
    """`states[0]` is the data as opened; each later state is one edit on. Those after `position` were undone."""

    states: tuple[Dataset, ...]
    position: int = 0

    @classmethod
    def replayed(cls, original: Dataset | None, last: Dataset, known: Iterable[Dataset] = ()) -> History:
        """The steps from `original` to `last`; one step if they cannot be repeated. `known` states are reused."""
        if original is None or original is last:
            return cls((last,))
        edits = last.edits[len(original.edits) : -1]
        between = _states_after(original, edits, known)
        if len(between) < len(edits):
            between = []
        return cls((original, *between, last), len(between) + 1)

    def with_undone(self, edits: Iterable[str]) -> History:
        """With these edits waiting for Redo, as far as they can be repeated."""
        return replace(self, states=(*self.states, *_states_after(self.states[-1], edits)))

    @property
    def undone(self) -> tuple[str, ...]:
        return self.states[-1].edits[len(self.current.edits) :]

    @property
    def current(self) -> Dataset:
        return self.states[self.position]

    @property
    def can_undo(self) -> bool:
        return self.position > 0

    @property
    def can_redo(self) -> bool:
        return self.position < len(self.states) - 1

    def adding(self, dataset: Dataset) -> History:
        return History((*self.states[: self.position + 1], dataset), self.position + 1)

    def at(self, position: int) -> History:
        return replace(self, position=min(max(position, 0), len(self.states) - 1))


def _states_after(dataset: Dataset, edits: Iterable[str], known: Iterable[Dataset] = ()) -> list[Dataset]:
    """One for each edit, up to the first that cannot be repeated."""
    from ..data.edits.catalogue import apply_edit

    states, by_edits = [], {each.edits: each for each in known}
    with suppress(ImbexplorerError):
        for edit in edits:
            stored = by_edits.get((*dataset.edits, edit))
            dataset = apply_edit(dataset, edit) if stored is None else stored
            states.append(dataset)
    return states


def replay_size(dataset: Dataset, edits: Iterable[str]) -> int:
    """Roughly the bytes that the states after these edits would take."""
    from ..data.edits.lineage import attributes_in, steps_of

    steps = steps_of(edits)
    if not steps:
        return 0
    whole = int(dataset.frame.memory_usage().sum())
    size = len(steps) * (_BYTES_PER_STATE + _BYTES_PER_COLUMN * len(dataset.attributes))
    for step in steps:
        if step.entry.edits_rows and step.entry.removes != "values":
            size += whole
        elif step.entry.per_column or step.entry.removes == "values":
            size += sum(_column_size(dataset, name) for name in attributes_in(step))
    return size


def _column_size(dataset: Dataset, name: str) -> int:
    """At its largest: labels may be spelt out in every row."""
    if name not in dataset.frame:
        return 8 * len(dataset)
    column = dataset.frame[name]
    if dataset.attribute(name).kind != "nominal":
        return int(column.nbytes)
    return 8 * len(dataset) + sum(len(label) * int(rows) for label, rows in column.value_counts().items())
