"""What a remedy does to the rows of a data set."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import StrMethodFormatter

from ...core.arrays import Array
from ...core.wording import count_text
from ...pipeline.preview import Fate, Preview
from ..palette import NEUTRAL, PLAIN, class_colour
from .bars import leave_room
from .lettering import short
from .marks import marker
from .panels import name_rows, panel_figure, row_height
from .style import LIGHT, SMALL, Theme, ThemedFigure, add_legend, message_figure, new_figure, set_heading

_MARKS: dict[Fate, dict[str, Any]] = {  # In the order of drawing.
    Fate.REMOVED: {"marker": "x", "markersize": 4, "markeredgewidth": 0.7, "alpha": 0.45},
    Fate.SYNTHETIC: {"markersize": 4.5, "markeredgewidth": 0.8, "fillstyle": "none", "alpha": 0.8},
    Fate.COPY: {"markersize": 8.5, "markeredgewidth": 0.7, "fillstyle": "none", "alpha": 0.7},
    Fate.KEPT: {"markersize": 4.5, "markeredgewidth": 0, "alpha": 0.85},
}
_HATCHES = {Fate.KEPT: "", Fate.COPY: "....", Fate.SYNTHETIC: "////", Fate.REMOVED: ""}
_MOST_CLASSES, _MOST_IN_LEGEND = 30, 10
_SIZE = (6.4, 3.8)


def class_counts_figure(preview: Preview, theme: Theme = LIGHT) -> ThemedFigure:
    """A bar for each class, divided into kept, copied, synthetic and removed rows."""
    shown = np.sort(np.argsort(-np.abs(preview.after - preview.before), kind="stable")[:_MOST_CLASSES])
    names, fates = [preview.labels[label] for label in shown], preview.fates[shown]
    figure, (axes,) = panel_figure(theme, [""], 0.3 + 1.3 * row_height(names), names=names, least_width=1.7)
    colours = to_rgba_array([class_colour(label) for label in shown])
    for fate in Fate:
        bars = axes.barh(range(len(shown)), fates[:, fate], 0.6, fates[:, :fate].sum(axis=1), **_fill(fate, colours))
    texts = [f"{preview.before[label]:,} → {preview.after[label]:,}" for label in shown]
    axes.bar_label(bars, texts, padding=4, fontsize=SMALL, in_layout=False)
    name_rows(axes, names)
    leave_room(axes, texts)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set_xlabel("Rows")
    present = [fate for fate in Fate if fates[:, fate].any()]
    handles = [Patch(**_fill(fate, to_rgba_array(NEUTRAL)[0])) for fate in present]
    add_legend(figure, handles, [fate.name.lower() for fate in present])
    note = (
        f"The {len(shown)} of {len(preview.labels):,} classes that change most."
        if len(shown) < len(preview.labels)
        else ""
    )
    set_heading(figure, f"Rows before and after {preview.name.phrase}", note)
    return figure


def resampled_rows_figure(preview: Preview, across: int = 0, up: int = 1, theme: Theme = LIGHT) -> ThemedFigure:
    """The rows on two of `preview.sample.axes`, coloured by class and marked by what became of them."""
    sample = preview.sample
    points = sample.points[:, [across, up]]
    placed = ~np.isnan(points).any(axis=1)
    if not placed.any():
        return message_figure("No row has a value for both of these attributes.", theme)
    figure = new_figure(theme, _SIZE)
    axes = figure.subplots()
    links = LineCollection(list(sample.links[:, :, [across, up]]), colors=theme.muted, linewidths=0.5, alpha=0.35)
    axes.add_collection(links, autolim=False)
    scale = float(np.clip(20 / np.sqrt(len(points)), 0.6, 1.15))
    for label in np.argsort(-preview.before, kind="stable"):
        for fate, mark in _MARKS.items():
            if (chosen := (sample.y == label) & (sample.fates == fate)).any():
                sized: dict[str, Any] = {"marker": marker(label)} | mark | {"markersize": mark["markersize"] * scale}
                axes.plot(*points[chosen].T, linestyle="", color=class_colour(label), **sized)
    hidden = leave_out_outliers(axes, points[placed])
    axes.set(xlabel=short(sample.axes[across], 36), ylabel=short(sample.axes[up], 32))

    totals = preview.fates.sum(axis=0)
    entries: list[tuple[Any, str]] = [
        (Line2D([], [], linestyle="", color=class_colour(label), marker=marker(label)), name)
        for label, name in enumerate(preview.labels[:_MOST_IN_LEGEND])
    ]
    for fate in (fate for fate in Fate if totals[fate]):
        look: dict[str, Any] = {"marker": marker(int(preview.fates[:, fate].argmax()))} | _MARKS[fate]
        handle = Line2D([], [], linestyle="", color=theme.text, **look)
        entries.append((handle, f"{fate.name.lower()} {totals[fate]:,}"))
    if len(sample.links):
        entries.append((Line2D([], [], color=theme.muted, linewidth=0.6), "between parents"))
    add_legend(figure, [handle for handle, _ in entries], [name for _, name in entries], width=20)
    notes = []
    if len(points) < totals.sum():
        notes.append(f"A sample of {len(points):,} rows, in which small groups are over-represented.")
    if not placed.all():
        notes.append(f"{count_text(100 * (1 - placed.mean()))}% miss a value and are not drawn.")
    if hidden:
        notes.append(f"Far outliers not in view: {hidden}.")
    set_heading(figure, f"Rows after {preview.name.phrase}", " ".join(notes))
    return figure


def fitness_figure(preview: Preview, theme: Theme = LIGHT) -> ThemedFigure:
    if not preview.fitness:
        return message_figure("Only GA-SMOTE evolves a population, and only when it has rows to add.", theme)
    figure = new_figure(theme, _SIZE)
    axes = figure.subplots()
    best, mean = np.transpose(preview.fitness)
    lines = [
        *axes.plot(best, color=PLAIN, marker="o", markersize=3.5, drawstyle="steps-post"),
        *axes.plot(mean, color=PLAIN, linestyle="--"),
    ]
    axes.set(xlabel="Generation", ylabel="Fitness on held-out real rows")
    axes.locator_params(axis="x", integer=True)
    axes.grid(axis="y")
    add_legend(figure, lines, ["best", "mean"])
    note = "The search picks what suits these rows, so fitness is optimistic. Run the study to see the real gain."
    set_heading(figure, f"Evolution of {preview.name.phrase}", note)
    return figure


def _fill(fate: Fate, colours: Array) -> dict[str, Any]:
    opacity = {Fate.KEPT: 1, Fate.REMOVED: 0}.get(fate, 0.25)
    line = ":" if fate == Fate.REMOVED else "-"
    return {"facecolor": colours * [1, 1, 1, opacity], "edgecolor": colours, "hatch": _HATCHES[fate], "linestyle": line}


def leave_out_outliers(axes: Axes, points: Array) -> int:
    """A few far points would squeeze all the others into a dot. Returns how many are out of view."""
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    reach = np.where(high > low, high - low, np.inf)
    near = ((points >= low - reach) & (points <= high + reach)).all(axis=1)
    if not near.all():
        low, high = points[near].min(axis=0), points[near].max(axis=0)
        margin = np.where(high > low, 0.05 * (high - low), 0.5)
        across, up = zip(low - margin, high + margin, strict=True)
        axes.set(xlim=across, ylim=up)
    return int(np.count_nonzero(~near))
