"""Layouts that several figures share: a grid of panels, and groups of bars."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ...core.wording import number_text
from ...evaluation.comparison import cells_of
from ...study.results import Cell, Results
from ...study.study import Study
from ..palette import NEUTRAL, remedy_colour
from .style import NORMAL, SMALL, Theme, ThemedFigure, add_legend, new_figure, short

Panels = dict[str, dict[str, Cell | None]]  # By title, then by the name of each row.


@dataclass(frozen=True)
class Bars:
    """One bar in each group."""

    name: str
    colour: str
    values: Sequence[float | None]  # None draws nothing, and NaN a question mark.
    errors: Sequence[float | None] | None = None
    marks: Sequence[str] | None = None

    @property
    def patch(self) -> Patch:
        return Patch(color=self.colour, linewidth=0)


class Grid:
    """The cells that succeeded on one data set, by remedy and classifier."""

    def __init__(self, results: Results, dataset: str | None) -> None:
        self.cells = cells_of(results, dataset)
        self.baseline = results.study.baseline
        self.remedies = list(dict.fromkeys(cell.remedy for cell in self.cells))
        self.classifiers = list(dict.fromkeys(cell.classifier for cell in self.cells if cell.classifier is not None))
        self.own_learners = {cell.remedy: cell for cell in self.cells if cell.classifier is None}
        self._by_names = {(cell.remedy, cell.classifier): cell for cell in self.cells}
        self.study = results.study

    def cell(self, remedy: str, classifier: str) -> Cell | None:
        return self._by_names.get((remedy, classifier))

    def by_classifier(self) -> Panels:
        """Each classifier's cells, by remedy."""
        remedies = [remedy for remedy in self.remedies if remedy not in self.own_learners]
        panels = {self.name(c): {self.name(r): self.cell(r, c) for r in remedies} for c in self.classifiers}
        return panels | self._own_learner_panel()

    def by_remedy(self) -> Panels:
        """Each remedy's cells, by classifier."""
        panels = {
            self.name(r): {self.name(c): self.cell(r, c) for c in self.classifiers}
            for r in self.remedies
            if r not in self.own_learners
        }
        return panels | self._own_learner_panel()

    def _own_learner_panel(self) -> Panels:
        cells: dict[str, Cell | None] = {self.name(remedy): cell for remedy, cell in self.own_learners.items()}
        return {self.name(None): cells} if cells else {}

    def name(self, method: str | None) -> str:
        return self.study.name_of(method).title

    def names(self, methods: Iterable[str]) -> list[str]:
        return [self.name(method) for method in methods]

    def colour(self, remedy: str) -> str:
        return colour_of(self.study, remedy)


def colour_of(study: Study, remedy: str) -> str:
    """The same in every figure of the study."""
    others = [each for each in study.remedies if each != study.baseline]
    return remedy_colour(others.index(remedy)) if remedy in others else NEUTRAL


def panel_figure(
    theme: Theme, titles: Sequence[str], height: float, *, across: int = 3, width: float = 2.6, share: str = "x"
) -> tuple[ThemedFigure, list[Axes]]:
    """A titled panel for each title, each `height` inches tall."""
    rows = math.ceil(len(titles) / across)
    columns = math.ceil(len(titles) / rows)
    figure = new_figure(theme, (max(7.2, 3 + width * columns), max(3.6, 1.2 + rows * (height + 0.5))))
    grid = figure.subplots(rows, columns, squeeze=False)
    panels = list(grid.ravel())
    for spare in panels[len(titles) :]:
        spare.remove()
    for axes, title in zip(panels, titles, strict=False):
        axes.set_title(short(title, int(width * 11) if columns > 1 else 60), fontsize=NORMAL)
        axes.tick_params(labelleft=is_leftmost(axes))
        if axes is not panels[0]:
            (axes.sharex if share == "x" else axes.sharey)(panels[0])
    return figure, panels[: len(titles)]


def cell_panels(
    theme: Theme, panels: Panels, bars: int, *, across: int = 3, width: float = 2.6
) -> tuple[ThemedFigure, list[tuple[Axes, list[str], list[Cell | None]]]]:
    """Each panel's axes, row names and cells. A short panel gets blank rows, so that all bars are equally thick."""
    most = max(map(len, panels.values()))
    names = [[*rows, *[""] * (most - len(rows))] for rows in panels.values()]
    cells = [[*rows.values(), *[None] * (most - len(rows))] for rows in panels.values()]
    height = max(row_height(each, bars) for each in names)
    figure, axes = panel_figure(theme, list(panels), height, across=across, width=width)
    if any(cell and cell.classifier is None for cell in cells[-1]):  # Its rows have other names than the rest.
        axes[-1].tick_params(labelleft=True)
    return figure, list(zip(axes, names, cells, strict=True))


def is_leftmost(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is None or bool(place.is_first_col())


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Name the places 0, 1, … from the top down."""
    axes.set_yticks(range(len(names)), [short(name, 30) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def row_height(names: Sequence[str], bars: int = 1) -> float:
    """Inches that a panel with these rows needs."""
    lines = max(short(name, 30).count("\n") + 1 for name in names)
    return len(names) * max(0.1 + 0.14 * lines, 0.08 + 0.14 * bars) + 0.3


def draw_bars(axes: Axes, groups: Sequence[str], series: Sequence[Bars], theme: Theme, *, upright: bool) -> None:
    """Bars in groups, each with its value where there is room for it."""
    axes.update_datalim([(0, 0)])
    thickness = min(0.8 / len(series), 0.6)
    crowded = upright and len(groups) * len(series) > 18
    for number, bars in enumerate(series):
        places = np.arange(len(groups)) + (number - (len(series) - 1) / 2) * thickness
        values = np.array(bars.values, dtype=float)
        errors = np.zeros(len(groups)) if bars.errors is None else np.nan_to_num(np.array(bars.errors, dtype=float))
        shown = ~np.isnan(values)
        (axes.bar if upright else axes.barh)(places[shown], values[shown], thickness * 0.92, color=bars.colour)
        if errors.any():
            whiskers = axes.vlines if upright else axes.hlines
            whiskers(places[shown], (values - errors)[shown], (values + errors)[shown], color=theme.text, linewidth=0.7)
        for j in (j for j, value in enumerate(bars.values) if value is not None):
            text = " ".join(filter(None, [number_text(values[j], 2), bars.marks[j] if bars.marks else ""]))
            end = values[j] + math.copysign(errors[j], values[j]) if shown[j] else 0
            _label_bar(axes, text, places[j], end, upright, crowded)
    if upright:
        axes.set_xticks(range(len(groups)), [short(name, max(9, 70 // len(groups)), 3) for name in groups])
        axes.set_xlim(-0.6, len(groups) - 0.4)
        axes.tick_params(axis="x", length=0)
        axes.grid(axis="y")
        axes.margins(y=0.18 if crowded else 0.12)
    else:
        name_rows(axes, groups)
        axes.margins(x=0.3)


def _label_bar(axes: Axes, text: str, place: float, end: float, upright: bool, turned: bool) -> None:
    outward = 2 if end >= 0 else -2
    axes.annotate(
        text.replace(" ", "\n") if upright and not turned else text,
        (place, end) if upright else (end, place),
        xytext=(0, outward) if upright else (outward, 0),
        textcoords="offset points",
        ha="center" if upright else "left" if end >= 0 else "right",
        va="center" if not upright else "bottom" if end >= 0 else "top",
        rotation=90 if turned else 0,
        fontsize=SMALL - 1.5,
        bbox={"facecolor": axes.get_facecolor(), "linewidth": 0, "pad": 0.3},
    ).set_in_layout(False)


def bars_legend(figure: ThemedFigure, series: Sequence[Bars], *more: tuple[Artist, str]) -> None:
    entries = [*((bars.patch, bars.name) for bars in series), *more]
    add_legend(figure, [handle for handle, _ in entries], [name for _, name in entries])
