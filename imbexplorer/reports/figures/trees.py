"""A fitted tree, from left to right so that names have room."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from ...classifiers.outline import MOST_DRAWN, TreeNode, levels_within, top_of
from ...core.wording import count_text, counted
from ...study.results import Cell, cell_name
from ..palette import class_colour
from ..tables.comparisons import caution_of
from .style import LIGHT, SMALL, Theme, ThemedFigure, add_legend, new_figure, set_heading, short

if TYPE_CHECKING:
    from ...evaluation.inspection import ModelView

_MOST_CLASSES = 12


def tree_figure(view: ModelView, cell: Cell, depth: int = 3, theme: Theme = LIGHT) -> ThemedFigure:
    """The top `depth` levels of tests, or as many of them as one figure can hold."""
    nodes = top_of(view.outline, min(depth, levels_within(view.outline)))
    if crowded := len(nodes) > MOST_DRAWN + 1 and max(node.depth for node in nodes) == 1:
        nodes = sorted(nodes, key=lambda node: -sum(node.counts))[: MOST_DRAWN + 1]
    levels, ends = max(node.depth for node in nodes), _ends(nodes)
    figure = new_figure(theme, (max(7.2, 3.2 + 1.9 * levels), max(3.4, 1.3 + 0.55 * sum(ends))))
    axes = figure.subplots()
    for node, is_end, height in zip(nodes, ends, _draw_lines(axes, nodes, ends, theme), strict=True):
        _draw_box(axes, node, is_end, height, view.labels, theme)
    axes.set(xlim=(-0.45, levels + 0.5), ylim=(sum(ends) - 0.45, -0.55))
    axes.set_axis_off()
    shown = view.labels[:_MOST_CLASSES]
    add_legend(figure, [Patch(color=class_colour(j)) for j in range(len(shown))], shown, width=18)
    counts = "in the legend's order" if len(view.labels) <= 3 else "of the largest class, and of all"
    notes = [f"Trained on all rows. Numbers are training rows by weight, after any remedy, {counts}."]
    if any(is_end and not node.is_leaf for node, is_end in zip(nodes, ends, strict=True)):
        deepest = max(node.depth for node in view.outline)
        notes.append(f"A + marks deeper tests: the tree has {counted(deepest, 'level')}.")
    if crowded:
        notes.append(f"Only the {MOST_DRAWN} largest branches are drawn.")
    elif not all(any(node.counts) for node in view.outline):
        notes.append("Branches without rows are left out.")
    set_heading(figure, f"Fitted tree: {cell_name(cell)}", " ".join([*notes, *view.notes]), caution_of([cell]))
    return figure


def _ends(nodes: Sequence[TreeNode]) -> list[bool]:
    """Whether each has no child among them."""
    return [node.depth >= following.depth for node, following in zip(nodes, [*nodes[1:], nodes[0]], strict=True)]


def _draw_lines(axes: Axes, nodes: Sequence[TreeNode], ends: Sequence[bool], theme: Theme) -> list[float]:
    """Returns each node's height: an end takes a row of its own, and a parent stands amid its children."""
    heights: list[float] = (np.cumsum(ends) - 1.0).tolist()
    children: dict[int, list[float]] = {}
    for place, node in reversed(list(enumerate(nodes))):
        if below := children.pop(node.depth + 1, []):
            heights[place] = height = (below[0] + below[-1]) / 2
            fork = node.depth + 0.5
            for end in below:
                axes.plot([node.depth, fork, fork, node.depth + 1], [height, height, end, end], c=theme.muted, lw=0.8)
        children.setdefault(node.depth, []).append(heights[place])
    return heights


def _draw_box(axes: Axes, node: TreeNode, is_end: bool, height: float, labels: Sequence[str], theme: Theme) -> None:
    total, largest = sum(node.counts), node.counts[node.label]
    counts = " / ".join(count_text(count, 0 if total >= 10 else 1) for count in node.counts)
    if len(labels) > 3:
        counts = f"{count_text(largest, 0)} of {count_text(total, 0)}"
    if is_end:
        counts = f"{counts} → {short(labels[node.label], 14, 1)}" if node.is_leaf else f"{counts} +"
    heading = "All rows"
    if node.condition:
        name, relation, value = node.condition
        test = f"{short(name, 22, 1)} {relation} {short(value, 20, 1)}"
        heading = test if len(test) <= 22 else f"{short(name, 22, 1)}\n{relation} {short(value, 20, 1)}"
    strength, colour = 0.08 + 0.4 * (largest / total) ** 3, class_colour(node.label)
    fill = strength * np.array(to_rgb(colour)) + (1 - strength) * np.array(to_rgb(theme.background))
    box = {"boxstyle": "round,pad=0.3", "facecolor": tuple(fill), "edgecolor": colour, "linewidth": 0.9}
    axes.text(node.depth, height, f"{heading}\n{counts}", ha="center", va="center", fontsize=SMALL - 1, bbox=box)
