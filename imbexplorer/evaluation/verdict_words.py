"""A judgement in words: a headline, at most three lines, and the paragraphs behind them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.cautions import sentence
from ..core.naming import in_sentence
from ..core.wording import counted, interval_text, listed, number_text, rows_text
from ..study.repeats import suggested_repeats
from ..study.results import Cell, cell_name, cell_phrase
from .bootstrap import draws
from .comparison import RANKING, Comparison, against_baseline, has_folds, method_name
from .judgement import Judgement
from .measure import Measure
from .row_counts import class_changes, finds, rows_of
from .row_test import score_interval

_LEAST_GROWTH = 1.5  # Fewer new rows than this would hardly narrow an interval.


class Words(NamedTuple):
    headline: str
    lines: tuple[str, ...]
    why: tuple[str, ...]


def words_for(judged: Judgement) -> Words:
    if judged.outcome == "withheld":
        return _withheld(judged)
    ranking = against_baseline(judged.results, RANKING, judged.best.dataset)
    certainty = {"helped": _helped, "no-gain": _no_gain, "unclear": _unclear}[judged.outcome](judged)
    asides = list(filter(None, [_harm(judged), _ranking_only(judged, ranking), _other_gains(judged)]))
    vouched = [sentence(caution.mark) for caution in judged.best.holdout.cautions if caution.meaningless]
    why = (_choice(judged), _lead(judged, ranking), *asides[1:], _test(judged), " ".join(_caveats(judged)))
    lines = (_rows(judged), certainty, *asides[:1])
    return Words(" ".join([*vouched, _headline(judged)]), lines, tuple(filter(None, why)))


def _withheld(judged: Judgement) -> Words:
    objections = judged.objections
    why = tuple(caution.text for caution in objections)
    if unanswered := [caution for caution in objections if not caution.optimistic]:
        return Words(f"There is {unanswered[0].mark}.", (), why)
    advice = "Fix the cause, and run the study again."
    if all(caution.suspected for caution in objections):
        advice = "If so, fix that and run again. If the data is sound, vouch for it (More options, or --vouch)."
    cause = f"The scores are {objections[0].mark}."
    return Words("No verdict: these scores may not say which remedy helps.", (cause, advice), why)


def _is_provisional(judged: Judgement) -> bool:
    return judged.outcome == "unclear" and not judged.plain_suffices


def _headline(judged: Judgement) -> str:
    if judged.learned_nothing:
        return "No model does clearly better than guessing."
    if _is_provisional(judged):
        return "Too few rows to tell whether a remedy helps." if judged.tested else "No remedy could be tested."
    return f"Use {cell_phrase(judged.recommended)}."


def _rows(judged: Judgement) -> str:
    """What the recommended cell does, in rows."""
    cell, test = judged.recommended, judged.test_of(judged.recommended)
    subject = "It"
    if judged.learned_nothing:
        subject = f"The best with no remedy, {cell.classifier_name.phrase},"
    elif _is_provisional(judged):
        subject = f"For now, use {cell_phrase(cell)}: it"
    return f"{subject} {finds(cell, test.reference if test else None)} {_other_classes(judged)}".strip()


def _other_classes(judged: Judgement) -> str:
    """Who gains and who loses by the recommended remedy, or else by the one that best serves all classes."""
    cell = judged.recommended
    if len(cell.holdout.labels) == 2 or judged.learned_nothing or _budget(judged):
        return ""
    if test := judged.test_of(cell):
        changes = class_changes(cell, test.reference, without=cell.holdout.positive)
        return changes and f"It finds {changes}."
    remedied = Measure("balanced_accuracy").best(test.cell for test in judged.family if test.reference is cell)
    if remedied and (changes := class_changes(remedied, cell)):
        return f"{remedied.remedy_name.title} would find {changes}."
    return ""


def _helped(judged: Judgement) -> str:
    cell, own = judged.recommended, judged.test_of(judged.recommended)
    if own in judged.gains:
        slight = own.gain < judged.gain_that_matters / 2
        return f"The gain is clear{', but slight' if slight else ''}: {_change(judged, own)}."
    helps = f"A remedy clearly helps {_who(judged.gains)}"
    if (most := max(gain.gain for gain in judged.gains)) < judged.gain_that_matters / 2:
        helps += f", by only {_gain(judged, most, 1)}"
    if own is None:
        return f"{helps}, but {cell.classifier_name.phrase} does about as well or better without one."
    if own.untested:
        return f"{helps}; this one cannot be tested, as {own.untested}."
    return f"{helps}; this one's gain is not certain: {_change(judged, own)}."


def _no_gain(judged: Judgement) -> str:
    if _budget(judged) == judged.best.holdout.size:
        return "The budget covers every tested row, so all models find the same. A smaller one would tell them apart."
    beyond = " beyond guessing" if judged.learned_nothing else ""
    size = _gain(judged, judged.gain_that_matters)
    return f"The remedies are not worth using: a gain{beyond} of more than {size} is ruled out."


def _unclear(judged: Judgement) -> str:
    widest = max(judged.tested, key=judged.possible_gain, default=None)
    if widest is None or (possible := judged.possible_gain(widest)) <= judged.gain_that_matters:
        reason = next(test.untested for test in judged.family if test.untested)
        return f"{'Not every remedy could be tested' if judged.tested else 'No gain can be shown'}, as {reason}."
    amount = f"{possible:.3g}" if f"{possible:.2g}" == f"{judged.gain_that_matters:.2g}" else _size(possible)
    text = f"A remedy may still improve {_noun(judged)} by up to {amount}"
    beaten = f"its {_noun(judged)} by more than {_size(judged.gain_that_matters)}"
    if budget := _budget(judged):
        amount, beaten = rows_text(possible * budget), f"it by more than {_gain(judged, judged.gain_that_matters)}"
        text = f"A remedy may still find up to {amount} more in the top {rows_text(budget)}"
    if judged.plain_suffices and not judged.learned_nothing:
        helped = widest.reference.classifier_name.phrase
        text = f"Nothing here beats {beaten}. A remedy may still help {helped}, by up to {amount}"
    if math.isnan(judged.growth_to_settle):
        return f"{text}."
    holdout = judged.best.holdout
    sampled = holdout.reading.prevalence is not None  # Then the other rows are as scarce as those of interest.
    known = draws(holdout).units if sampled else draws(holdout).of_interest
    more = known * (max(judged.growth_to_settle, _LEAST_GROWTH) - 1)
    rounded = int(float(f"{more:.1g}" if more < 100 else f"{more:.2g}"))
    what = rows_of(holdout.minority) if holdout.groups is None else f"groups with {rows_of(holdout.minority)}"
    if sampled:
        what = f"{'rows' if holdout.groups is None else 'groups'} of all classes"
    tested = "" if has_folds(holdout) else " to test on"
    return f"{text}; roughly {rounded:,} more {what}{tested} should settle that."


def _budget(judged: Judgement) -> float | None:
    """With one, gains are told in rows found."""
    return judged.best.holdout.reading.budget


def _gain(judged: Judgement, gain: float, digits: int = 2) -> str:
    if budget := _budget(judged):
        return f"{rows_text(gain * budget)} found in the top {rows_text(budget)}"
    return f"{_size(gain, digits)} in {_noun(judged)}"


def _size(gain: float, digits: int = 2) -> str:
    return np.format_float_positional(gain, digits, fractional=False, trim="-")


def _harm(judged: Judgement) -> str:
    harms = sorted((test for test in judged.family if test.worse), key=lambda test: test.gain)
    names = [cell_phrase(test.cell) for test in harms]
    return f"Clearly worse than with no remedy: {listed(names, 2)}." if harms else ""


def _other_gains(judged: Judgement) -> str:
    chosen = judged.test_of(judged.recommended)
    if chosen not in judged.gains:
        return ""
    others = [gain for gain in judged.gains if gain.cell.classifier != judged.recommended.classifier]
    return f"A remedy also clearly helps {_who(others)}." if others else ""


def _ranking_only(judged: Judgement, ranking: Sequence[Comparison]) -> str:
    """A better order of the rows, that the decisions do not use and no plain classifier reaches."""
    if _budget(judged):  # No threshold bears on it.
        return ""
    best = RANKING.best(judged.cells)
    if judged.gains or judged.learned_nothing or not any(test.better and test.cell is best for test in ranking):
        return ""
    assert best is not None
    return f"{cell_name(best)} does rank the rows clearly better; a tuned threshold may turn that into a gain."


def _who(gains: Sequence[Comparison]) -> str:
    if any(gain.cell.classifier is None for gain in gains):
        return f"({listed([cell_phrase(gain.cell) for gain in gains], 2)})"
    return listed(list(dict.fromkeys(gain.cell.classifier_name.phrase for gain in gains)), 5)


def _choice(judged: Judgement) -> str:
    best, chosen, plain = judged.best, judged.recommended, judged.best_plain
    text = f"By {_noun(judged)}, the best of the {len(judged.cells)} combinations is {_scored(judged, best)}."
    if plain is not best:
        text += f" With no remedy, the best is {_scored(judged, plain, plain.classifier_name.phrase)}."
    if judged.learned_nothing:
        guess = judged.over_guessing[best].reference
        answer = guess.holdout.labels[guess.predicted[0, 0]]
        guessing = "Picking rows at random" if _budget(judged) else f"Always answering '{answer}'"
        return f"{text} {guessing} scores {number_text(judged.measure.pooled(guess))}."
    if chosen is not best:
        merit = "is simpler" if chosen is plain else "has a clear gain"
        gap = number_text(judged.shortfall(chosen))
        text += f" {cell_name(chosen)} is recommended because it {merit}, and only {gap} behind."
    return text


def _scored(judged: Judgement, cell: Cell, name: str = "") -> str:
    low, high = score_interval(cell, judged.measure)
    interval = "" if math.isnan(low) else f" (95% interval {interval_text(low, high)})"
    return f"{name or cell_phrase(cell)}, at {number_text(judged.measure.pooled(cell))}{interval}"


def _lead(judged: Judgement, ranking: Sequence[Comparison]) -> str:
    """The recommended remedy, or else the one that comes closest to helping."""
    own = judged.test_of(judged.recommended)
    lead = own or max(judged.gains or judged.tested, key=lambda test: test.gain, default=None)
    if lead is None or lead.untested:
        return ""
    parts = []
    if own is None:
        parts.append(f"Set against its baseline, {cell_phrase(lead.cell)} fares best: {_change(judged, lead)}.")
        parts.append(f"It {finds(lead.cell, lead.reference)}")
    elif judged.outcome == "unclear":
        parts.append(f"Its gain over no remedy is not certain: {_change(judged, lead)}.")
    if lead.better and lead not in judged.gains:
        parts.append("The table marks that, but it is not clearly better than guessing, so it does not count as help.")
    order = next((test for test in ranking if test.cell is lead.cell and not test.untested), None)
    if order is not None:
        values = " against ".join(number_text(RANKING.pooled(cell)) for cell in (order.cell, order.reference))
        how = "clearly better" if order.better else "clearly worse" if order.worse else "not clearly better"
        lesson = ", so mainly the threshold moved" if lead.better and not (order.better or _budget(judged)) else ""
        parts.append(f"Its ranking of the rows is {how} ({RANKING.entry.noun} {values}){lesson}.")
    return " ".join(parts)


def _change(judged: Judgement, test: Comparison) -> str:
    if budget := _budget(judged):
        more, low, high = (f"{rows * budget:+z,.0f}" for rows in (test.difference, test.low, test.high))
        return f"{more} found in the top {rows_text(budget)} (95% interval {low} to {high})"
    interval = interval_text(test.low, test.high, signed=True)
    return f"{number_text(test.difference, signed=True)} in {_noun(judged)} (95% interval {interval})"


def _noun(judged: Judgement) -> str:
    if budget := _budget(judged):
        return f"precision in the top {rows_text(budget)}"
    return judged.measure.noun(judged.best.holdout.minority)


def _test(judged: Judgement) -> str:
    if not judged.tested:
        return ""
    measure, holdout = judged.measure, judged.best.holdout
    return (
        f"{measure.title(holdout.minority)} is {in_sentence(measure.entry.help)} Each remedy was compared with no "
        f"remedy by a {method_name(judged.results, holdout)}. A difference is clear when luck would rarely give it, "
        f"even once in {counted(len(judged.tested), 'comparison')}."
    )


def _caveats(judged: Judgement) -> Iterator[str]:
    study, holdout = judged.results.study, judged.best.holdout
    if len(judged.cells) > 2:
        yield "The score of the best among many is a little optimistic."
    if len(holdout.labels) > 2 and not (judged.measure.entry.needs_costs or _budget(judged)) and study.positive is None:
        yield "All classes count alike here. If one matters most, choose it as the class of interest."
    if judged.outcome == "unclear" and not math.isnan(judged.growth_to_settle):
        yield (
            f"A gain of over {_gain(judged, judged.gain_that_matters)} is taken to matter, and is not ruled out. The "
            "count of rows that should settle it is rough, and assumes that the other classes grow in proportion."
        )
    if judged.outcome == "unclear" and not has_folds(holdout):
        yield "Cross-validation tests more rows and can show smaller gains."
    elif judged.outcome == "unclear" and (repeats := suggested_repeats(study)):
        yield f"Repeating the cross-validation {repeats} times can show smaller gains."
    planned = sum(key.dataset == judged.best.dataset for key in study.cells)
    if missing := planned - len(judged.cells):
        yield f"This leaves out {counted(missing, 'combination')} that failed or did not finish."
