"""Figures that set the cells of one data set side by side."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from ...core.errors import StudyError
from ...core.wording import listed, number_text
from ...evaluation.comparison import Comparison, against_baseline, has_folds, marks_text
from ...evaluation.measure import Measure
from ...study.results import LEAKY, Cell, Results
from ..palette import METRIC_COLOURS, NEUTRAL, PLAIN, WARNING, class_colour
from ..tables.cell_labels import caution_of
from ..tables.comparisons import comparison_table, leaky_twin
from .bars import Bars, bars_legend, draw_bars, grouped_bars, guide_style
from .heat import heat_map
from .panels import Grid, cell_panels, name_rows, name_shared_axis, panel_figure, row_height
from .style import LIGHT, Theme, ThemedFigure, set_heading

_OWN_LEARNERS = "A remedy with its own learner is set against the best classifier with no remedy."
_NEEDS_BASELINE = "Run the study with “No remedy” and at least one remedy to see this."


def metric_bars_figure(
    results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    """Groups for a small grid; a panel for each classifier for a large one, or with leaky scores."""
    grid = Grid(results, dataset)
    holdout, with_leaks = grid.cells[0].holdout, any(map(leaky_twin, grid.cells))
    tests = against_baseline(results, measure, dataset)
    marks: dict[Cell | None, str] = {test.cell: test.mark for test in tests}
    title = measure.title(holdout.minority)
    guide = holdout.majority_accuracy if measure.entry.beside_majority else None

    def bars(name: str, colour: str, cells: Sequence[Cell | None]) -> Bars:
        signs = [marks.get(cell, "") for cell in cells]
        return Bars(name, colour, _each(cells, measure.pooled), _each(cells, measure.spread), signs)

    if len(grid.remedies) <= 6 and len(grid.classifiers) <= 7 and not with_leaks and not grid.own_learners:
        series = [
            bars(grid.name(r), grid.colour(r), [grid.cell(r, c) for c in grid.classifiers]) for r in grid.remedies
        ]
        figure = grouped_bars(theme, grid.names(grid.classifiers), series, title, guide)
    else:
        figure, panels = cell_panels(theme, grid.by_classifier(), 1 + with_leaks, across=6, width=1.45)
        for axes, names, cells in panels:
            twins = [cell and leaky_twin(cell) for cell in cells]
            series = [bars("Honest", PLAIN, cells)]
            if with_leaks:
                series.append(bars(LEAKY, WARNING, twins))
            draw_bars(axes, names, series, theme, upright=False, guide=guide)
        name_shared_axis(figure.axes, title)
        series = series if with_leaks else []
    lines = [] if guide is None else [_majority_key(theme)]
    if series or lines:
        bars_legend(figure, series, *lines)
    notes = ["Lines show ± one standard deviation over the folds."] if has_folds(holdout) else []
    notes += [_marks_note(results, grid, tests)]
    opening = f"{title} of each classifier under each remedy."
    set_heading(figure, f"{title} on {grid.cells[0].dataset}", " ".join(notes), caution_of(grid.cells), opening=opening)
    return figure


def heat_map_figure(
    results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    table = comparison_table(results, measure, dataset)
    names = [row[0].text for row in table.rows]
    fields = [row[1:] for row in table.rows]
    values = np.array(
        [[math.nan if f.tone == "leaky" else measure.sign * float(f.value) for f in row] for row in fields]
    )
    marks = {"better": " ▲", "worse": " ▼", "leaky": " leaky"}
    texts = [
        [f.text if math.isnan(float(f.value)) else number_text(float(f.value)) + marks.get(f.tone, "") for f in row]
        for row in fields
    ]
    known = values[~np.isnan(values)]
    shades = (values - known.min()) / (np.ptp(known) or 1) if len(known) else values
    figure = heat_map(shades, texts, names, table.columns[1:], theme)
    grid = Grid(results, dataset)
    notes = ["The stronger the colour, the better."]
    notes += [_marks_note(results, grid, against_baseline(results, measure, dataset))]
    if any(field.tone == "leaky" for row in fields for field in row):
        notes.append("Leaky: resampled before the split.")
    title = table.title.removesuffix(f" ({table.caution})")
    opening = f"{measure.title(grid.cells[0].holdout.minority)} of each remedy (rows) with each classifier (columns)."
    set_heading(figure, title, " ".join(filter(None, notes)), table.caution, opening=opening)
    return figure


def before_after_figure(
    results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    grid, tests = Grid(results, dataset), against_baseline(results, measure, dataset)
    if not tests:
        raise StudyError(_NEEDS_BASELINE)
    by_cell: dict[Cell | None, Comparison] = {test.cell: test for test in tests}
    tested = {title: rows for title, rows in grid.by_remedy().items() if any(cell in by_cell for cell in rows.values())}
    figure, panels = cell_panels(theme, tested, 2)
    for axes, names, cells in panels:
        pairs = [by_cell.get(cell) for cell in cells]
        before = _each((test.reference if test else None for test in pairs), measure.pooled)
        after = Bars("With the remedy", PLAIN, _each(cells, measure.pooled), marks=[t.mark if t else "" for t in pairs])
        series = [Bars("Without", NEUTRAL, before), after]
        draw_bars(axes, names, series, theme, upright=False)
    bars_legend(figure, series)
    measured = measure.title(grid.cells[0].holdout.minority)
    name_shared_axis(figure.axes, measured)
    note = _marks_note(results, grid, tests) or (_OWN_LEARNERS if grid.own_learners else "")
    opening = f"{measured} of each classifier without and with each remedy."
    set_heading(figure, f"{measured} before and after each remedy", note, caution_of(grid.cells), opening=opening)
    return figure


def accuracy_and_f_figure(results: Results, dataset: str | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    grid = Grid(results, dataset)
    holdout = grid.cells[0].holdout
    shown = [(Measure("accuracy"), PLAIN)]
    shown += [
        (Measure("f1", holdout.labels[j]), class_colour(j)) for j in dict.fromkeys((holdout.positive, holdout.majority))
    ]
    figure, panels = cell_panels(theme, grid.by_remedy(), 3, width=2.3)
    for axes, names, cells in panels:
        series = [Bars(measure.title(), colour, _each(cells, measure.pooled)) for measure, colour in shown]
        axes.update_datalim([(1, 0)])
        draw_bars(axes, names, series, theme, upright=False, guide=holdout.majority_accuracy)
    bars_legend(figure, series, _majority_key(theme))
    whose = listed([f"'{measure.label}'" for measure, _ in shown[1:]])
    opening = (
        f"Accuracy beside the F-measure of {whose}, for each classifier under each remedy. "
        f"The dashed line is the accuracy of always answering '{holdout.labels[holdout.majority]}'."
    )
    set_heading(figure, "Accuracy beside F-measure", caution=caution_of(grid.cells), opening=opening)
    return figure


def trade_figure(
    results: Results, label: str | None = None, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    grid = Grid(results, dataset)
    measures = Measure("recall", label), Measure("precision", label)
    plain = {c: cell for c in grid.classifiers if (cell := grid.cell(grid.baseline or "", c))}
    remedies = [r for r in grid.remedies if r != grid.baseline and any(grid.cell(r, c) for c in plain)]
    if not remedies:
        raise StudyError(_NEEDS_BASELINE)
    names, across = grid.names(remedies), 3 if len(remedies) < 6 else 6
    figure, panels = panel_figure(theme, grid.names(plain), row_height(names, 2), across=across, width=2, names=names)
    for axes, (classifier, reference) in zip(panels, plain.items(), strict=True):
        cells = [grid.cell(remedy, classifier) for remedy in remedies]
        series = [
            Bars(
                m.entry.title,
                METRIC_COLOURS[m.metric],
                [m.pooled(cell) - m.pooled(reference) if cell else None for cell in cells],
            )
            for m in measures
        ]
        draw_bars(axes, names, series, theme, upright=False)
        axes.axvline(0, color=theme.muted, linewidth=0.8)
        axes.spines["left"].set_visible(False)
    bars_legend(figure, series)
    name_shared_axis(panels, "Change from no remedy")
    note = "Each remedy is set against the same classifier with no remedy."
    if any(math.isnan(m.pooled(cell)) for m in measures for cell in grid.cells):
        note += " A ? means that the class was never predicted, or has no tested row."
    whose = label or grid.cells[0].holdout.minority
    opening = f"Change in the recall and precision of '{whose}' that each remedy brings."
    set_heading(figure, f"Change in recall and precision ({whose})", note, caution_of(grid.cells), opening=opening)
    return figure


def fold_spread_figure(
    results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    grid = Grid(results, dataset)
    holdout = grid.cells[0].holdout
    if not has_folds(holdout):
        raise StudyError("A split or a test file has no folds. Use cross-validation to see their spread.")
    figure, panels = cell_panels(theme, grid.by_classifier(), 1, across=3 if len(grid.remedies) < 6 else 6, width=2)
    jitter = np.random.default_rng(0).uniform(-0.22, 0.22, holdout.train_sizes.size)
    for axes, names, cells in panels:
        for place, cell in enumerate(cells):
            if cell is not None:
                values = measure.by_fold(cell)
                if not np.isnan(values).all():
                    low, high = np.nanpercentile(values, [25, 75])
                    axes.barh(place, high - low, 0.66, low, color=grid.colour(cell.remedy), alpha=0.22, linewidth=0)
                axes.plot(
                    values, place + jitter, "o", markersize=3.2, markeredgewidth=0, color=grid.colour(cell.remedy)
                )
                axes.vlines(measure.pooled(cell), place - 0.38, place + 0.38, color=theme.text, linewidth=1.4)
        axes.use_sticky_edges = False
        name_rows(axes, names)
        axes.locator_params(axis="x", nbins=max(2, int(figure.panel_width / 0.45)), steps=[1, 2, 5, 10])
    name_shared_axis(figure.axes, measure.title(holdout.minority))
    note = "A dot marks each fold, a band their middle half, and a line the value over all tested rows."
    set_heading(figure, f"{measure.title(holdout.minority)} in each fold", note, caution_of(grid.cells))
    return figure


def _each(cells: Iterable[Cell | None], value: Callable[[Cell], float]) -> list[float | None]:
    return [None if cell is None else value(cell) for cell in cells]


def _majority_key(theme: Theme) -> tuple[Artist, str]:
    return Line2D([], [], **guide_style(theme)), "Always the majority"


def _marks_note(results: Results, grid: Grid, tests: Sequence[Comparison]) -> str:
    if not any(test.mark for test in tests):
        return ""
    note = f"Against the same classifier with no remedy: {marks_text(results, tests)}"
    return f"{note} {_OWN_LEARNERS}" if grid.own_learners else note
