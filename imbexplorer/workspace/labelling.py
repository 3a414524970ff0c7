"""A new file with its predictions, as the window sorts and shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.wording import counted
from ..data.dataset import Dataset
from ..data.matching import read_like
from ..reports.tables.cells import data_field
from ..reports.tables.table import Field, Table
from ..study.prediction import by_risk, predict
from ..study.study import CellKey, Study


@dataclass(frozen=True)
class Labelled:
    dataset: Dataset  # The user's columns, then the label and the scores.
    own_columns: int

    @property
    def shown_columns(self) -> list[str]:
        """The prediction leads, so that it is in view however wide the file is."""
        names = list(self.dataset.frame.columns)
        return names[self.own_columns :] + names[: self.own_columns]

    def sorted_by(self, column: int, descending: bool) -> Labelled:
        frame, weights = self.dataset.frame, self.dataset.weights
        order = frame[self.shown_columns[column]].sort_values(ascending=not descending, kind="stable").index.to_numpy()
        rows = frame.take(order).reset_index(drop=True)
        return replace(
            self, dataset=replace(self.dataset, frame=rows, weights=None if weights is None else weights[order])
        )

    def table(self) -> Table:
        frame, names = self.dataset.frame, self.shown_columns
        counts = ", ".join(f"{rows:,} as '{label}'" for label, rows in frame[names[0]].value_counts(sort=False).items())
        notes = [f"{counted(len(frame), 'row')} labelled: {counts}.", *self.dataset.notes]
        rows = _Rows([frame[name].array for name in names], len(names) - self.own_columns)
        return Table(f"{self.dataset.name} predictions", names, rows, notes)


def label_file(study: Study, key: CellKey, path: Path) -> Labelled:
    """Highest risk first."""
    new = read_like(path, study.by_name[key.dataset])
    return Labelled(by_risk(study, key, predict(study, key, new)), len(new.attributes))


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
