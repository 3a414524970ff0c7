"""The attributes that a cell relies on."""

from __future__ import annotations

from collections.abc import Sequence

from ...study.results import Cell, cell_name
from ..palette import PLAIN
from ..tables.comparisons import caution_of
from .panels import name_rows, row_height
from .style import LIGHT, Theme, ThemedFigure, new_figure, set_heading, short

_MOST_ATTRIBUTES = 20


def importance_figure(drops: Sequence[tuple[str, float, float]], cell: Cell, theme: Theme = LIGHT) -> ThemedFigure:
    names, means, spreads = zip(*drops[:_MOST_ATTRIBUTES], strict=True)
    figure = new_figure(theme, (7.2, max(3.2, 1.5 + row_height(names))))
    axes = figure.subplots()
    whiskers = {"ecolor": theme.text, "elinewidth": 0.7}
    axes.barh(range(len(names)), means, 0.66, xerr=spreads, color=PLAIN, error_kw=whiskers)
    axes.axvline(0, color=theme.muted, linewidth=0.8)
    name_rows(axes, names)
    axes.set_xlabel(short(f"Fall in ROC AUC ({cell.holdout.minority}) when the attribute is shuffled", 70))
    note = "Measured on test rows; lines are ± SD. Attributes that stand in for each other both look unimportant."
    if len(drops) > len(names):
        note += f" The top {len(names)} are shown."
    set_heading(figure, f"Attribute importance: {cell_name(cell)}", note, caution_of([cell]))
    return figure
