"""The tables that answer the analyst's questions. Each is declared once, in `ANSWERS`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.errors import StudyError
from ...core.wording import counted, number_text, percent_text, rows_text
from ...evaluation.amounts import Rule, at_stake, can_calibrate, catches
from ...evaluation.budget import budget_yield
from ...evaluation.comparison import cells_of, decision_measure
from ...evaluation.judgement import Judgement
from ...evaluation.row_counts import population, rows_of
from ...evaluation.subgroups import FEWEST_TO_JUDGE, Rate, Subgroup, subgroup_scores
from ...study.results import Cell, Holdout, Results, cell_name
from ...study.study import Study
from .cell_labels import caution_of
from .headings import measure_tips, method_field
from .table import Field, Table

_MOST_PRINTED_ROWS = 24
_FEW_FALSE_ALARMS = 20  # Rows of the file that would fill a budget.
_RANGES = "Ranges are 95% intervals."
_RULES: dict[Rule, str] = {
    "flagged": "those flagged",
    "by_score": "top by score",
    "by_expected_loss": "top by expected loss",
    "worth_checking": "all worth checking",
}


@dataclass(frozen=True)
class Answer:
    name: str
    title: str
    setting: str  # That asks for it.
    build: Callable[[Results, Sequence[Cell]], Table]  # From cells of one data set.

    def is_asked(self, study: Study) -> bool:
        windowless = self.setting == "time" and study.protocol.test is not None
        return study.settings[self.setting] is not None and not windowless

    def table(self, results: Results, dataset: str | None = None, *, brief: bool = False) -> Table:
        """The recommended cell leads. A `brief` table that would be long has that cell alone."""
        if not (cells := cells_of(results, dataset)):
            return Table(self.title, ("Remedy",), [], ["There is no result yet."])
        first = leading_cell(results, dataset)
        table = self.build(results, sorted(cells, key=lambda cell: cell is not first))
        if not brief or len(table.rows) <= max(_MOST_PRINTED_ROWS, len(cells)) or len(cells) == 1:
            return table
        alone = self.build(results, [first])
        return replace(alone, notes=[*alone.notes, "The other results are in the .xlsx and .json exports."])


def leading_cell(results: Results, dataset: str | None) -> Cell:
    if not (cells := cells_of(results, dataset)):
        raise StudyError("No combination has a result.")
    judged = Judgement.of(results, dataset)
    return judged.recommended if judged else cells[0]


def answer_tables(results: Results, *, brief: bool = False) -> list[Table]:
    asked = [answer for answer in ANSWERS.values() if answer.is_asked(results.study)]
    names = [name for name in results.study.by_name if cells_of(results, name)]
    return [answer.table(results, name, brief=brief) for answer in asked for name in names]


def _budget_table(results: Results, cells: Sequence[Cell]) -> Table:
    holdout, rows = cells[0].holdout, []
    for cell in cells:
        found, precision, lift, recall = list(zip(*budget_yield(cell), strict=True))[1:]
        fields = [_estimate(found, rows_text), _estimate(precision), _estimate(lift, rows_text)]
        rows.append((cell, [*fields, Field.number(recall[0])]))
    tips = {
        "Found": f"The {rows_of(holdout.minority)} among those checked.",
        "Precision": "Their share of the rows that are checked.",
        "Lift": "How many times as many are found as by picking rows at random.",
        "Recall": "Their share of all the rows of the class.",
    }
    top, of_interest = rows_text(holdout.reading.budget or 0), holdout.row_weights[holdout.is_of_interest].sum()
    notes = [
        f"The {top} of highest score among {population(holdout)}, which hold {rows_text(of_interest)} "
        f"{rows_of(holdout.minority)}. Rows that tie for the last places share them. {_RANGES}"
    ]
    if holdout.reading.budget == holdout.size:
        notes.append("The budget covers every tested row, so all models find the same.")
    else:
        notes.append(
            f"That is {percent_text((holdout.reading.budget or 0) / holdout.size)} of the rows. For a daily budget, "
            "give its percentage of a day's rows."
        )
    return _table(results, f"Top {top}", rows, tips, notes + _coarseness(holdout))


def _coarseness(holdout: Holdout) -> list[str]:
    budget, weight = holdout.reading.budget, 1 / holdout.reading.odds_factor
    if budget is None or weight < max(2, budget / _FEW_FALSE_ALARMS):
        return []
    return [
        f"These figures are rough: one false alarm in the file takes {rows_text(weight)} of the {rows_text(budget)} "
        "places. A file with more of the other rows would narrow them."
    ]


def _amount_table(results: Results, cells: Sequence[Cell]) -> Table:
    holdout, questions = cells[0].holdout, results.study.questions
    costed, rows, total = questions.review_cost is not None, [], at_stake(holdout)

    def money(amount: float) -> Field:
        return Field(amount, f"{amount:z,.{0 if abs(total) >= 1000 else 2}f}")

    for cell in cells:
        for rule, catch in catches(cell, questions.review_cost).items():
            fields = [Field(rule, _RULES[rule]), _rows(catch.rows), _rows(catch.found), money(catch.caught)]
            fields.append(_estimate((catch.share, catch.low, catch.high)))
            rows.append((cell, [*fields, money(catch.review_cost), money(catch.net)] if costed else fields))
    tips = {
        "Checking": "How the rows to check are chosen.",
        "Checked": "How many rows that is.",
        "Found": f"The {rows_of(holdout.minority)} among them.",
        "Caught": f"The sum of {questions.amount} over those found.",
        "Share caught": "Of the sum over all rows of the class.",
    }
    if costed:
        tips |= {"Review cost": "Of checking those rows.", "Net": "What is caught, less the review cost."}
    as_many = "as many rows as were flagged" if holdout.reading.budget is None else "the same number of rows"
    notes = [
        f"At stake: {money(total).text} in the {rows_of(holdout.minority)} among "
        f"{population(holdout)}. Expected loss is a row's risk times its {questions.amount}; its top has "
        f"{as_many}. {_RANGES}"
    ]
    if costed:
        notes.append(f"A row is worth checking if its expected loss is over {questions.review_cost:,g}.")
    if holdout.reading.amounts is not None and (missing := int(np.isnan(holdout.reading.amounts).sum())):
        notes.append(f"A missing {questions.amount} counts as 0, in {counted(missing, 'row')}.")
    calibrated = ["Each risk is the row's score, calibrated on other tested rows."]
    notes += [*(calibrated if can_calibrate(holdout) else _risk_notes(results, cells)), *_coarseness(holdout)]
    return _table(results, f"{questions.amount} caught", rows, tips, notes, labels=1)


def _subgroup_table(results: Results, cells: Sequence[Cell]) -> Table:
    label = cells[0].holdout.minority
    rows = [(cell, _subgroup_fields(group, label)) for cell in cells for group in subgroup_scores(cell)]
    tips = {
        "Subgroup": f"The rows with this {results.study.questions.by}.",
        "Rows": "How many were tested.",
        "Of interest": f"How many of them are of class {label}.",
        "Recall": "The share of those that are found.",
        "False alarms": "Rows of other classes that are flagged.",
        "FP rate": "Their share of the other classes' rows.",
        "Mean risk": "The mean of the model's probabilities.",
        "Observed": "The share of the class that there really is.",
        "Remark": f"With fewer than {FEWEST_TO_JUDGE} rows behind it, a rate says little.",
    }
    notes = [
        "Risks are calibrated where the mean risk lies within the interval of the observed share. "
        f"{_RANGES} They are Wilson's, each for one subgroup alone.",
        *_risk_notes(results, cells),
        *_weighting_notes(cells[0].holdout),
    ]
    return _table(results, f"Subgroups by {results.study.questions.by}", rows, tips, notes, labels=1)


def _subgroup_fields(group: Subgroup, label: str) -> list[Field]:
    remark = ""
    if group.too_small:
        scarce = rows_of(label) if group.of_interest < FEWEST_TO_JUDGE else "other rows"
        remark = f"too few {scarce} to tell"
    return [
        Field.label(group.name),
        *map(Field.count, (group.rows, group.of_interest)),
        _estimate(group.recall),
        _rows(group.false_alarms),
        _estimate(group.fp_rate, _share_text),
        Field(group.mean_risk, _share_text(group.mean_risk)),
        _estimate(group.observed, _share_text),
        Field(remark, remark, tone="muted"),
    ]


def _window_table(results: Results, cells: Sequence[Cell]) -> Table:
    from ...evaluation.windows import window_measures, window_scores

    judged_by, label, rows = decision_measure(results, cells[0].dataset), cells[0].holdout.minority, []
    for cell in cells:
        for window in window_scores(cell, judged_by):
            fields = [Field.count(window.number), Field.label(window.start), Field.label(window.end)]
            fields += map(Field.count, (window.trained_on, window.rows, window.of_interest))
            rows.append((cell, [*fields, *map(Field.number, window.scores.values())]))
    tips = {
        "Window": "A stretch of time that was tested.",
        "From": f"Its first {results.study.protocol.time}.",
        "To": "Its last.",
        "Trained on": "All the rows before it.",
        "Tested": "Its own rows.",
        "Of interest": f"How many of them are of class {label}.",
        **measure_tips(window_measures(judged_by), label),
    }
    notes = [f"A window with few {rows_of(label)} swings by luck alone; one with none has no scores."]
    notes += _weighting_notes(cells[0].holdout)
    if cells[0].holdout.reading.budget is not None:
        notes.append("Here each window gets a part of the budget, by its size.")
    return _table(results, f"Windows by {results.study.protocol.time}", rows, tips, notes, labels=1)


def learning_curve_table(results: Results, dataset: str | None = None) -> Table:
    """Of the recommended cell, which it refits."""
    from ...evaluation.learning_curve import learning_curve

    cell = leading_cell(results, dataset)
    curve = learning_curve(results.study, cell.key)
    tips = {
        "Rows of interest": f"The {rows_of(cell.holdout.minority)} in an average training set.",
        "Average precision": "On the tested rows, which stay the same.",
    }
    rows = [[_rows(point.rows), _estimate(point[1:])] for point in curve.points]
    notes = [curve.answer, *([f"{curve.method} {_RANGES}"] if rows else [])]
    return Table(f"Learning curve: {cell_name(cell)}", list(tips), rows, notes, 1, cell.holdout.marks, tips)


def _table(
    results: Results,
    title: str,
    rows: Sequence[tuple[Cell, Sequence[Field]]],
    tips: dict[str, str],
    notes: list[str],
    labels: int = 0,
) -> Table:
    study, cells = results.study, [cell for cell, _ in rows]
    named = [
        [replace(f, key=cell.key) for f in (*(method_field(study, each) for each in cell.key[1:]), *fields)]
        for cell, fields in rows
    ]
    if (repeats := len(cells[0].holdout.fold)) > 1:
        notes = [*notes, f"Figures are means over {repeats} repeats."]
    columns = ("Remedy", "Classifier", *tips)
    return Table(f"{title} on {cells[0].dataset}", columns, named, notes, 2 + labels, caution_of(cells), tips)


def _weighting_notes(holdout: Holdout) -> list[str]:
    if holdout.weights is None:
        return []
    basis = "by weight" if holdout.reading.prevalence is None else "at the real share"
    return [f"The rows tested, and those of interest, are counted as in the file; the other figures are {basis}."]


def _risk_notes(results: Results, cells: Sequence[Cell]) -> list[str]:
    notes = []
    if not all(cell.probabilities for cell in cells):
        notes.append("A model whose scores only rank has no risks here; +calibrate gives it some.")
    if any(cell.remedy != results.study.baseline for cell in cells):
        notes.append("Resampling and class weights inflate probabilities, unless +calibrate follows them.")
    return notes


def _estimate(numbers: Sequence[float] | Rate, text: Callable[[float], str] = number_text) -> Field:
    """A value, and the ends of its interval."""
    value, low, high = numbers
    interval = "" if math.isnan(low) else f"{text(low)} to {text(high)}"
    return Field(value, text(value), interval, extras={"low": low, "high": high})


def _share_text(share: float) -> str:
    return number_text(share, 4 if 0 < share < 0.01 else 3)


def _rows(rows: float) -> Field:
    return Field(rows, rows_text(rows))


ANSWERS = {
    answer.name: answer
    for answer in (
        Answer("budget", "What the budget finds", "budget", _budget_table),
        Answer("amount", "Amount caught", "amount", _amount_table),
        Answer("subgroups", "Subgroups", "by", _subgroup_table),
        Answer("windows", "Windows in time", "time", _window_table),
    )
}
