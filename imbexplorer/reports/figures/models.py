"""The attributes that a cell relies on."""

from __future__ import annotations

from collections.abc import Sequence

from ...study.results import Cell, cell_name, cell_phrase
from ..palette import PLAIN
from ..tables.cell_labels import caution_of
from .panels import name_rows, name_shared_axis, panel_figure, row_height
from .style import LIGHT, Theme, ThemedFigure, set_heading

_MOST_ATTRIBUTES = 20


def importance_figure(drops: Sequence[tuple[str, float, float]], cell: Cell, theme: Theme = LIGHT) -> ThemedFigure:
    names, means, spreads = zip(*drops[:_MOST_ATTRIBUTES], strict=True)
    figure, (axes,) = panel_figure(theme, [""], row_height(names), names=names, width=4.2)
    whiskers = {"ecolor": theme.text, "elinewidth": 0.7}
    axes.barh(range(len(names)), means, 0.66, xerr=spreads, color=PLAIN, error_kw=whiskers)
    axes.axvline(0, color=theme.muted, linewidth=0.8)
    name_rows(axes, names)
    axes.locator_params(axis="x", nbins=max(2, int(figure.panel_width / 0.6)), steps=[1, 2, 5, 10])
    name_shared_axis([axes], "Fall in ROC AUC when shuffled")
    note = (
        f"A bar is the fall in ROC AUC for '{cell.holdout.minority}' on test rows when the attribute is shuffled, and "
        "a line ± one standard deviation. Attributes that stand in for each other both look unimportant."
    )
    if len(drops) > len(names):
        note += f" The top {len(names)} are shown."
    opening = f"The attributes that {cell_phrase(cell)} relies on."
    set_heading(
        figure, f"Attribute importance: {cell_name(cell)}", note, caution_of([cell], as_in_file=True), opening=opening
    )
    return figure
