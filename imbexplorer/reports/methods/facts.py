"""What ran, and on what kind of data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...core.arrays import Array
from ...core.entries import Capability
from ...core.statements import FEW_ROWS
from ...core.wording import listed
from ...data.dataset import Attribute, Dataset
from ...data.profile.groups import labelled_rows
from ...learning.inputs import shape_of
from ...study.accounts import Remark
from ...study.methods import Method
from ...study.planning import matched_test
from ...study.results import Cell, Holdout, Results
from .citing import Citations

_MOST_NAMES = 40

_LARGE_VALUES = 75_000  # Oversampling may double them.


@dataclass(frozen=True, eq=False)
class Studied:
    """A data set on which something ran, with the roles that the study gave its attributes."""

    name: str
    data: Dataset
    test: Dataset | None
    holdout: Holdout

    @cached_property
    def used(self) -> list[Attribute]:
        return [each for each in self.data.attributes if each.used]

    @cached_property
    def missing(self) -> dict[str, int]:
        """By the kind of attribute, in the rows that have a class."""
        return self._missing_in(self.data)

    @cached_property
    def kinds_missing(self) -> set[str]:
        """In the test file too."""
        return {*self.missing, *(self._missing_in(self.test) if self.test else ())}

    @cached_property
    def traits(self) -> set[str]:
        kinds = {"nominal" if each.kind == "nominal" else "numeric" for each in self.used}
        classes = "two classes" if np.count_nonzero(list(self.data.class_counts.values())) == 2 else "more classes"
        shape = shape_of(self.data)
        more = {"missing": bool(self.kinds_missing), "large": shape.rows * shape.columns > _LARGE_VALUES}
        more["many rows"] = shape.rows + (sum(self.test.class_counts.values()) if self.test else 0) > FEW_ROWS
        return {*kinds, classes, *(trait for trait, holds in more.items() if holds)}

    def _missing_in(self, data: Dataset) -> dict[str, int]:
        rows, counts = labelled_rows(data)[0], {"numeric": 0, "nominal": 0}
        for each in self.used:
            if each.used_as_values and each.name in data.frame:
                gaps = _is_missing(data.frame[each.name])[rows]
                counts["nominal" if each.kind == "nominal" else "numeric"] += int(gaps.sum())
        return {kind: count for kind, count in counts.items() if count}


@dataclass(frozen=True, eq=False)
class Applied:
    """A remedy or classifier, and the cells in which it succeeded."""

    method: Method
    cells: Sequence[Cell]
    traits: set[str]

    def holding(self, remarks: Iterable[Remark]) -> list[Remark]:
        """Those that suit the data."""
        return [each for each in remarks if each.data in ("", *self.traits)]


class StudyFacts:
    def __init__(self, results: Results) -> None:
        self.results, self.study, self.citations = results, results.study, Citations()
        self.cite = self.citations.of
        holdouts = {cell.dataset: cell.holdout for cell in results.succeeded}
        self.datasets = {name: self._studied(name, holdout) for name, holdout in holdouts.items()}
        self.several = len(self.study.datasets) > 1
        self.remedies = list(self._applied(self.study.remedy_methods.values(), "remedy"))
        self.classifiers = list(self._applied(self.study.classifier_methods.values(), "classifier"))

    @property
    def applied(self) -> list[Applied]:
        return [*self.remedies, *self.classifiers]

    def phrase(self, applied: Applied) -> str:
        return self.study.name_of(applied.method.text).phrase

    def within(self, dataset: str, sentence: str) -> str:
        """The sentence, which starts with a word of ours, said of one data set."""
        return f"In {dataset}, {sentence[0].lower()}{sentence[1:]}" if self.several else sentence

    def _studied(self, name: str, holdout: Holdout) -> Studied:
        data, test = self.study.by_name[name], self.study.protocol.test
        return Studied(name, self.study.conditions.as_studied(data), test and matched_test(data, test), holdout)

    def _applied(self, methods: Iterable[Method], part: str) -> Iterator[Applied]:
        for method in methods:
            if cells := [cell for cell in self.results.succeeded if getattr(cell, part) == method.text]:
                traits = set[str]().union(*(self.datasets[cell.dataset].traits for cell in cells))
                traits.add("costs" if self.study.costs else "no costs")
                yield Applied(method, cells, traits | {"weights" for cell in cells if self._is_weighted(cell)})

    def _is_weighted(self, cell: Cell) -> bool:
        reweighs = Capability.REWEIGHS in self.study.capabilities(cell.key)
        return reweighs or self.datasets[cell.dataset].data.weights is not None


def all_of(items: Iterable[str]) -> str:
    """`a, b and c`, each once."""
    distinct = list(dict.fromkeys(items))
    return listed(distinct, len(distinct))


def quoted(names: Iterable[str]) -> str:
    return listed([f"'{name}'" for name in dict.fromkeys(names)], _MOST_NAMES)


def _is_missing(column: pd.Series) -> Array:
    """Models take an infinite number as missing too."""
    return np.asarray(~np.isfinite(column) if column.dtype.kind == "f" else column.isna())
