"""Groups of bars, each with its value written where no line crosses it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ...core.wording import number_text
from .lettering import inches, letters, short, wraps
from .marks import hatches
from .panels import name_rows, name_shared_axis, panel_figure, row_height
from .style import SMALL, Theme, ThemedFigure, add_legend, new_figure, owner

_VALUE = 0.28  # Inches across a value such as 0.72.


@dataclass(frozen=True)
class Bars:
    """One bar in each group."""

    name: str
    colour: str
    values: Sequence[float | None]  # None draws nothing, and NaN a question mark.
    errors: Sequence[float | None] | None = None
    marks: Sequence[str] | None = None


def grouped_bars(
    theme: Theme, groups: Sequence[str], series: Sequence[Bars], measured: str, guide: float | None = None
) -> ThemedFigure:
    """Upright where the names and values have room, and otherwise on their side."""
    room = _group_width(theme, len(groups))
    if 0.84 * room >= len(series) * _VALUE and all(wraps(name, letters(room), 3) for name in groups):
        figure = new_figure(theme, (8.4, 4.4), print_height=2.9)
        axes = figure.subplots()
        draw_bars(axes, groups, series, theme, upright=True, guide=guide)
        axes.set_ylabel(short(measured, 32, 3))
    else:
        figure, panels = panel_figure(theme, [""], row_height(groups, len(series)), names=groups, width=5)
        draw_bars(panels[0], groups, series, theme, upright=False, guide=guide)
        name_shared_axis(panels, measured)
    return figure


def draw_bars(
    axes: Axes,
    groups: Sequence[str],
    series: Sequence[Bars],
    theme: Theme,
    *,
    upright: bool,
    guide: float | None = None,
) -> None:
    """`guide` is a value at which to draw a dashed line."""
    thickness, room = min(0.84 / len(series), 0.6), _group_width(theme, len(groups))
    labels: list[tuple[str, float, float]] = []
    for number, (bars, fill) in enumerate(zip(series, _fills(series, theme), strict=True)):
        places = np.arange(len(groups)) + (number - (len(series) - 1) / 2) * thickness
        values = np.array(bars.values, dtype=float)
        errors = np.zeros(len(groups)) if bars.errors is None else np.nan_to_num(np.array(bars.errors, dtype=float))
        shown = ~np.isnan(values)
        (axes.bar if upright else axes.barh)(places[shown], values[shown], thickness * 0.92, **fill)
        if errors.any():
            whiskers = axes.vlines if upright else axes.hlines
            whiskers(places[shown], (values - errors)[shown], (values + errors)[shown], color=theme.text, linewidth=0.7)
        for j in (j for j, value in enumerate(bars.values) if value is not None):
            text = " ".join(filter(None, [number_text(values[j], 2), bars.marks[j] if bars.marks else ""]))
            labels.append((text, places[j], max(values[j] + errors[j], 0) if shown[j] else 0))
    if guide is not None:
        (axes.axhline if upright else axes.axvline)(guide, **guide_style(theme), zorder=0.8)
    axes.update_datalim([(0, 0)])
    if upright:
        axes.set_xticks(range(len(groups)), [short(name, letters(room), 3) for name in groups])
        axes.set_xlim(-0.55, len(groups) - 0.45)
        axes.tick_params(axis="x", length=0)
        axes.margins(y=0.15)
        reach = 0.15 * axes.dataLim.height
    else:
        name_rows(axes, groups)
        reach = leave_room(axes, [text for text, _, _ in labels])
    for text, place, end in labels:
        _label_bar(axes, text, place, guide if guide is not None and end <= guide < end + reach else end, upright)


def leave_room(axes: Axes, texts: Sequence[str]) -> float:
    """Stretch the axis so that these texts fit right of the longest bar. Returns the values that a text spans."""
    shared = axes.get_shared_x_axes().get_siblings(axes)
    spans = [each.dataLim.intervalx for each in shared if each.has_data()]
    low, high = min([0, *(span[0] for span in spans)]), max([0, *(span[1] for span in spans)])
    high = high if high > low else 1
    width = owner(axes).panel_width
    text = min(max(map(inches, texts), default=0) + 0.06, 0.65 * width)
    reach = (high - low) * text / (width - text)
    right = high + reach if axes.get_autoscalex_on() else max(high + reach, axes.get_xlim()[1])
    steps = int(np.clip((width - text) / (0.5 if high < 1000 else 0.75), 1, 5))
    ticks = np.array(MaxNLocator(steps, steps=[1, 2, 5, 10], integer=high > 3).tick_values(low, high))
    axes.set_xticks(ticks[(ticks >= low) & (ticks <= high + reach / 2)])
    axes.set_xlim(1.05 * low, right)
    axes.grid(False)
    return float(reach)


def guide_style(theme: Theme) -> dict[str, Any]:
    return {"color": theme.muted, "linestyle": "--", "linewidth": 0.9}


def bars_legend(figure: ThemedFigure, series: Sequence[Bars], *more: tuple[Artist, str]) -> None:
    patches = [Patch(**fill) for fill in _fills(series, figure.theme)]
    entries = [*zip(patches, (bars.name for bars in series), strict=True), *more]
    add_legend(figure, [handle for handle, _ in entries], [name for _, name in entries])


def _fills(series: Sequence[Bars], theme: Theme) -> list[dict[str, Any]]:
    colours = [bars.colour for bars in series]
    return [
        {"facecolor": colour, "hatch": hatch, "edgecolor": theme.background, "linewidth": 0, "hatch_linewidth": 0.6}
        for colour, hatch in zip(colours, hatches(colours), strict=True)
    ]


def _group_width(theme: Theme, groups: int) -> float:
    return ((theme.width or 6.8) - 0.75) / (groups + 0.1)


def _label_bar(axes: Axes, text: str, place: float, end: float, upright: bool) -> None:
    """A bar below zero has its value on the other side of zero, where its row is empty."""
    axes.annotate(
        "\n".join(reversed(text.split())) if upright else text,
        (place, end) if upright else (end, place),
        xytext=(0, 2) if upright else (2.5, -0.5),
        textcoords="offset points",
        ha="center" if upright else "left",
        va="bottom" if upright else "center",
        fontsize=SMALL,
        annotation_clip=False,
    ).set_in_layout(False)
