"""Remedies over several data sets: Friedman's, Nemenyi's and Wilcoxon's tests (Demšar, 2006)."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.wording import counted, listed, number_text, p_text
from ..study.results import Results
from .measure import Measure
from .significance import ALPHA, holm, signed_rank_test


class Record(NamedTuple):
    """A remedy against the baseline, data set by data set."""

    wins: int
    ties: int
    losses: int
    p: float  # Of Wilcoxon's signed-rank test.
    p_adjusted: float  # For all the remedies, by Holm's method.


@dataclass(frozen=True, eq=False)
class Ranking:
    remedies: tuple[str, ...]
    scores: Array  # (data sets, remedies); higher is better.
    names: Mapping[str, str] = field(default_factory=dict)  # As they read in a sentence.

    @property
    def ranks(self) -> Array:
        """1 is best, and ties share their mean rank."""
        rounded = self.scores.round(12)
        own, other = rounded[:, :, None], rounded[:, None, :]
        return np.asarray((other > own).sum(axis=2) + ((other == own).sum(axis=2) + 1) / 2)

    @property
    def mean_ranks(self) -> Array:
        means: Array = self.ranks.mean(axis=0)
        return means

    @property
    def statistic(self) -> float:
        """Friedman's chi-square, corrected for ties."""
        centred = self.ranks - (len(self.remedies) + 1) / 2
        spread = (centred**2).sum()
        return float((len(self.remedies) - 1) * (centred.sum(axis=0) ** 2).sum() / spread) if spread else 0.0

    @property
    def p(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(len(self.remedies) - 1, self.statistic))

    @property
    def critical_difference(self) -> float:
        """Mean ranks at least this far apart differ beyond noise."""
        from scipy.stats import studentized_range  # Slow to load, and only several data sets need it.

        datasets, remedies = self.ranks.shape
        return float(studentized_range.ppf(1 - ALPHA, remedies, np.inf)) * math.sqrt(
            remedies * (remedies + 1) / (12 * datasets)
        )

    @property
    def cliques(self) -> list[tuple[float, float]]:
        """The widest spans of mean ranks within which no two remedies differ."""
        ranks = np.sort(self.mean_ranks)
        reach = self.critical_difference if self.p <= ALPHA else np.inf
        ends = ranks.searchsorted(ranks + reach) - 1
        return [
            (float(ranks[start]), float(ranks[end]))
            for start, end in enumerate(ends)
            if end > start and (start == 0 or end > ends[start - 1])
        ]

    def records(self, baseline: str | None) -> dict[str, Record]:
        if baseline not in self.remedies:
            return {}
        changes = (self.scores - self.scores[:, [self.remedies.index(baseline)]]).round(12)
        gains = {remedy: own for remedy, own in zip(self.remedies, changes.T, strict=True) if remedy != baseline}
        alone = [signed_rank_test(own) for own in gains.values()]
        return {
            remedy: Record(int((own > 0).sum()), int((own == 0).sum()), int((own < 0).sum()), p, adjusted)
            for (remedy, own), p, adjusted in zip(gains.items(), alone, holm(alone), strict=True)
        }

    def text(self, baseline: str | None) -> str:
        means, datasets = self.mean_ranks, counted(len(self.ranks), "data set")
        names = [self.names.get(remedy, remedy) for remedy in self.remedies]
        firsts = [name for name, mean in zip(names, means, strict=True) if mean == means.min()]
        opening = f"Over {datasets}, the best mean rank is {number_text(means.min(), 2)}: {listed(firsts)}."
        test = f"Friedman test: chi-square {number_text(self.statistic, 2)}, {p_text(self.p)}"
        if self.p > ALPHA:
            hint = " So few data sets can rarely show a difference." if len(self.ranks) < 5 else ""
            return f"{opening} The remedies do not differ beyond noise ({test}).{hint}"
        gap = self.critical_difference
        text = f"{opening} The remedies differ ({test}); the critical difference in rank is {number_text(gap, 2)}."
        if baseline not in self.remedies:
            return text
        limit = means[self.remedies.index(baseline)] - gap
        ahead = [names[j] for j in np.argsort(means) if means[j] <= limit]
        return f"{text} Ahead of the baseline by that much: {listed(ahead, 8) or 'none of them'}."


def remedy_scores(results: Results, measure: Measure, classifier: str | None = None) -> Array:
    """(data sets, remedies): one classifier's value, or the mean over all. NaN if any of them is missing."""
    study = results.study
    known = {cell.key: cell for cell in results.succeeded}
    values: dict[tuple[str, str], list[float]] = {}
    for key in study.cells:
        if classifier is None or key.classifier in (classifier, None):
            cell = known.get(key)
            usable = cell is not None and measure.label in (None, *cell.holdout.labels)
            values.setdefault(key[:2], []).append(measure.pooled(cell) if cell and usable else math.nan)
    return np.array([[np.mean(values.get((name, r), math.nan)) for r in study.remedies] for name in study.by_name])


def rank_remedies(results: Results, measure: Measure, classifier: str | None = None) -> Ranking | None:
    """Over the data sets on which every remedy has a value; None with fewer than two of either."""
    scores = remedy_scores(results, measure, classifier)
    scored = np.flatnonzero(~np.isnan(scores).all(axis=0))
    scores = scores[:, scored][~np.isnan(scores[:, scored]).any(axis=1)]
    remedies = tuple(results.study.remedies[j] for j in scored)
    names = {remedy: results.study.name_of(remedy).phrase for remedy in remedies}
    return Ranking(remedies, measure.sign * scores, names) if min(scores.shape) > 1 else None
