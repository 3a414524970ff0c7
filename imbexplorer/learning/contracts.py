"""What a sampler or learner is told, and what a fitted model answers."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..core.arrays import Array
from .costs import Costs
from .encoding import Encoding
from .rows import Rows
from .tuned import Goal


@dataclass(frozen=True)
class Context:
    """The fixed facts of a study, a random stream, and where to report."""

    positive: int  # The class of interest. It is for reports and thresholds; no sampler or classifier reads it.
    minority: int  # The small class that remedies work for, the same in every fold.
    tiny: frozenset[int]  # Other classes too small for the folds; no class is cut down to these.
    path: tuple[int, ...]  # Seed, repeat, fold and inner turns.
    costs: Costs | None = None  # The study's, for the remedies that have none of their own.
    goal: Goal = field(default_factory=Goal)  # Of tuning.
    spec: str = ""  # The canonical spec of the step that is running.
    notes: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # "trained_on": class counts; "fitness": by generation.

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([len(self.path), *self.path, zlib.crc32(self.spec.encode())])

    def random_state(self) -> int:
        """A seed for a scikit-learn estimator."""
        return int(self.rng.integers(2**31 - 1))

    def for_step(self, canonical: str) -> Context:
        return replace(self, spec=canonical)

    def inner(self, turn: int) -> Context:
        """For an inner fold or ensemble member: its own stream and facts, the same notes."""
        return replace(self, path=(*self.path, turn), facts={})

    def note(self, text: str) -> None:
        """Say on the result row that something other than what was asked had to be done."""
        if text not in self.notes:
            self.notes.append(text)


@dataclass(frozen=True, eq=False)
class Prediction:
    scores: Array  # (n, classes) float64, a column for every label; higher is likelier.
    predicted: Array  # (n,) class index. Not always the highest score: thresholds and costs move it.
    probabilities: bool  # False where the scores only rank.

    @classmethod
    def highest(cls, scores: Array, probabilities: bool = True) -> Prediction:
        return cls(scores, scores.argmax(axis=1), probabilities)


class FittedModel(Protocol):
    def predict(self, rows: Rows) -> Prediction: ...

    def describe(self, encoding: Encoding) -> str:
        """The model as text, in the data's own units and labels."""


Learner = Callable[[Rows, Context], FittedModel]
"""Fits a model. Every learner honours `rows.weights` and copes with classes that have no rows."""
