"""Rows as points: two attributes, a matrix of several, or a projection of all."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ...core.arrays import Array
from ...core.errors import StudyError
from ...core.wording import count_text
from ...learning.selection import best_attributes
from ...study.results import Cell, cell_phrase
from ..palette import class_colour
from ..tables.cell_labels import caution_of
from .cloud import Cloud
from .lettering import letters, short, wraps
from .marks import dashes, marker
from .resampling import leave_out_outliers
from .style import LIGHT, SMALL, Theme, ThemedFigure, add_legend, new_figure, set_heading, widened

_MOST_IN_LEGEND = 12  # Colours and markers repeat after so many classes.
_LAYERS = 4


def scatter_figure(cloud: Cloud, x: str, y: str, cell: Cell | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    if not x:
        raise StudyError("A scatter plot needs an attribute that is not text.")
    figure = new_figure(theme, (7.6, 5))
    axes = figure.subplots()
    _draw_points(axes, cloud, cloud.values(x), cloud.values(y), theme)
    _name_axis(axes.xaxis, cloud, x, *((4, 40) if theme.is_narrow else (8, 72)))
    _name_axis(axes.yaxis, cloud, y, 12, 32)
    return _finished(figure, cloud, cell, f"{y} against {x}", _spread_note(cloud, (x, y)))


def scatter_matrix_figure(cloud: Cloud, size: int = 4, cell: Cell | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    """Of the attributes that, each alone, tell most about the class."""
    real = cloud.real
    numeric, nominal = best_attributes(real, np.arange(len(real)), size)
    names = [*(real.schema.numeric[j] for j in numeric), *(real.schema.nominal[j] for j in nominal)]
    if len(names) < 2:
        raise StudyError("A scatter matrix needs at least two attributes.")
    theme = widened(theme) if len(names) > 2 else theme
    on_screen = max(7.2, 2.6 + 1.4 * len(names)), max(4.5, 1.2 + 1.15 * len(names))
    figure = new_figure(theme, on_screen, print_height=0.9 * (theme.width or 0))
    room = letters(((theme.width or on_screen[0]) - 1.4) / len(names)) - 2
    ticks = 3 if room > 12 else 2
    grid = figure.subplots(len(names), len(names), sharex="col", squeeze=False)
    values = [cloud.values(name) for name in names]
    for i, j in np.ndindex(grid.shape):
        axes: Axes = grid[i][j]
        if i == j:
            _draw_histograms(axes, cloud, values[j][: len(real)], cloud.levels(names[j]))
        else:
            if axes is not (first := grid[i][int(i == 0)]):
                axes.sharey(first)
            _draw_points(axes, cloud, values[j], values[i], theme, scale=0.5)
            _name_axis(axes.yaxis, cloud, names[i], ticks, room)
        _name_axis(axes.xaxis, cloud, names[j], ticks, room)
        axes.set_ylabel(short(names[i], room, 4), fontsize=SMALL)
        axes.xaxis.label.set_fontsize(SMALL)
        axes.label_outer()
    title = f"The {len(names)} attributes that tell most about the class, pair by pair"
    note = f"The diagonal shows each class's own distribution. {_spread_note(cloud, names)}".strip()
    return _finished(figure, cloud, cell, title, note, lines=True)


def projection_figure(cloud: Cloud, cell: Cell | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    points, shares = cloud.projected()
    figure = new_figure(theme, (7.6, 5))
    axes = figure.subplots()
    _draw_points(axes, cloud, points[:, 0], points[:, 1], theme)
    for axis, order, share in zip((axes.xaxis, axes.yaxis), ("First", "Second"), shares, strict=True):
        label = f"{order} principal component\n({count_text(100 * share, 0)}% of variance)"
        axis.set_label_text(label if theme.width else label.replace("\n", " "))
    hidden = leave_out_outliers(axes, points)
    note = f"Far outliers not in view: {hidden}." if hidden else ""
    return _finished(figure, cloud, cell, "The rows on the first two principal components of all attributes", note)


def _spread_note(cloud: Cloud, names: Sequence[str]) -> str:
    return "Equal values are spread a little, so that every row shows." if any(map(cloud.is_spread, names)) else ""


def _draw_points(axes: Axes, cloud: Cloud, x: Array, y: Array, theme: Theme, scale: float = 1) -> None:
    real = cloud.real
    size = (scale * (0.7 if theme.is_narrow else 1) * float(np.clip(10_000 / len(x), 8, 24))) ** 0.5
    many = len(x) > 1500  # As an image within a vector file, which stays small and quick to open.

    def draw(rows: Array, **style: Any) -> None:
        axes.plot(x[rows], y[rows], linestyle="none", rasterized=many, **style)

    def draw_classes(rows: Array, classes: Array, **style: Any) -> None:
        looks = classes % _MOST_IN_LEGEND
        for look in np.unique(looks).tolist():
            draw(rows[looks == look], color=class_colour(look), marker=marker(look), markersize=size, **style)

    if cloud.synthetic is not None:
        draw_classes(np.arange(len(real), len(x)), cloud.synthetic.y, fillstyle="none", markeredgewidth=0.6, alpha=0.7)
    # Drawn class by class in one go, the last would hide the others.
    for rows in np.array_split(np.random.default_rng(0).permutation(len(real)), _LAYERS):
        draw_classes(rows, real.y[rows], markeredgewidth=0, alpha=0.8)
    if cloud.wrong is not None:
        cross = {"markersize": 1.6 * size, "markeredgewidth": 0.5}  # Thin, so that the class shows.
        draw(np.flatnonzero(cloud.wrong), marker="x", color=theme.text, **cross)


def _draw_histograms(axes: Axes, cloud: Cloud, values: Array, levels: Sequence[str] | None) -> None:
    known = ~np.isnan(values)
    span = (values[known].min(), values[known].max()) if known.any() else (0, 1)
    pad = 0 if span[1] - span[0] > abs(span[1]) * 1e-9 else max(abs(span[1]) / 100, 0.5)
    edges = np.arange(len(levels) + 1) - 0.5 if levels else np.linspace(span[0] - pad, span[1] + pad, 17)
    for label in np.unique(cloud.real.y[known])[: 3 * _MOST_IN_LEGEND]:
        counts = np.histogram(values[known & (cloud.real.y == label)], edges)[0]
        axes.stairs(counts / counts.sum(), edges, color=class_colour(label), linestyle=dashes(label), linewidth=1.1)
    axes.set_yticks([])


def _name_axis(axis: Axis, cloud: Cloud, name: str, ticks: int, width: int) -> None:
    axis.set_label_text(short(name, width, 4))
    if levels := cloud.levels(name):
        step = 1 + (len(levels) - 1) // ticks
        room = max(6, width // (min(len(levels), ticks) if isinstance(axis, XAxis) else 2))
        shown = levels[::step]
        fit = all(wraps(level, room, 3) for level in shown)
        texts = [short(level, room, 3) if fit else short(level, 14) for level in shown]
        axis.set_ticks(range(0, len(levels), step), texts, rotation=90 if isinstance(axis, XAxis) and not fit else 0)
    elif name in cloud.real.schema.dates:
        epoch = datetime.fromtimestamp(0, UTC)
        axis.set_major_locator(MaxNLocator(min(ticks - 1, 4)))
        axis.set_major_formatter(
            FuncFormatter(lambda at, _: f"{epoch + timedelta(seconds=np.clip(at, -6e10, 2.5e11)):%Y-%m-%d}")
        )
    else:
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=cloud.is_spread(name)))


def _finished(
    figure: ThemedFigure, cloud: Cloud, cell: Cell | None, title: str, note: str = "", *, lines: bool = False
) -> ThemedFigure:
    """`lines` says that classes are also drawn as lines."""
    labels, theme = cloud.real.schema.labels, figure.theme
    entries: list[tuple[dict[str, Any], str]] = [
        ({"marker": marker(j), "color": class_colour(j), "linestyle": dashes(j) if lines else "none"}, label)
        for j, label in enumerate(labels[:_MOST_IN_LEGEND])
    ]
    notes = [note]
    if len(labels) > _MOST_IN_LEGEND:
        notes.append(f"The legend names {_MOST_IN_LEGEND} of {len(labels)} classes.")
    if len(cloud.real) < cloud.rows:
        notes.append(f"{len(cloud.real):,} of {cloud.rows:,} rows are drawn; small classes lose rows last.")
    if cloud.synthetic is not None and cell is not None:
        if len(cloud.synthetic):
            hollow = {"marker": marker(int(cloud.synthetic.y[0])), "fillstyle": "none", "color": theme.muted, "ls": ""}
            entries.append((hollow, "synthetic"))
            notes.append(f"Hollow marks are synthetic rows, made by {cell.remedy_name.phrase} from all rows.")
        else:
            notes.append(f"{cell.remedy_name.title} makes no synthetic rows.")
    if cloud.wrong is not None and cell is not None:
        entries.append(({"marker": "x", "color": theme.text, "ls": ""}, "misclassified"))
        notes.append(f"A cross marks a row that {cell_phrase(cell)} misclassified when it was tested.")
    handles = [Line2D([], [], **style) for style, _ in entries]
    add_legend(figure, handles, [name for _, name in entries])
    set_heading(figure, title, " ".join(filter(None, notes)), caution_of([cell] if cell else [], as_in_file=True))
    return figure
