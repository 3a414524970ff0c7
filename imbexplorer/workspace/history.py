"""Undo and redo. Data sets are immutable, so both are steps along a list."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.errors import ImbexplorerError

if TYPE_CHECKING:
    from ..data.dataset import Dataset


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
