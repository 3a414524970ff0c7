"""How much was resampled, and what that did."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import StrMethodFormatter

from ...core.arrays import Array
from ...core.errors import StudyError
from ...core.wording import count_text
from ...evaluation.measure import Measure
from ...study.methods import Method
from ...study.results import Cell, Results
from ..palette import class_colour, classifier_colour
from ..tables.cell_labels import caution_of
from .bars import leave_room
from .lettering import letters, short
from .marks import dashes, marker
from .panels import Grid, is_leftmost, name_rows, name_shared_axis, panel_figure, row_height
from .style import LIGHT, SMALL, Theme, ThemedFigure, add_legend, set_heading

_MOST_CLASSES = 40


def class_distribution_figure(counts: Mapping[str, int], theme: Theme = LIGHT) -> ThemedFigure:
    """Of a data set."""
    present = {label: rows for label, rows in counts.items() if rows}
    return _distribution(list(present), {"": np.array(list(present.values()))}, "Rows in each class", "", "", theme)


def training_counts_figure(results: Results, dataset: str | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    """Before and after each remedy that changes the training rows."""
    grid = Grid(results, dataset)
    first = grid.cells[0]
    stages = {"Before any remedy": first.counts_before.mean(axis=(0, 1))}
    stages |= {cell.remedy_name.title: cell.counts_after.mean(axis=(0, 1)) for cell in grid.cells if _resamples(cell)}
    notes = ["Counts are means over the folds."] if first.holdout.train_sizes.size > 1 else []
    if any(cell.remedy_name.title not in stages and cell.remedy != grid.baseline for cell in grid.cells):
        notes.append("Remedies that change no rows are left out.")
    title, note = "Training rows of each class before and after resampling", " ".join(notes)
    return _distribution(
        list(first.holdout.labels), stages, title, note, caution_of(grid.cells, as_in_file=True), theme
    )


def _distribution(
    labels: list[str], stages: Mapping[str, Array], title: str, note: str, caution: str, theme: Theme
) -> ThemedFigure:
    sizes = next(iter(stages.values()))
    by_size = np.argsort(-sizes, kind="stable")
    shown = np.sort(np.unique([*by_size[: _MOST_CLASSES // 2], *by_size[-_MOST_CLASSES // 2 :]]))
    if len(shown) < len(labels):
        note = f"{note} The {len(shown)} largest and smallest of {len(labels):,} classes.".strip()
    names = [labels[j] for j in shown]
    figure, panels = panel_figure(theme, list(stages), 1.1 * row_height(names), names=names, least_width=1.5)
    for axes, counts in zip(panels, stages.values(), strict=True):
        bars = axes.barh(range(len(shown)), counts[shown], 0.66, color=[class_colour(j) for j in shown])
        texts = [f"{count_text(n, 0)} ({count_text(100 * n / counts.sum())}%)" for n in counts[shown]]
        axes.bar_label(bars, texts, padding=3, fontsize=SMALL, in_layout=False)
        name_rows(axes, names)
        leave_room(axes, texts)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    name_shared_axis(panels, "Rows")
    set_heading(figure, title, note, caution)
    return figure


def amount_figure(results: Results, measure: Measure, dataset: str | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    """A panel for each method, with its amounts in the order of the share that they give the class of interest."""
    grid = Grid(results, dataset)
    methods = resampling_methods(grid, results.study.remedy_methods)
    if not methods:
        advice = "Run a sampler at several amounts, such as SMOTE with 100, 200 and 400 percent added, to see this."
        raise StudyError(advice)
    minority = grid.cells[0].holdout.minority
    places = 1 + max(map(len, methods.values()))
    width = max(2.6, 0.85 * places)
    figure, panels = panel_figure(
        theme,
        list(methods),
        2.3,
        across=max(1, int(8 // width)),
        width=min(width, 9),
        share="y",
        least_width=min(0.6 * places, 5),
    )
    classifiers = grid.classifiers
    for axes, amounts in zip(panels, methods.values(), strict=True):
        amounts = {cell.remedy: ("no remedy", cell) for cell in grid.cells if cell.remedy == grid.baseline} | amounts
        order = sorted(amounts, key=lambda remedy: _share(amounts[remedy][1]))
        lines = []
        for j, classifier in enumerate(classifiers):
            values = [measure.pooled(cell) if (cell := grid.cell(r, classifier)) else math.nan for r in order]
            style = {"marker": marker(j), "linestyle": dashes(j), "color": classifier_colour(j)}
            lines += axes.plot(values, markersize=4.5, linewidth=1.2, **style)
        step = math.ceil(0.5 * len(order) / figure.panel_width)
        room = letters(step * figure.panel_width / len(order))
        ticks = [f"{count_text(100 * _share(amounts[r][1]), 0)}%\n{short(amounts[r][0], room, 3)}" for r in order]
        axes.set_xticks(range(0, len(order), step), ticks[::step])
        axes.set_xlim(-0.4, len(order) - 0.6)
        axes.grid(axis="y")
        axes.set_xlabel("Class share, and setting")
        axes.set_ylabel(short(measure.title(minority), 26, 3) if is_leftmost(axes) else "")
    add_legend(figure, lines, grid.names(classifiers))
    note = f"Below each point are the share of '{minority}' in the training rows, and the setting that gave it."
    set_heading(figure, f"{measure.title(minority)} against the amount of resampling", note, caution_of(grid.cells))
    return figure


def resampling_methods(grid: Grid, remedies: Mapping[str, Method]) -> dict[str, dict[str, tuple[str, Cell]]]:
    """Each method's remedies, with their amount and a cell. Only methods tried at several amounts, if any."""
    methods: dict[str, dict[str, tuple[str, Cell]]] = {}
    for cell in grid.cells:
        if _resamples(cell) and cell.classifier is not None:
            remedy = remedies[cell.remedy]
            if remedy.is_object:
                methods[cell.remedy_name.title] = {cell.remedy: ("as given", cell)}
            else:
                methods.setdefault(remedy.without_amount, {})[cell.remedy] = remedy.amount or "default", cell
    return {method: amounts for method, amounts in methods.items() if len(amounts) > 1} or methods


def _resamples(cell: Cell) -> bool:
    return not np.array_equal(cell.counts_before, cell.counts_after)


def _share(cell: Cell) -> float:
    return float(cell.counts_after[..., cell.holdout.positive].sum() / cell.counts_after.sum())
