"""Did any remedy help? A few plain sentences, computed from the honest cells only."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..core.cautions import sentence
from ..core.wording import count_text, counted, listed, number_text, p_text
from ..study.results import Cell, Results, cell_name
from ..study.study import Study
from .comparison import Comparison, against_baseline, cells_of, compare, corrected, decision_measure, has_folds
from .measure import Measure, confusion
from .significance import ALPHA

RANKING = Measure("average_precision")
NO_VERDICT = "No verdict."


Outcome = Literal["helped", "no-gain", "unclear", "withheld"]


@dataclass(frozen=True)
class Verdict:
    dataset: str
    outcome: Outcome
    headline: str  # What to use.
    lines: tuple[str, ...]  # At most three short ones: what that buys in rows, and how sure it is.
    why: tuple[str, ...]  # Paragraphs.
    recommended: Cell  # If the verdict is withheld, merely the one to show first.
    gains: tuple[Comparison, ...] = ()  # Those beyond noise.

    @property
    def best(self) -> Cell:
        return self.recommended

    @property
    def gain(self) -> bool:
        return self.outcome == "helped"

    @property
    def sentences(self) -> tuple[str, ...]:
        """All that follows the headline."""
        return (*self.lines, *self.why)

    @property
    def text(self) -> str:
        return " ".join((self.headline, *self.sentences))


def verdict(results: Results, dataset: str | None = None) -> Verdict | None:
    """None until the data set (by default the first) has a remedied cell and its `none` cell, or can give no answer.

    All remedied cells are tested on both measures as one family, so neither picking the best cell nor picking the
    better measure raises the chance of a false gain.
    """
    cells, measure = cells_of(results, dataset), decision_measure(results, dataset)
    family = against_baseline(results, (measure, RANKING), dataset)
    decisions = [comparison for comparison in family if comparison.measure == measure]
    best = measure.best(cells)
    if best is None:
        return None
    grave = [caution for caution in best.holdout.cautions if caution.meaningless]
    if unanswered := [caution for caution in grave if not caution.optimistic]:
        return Verdict(best.dataset, "withheld", f"There is {unanswered[0].mark}.", (), (), best)
    if not decisions:
        return None
    gains = [comparison for comparison in family if comparison.better]
    plain = [cell for cell in cells if cell.remedy == results.study.baseline]
    lead = _leader([gain for gain in gains if gain.measure == measure] or gains or decisions)
    decision, ranking = (comparison for comparison in family if comparison.cell is lead.cell)
    rivalry = _against_best_plain(lead, plain, family)
    sentences = (
        _best_cell(best, measure, cells),
        _outcome(lead, best, family),
        _trade(lead),
        _ranking(decision, ranking),
        _rivalry(rivalry) if rivalry else "",
        _others(lead, family),
        _table_differs(decisions, [best] if gains else cells),
        *_caveats(results, cells, lead),
    )
    headline = _headline(lead, rivalry is not None and not _passes_alone(rivalry), family)
    if grave:
        headline = f"{sentence(grave[0].mark)} {headline}"
    outcome: Outcome = "withheld" if grave else "helped" if gains else "unclear"
    said = tuple(filter(None, sentences))
    return Verdict(best.dataset, outcome, headline, said[:3], said[3:], best, tuple(gains))


def verdicts(results: Results) -> list[Verdict]:
    """One for each data set that has one."""
    return [found for name in results.study.by_name if (found := verdict(results, name))]


def why_no_verdict(study: Study) -> str:
    if study.baseline is None:
        return "Add “No remedy” (none) too, to see whether a remedy helps."
    if len(study.remedies) == 1:
        return "Add a remedy beside “No remedy” (none) to see whether it helps."
    return "A remedy and its baseline must both finish."


def _leader(comparisons: Sequence[Comparison]) -> Comparison:
    cell = comparisons[0].measure.best(comparison.cell for comparison in comparisons)
    return next((comparison for comparison in comparisons if comparison.cell is cell), comparisons[0])


def _headline(lead: Comparison, catches_up: bool, family: Sequence[Comparison]) -> str:
    if all(comparison.untested for comparison in family):
        return "No gain can be shown."
    if not lead.better:
        return "No remedy clearly helped." if any(map(_passes_alone, family)) else "Nothing helped beyond noise."
    if _is_slight(lead):
        amount = "less than 0.001" if abs(lead.difference) < 0.001 else number_text(abs(lead.difference))
        return f"A remedy helped, but only by {amount} in {lead.measure.entry.noun}."
    if catches_up:
        return f"A remedy helped {lead.reference.classifier}, but does not clearly beat the best plain classifier."
    return "A remedy helped the ranking." if lead.measure == RANKING else "A remedy helped."


def _is_slight(gain: Comparison) -> bool:
    """Large data can prove a gain too small to matter."""
    before = gain.measure.pooled(gain.reference)
    return abs(gain.difference) < gain.measure.entry.slight_gain(before)


def _passes_alone(comparison: Comparison) -> bool:
    return comparison.p <= ALPHA and comparison.measure.sign * comparison.difference > 0


def _best_cell(best: Cell, measure: Measure, cells: Sequence[Cell]) -> str:
    return (
        f"The best of {len(cells)} cells is {cell_name(best)}, "
        f"with {measure.entry.noun} {number_text(measure.pooled(best))}."
    )


def _outcome(lead: Comparison, best: Cell, family: Sequence[Comparison]) -> str:
    measure = lead.measure
    score = f"{measure.entry.noun} {number_text(measure.pooled(lead.cell))}"
    if lead.cell is best:
        subject = "It" if measure != RANKING else f"With {score}, it"
    else:
        kind = "cell with a clear gain" if lead.better else "remedied cell"
        subject = f"The best {kind}, {cell_name(lead.cell)} ({score}),"
    reference = f"{cell_name(lead.reference)} ({number_text(measure.pooled(lead.reference))})"
    if lead.untested:
        return f"{subject} cannot be tested against {reference}: {lead.untested}."
    tests = sum(not comparison.untested for comparison in family)
    if lead.better or lead.worse:
        evidence = f"({p_text(lead.adjusted_p)}, allowing for {counted(tests, 'test')})"
        return f"{subject} {'beats' if lead.better else 'is worse than'} {reference} beyond noise {evidence}."
    if _passes_alone(lead):
        return (
            f"{subject} leads {reference}, but one of {tests} tests can do that by luck "
            f"({p_text(lead.p)} alone, {p_text(lead.adjusted_p)} allowing for all)."
        )
    return f"{subject} is within noise of {reference}."


def _table_differs(decisions: Sequence[Comparison], spoken_of: Sequence[Cell]) -> str:
    marked = (test for test, alone in zip(decisions, corrected(decisions), strict=True) if alone.better)
    if not any(test.cell in spoken_of and not test.better for test in marked):
        return ""
    return "A mark in the table allows for one metric only; the verdict allows for two."


def _trade(lead: Comparison) -> str:
    holdout = lead.cell.holdout
    matrix = confusion(lead.cell)
    change, positive = matrix - confusion(lead.reference), holdout.positive
    found = change[positive, positive]
    alarms = change[:, positive].sum() - found
    if not matrix[positive].any():
        return ""
    rows = f"the {count_text(matrix[positive].sum())} '{holdout.minority}' rows"
    noun = "false alarm" if count_text(abs(alarms)) == "1" else "false alarms"
    return f"It finds {_more(found, 'as many')} of {rows}, at {_more(alarms, 'no more')} {noun}."


def _more(change: float, same: str) -> str:
    amount = count_text(abs(change))
    return same if amount == "0" else f"{amount} {'more' if change > 0 else 'fewer'}"


def _ranking(decision: Comparison, ranking: Comparison) -> str:
    values = " against ".join(number_text(RANKING.pooled(cell)) for cell in (ranking.cell, ranking.reference))
    if ranking.reference is not decision.reference:
        values += f" for {cell_name(ranking.reference)}"
    if ranking.untested:
        return f"Its ranking (average precision {values}) cannot be tested."
    if ranking.better and not decision.better:
        metric = decision.measure.entry.noun
        return f"Its decisions are not clearly better by {metric}; a tuned threshold may use the gain."
    if ranking.better or ranking.worse:
        change = "also ranks the rows better" if ranking.better else "ranks the rows worse"
        return f"It {change} (average precision {values})."
    if decision.better:
        own = ranking.reference is decision.reference
        lesson = "mainly the threshold moved" if own else "moving that classifier's threshold may do as well"
        return f"Its ranking is not clearly better (average precision {values}), so {lesson}."
    trade = all(m.pooled(decision.cell) > m.pooled(decision.reference) for m in map(Measure, ("recall", "fp_rate")))
    opening = "That is a trade, not a shown gain, and its" if trade else "Its"
    return f"{opening} ranking is not clearly better (average precision {values})."


def _against_best_plain(lead: Comparison, plain: Sequence[Cell], family: Sequence[Comparison]) -> Comparison | None:
    """A gain may bring a weak classifier no further than another gets without any remedy."""
    rival = lead.measure.best(plain)
    if not lead.better or rival is None or rival is lead.reference:
        return None
    return corrected([compare(lead.cell, rival, lead.measure), *(other for other in family if other is not lead)])[0]


def _rivalry(test: Comparison) -> str:
    name = f"{cell_name(test.reference)} ({number_text(test.measure.pooled(test.reference))})"
    if test.better:
        return f"It also beats the best cell without a remedy, {name}."
    if _passes_alone(test):
        return f"It also leads the best cell without a remedy, {name}, though less surely."
    if test.measure.sign * test.difference < 0:
        return f"It still trails {name}, which needs no remedy."
    return f"It only catches up with {name}, which needs no remedy: its lead is within noise."


def _others(lead: Comparison, family: Sequence[Comparison]) -> str:
    rest = [comparison for comparison in family if comparison.cell is not lead.cell]
    parts = []
    for side, chosen in (("Also better", [c for c in rest if c.better]), ("Worse", [c for c in rest if c.worse])):
        names = []
        for cell in dict.fromkeys(comparison.cell for comparison in chosen):
            measures = [comparison.measure for comparison in chosen if comparison.cell is cell]
            names.append(cell_name(cell) + (" (in ranking)" if measures == [RANKING] else ""))
        parts += [f"{side} than without a remedy: {listed(names)}."] if names else []
    return " ".join(parts)


def _caveats(results: Results, cells: Sequence[Cell], lead: Comparison) -> Iterator[str]:
    holdout = lead.cell.holdout
    if len(cells) > 2:
        yield "The best of many cells is a little optimistic."
    promising = not lead.better and lead.measure.sign * lead.difference > 0 and lead.p < 0.2
    if promising and not has_folds(holdout):
        yield "Cross-validation tests more rows and can show smaller gains."
    elif promising and len(holdout.fold) == 1:
        yield "Repeated cross-validation can show smaller gains."
    planned = sum(key.dataset == lead.cell.dataset for key in results.study.cells)
    if missing := planned - len(cells):
        yield f"This leaves out {counted(missing, 'cell')} that failed or did not finish."
