"""What a trained model expects of new rows, kept without the training rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Array
from ..core.wording import counted, listed
from ..data.arrow import nominal
from ..data.dataset import Dataset, Role, Source, make_frame
from ..data.dates import DATE_TYPE
from ..data.formats import shown, suffix_of
from ..data.matching import match
from ..data.removed import for_new_rows
from ..learning.inputs import matrix_under
from ..learning.matrix import Matrix, Schema
from ..learning.state import stored


@stored("inputs")
@dataclass(frozen=True, eq=False)
class ModelInputs:
    data_name: str
    class_name: str
    attributes: tuple[str, ...]  # Those that the model sees, in the training data's order.
    schema: Schema
    lowest: Array  # Of each numeric attribute in training.
    highest: Array
    edits: tuple[str, ...]  # The column edits, which new rows get too.
    suffix: str | None  # Of the training file; with `overrides` and `understood`, how it was read.
    overrides: dict[str, Any]
    understood: dict[str, Any]

    @classmethod
    def of(cls, dataset: Dataset, matrix: Matrix) -> ModelInputs:
        assert dataset.class_name is not None
        seen = {*matrix.schema.numeric, *matrix.schema.nominal, *matrix.schema.texts}
        names = tuple(name for name in dataset.frame.columns if name in seen)
        public = for_new_rows(dataset)
        source = public.source
        return cls(
            dataset.name,
            dataset.class_name,
            names,
            matrix.schema,
            np.fmin.reduce(matrix.numbers),
            np.fmax.reduce(matrix.numbers),
            public.edits,
            suffix_of(source.path) if source else None,
            dict(source.overrides) if source else {},
            dict(source.understood) if source else {},
        )

    def check(self, encoding: object) -> None:
        if not self.lowest.shape == self.highest.shape == (len(self.schema.numeric),):
            raise ValueError("the attributes' ranges do not fit the attributes")

    @cached_property
    def template(self) -> Dataset:
        """The training data without its rows."""
        schema = self.schema
        columns: dict[str, Any] = {
            name: np.empty(0, DATE_TYPE if name in schema.dates else float) for name in schema.numeric
        }
        columns |= {name: pd.array([], "str") for name in schema.texts}
        labels = {**dict(zip(schema.nominal, schema.levels, strict=True)), self.class_name: schema.declared}
        columns |= {name: nominal(np.empty(0, np.int32), levels) for name, levels in labels.items()}
        frame = make_frame({name: columns[name] for name in (*self.attributes, self.class_name)})
        source = (
            None if self.suffix is None else Source(Path(f"training{self.suffix}"), self.overrides, "", self.understood)
        )
        roles: dict[str, Role] = dict.fromkeys(schema.texts, "words")
        return Dataset(self.data_name, frame, self.class_name, roles, source=source, edits=self.edits)

    def matrix(self, new: Dataset) -> tuple[Matrix, list[str]]:
        """The new rows as the model takes them, and how they differ from the training rows."""
        matched = replace(match(self.template, replace(new, notes=()), need_class=False), weights=None)
        matrix = matrix_under(self.schema, matched, np.zeros(len(new), np.int32), np.arange(len(new)))
        return matrix, [*matched.notes, *self._out_of_range(matrix.numbers)]

    def _out_of_range(self, numbers: Array) -> Iterator[str]:
        """Further beyond the training values than those are apart."""
        span = self.highest - self.lowest
        far = (numbers < self.lowest - span) | (numbers > self.highest + span)
        described = [
            self._range_text(column, numbers[far[:, column], column])
            for column in np.flatnonzero(far.any(axis=0)).tolist()
        ]
        if described:
            rows = counted(int(far.any(axis=1).sum()), "row")
            yield f"Far outside the training data, so unreliable ({rows}): {listed(described)}."

    def _range_text(self, column: int, far: Array) -> str:
        name, values = self.schema.numeric[column], (far[0], self.lowest[column], self.highest[column])
        example, low, high = (
            f"{pd.Timestamp(value, unit='s'):%Y-%m-%d}" if name in self.schema.dates else f"{value:.6g}"
            for value in values
        )
        return f"{shown(name)} has {example} (trained on {low} to {high})"
