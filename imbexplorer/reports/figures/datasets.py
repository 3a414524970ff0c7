"""Figures of a study with several data sets."""

from __future__ import annotations

import numpy as np

from ...core.errors import StudyError
from ...core.wording import number_text
from ...evaluation.measure import Measure
from ...evaluation.ranks import rank_remedies, remedy_scores
from ...study.results import Results
from ..palette import PLAIN
from ..tables.cell_labels import caution_of, dataset_label, minority_of
from ..tables.comparisons import whose_scores
from .bars import Bars, bars_legend, draw_bars, grouped_bars
from .lettering import height_of, short, wraps
from .panels import Grid, name_shared_axis, panel_figure, row_height
from .style import LIGHT, SMALL, Theme, ThemedFigure, new_figure, set_heading, widened


def datasets_figure(
    results: Results, measure: Measure, classifier: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    study, scores = results.study, remedy_scores(results, measure, classifier)
    names = [dataset_label(results, name) for name in study.by_name]
    title, grid = measure.title(minority_of(results.succeeded)), Grid(results, None)
    if len(study.remedies) <= 6 and len(names) <= 7:
        series = [
            Bars(grid.name(remedy), grid.colour(remedy), column)
            for remedy, column in zip(study.remedies, scores.T, strict=True)
        ]
        figure = grouped_bars(theme, names, series, title)
        bars_legend(figure, series)
    else:
        remedies = grid.names(study.remedies)
        figure, panels = panel_figure(theme, names, row_height(remedies), across=4, width=2, names=remedies)
        for axes, row in zip(panels, scores, strict=True):
            draw_bars(axes, remedies, [Bars("", PLAIN, row)], theme, upright=False)
        name_shared_axis(panels, title)
    note = f"Each bar is {whose_scores(results, classifier)}."
    set_heading(
        figure,
        f"{title} by data set",
        note,
        caution_of(results.succeeded),
        opening=f"{title} of each remedy on each data set.",
    )
    return figure


def critical_difference_figure(
    results: Results, measure: Measure, classifier: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    ranking = rank_remedies(results, measure, classifier)
    if ranking is None:
        raise StudyError("Ranks need at least two remedies with results on at least two data sets.")
    means, count, cliques = ranking.mean_ranks, len(ranking.remedies), ranking.cliques
    half, first_name = (count + 1) // 2, 0.9 + 0.4 * len(cliques)
    depth = first_name + half - 0.4
    titles = [results.study.name_of(remedy).title for remedy in ranking.remedies]
    if count > 6 or not all(wraps(title, 12, 3) for title in titles):
        theme = widened(theme)
    names = [
        short(f"{title} ({number_text(mean, 2)})", 12 if theme.is_narrow else 26, 4)
        for title, mean in zip(titles, means, strict=True)
    ]
    height = (max(map(height_of, names)) + 0.1) * (depth + 1)
    figure = new_figure(theme, (8.4, 2.4 + height), print_height=0.55 + height)
    axes = figure.subplots()
    left, right = 1 - 0.04 * count, count + 0.04 * count
    for place, j in enumerate(np.argsort(means, kind="stable")):
        on_left = place < half
        edge, level = (left, first_name + place) if on_left else (right, first_name + count - 1 - place)
        axes.plot([means[j], means[j], edge], [0, level, level], color=theme.muted, linewidth=0.9, clip_on=False)
        offset, side = (-4, "right") if on_left else (4, "left")
        axes.annotate(
            names[j], (edge, level), (offset, 0), textcoords="offset points", ha=side, va="center", fontsize=SMALL
        )
    for place, span in enumerate(cliques):
        axes.plot(
            np.add(span, (-0.01, 0.01)),
            [0.6 + 0.4 * place] * 2,
            color=PLAIN,
            linewidth=4,
            solid_capstyle="round",
        )
    gap, whose = ranking.critical_difference, whose_scores(results, classifier)
    ruler = axes.plot([1, min(1 + gap, right)], [depth + 0.7] * 2, color=theme.text, linewidth=1.2, marker="|")[0]
    ruler.set_markevery([0] if 1 + gap > right else [0, 1])
    axes.annotate(
        f"Critical difference {number_text(gap, 2)}",
        (1, depth + 0.7),
        (0, 5),
        textcoords="offset points",
        fontsize=SMALL,
    )
    axes.set(xlim=(left, right), ylim=(depth + 1, 0), yticks=[], xticks=range(1, count + 1, 1 + count // 20))
    axes.set_xlabel("Mean rank (1 is best)")
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
    note = f"Each score is {whose}. A bar joins remedies that do not differ beyond noise. "
    note += ranking.text(results.study.baseline)
    title = f"{measure.title(minority_of(results.succeeded))}: ranks of the remedies"
    set_heading(figure, title, note, caution_of(results.succeeded))
    return figure
