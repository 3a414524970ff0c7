"""What the comparisons of one data set come to: the outcome, and the cell to use."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..core.cautions import Caution
from ..study.results import Cell, Results
from .comparison import Comparison, against_baseline, against_guessing, cells_of, compare, decision_measure
from .measure import Measure
from .row_test import Pair
from .significance import ALPHA

Outcome = Literal["helped", "no-gain", "unclear", "withheld"]

_POWER_MARGIN = 1.35  # A gain this many times an interval's reach is found about four times in five.


@dataclass(frozen=True, eq=False)
class Judgement:
    results: Results
    measure: Measure
    cells: Sequence[Cell]
    best: Cell  # By the measure.
    family: Sequence[Comparison]  # Each remedied cell against its baseline, as the table shows them.

    @classmethod
    def of(cls, results: Results, dataset: str | None = None) -> Judgement | None:
        """None if no cell has a value."""
        cells, measure = cells_of(results, dataset), decision_measure(results, dataset)
        best = measure.best(cells)
        return None if best is None else cls(results, measure, cells, best, against_baseline(results, measure, dataset))

    @cached_property
    def outcome(self) -> Outcome:
        if self.objections:
            return "withheld"
        if self.gains:
            return "helped"
        return "no-gain" if all(map(self._is_ruled_out, self.family)) else "unclear"

    @property
    def objections(self) -> list[Caution]:
        """The cautions that leave no verdict."""
        vouched = self.results.study.vouch
        return [each for each in self.best.holdout.cautions if each.meaningless and not (vouched and each.suspected)]

    @cached_property
    def tested(self) -> list[Comparison]:
        return [test for test in self.family if not test.untested]

    @cached_property
    def gains(self) -> list[Comparison]:
        """Clear gains that also beat guessing: on pure noise, a moved threshold alone lowers the cost."""
        beaten = {cell for cell, test in self.over_guessing.items() if test.gain > 0 and test.p / 2 <= ALPHA}
        return [test for test in self.family if test.better and test.cell in beaten]

    @cached_property
    def over_guessing(self) -> dict[Cell, Comparison]:
        return {test.cell: test for test in against_guessing(self.cells, self.measure)}

    @property
    def learned_nothing(self) -> bool:
        """Whether no cell is clearly better than guessing."""
        tests = list(self.over_guessing.values())
        if self.measure.entry.needs_budget:  # A small budget can be too noisy to show what the whole order does.
            tests += against_guessing(self.cells, Measure("roc_auc"))
        return bool(self.tested) and not self.gains and not any(test.better or test.untested for test in tests)

    @cached_property
    def best_plain(self) -> Cell:
        return self.measure.best(cell for cell in self.cells if cell.remedy == self.results.study.baseline) or self.best

    @cached_property
    def gain_that_matters(self) -> float:
        return self.measure.entry.gain_that_matters(self.measure.pooled(self.best_plain))

    @cached_property
    def plain_suffices(self) -> bool:
        """Whether no remedy can bring any classifier far enough past the best one without a remedy to matter."""
        rivals = compare([Pair(test.cell, self.best_plain) for test in self.family], self.measure)
        return all(rival.possible_gain <= self.gain_that_matters for rival in rivals)

    @cached_property
    def recommended(self) -> Cell:
        """The best cell, unless one with no remedy, or else one with a clear gain, is as good."""
        if self.outcome == "withheld":
            return self.best
        if self.outcome == "no-gain" or self.learned_nothing or not self.tested:
            return self.best_plain
        margin = self.gain_that_matters / 2
        if self.outcome == "unclear" and self.plain_suffices:
            return self.best_plain
        if self.outcome == "unclear":  # Breiman's rule of one standard error.
            margin = max(margin, Pair(self.best, self.best_plain).error(self.measure))
        choices = (self.best_plain, self.measure.best(gain.cell for gain in self.gains))
        return next((cell for cell in choices if cell and self.shortfall(cell) <= margin), self.best)

    def shortfall(self, cell: Cell) -> float:
        """How far it is behind the best."""
        return abs(self.measure.pooled(self.best) - self.measure.pooled(cell))

    def test_of(self, cell: Cell) -> Comparison | None:
        return next((test for test in self.family if test.cell is cell), None)

    def possible_gain(self, test: Comparison) -> float:
        """The most that it may gain over both its baseline and guessing."""
        return min(test.possible_gain, self.over_guessing[test.cell].possible_gain)

    @property
    def growth_to_settle(self) -> float:
        """How many times the rows would show the likeliest gain or, if that is small, rule out one that matters."""
        open_tests = [test for test in self.tested if not self._is_ruled_out(test)]
        lead = max(open_tests, key=lambda test: test.gain, default=None)
        if lead is None:
            return math.nan
        lead = min(lead, self.over_guessing[lead.cell], key=lambda test: test.gain) if lead.better else lead
        distance = max(lead.gain, self.gain_that_matters - lead.gain)
        return (_POWER_MARGIN * (lead.possible_gain - lead.gain) / distance) ** 2 if distance else math.nan

    def _is_ruled_out(self, test: Comparison) -> bool:
        return not test.untested and self.possible_gain(test) <= self.gain_that_matters
