"""The forest plot: each remedy's difference from no remedy, with its interval."""

from __future__ import annotations

from matplotlib.axes import Axes

from ...core.errors import StudyError
from ...core.wording import number_text
from ...evaluation.comparison import Comparison, against_baseline, marks_text
from ...evaluation.measure import Measure
from ...study.results import Cell, Results
from ..tables.cell_labels import caution_of
from .panels import Grid, cell_panels, name_rows, name_shared_axis
from .style import LIGHT, SMALL, Theme, ThemedFigure, set_heading


def forest_figure(results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    grid, family = Grid(results, dataset), against_baseline(results, measure, dataset)
    if not family:
        raise StudyError("Run the study with “No remedy” and at least one remedy to see this.")
    tests: dict[Cell | None, Comparison] = {test.cell: test for test in family}
    shown = {title: rows for title, rows in grid.by_remedy().items() if any(cell in tests for cell in rows.values())}
    figure, panels = cell_panels(theme, shown, 1, least_width=1.5)
    for axes, names, cells in panels:
        axes.axvline(0, color=theme.text, linewidth=0.8)
        for place, cell in enumerate(cells):
            if test := tests.get(cell):
                _draw_difference(axes, test, place, grid.colour(test.cell.remedy))
        name_rows(axes, names)
        axes.spines["left"].set_visible(False)
        axes.locator_params(axis="x", nbins=max(2, int((figure.panel_width - 0.6) / 0.5)), steps=[1, 2, 5, 10])
    measured = measure.title(grid.cells[0].holdout.minority)
    name_shared_axis(figure.axes, f"{measured}: difference from no remedy")
    notes = [f"Lines are 95% intervals. {'Right' if measure.sign > 0 else 'Left'} of zero is better."]
    notes += [marks_text(results, family)] if any(not test.untested for test in family) else []
    notes += [f"No line: {why}." for why in dict.fromkeys(test.untested for test in family) if why]
    notes += ["An own learner is set against the best classifier with no remedy."] if grid.own_learners else []
    title = f"{measured}: difference from no remedy on {grid.cells[0].dataset}"
    opening = f"{measured} with each remedy, minus that of the same classifier with no remedy."
    set_heading(figure, title, " ".join(notes), caution_of(grid.cells), opening=opening)
    return figure


def _draw_difference(axes: Axes, test: Comparison, place: int, colour: str) -> None:
    axes.plot([test.low, test.high], [place, place], color=colour, linewidth=1.8)
    axes.plot(test.difference, place, "o", color=colour, markersize=5)
    axes.annotate(
        f"{number_text(test.difference, signed=True)} {test.mark}".strip(),
        (1, place),  # In a column beside the panel, clear of every line.
        xytext=(3, 0),
        xycoords=("axes fraction", "data"),
        textcoords="offset points",
        va="center",
        fontsize=SMALL,
    )
