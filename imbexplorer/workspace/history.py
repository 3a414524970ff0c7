"""Undo and redo. Data sets are immutable, so both are steps along a list."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..data.dataset import Dataset


@dataclass(frozen=True)
class History:
    """`states[0]` is the data as opened; each later state is one edit on. Those after `position` were undone."""

    states: tuple[Dataset, ...]
    position: int = 0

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
