"""A table that the window, the terminal and every export show alike."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from ...core.wording import count_text, distinct_names, number_text

if TYPE_CHECKING:
    import pandas as pd

    from ...study.study import CellKey

Value = float | str
Tone = Literal["", "better", "worse", "leaky", "error", "muted"]

_USUAL_TIPS = {
    "Data set": "The data that was studied.",
    "Remedy": "What was done about the imbalance, to the training rows only.",
    "Classifier": "The learning method.",
    "Class": "A value of the attribute that is predicted.",
    "Metric": "What is measured. Point at one to see what it means.",
    "Actual": "The class that the rows really have.",
    "Rows": "How many rows of this class were tested.",
    "Row": "Its place in the data, from 1.",
    "Fold": "The part of the rows that was tested, while the rest trained the model.",
    "Repeat": "Each repeat shuffles the rows into new folds.",
    "Tested": "How many rows this fold tested.",
    "Protocol": "Honest: only training rows were resampled. Leaky: all rows were, before the split.",
}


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
    tips: Mapping[str, str] = field(default_factory=dict)  # What a heading means, in plain words.
    keys: Mapping[str, str] = field(default_factory=dict)  # What programs know a heading by, where that differs.
    # In print, these headings stand in two rows: a group's name, which neighbours share, above a short one.
    groups: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    across: str = ""  # What the columns are, if print may turn the table to make it fit.

    def __post_init__(self) -> None:
        if self.caution and self.caution not in self.title:
            object.__setattr__(self, "title", f"{self.title} ({self.caution})")

    def qualified(self, ending: str) -> Table:
        """With more words in its title, before the caution."""
        return replace(self, title=self.title.removesuffix(f" ({self.caution})") + ending)

    @property
    def values(self) -> list[list[Value]]:
        return [[item.value for item in row] for row in self.rows]

    @property
    def texts(self) -> list[list[str]]:
        return [[item.full_text for item in row] for row in self.rows]

    def tip(self, column: int) -> str:
        heading = self.columns[column]
        return self.tips.get(heading) or _USUAL_TIPS.get(heading, "")

    def transposed(self, corner: str) -> Table:
        """With its headings down the side, for a narrow place."""
        names = [replace(Field.label(self.columns[j]), tip=self.tip(j)) for j in range(1, len(self.columns))]
        rows = [[name, *(row[j] for row in self.rows)] for j, name in enumerate(names, 1)]
        tips = {row[0].text: row[0].tip for row in self.rows}
        return replace(self, columns=[corner, *(row[0].text for row in self.rows)], rows=rows, tips=tips, keys={})

    def is_numeric(self, column: int) -> bool:
        """Whether the column is set flush right."""
        return column >= self.label_columns and any(not isinstance(row[column].value, str) for row in self.rows)

    @property
    def numeric_columns(self) -> list[bool]:
        return [self.is_numeric(column) for column in range(len(self.columns))]

    def frame(self, *, named: bool = False) -> pd.DataFrame:
        """The values at full precision, followed by the fields' extras and the caution.

        Remedies and classifiers stand as spec text, for programs, or `named` as people read them.
        """
        import pandas as pd

        def value(item: Field) -> Value:
            return item.text if named and isinstance(item.value, str) else item.value

        headings = [name if named else self.keys.get(name, name) for name in self.columns]
        columns = [(name, [value(row[j]) for row in self.rows]) for j, name in enumerate(headings)]
        for j, name in enumerate(headings):
            for extra in dict.fromkeys(extra for row in self.rows for extra in row[j].extras):
                columns.append((f"{name} {extra}", [row[j].extras.get(extra, math.nan) for row in self.rows]))
        if self.caution:
            columns.append(("Caution", [self.caution] * len(self.rows)))
        names = distinct_names([name for name, _ in columns])
        return pd.DataFrame({name: values for name, (_, values) in zip(names, columns, strict=True)})
