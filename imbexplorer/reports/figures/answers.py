"""The figures of the analyst's questions: gains, subgroups, windows in time and the learning curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ...core.errors import StudyError
from ...core.wording import rows_text
from ...evaluation.measure import Measure, class_scores
from ...evaluation.row_counts import population, rows_of
from ...evaluation.subgroups import FEWEST_TO_JUDGE, subgroup_scores
from ...scoring.budget import found_within
from ...study.results import Cell, cell_name, cell_phrase
from ...study.study import Study
from ..palette import PLAIN
from ..tables.cell_labels import caution_of
from .curves import line_styles
from .lettering import short
from .panels import name_rows, panel_figure, row_height
from .style import LIGHT, Theme, ThemedFigure, add_legend, new_figure, set_heading

if TYPE_CHECKING:
    from ...evaluation.learning_curve import LearningCurve

_STEPS = 600
_THOUSANDS = "{x:,.0f}"


def gains_figure(study: Study, cells: Sequence[Cell], theme: Theme = LIGHT) -> ThemedFigure:
    holdout, budget = cells[0].holdout, cells[0].holdout.reading.budget
    of_interest = float(holdout.row_weights[holdout.is_of_interest].sum())
    # The far end of the list is of no use to anyone, and would squeeze its top into a sliver.
    checked = np.linspace(0, min(holdout.size, 4 * (budget or of_interest or holdout.size)), _STEPS + 1)
    figure = new_figure(theme, (8, max(4.5, 1.4 + 0.33 * len(cells))), print_height=3.1)
    axes = figure.subplots()
    handles, names = [], []
    for cell, look in zip(cells, line_styles(study, cells), strict=True):
        curves = [class_scores(cell, holdout.positive, repeat).curve for repeat in range(len(cell.scores))]
        found = np.mean([found_within(curve, np.append(checked, budget or 0)) for curve in curves], axis=0)
        handles += axes.plot(checked, found[:-1], **look)
        names.append(f"{cell_name(cell)}: {rows_text(found[-1])} found" if budget else cell_name(cell))
    guide: dict[str, Any] = {"color": theme.muted, "zorder": 1}  # Pale and wide, unlike any result's line.
    handles += axes.plot(checked, np.minimum(checked, of_interest), linewidth=5, alpha=0.18, **guide)
    handles += axes.plot(checked, checked * of_interest / holdout.size, linewidth=2.5, alpha=0.35, **guide)
    names += ["A perfect order", "Picking at random"]
    if budget:
        handles.append(axes.axvline(budget, color=theme.text, linewidth=1))
        names.append(f"Budget: {rows_text(budget)}")
    add_legend(figure, handles, names, width=36, beside=True)
    axes.set(xlabel="Rows checked, highest score first", ylabel="Rows found", xlim=(0, checked[-1]), ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(4 if theme.width else 6, integer=True))
    axes.xaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
    axes.grid()
    note = f"There are {rows_text(of_interest)} {rows_of(holdout.minority)} among {population(holdout)}."
    note += " The legend gives those found within the budget." if budget else ""
    opening = f"Gains curves: the rows of '{holdout.minority}' that are found as more rows are checked."
    set_heading(figure, f"Gains for class {holdout.minority}", note, caution_of(cells), opening=opening)
    return figure


def subgroups_figure(study: Study, cell: Cell, theme: Theme = LIGHT) -> ThemedFigure:
    groups = subgroup_scores(cell)
    names = [f"{group.name} (too few)" if group.too_small else group.name for group in groups]
    rates = {"recall": "Recall", "fp_rate": "False positive rate", "observed": "Observed share"}
    figure, panels = panel_figure(theme, list(rates.values()), row_height(names), names=names, width=1.7, share="")
    for axes, rate in zip(panels, rates, strict=True):
        for place, group in enumerate(groups):
            value, low, high = getattr(group, rate)
            axes.plot([low, high], [place, place], color=PLAIN, linewidth=1.8)
            axes.plot(value, place, "o", color=PLAIN, mfc=theme.background if group.too_small else PLAIN)
        name_rows(axes, names)
        axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    panels[-1].plot([group.mean_risk for group in groups], range(len(groups)), "x", color=theme.text)
    note = (
        f"Lines are 95% intervals. A hollow dot has fewer than {FEWEST_TO_JUDGE} rows of the class, or of the others."
    )
    note += " A cross is the model's mean risk." if cell.probabilities else ""
    title = f"Class {cell.holdout.minority} by {study.questions.by}: {cell_name(cell)}"
    opening = f"How {cell_phrase(cell)} finds '{cell.holdout.minority}' in each subgroup by {study.questions.by}."
    set_heading(figure, title, note, caution_of([cell]), opening=opening)
    return figure


def windows_figure(study: Study, cells: Sequence[Cell], measure: Measure, theme: Theme = LIGHT) -> ThemedFigure:
    from ...evaluation.windows import window_scores

    figure = new_figure(theme, (8, max(4.5, 1.4 + 0.33 * len(cells))), print_height=3.1)
    axes = figure.subplots()
    handles, windows = [], window_scores(cells[0], measure)
    scored = [0 < window.of_interest < window.rows for window in windows]
    for cell, look in zip(cells, line_styles(study, cells), strict=True):
        values = np.where(scored, measure.by_fold(cell), np.nan)
        handles += axes.plot(values, **{**look, "markevery": 1})
    add_legend(figure, handles, list(map(cell_name, cells)), width=36, beside=True)
    step, title = 1 + len(windows) // (8 if theme.width else 12), measure.title(cells[0].holdout.minority)
    axes.set_xticks(range(0, len(windows), step), [each.start for each in windows[::step]], rotation=90)
    axes.set(xlabel=short(f"First {study.protocol.time} of the window", 36), ylabel=short(title, 30, 3))
    axes.grid()
    set_heading(figure, f"{title} over time", "Each window's models learned from all earlier rows.", caution_of(cells))
    return figure


def learning_curve_figure(curve: LearningCurve, cell: Cell, theme: Theme = LIGHT) -> ThemedFigure:
    if not curve.points:
        raise StudyError(curve.answer)
    rows, values, lows, highs = zip(*curve.points, strict=True)
    figure = new_figure(theme)
    axes = figure.subplots()
    axes.fill_between(rows, lows, highs, color=PLAIN, alpha=0.18, linewidth=0)
    axes.plot(rows, values, color=PLAIN, marker="o")
    axes.set(xlabel=short(f"Training rows of class {cell.holdout.minority}", 36, 3), ylabel="Average precision")
    axes.set_xlim(left=0)
    axes.grid()
    note = f"{curve.answer} {curve.method} The band shows 95% intervals."
    set_heading(figure, f"Learning curve: {cell_name(cell)}", note, caution_of([cell]))
    return figure
