"""Inside a model: the fitted tree, and the attributes that a cell relies on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from ...core.wording import count_text
from ...study.results import Cell, cell_name
from ..palette import PLAIN, class_colour
from ..tables.comparisons import caution_of
from .panels import name_rows, row_height
from .style import LIGHT, SMALL, Theme, ThemedFigure, add_legend, new_figure, set_heading, short

if TYPE_CHECKING:
    from ...classifiers.tree import TreeNode

_MOST_ATTRIBUTES, _MOST_CLASSES = 20, 12


def tree_figure(root: TreeNode, cell: Cell, depth: int = 3, theme: Theme = LIGHT) -> ThemedFigure:
    """The top `depth` levels of tests, from left to right so that names have room."""
    labels = cell.holdout.labels[: len(root.counts)]
    leaves, levels, cut = _extent(root, depth)
    figure = new_figure(theme, (max(7.2, 3 + 1.75 * levels), max(3.4, 1.1 + 0.52 * leaves)))
    axes = figure.subplots()
    _draw_node(axes, root, labels, 0, depth, [], theme)
    axes.set(xlim=(-0.5, levels + 0.5), ylim=(leaves - 0.45, -0.55))
    axes.set_axis_off()
    shown = labels[:_MOST_CLASSES]
    add_legend(figure, [Patch(color=class_colour(j)) for j in range(len(shown))], shown, width=18)
    counts = "in the legend's order" if len(labels) <= 3 else "of the largest class, and of all"
    note = f"Trained on all rows. Numbers are training rows after the remedy, {counts}."
    if cut:
        note += " A + marks deeper tests."
    set_heading(figure, f"Fitted tree: {cell_name(cell)}", note, caution_of([cell]))
    return figure


def _extent(node: TreeNode, depth: int) -> tuple[int, int, bool]:
    """Boxes at the ends, levels of tests, and whether deeper ones are left out."""
    if node.yes is None or node.no is None or depth == 0:
        return 1, 0, node.test is not None
    yes, no = _extent(node.yes, depth - 1), _extent(node.no, depth - 1)
    return yes[0] + no[0], 1 + max(yes[1], no[1]), yes[2] or no[2]


def _draw_node(
    axes: Axes, node: TreeNode, labels: Sequence[str], level: int, depth: int, ends: list[TreeNode], theme: Theme
) -> float:
    """Returns the node's height. `ends` collects the boxes that have taken a row."""
    winner, total = int(np.argmax(node.counts)), sum(node.counts)
    if node.test is None or node.yes is None or node.no is None or level == depth:
        height = float(len(ends))
        ends.append(node)
        heading = short(labels[winner], 22, 1) + ("" if node.test is None else " +")
    else:
        below = [_draw_node(axes, child, labels, level + 1, depth, ends, theme) for child in (node.yes, node.no)]
        height, heading = sum(below) / 2, short(node.test, 19)
        for answer, end in zip(("yes", "no"), below, strict=True):
            axes.plot(
                [level, level + 0.46, level + 0.46, level + 1], [height, height, end, end], color=theme.muted, lw=0.8
            )
            side = "bottom" if end < height else "top"
            axes.text(
                level + 0.46,
                end + (0.08 if end > height else -0.05),
                answer,
                color=theme.muted,
                size=SMALL - 1.5,
                va=side,
                ha="center",
            )
    counts = " / ".join(count_text(count, 0) for count in node.counts)
    if len(labels) > 3:
        counts = f"{count_text(node.counts[winner], 0)} of {count_text(total, 0)}"
    strength = 0.08 + 0.4 * (node.counts[winner] / total if total else 0) ** 3
    fill = strength * np.array(to_rgb(class_colour(winner))) + (1 - strength) * np.array(to_rgb(theme.background))
    box = {"boxstyle": "round,pad=0.35", "facecolor": tuple(fill), "edgecolor": class_colour(winner), "linewidth": 0.9}
    axes.text(level, height, f"{heading}\n{counts}", ha="center", va="center", fontsize=SMALL - 0.5, bbox=box)
    return height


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
