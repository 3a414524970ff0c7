"""Figures that set the cells of one data set side by side."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from ...core.errors import StudyError
from ...core.wording import number_text
from ...evaluation.comparison import Comparison, against_baseline, has_folds
from ...evaluation.measure import Measure
from ...study.results import LEAKY, Cell, Results
from ..palette import METRIC_COLOURS, NEUTRAL, PLAIN, WARNING, class_colour
from ..tables.comparisons import caution_of, comparison_table, leaky_twin
from .heat import draw_heat_map
from .panels import Bars, Grid, bars_legend, cell_panels, draw_bars, name_rows, panel_figure, row_height
from .style import LIGHT, Theme, ThemedFigure, new_figure, set_heading, short

_MARKS = "▲ better, ▼ worse than no remedy, beyond noise."
_NEEDS_BASELINE = "Run the study with “No remedy” and at least one remedy to see this."


def metric_bars_figure(
    results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    """Upright groups for a small grid; a panel for each classifier for a large one, or with leaky scores."""
    grid = Grid(results, dataset)
    holdout, with_leaks = grid.cells[0].holdout, any(map(leaky_twin, grid.cells))
    marks: dict[Cell | None, str] = {test.cell: test.mark for test in against_baseline(results, measure, dataset)}
    title = measure.title(holdout.minority)

    def bars(name: str, colour: str, cells: Sequence[Cell | None]) -> Bars:
        signs = [marks.get(cell, "") for cell in cells]
        return Bars(name, colour, _each(cells, measure.pooled), _each(cells, measure.spread), signs)

    if len(grid.remedies) <= 6 and len(grid.classifiers) <= 7 and not with_leaks and not grid.own_learners:
        figure = new_figure(theme, (8.4, 4.4))
        axes = figure.subplots()
        series = [
            bars(grid.name(r), grid.colour(r), [grid.cell(r, c) for c in grid.classifiers]) for r in grid.remedies
        ]
        draw_bars(axes, grid.names(grid.classifiers), series, theme, upright=True)
        axes.set_ylabel(short(title, 40))
        rules = [axes.axhline]
    else:
        figure, panels = cell_panels(theme, grid.by_classifier(), 1 + with_leaks, across=6, width=1.45)
        for axes, names, cells in panels:
            twins = [cell and leaky_twin(cell) for cell in cells]
            series = [bars("honest", PLAIN, cells)]
            if with_leaks:
                series.append(bars(LEAKY, WARNING, twins))
            draw_bars(axes, names, series, theme, upright=False)
        series, rules = series if with_leaks else [], [axes.axvline for axes, _, _ in panels]
    lines = [_majority_line(rule, holdout.majority_accuracy, theme) for rule in rules if measure.entry.beside_majority]
    if series or lines:
        bars_legend(figure, series, *lines[:1])
    note = "Lines: ± SD over folds. " if has_folds(holdout) else ""
    if any(marks.values()):
        note += _MARKS
    set_heading(figure, f"{title} on {grid.cells[0].dataset}", note, caution_of(grid.cells))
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
    figure = new_figure(theme, (max(7.2, 2.6 + 1.05 * values.shape[1]), max(3.2, 1.5 + row_height(names))))
    draw_heat_map(figure.subplots(), shades, texts, names, table.columns[1:], theme)
    tones = {field.tone for row in fields for field in row}
    note = "The stronger the colour, the better."
    if tones & {"better", "worse"}:
        note += f" {_MARKS}"
    if "leaky" in tones:
        note += " Leaky: resampled before the split."
    set_heading(figure, table.title.removesuffix(f" ({table.caution})"), note, table.caution)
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
        after = Bars("after", PLAIN, _each(cells, measure.pooled), marks=[t.mark if t else "" for t in pairs])
        series = [Bars("before", NEUTRAL, before), after]
        draw_bars(axes, names, series, theme, upright=False)
    bars_legend(figure, series)
    title = f"{measure.title(grid.cells[0].holdout.minority)} before and after each remedy"
    notes = ["An own learner is set against the best classifier without a remedy."] if grid.own_learners else []
    notes += [_MARKS] if any(test.mark for test in tests) else []
    set_heading(figure, title, " ".join(notes), caution_of(grid.cells))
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
        draw_bars(axes, names, series, theme, upright=False)
        line = _majority_line(axes.axvline, holdout.majority_accuracy, theme)
        axes.set(xlim=(0, 1.18), xticks=[0, 0.25, 0.5, 0.75, 1])
    bars_legend(figure, series, line)
    set_heading(figure, "Accuracy beside minority and majority F-measure", caution=caution_of(grid.cells))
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
    figure, panels = panel_figure(
        theme, grid.names(plain), row_height(grid.names(remedies), 2), across=3 if len(remedies) < 6 else 6, width=2
    )
    for axes, (classifier, reference) in zip(panels, plain.items(), strict=True):
        cells = [grid.cell(remedy, classifier) for remedy in remedies]
        series = [
            Bars(
                m.entry.noun,
                METRIC_COLOURS[m.metric],
                [m.pooled(cell) - m.pooled(reference) if cell else None for cell in cells],
            )
            for m in measures
        ]
        draw_bars(axes, grid.names(remedies), series, theme, upright=False)
        axes.axvline(0, color=theme.muted, linewidth=0.8)
        axes.use_sticky_edges = False
    bars_legend(figure, series)
    note = "Against the same classifier without a remedy. Precision is ? where the class was never predicted."
    title = f"Change in recall and precision ({label or grid.cells[0].holdout.minority})"
    set_heading(figure, title, note, caution_of(grid.cells))
    return figure


def fold_spread_figure(
    results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    grid = Grid(results, dataset)
    holdout = grid.cells[0].holdout
    if not has_folds(holdout):
        raise StudyError("A split or a test file has no folds. Use cross-validation to see their spread.")
    figure, panels = cell_panels(theme, grid.by_classifier(), 2, across=3 if len(grid.remedies) < 6 else 6, width=2)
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
    note = "A dot for each fold, a band for their middle half, and a line for the pooled value."
    set_heading(figure, f"{measure.title(holdout.minority)} in each fold", note, caution_of(grid.cells))
    return figure


def _each(cells: Iterable[Cell | None], value: Callable[[Cell], float]) -> list[float | None]:
    return [None if cell is None else value(cell) for cell in cells]


def _majority_line(draw: Callable[..., Line2D], accuracy: float, theme: Theme) -> tuple[Artist, str]:
    return draw(accuracy, color=theme.muted, linestyle="--", linewidth=0.9, zorder=0.8), "always the majority"
