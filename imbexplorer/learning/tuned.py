"""What tuning aims at, and which values won."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..scoring.metrics import METRICS
from .costs import Costs
from .state import stored


@dataclass(frozen=True)
class Goal:
    metric: str = "balanced_accuracy"  # If it is per class, the class of interest's.
    costs: Costs | None = None


@stored("tuned-option")
@dataclass(frozen=True)
class TunedOption:
    """Values stand as in a spec."""

    method: str  # The entry's name.
    option: str
    title: str  # Of both, for people.
    metric: str
    tried: tuple[str, ...]
    won: tuple[str | None, ...]  # In each fit, in the order of the folds. None where the rows were too few to tune.

    @property
    def wins(self) -> dict[str, int]:
        """The values that won, the most frequent first."""
        counts = Counter(self.won)
        return {value: counts[value] for value in sorted(self.tried, key=lambda value: -counts[value]) if counts[value]}

    @property
    def wins_text(self) -> str:
        if len(self.won) == 1 or not self.wins:
            return next(iter(self.wins), "too few rows to tune")
        (best, times), *others = self.wins.items()
        return ", ".join([f"{best} ({times} of {len(self.won)} folds)", *(f"{v} ({n})" for v, n in others)])

    def describe(self) -> str:
        return f"{self.title} = {self.wins_text}, chosen from {', '.join(self.tried)} by {METRICS[self.metric].noun}"

    def check(self, encoding: object = None) -> None:
        texts = self.method, self.option, self.title, self.metric, *self.tried
        known = all(isinstance(text, str) for text in texts) and self.metric in METRICS
        if not known or not all(value is None or value in self.tried for value in self.won):
            raise ValueError("a tuned option is malformed")


def over_folds(fits: Sequence[Sequence[TunedOption]]) -> tuple[TunedOption, ...]:
    """One record for each option, from those of single fits."""
    return tuple(replace(alike[0], won=tuple(each.won[0] for each in alike)) for alike in zip(*fits, strict=True))
