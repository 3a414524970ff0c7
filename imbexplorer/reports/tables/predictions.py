"""Labelled rows as a table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...core.wording import counted
from ...pipeline.risk import risk_text
from .cells import data_field
from .table import Field, Table

if TYPE_CHECKING:
    from ...pipeline.labelled import Labelled

Maker = Callable[[Any], Field]


def predictions_table(labelled: Labelled) -> Table:
    dataset, names = labelled.dataset, labelled.shown_columns
    frame = dataset.frame
    counts = ", ".join(f"{rows:,} as '{label}'" for label, rows in frame[names[0]].value_counts(sort=False).items())
    notes = [f"{counted(len(frame), 'row')} labelled: {counts}.", *dataset.notes]
    makers: dict[str | None, Maker] = {
        labelled.risk_column: lambda risk: Field(float(risk), risk_text(risk)),
        labelled.loss_column: lambda loss: Field.number(loss, 2),
        **dict.fromkeys(labelled.score_columns, Field.number),
        **dict.fromkeys(labelled.reason_columns, lambda text: Field.label(text if isinstance(text, str) else "")),
    }
    rows = _Rows([frame[name].array for name in names], [makers.get(name, data_field) for name in names])
    return Table(f"{dataset.name} predictions", names, rows, notes)


class _Rows(Sequence[Sequence[Field]]):
    """Only the values that are looked at become fields."""

    def __init__(self, columns: list[Any], makers: list[Maker]) -> None:
        self._columns, self._makers = columns, makers

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, row: Any) -> Any:
        place = range(len(self))[row]
        return [self[each] for each in place] if isinstance(place, range) else _Row(self._columns, self._makers, place)


@dataclass(frozen=True)
class _Row(Sequence[Field]):
    columns: list[Any]
    makers: list[Maker]
    row: int

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, column: Any) -> Any:
        place = range(len(self))[column]
        if isinstance(place, range):
            return [self[each] for each in place]
        return self.makers[place](self.columns[place][self.row])
