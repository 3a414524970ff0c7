"""Heat maps, among them the confusion matrix."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ...core.arrays import Array
from ...core.wording import count_text
from ...evaluation.measure import confusion
from ...study.results import Cell, cell_name, cell_phrase
from ..tables.cells import counting_notes
from .lettering import LINE, height_of, inches, letters, short, wraps
from .style import LIGHT, NORMAL, PAGE_HEIGHT, SMALL, Theme, ThemedFigure, new_figure, set_heading, widened

_MOST_WRITTEN_CLASSES = 20


def heat_map(
    shades: Array, texts: Sequence[Sequence[str]], rows: Sequence[str], columns: Sequence[str], theme: Theme
) -> ThemedFigure:
    """`shades` run from 0 to 1; NaN is left blank. The field in row i and column j spans j to j + 1, i to i + 1.

    In print, texts that have no room even across two columns are left out.
    """
    row_names = [short(name, 22, 4 if len(rows) <= 12 else 2 if len(rows) <= 30 else 1) for name in rows]
    margin = max(map(inches, row_names)) + 0.4
    words = [word for line in texts for text in line for word in text.split()]
    needed = max(map(inches, words), default=0.1) + 0.05
    if theme.width and margin + needed * len(columns) > theme.width:
        theme = widened(theme)
    width = theme.width or min(max(7.2, margin + (needed + 0.45) * len(columns)), 14)
    room = (width - margin) / len(columns)
    texts = [[_stacked(text, room) for text in line] for line in texts if room >= needed]
    level = all(wraps(name, letters(room), 6) for name in columns)
    lines = int(np.clip(room / LINE, 1, 4))
    column_names = [short(name, letters(room), 6) if level else short(name, 22, lines) for name in columns]
    foot = max(map(height_of if level else inches, column_names)) + 0.2
    row = max(map(height_of, [*row_names, *(text for line in texts for text in line)])) + (
        0.2 if len(rows) < 7 else 0.1
    )
    height = min(len(rows) * row, PAGE_HEIGHT - foot - 0.4) if len(rows) > 12 and not texts else len(rows) * row
    figure = new_figure(theme, (width, max(3.4, 1.3 + height + foot)), print_height=height + foot)
    axes = figure.subplots()
    _draw_fields(axes, shades, texts, theme)
    across, down = math.ceil(LINE / room), math.ceil(max(map(height_of, row_names)) * len(rows) / height)
    axes.set_xticks(np.arange(len(columns))[::across] + 0.5, column_names[::across], rotation=0 if level else 90)
    axes.set_yticks(np.arange(len(rows))[::down] + 0.5, row_names[::down])
    return figure


def _stacked(text: str, room: float) -> str:
    return text if inches(text) + 0.06 <= room else text.replace(" ", "\n")


def _draw_fields(axes: Axes, shades: Array, texts: Sequence[Sequence[str]], theme: Theme) -> None:
    ends = (
        ("#F0F5FB", "#7FB0DC", "#14508F") if theme.background == LIGHT.background else ("#2A303A", "#2F5380", "#2F74D8")
    )
    colours = LinearSegmentedColormap.from_list("heat", ends)
    gap = 1.5 if shades.shape[1] <= _MOST_WRITTEN_CLASSES else 0
    axes.pcolormesh(np.ma.masked_invalid(shades), cmap=colours, vmin=0, vmax=1, edgecolor=theme.background, lw=gap)
    size = SMALL if theme.width else NORMAL
    for i, line in enumerate(texts):
        for j, text in enumerate(line):
            colour = "white" if shades[i, j] > 0.63 else theme.text
            axes.text(j + 0.5, i + 0.5, text, ha="center", va="center", color=colour, fontsize=size, in_layout=False)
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
    figure = heat_map(shares, texts, labels, labels, theme)
    figure.axes[0].set(xlabel="Predicted", ylabel="Actual")
    figure.grow(0.3)
    shown = "Colour and percentages show" if len(labels) <= 8 else "Colour shows"
    note = " ".join([f"{shown} the share of each actual class.", *counting_notes(cell.holdout)])
    opening = f"Confusion matrix of {cell_phrase(cell)}: the tested rows by actual and predicted class."
    set_heading(figure, f"Confusion matrix: {cell_name(cell)}", note, cell.holdout.marks, opening=opening)
    return figure
