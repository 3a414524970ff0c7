"""A study's cells laid out in a grid of panels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from ...evaluation.comparison import cells_of
from ...study.results import Cell, Results
from ...study.study import Study
from ..palette import NEUTRAL, remedy_colour
from .lettering import LINE, height_of, inches, letters, short
from .style import NORMAL, PAGE_HEIGHT, SMALL, Theme, ThemedFigure, new_figure, owner, widened

Panels = dict[str, dict[str, Cell | None]]  # By title, then by the name of each row.
_NAME_LETTERS, _NAME_LINES = 22, 4
_TICKS = 0.3  # Inches under a panel.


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
    theme: Theme,
    titles: Sequence[str],
    height: float,
    *,
    across: int = 3,
    width: float = 2.6,
    share: str = "x",
    names: Sequence[str] = (),
    least_width: float = 1.0,
    last_height: float | None = None,
) -> tuple[ThemedFigure, list[Axes]]:
    """A titled panel for each title, each `height` inches tall and, on screen, `width` wide.

    In print, as many stand side by side as get `least_width` inches, beside the rows' `names`. Panels that would
    overrun the page in one column take two. With `last_height`, the last panel has a row of its own.
    """
    margin = 0.15 + max((inches(_row_name(name)) for name in names), default=0.6)
    if theme.width:
        across = max(1, int((theme.width - margin) / (least_width + 0.12)))
    abreast = len(titles) - (last_height is not None)
    rows = math.ceil(abreast / across)
    columns = math.ceil(abreast / rows)
    heights = [height] * rows + ([] if last_height is None else [last_height])
    screen_width = max(7.2, 3 + width * columns)
    panel_width = ((theme.width or screen_width - 1.5) - margin) / columns - 0.12
    headings = [short(title, letters(panel_width), 5) for title in titles]
    tall = sum(heights) + (len(heights) * (0.1 + max(map(height_of, headings))) if any(titles) else 0)
    if theme.is_narrow and (tall > PAGE_HEIGHT - 1.2 or panel_width < least_width):
        wide = widened(theme)
        return panel_figure(
            wide, titles, height, share=share, names=names, least_width=least_width, last_height=last_height
        )
    figure = new_figure(theme, (screen_width, max(3.6, 1.5 + tall)), print_height=tall + 0.1)
    figure.panel_width = panel_width
    grid = figure.add_gridspec(len(heights), columns, height_ratios=[each - _TICKS for each in heights])
    places = [*range(abreast), rows * columns][: len(titles)]
    panels = [figure.add_subplot(grid[place]) for place in places]
    for axes, heading in zip(panels, headings, strict=True):
        axes.set_title(heading, fontsize=SMALL if theme.width else NORMAL, y=1, pad=4)  # With y, it is not measured.
        axes.tick_params(labelleft=is_leftmost(axes))
        if share and axes is not panels[0]:
            (axes.sharex if share == "x" else axes.sharey)(panels[0])
    return figure, panels


def name_shared_axis(panels: Sequence[Axes], text: str) -> None:
    """One label under all the panels."""
    figure, last = owner(panels[0]), panels[-1]
    columns = len(panels) if (grid := last.get_gridspec()) is None else grid.ncols
    label = short(text, letters(0.9 * columns * figure.panel_width + 0.1), 5)
    last.set_xlabel("\n".join(" " * len(label.split("\n"))))  # It keeps the room; a wider one would squeeze its panel.
    figure.grow(1.15 * height_of(label) + 0.05)
    last.annotate(
        label,
        (0.5, 0),
        (0, -19),
        xycoords=lambda _: Bbox.union([axes.bbox for axes in panels]),
        textcoords="offset points",
        ha="center",
        va="top",
        fontsize=NORMAL,
        annotation_clip=False,
    ).set_in_layout(False)


def cell_panels(
    theme: Theme, panels: Panels, bars: int, *, across: int = 3, width: float = 2.6, least_width: float = 1.0
) -> tuple[ThemedFigure, list[tuple[Axes, list[str], list[Cell | None]]]]:
    """Each panel's axes, row names and cells."""
    panels = {title: rows for title, rows in panels.items() if rows}
    names = [list(rows) for rows in panels.values()]
    cells = [list(rows.values()) for rows in panels.values()]
    own_names = names[-1] != names[0]  # The panel of own learners.
    figure, axes = panel_figure(
        theme,
        list(panels),
        row_height(names[0], bars),
        across=across,
        width=width,
        names=[*names[0], *names[-1]],
        least_width=least_width,
        last_height=row_height(names[-1], bars) if own_names else None,
    )
    return figure, list(zip(axes, names, cells, strict=True))


def is_leftmost(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is None or bool(place.is_first_col())


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Name the places 0, 1, … from the top down."""
    axes.set_yticks(range(len(names)), [_row_name(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def row_height(names: Sequence[str], bars: int = 1) -> float:
    """Inches that a panel with these rows needs."""
    text = max(height_of(_row_name(name)) for name in names)
    return len(names) * max(text + 0.06, LINE * bars / 0.84) + _TICKS


def _row_name(name: str) -> str:
    return short(name, _NAME_LETTERS, _NAME_LINES)
