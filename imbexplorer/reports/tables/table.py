"""A table that the window, the terminal and every export show alike."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ...core.wording import count_text, distinct_names, number_text

if TYPE_CHECKING:
    import pandas as pd

    from ...study.study import CellKey

Value = float | str
Tone = Literal["", "better", "worse", "leaky", "error", "muted"]


@dataclass(frozen=True)
class Field:
    """One place in a table: what it is worth, and how it reads."""

    value: Value  # NaN is undefined.
    text: str
    detail: str = ""  # Follows the text, on a second line where there is room.
    tone: Tone = ""
    bold: bool = False
    tip: str = ""  # Plain text.
    key: CellKey | None = None  # The cell of the study that it shows.
    extras: Mapping[str, Value] = field(default_factory=dict)  # Further columns in a spreadsheet.

    @classmethod
    def label(cls, text: str) -> Field:
        return cls(text, text)

    @classmethod
    def number(cls, value: float, digits: int = 3) -> Field:
        return cls(float(value), number_text(value, digits))

    @classmethod
    def count(cls, value: float) -> Field:
        """Rows; fractional with weights or repeats."""
        return cls(int(value) if float(value).is_integer() else float(value), count_text(value))

    @property
    def full_text(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Field]]
    notes: Sequence[str] = ()
    label_columns: int = 1  # How many leading columns name the row.
    caution: str = ""  # Holds for every number. It is in the title too, and a column where there is no title.

    def __post_init__(self) -> None:
        if self.caution and self.caution not in self.title:
            object.__setattr__(self, "title", f"{self.title} ({self.caution})")

    @property
    def values(self) -> list[list[Value]]:
        return [[item.value for item in row] for row in self.rows]

    @property
    def texts(self) -> list[list[str]]:
        return [[item.full_text for item in row] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        """Whether the column is set flush right."""
        return column >= self.label_columns and any(not isinstance(row[column].value, str) for row in self.rows)

    @property
    def numeric_columns(self) -> list[bool]:
        return [self.is_numeric(column) for column in range(len(self.columns))]

    def frame(self) -> pd.DataFrame:
        """The values at full precision, followed by the fields' extras and the caution."""
        import pandas as pd

        columns = [(name, [row[j].value for row in self.rows]) for j, name in enumerate(self.columns)]
        for j, name in enumerate(self.columns):
            for extra in dict.fromkeys(extra for row in self.rows for extra in row[j].extras):
                columns.append((f"{name} {extra}", [row[j].extras.get(extra, math.nan) for row in self.rows]))
        if self.caution:
            columns.append(("Caution", [self.caution] * len(self.rows)))
        names = distinct_names([name for name, _ in columns])
        return pd.DataFrame({name: values for name, (_, values) in zip(names, columns, strict=True)})
