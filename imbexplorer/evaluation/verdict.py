"""Did any remedy help? What to use, what that buys in rows, and how sure it is; from the honest cells only."""

from __future__ import annotations

from dataclasses import dataclass

from ..study.results import Cell, Results
from ..study.study import Study
from .comparison import RANKING as RANKING
from .judgement import Judgement, Outcome
from .verdict_words import words_for

NO_VERDICT = "No verdict."


@dataclass(frozen=True)
class Verdict:
    dataset: str
    outcome: Outcome
    headline: str
    lines: tuple[str, ...]  # At most three short ones.
    why: tuple[str, ...]  # Paragraphs.
    recommended: Cell  # If the verdict is withheld, merely the one to show first.

    @property
    def gain(self) -> bool:
        return self.outcome == "helped"

    @property
    def text(self) -> str:
        return " ".join((self.headline, *self.lines))


def verdict(results: Results, dataset: str | None = None) -> Verdict | None:
    """None until the data set (by default the first) has a remedied cell and its `none` cell, or can give no answer."""
    judged = Judgement.of(results, dataset)
    if judged is None or (not judged.family and all(caution.optimistic for caution in judged.objections)):
        return None
    return Verdict(judged.best.dataset, judged.outcome, *words_for(judged), judged.recommended)


def verdicts(results: Results) -> list[Verdict]:
    """One for each data set that has one."""
    return [found for name in results.study.by_name if (found := verdict(results, name))]


def why_no_verdict(study: Study) -> str:
    if study.baseline is None:
        return "Add “No remedy” (none) too, to see whether a remedy helps."
    if len(study.remedies) == 1:
        return "Add a remedy beside “No remedy” (none) to see whether it helps."
    return "A remedy and its baseline must both finish."
