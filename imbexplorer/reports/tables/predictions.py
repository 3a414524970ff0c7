"""Labelled rows as a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...core.wording import counted
from .cells import data_field
from .table import Field, Table

if TYPE_CHECKING:
    from ...pipeline.labelled import Labelled


def predictions_table(labelled: Labelled) -> Table:
    dataset, names = labelled.dataset, labelled.shown_columns
    frame = dataset.frame
    counts = ", ".join(f"{rows:,} as '{label}'" for label, rows in frame[names[0]].value_counts(sort=False).items())
    notes = [f"{counted(len(frame), 'row')} labelled: {counts}.", *dataset.notes]
    rows = _Rows([frame[name].array for name in names], len(labelled.added_columns))
    return Table(f"{dataset.name} predictions", names, rows, notes)


class _Rows(Sequence[Sequence[Field]]):
    """Only the values that are looked at become fields."""

    def __init__(self, columns: list[Any], added: int) -> None:
        self._columns, self._added = columns, added

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, row: Any) -> Any:
        place = range(len(self))[row]
        return [self[each] for each in place] if isinstance(place, range) else _Row(self._columns, self._added, place)


@dataclass(frozen=True)
class _Row(Sequence[Field]):
    columns: list[Any]
    added: int
    row: int

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, column: Any) -> Any:
        place = range(len(self))[column]
        if isinstance(place, range):
            return [self[each] for each in place]
        value = self.columns[place][self.row]
        return Field.number(value) if 0 < place < self.added else data_field(value)
