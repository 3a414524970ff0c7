"""The immutable data set that every other part works from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.errors import DataError
from ..core.options import suggestion
from .prose import is_prose

Kind = Literal["numeric", "nominal", "string", "date"]
Role = Literal["feature", "words", "class", "id", "group"]


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    role: Role

    @property
    def used(self) -> bool:
        """Whether models see this attribute as an input."""
        return self.role == "words" or self.used_as_values

    @property
    def used_as_values(self) -> bool:
        """As one number, date or label for each row."""
        return self.role == "feature" and self.kind != "string"


@dataclass(frozen=True)
class Source:
    """The file that a data set was read from."""

    path: Path
    overrides: Mapping[str, Any] = field(default_factory=dict)  # Keyword arguments of `read`; JSON values.
    guessed: str = ""  # One line on how the file was understood.
    understood: Mapping[str, Any] = field(default_factory=dict)  # The same as JSON values, for reading a test file.
    # Of a file that is read like another: the cells of the columns that reading changed, such as 007 or $5.
    as_written: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class GivenFrame:
    """The DataFrame that a data set was made from."""

    index: pd.Index  # Of the rows that are left.
    columns: Mapping[str, pd.Series]  # As they were given, by attribute name.


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with typed attributes. Never changed in place: edits return a new one.

    A column's dtype is its type: float64 is numeric, a categorical of text is nominal, `str` is string and
    datetime64 is date. The frame has a RangeIndex and distinct text names. The class, if any, is nominal.
    """

    name: str
    frame: pd.DataFrame
    class_name: str | None = None
    roles: Mapping[str, Role] = field(default_factory=dict)  # Only the ID, group and words attributes.
    weights: NDArray[np.float64] | None = None
    relation: str = ""  # ARFF's relation name.
    already_resampled: bool = False  # Then every score on it is optimistic.
    notes: tuple[str, ...] = ()  # What reading or matching changed or left out.
    source: Source | None = None
    edits: tuple[str, ...] = ()  # Specs that lead from the file as read to this data set, class choice included.
    # The class column, and what it was before it was chosen: choosing another class puts it back.
    class_conversion: tuple[pd.Series, pd.Series] | None = field(default=None, repr=False)
    derived_from: tuple[Path, ...] = ()  # Files besides `source` that the rows came from, such as a project.
    emptied_labels: frozenset[str] = field(default=frozenset(), repr=False)  # Edits may still name them. Never saved.
    given: GivenFrame | None = field(default=None, repr=False)
    class_rivals: tuple[str, ...] = ()  # While the class is a guess, what else it could be. Never saved.

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that the rows came from."""
        return self.derived_from if self.source is None else (self.source.path, *self.derived_from)

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        """Where models would otherwise see nothing, free text is used as words."""
        attributes = tuple(
            Attribute(name, kind_of(dtype), "class" if name == self.class_name else self.roles.get(name, "feature"))
            for name, dtype in self.frame.dtypes.items()
        )
        if any(attribute.used_as_values for attribute in attributes):
            return attributes
        return tuple(
            replace(each, role="words") if each.role == "feature" and is_prose(self.frame[each.name]) else each
            for each in attributes
        )

    @cached_property
    def _by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}

    def attribute(self, name: str) -> Attribute:
        if name not in self._by_name:
            raise DataError(f"{self.name} has no attribute '{name}'. {suggestion(name, self._by_name)}")
        return self._by_name[name]

    @property
    def group_name(self) -> str | None:
        return next((name for name, role in self.roles.items() if role == "group"), None)

    @cached_property
    def class_counts(self) -> dict[str, int]:
        """Rows per declared label, in declared order; empty without a class."""
        if self.class_name is None:
            return {}
        return {label: int(rows) for label, rows in self.frame[self.class_name].value_counts(sort=False).items()}

    @property
    def imbalance_ratio(self) -> float | None:
        """Largest to smallest class, among those with rows."""
        sizes = [rows for rows in self.class_counts.values() if rows]
        return max(sizes) / min(sizes) if len(sizes) > 1 else None


def make_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Columns are shared, not copied, unless there are so many that pandas is slow with them apart."""
    return pd.DataFrame(columns, copy=len(columns) > 100)


def kind_of(dtype: Any) -> Kind:
    if isinstance(dtype, pd.CategoricalDtype):
        return "nominal"
    return "date" if dtype.kind == "M" else "numeric" if dtype.kind in "fiu" else "string"


def files_of(*datasets: Dataset | None) -> list[Path]:
    return [path for dataset in datasets if dataset is not None for path in dataset.files]
