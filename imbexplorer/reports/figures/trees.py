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
from ...study.results import Cell, cell_name, cell_phrase
from ..palette import class_colour
from ..tables.cell_labels import caution_of
from .lettering import height_of, letters, short
from .style import LIGHT, SMALL, Theme, ThemedFigure, add_legend, new_figure, set_heading, widened

if TYPE_CHECKING:
    from ...evaluation.inspection import ModelView

_MOST_CLASSES, _MOST_PRINTED_LEVELS = 12, 4


def tree_figure(view: ModelView, cell: Cell, depth: int = 3, theme: Theme = LIGHT) -> ThemedFigure:
    """The top `depth` levels of tests, or as many of them as one figure can hold."""
    depth = min(depth, _MOST_PRINTED_LEVELS) if theme.width else depth
    nodes = top_of(view.outline, min(depth, levels_within(view.outline)))
    if crowded := len(nodes) > MOST_DRAWN + 1 and max(node.depth for node in nodes) == 1:
        nodes = sorted(nodes, key=lambda node: -sum(node.counts))[: MOST_DRAWN + 1]
    levels, ends = max(node.depth for node in nodes), _ends(nodes)
    theme = widened(theme) if levels > 1 else theme
    room = min(letters(theme.width / (levels + 1) - 0.3), 26) if theme.width else 22
    texts = [_box_text(node, is_end, view.labels, room) for node, is_end in zip(nodes, ends, strict=True)]
    height = sum(ends) * (max(map(height_of, texts)) + 0.14)
    figure = new_figure(theme, (max(7.2, 3.2 + 1.9 * levels), max(3.4, 1.3 + height)), print_height=height + 0.1)
    axes = figure.subplots()
    for node, text, place in zip(nodes, texts, _draw_lines(axes, nodes, ends, theme), strict=True):
        _draw_box(axes, node, text, place, theme)
    axes.set(xlim=(-0.5, levels + 0.5), ylim=(sum(ends) - 0.45, -0.55))
    axes.set_axis_off()
    shown = view.labels[:_MOST_CLASSES]
    add_legend(figure, [Patch(color=class_colour(j)) for j in range(len(shown))], shown, width=18)
    counts = " / ".join(view.labels) if len(view.labels) <= 3 else "those of the largest class, of all"
    notes = [f"Trained on all rows. Numbers are training rows by weight, after any remedy: {counts}."]
    notes.append("Colour shows a node's largest class, and an arrow a leaf's answer.")
    if any(is_end and not node.is_leaf for node, is_end in zip(nodes, ends, strict=True)):
        deepest = max(node.depth for node in view.outline)
        notes.append(f"A + marks deeper tests: the tree has {counted(deepest, 'level')}.")
    if crowded:
        notes.append(f"Only the {MOST_DRAWN} largest branches are drawn.")
    elif not all(any(node.counts) for node in view.outline):
        notes.append("Branches without rows are left out.")
    note, opening = " ".join([*notes, *view.notes]), f"Fitted tree ({cell_phrase(cell)}), read from left to right."
    set_heading(figure, f"Fitted tree: {cell_name(cell)}", note, caution_of([cell], as_in_file=True), opening=opening)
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


def _box_text(node: TreeNode, is_end: bool, labels: Sequence[str], room: int) -> str:
    """In lines of at most `room` letters."""
    total, largest = sum(node.counts), node.counts[node.label]
    counts = " / ".join(count_text(count, 0 if total >= 10 else 1) for count in node.counts)
    if len(labels) > 3:
        counts = f"{count_text(largest, 0)} of {count_text(total, 0)}"
    if node.is_leaf:
        answer = f"→ {short(labels[node.label], room - 2, 3)}"
        counts += f" {answer}" if len(counts + answer) < room else f"\n{answer}"
    elif is_end:
        counts += " +"
    heading = "All rows"
    if node.condition:
        name, relation, value = node.condition
        heading = short(f"{name} {relation} {value}", room, 1)
        if len(f"{name} {relation} {value}") > room:
            heading = f"{short(name, room, 3)}\n{relation} {short(value, room - 2)}"
    return f"{heading}\n{counts}"


def _draw_box(axes: Axes, node: TreeNode, text: str, height: float, theme: Theme) -> None:
    strength, colour = 0.08 + 0.4 * (node.counts[node.label] / sum(node.counts)) ** 3, class_colour(node.label)
    fill = strength * np.array(to_rgb(colour)) + (1 - strength) * np.array(to_rgb(theme.background))
    box = {"boxstyle": "round,pad=0.3", "facecolor": tuple(fill), "edgecolor": colour, "linewidth": 0.9}
    axes.text(node.depth, height, text, ha="center", va="center", fontsize=SMALL, bbox=box, in_layout=False)
