"""Heat maps, among them the confusion matrix."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ...core.arrays import Array
from ...core.wording import count_text
from ...evaluation.measure import confusion
from ...study.results import Cell, cell_name
from ..tables.cells import counting_notes
from .style import LIGHT, NORMAL, SMALL, Theme, ThemedFigure, new_figure, set_heading, short

_MOST_WRITTEN_CLASSES, _MOST_NAMED = 20, 60


def draw_heat_map(
    axes: Axes, shades: Array, texts: Sequence[Sequence[str]], rows: Sequence[str], columns: Sequence[str], theme: Theme
) -> None:
    """`shades` run from 0 to 1; NaN is left blank. The field in row i and column j spans j to j + 1, i to i + 1."""
    ends = ("#F0F5FB", "#7FB0DC", "#14508F") if theme == LIGHT else ("#2A303A", "#2F5380", "#2F74D8")
    colours = LinearSegmentedColormap.from_list("heat", ends)
    gap = 1.5 if len(columns) <= _MOST_WRITTEN_CLASSES else 0
    axes.pcolormesh(np.ma.masked_invalid(shades), cmap=colours, vmin=0, vmax=1, edgecolor=theme.background, lw=gap)
    for i, line in enumerate(texts):
        for j, text in enumerate(line):
            colour = "white" if shades[i, j] > 0.66 else theme.text
            size = NORMAL if len(columns) <= 6 else SMALL - 1
            axes.text(j + 0.5, i + 0.5, text, ha="center", va="center", color=colour, fontsize=size).set_in_layout(
                False
            )
    upright = len(columns) <= 8
    across, down = (slice(None, None, 1 + (len(names) - 1) // _MOST_NAMED) for names in (columns, rows))
    names = [short(name, max(13, 60 // len(columns)), 3) if upright else short(name, 20, 1) for name in columns]
    axes.set_xticks(np.arange(len(columns))[across] + 0.5, names[across], rotation=0 if upright else 90)
    axes.set_yticks(np.arange(len(rows))[down] + 0.5, [short(name, 30) for name in rows[down]])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def confusion_figure(cell: Cell, theme: Theme = LIGHT) -> ThemedFigure:
    counts, labels = confusion(cell), cell.holdout.labels
    with np.errstate(invalid="ignore"):
        shares = counts / counts.sum(axis=1, keepdims=True)

    def text(count: float, share: float) -> str:
        return count_text(count) + (f"\n{count_text(100 * share, 0)}%" if count and len(labels) <= 8 else "")

    texts = [list(map(text, *row)) for row in zip(counts, shares, strict=True) if len(labels) <= _MOST_WRITTEN_CLASSES]
    side = min(0.42 * len(labels), 9)
    figure = new_figure(theme, (max(6.4, 4 + min(1.8 * side, max(side, 6))), 2.6 + side))
    axes = figure.subplots()
    draw_heat_map(axes, shares, texts, labels, labels, theme)
    axes.set(xlabel="Predicted", ylabel="Actual")
    note = " ".join(["Colour shows the share of each actual class.", *counting_notes(cell.holdout)])
    set_heading(figure, f"Confusion matrix: {cell_name(cell)}", note, cell.holdout.marks)
    return figure
