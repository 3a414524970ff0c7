"""ROC, precision-recall and calibration curves of several cells, and the threshold explorer's picture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.arrays import Array
from ...core.errors import StudyError
from ...core.wording import counted, number_text
from ...evaluation.measure import Measure, at_real_share
from ...evaluation.threshold import EXPLORATORY, ThresholdSweep
from ...scoring.curves import Curve
from ...study.results import Cell, cell_name, cell_phrase
from ...study.study import Study
from ..palette import METRIC_COLOURS, classifier_colour
from ..tables.cell_labels import caution_of
from .marks import dashes, marker
from .panels import colour_of
from .style import LIGHT, Theme, ThemedFigure, add_legend, new_figure, set_heading

_RESOLUTION = 1500  # Steps along a curve that the eye can tell apart.


def roc_figure(study: Study, cells: Sequence[Cell], label: str | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    measure, lines = Measure("roc_auc", label), []
    for cell in cells:
        curve = _curve(cell, measure)
        with np.errstate(invalid="ignore"):
            x, y = curve.false_positives / curve.negatives, curve.true_positives / curve.positives
        lines.append(downsampled(np.append(0, x), np.append(0, y)))
    figure, axes = _overlay(
        study,
        cells,
        lines,
        measure,
        "AUC",
        ((0, 1), (0, 1), "Chance"),
        "ROC curves",
        theme,
        "AUC is the area under the curve.",
    )
    axes.set(xlabel="False positive rate", ylabel="Recall (true positive rate)")
    return figure


def precision_recall_figure(
    study: Study, cells: Sequence[Cell], label: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    measure, lines = Measure("average_precision", label), []
    for cell in cells:
        curve = _curve(cell, measure)
        with np.errstate(invalid="ignore"):
            recall = np.append(0, curve.true_positives / curve.positives)
        lines.append(downsampled(recall, np.append(curve.precision[:1], curve.precision)))
    share = curve.positives / (curve.positives + curve.negatives)
    guide = (0, 1), (share, share), f"Prevalence ({number_text(share)})"
    figure, axes = _overlay(
        study,
        cells,
        lines,
        measure,
        "AP",
        guide,
        "Precision-recall curves",
        theme,
        "AP is the average precision. Guessing gives the prevalence, the class's share of the rows.",
        drawstyle="steps-pre",
    )
    axes.set(xlabel="Recall", ylabel="Precision")
    return figure


def calibration_figure(
    study: Study, cells: Sequence[Cell], label: str | None = None, theme: Theme = LIGHT
) -> ThemedFigure:
    measure, scored = Measure("brier", label), [cell for cell in cells if cell.probabilities]
    if not scored:
        raise StudyError("These results give ranking scores, not probabilities. Add +calibrate to the remedy.")
    lines = [reliability(cell, measure.classes(cell.holdout)[0]) for cell in scored]
    note = "Points group the rows by tenths of probability, with thin tenths joined. "
    note += "Below the diagonal, risk is overstated. A lower Brier score is better."
    if len(scored) < len(cells):
        note += f" Left out: {counted(len(cells) - len(scored), 'result')} without probabilities."
    guide = (0, 1), (0, 1), "Perfectly calibrated"
    figure, axes = _overlay(
        study, scored, lines, measure, "Brier", guide, "Calibration curves", theme, note, markevery=1
    )
    axes.set(xlabel="Predicted probability", ylabel="Observed share")
    return figure


def reliability(cell: Cell, label: int) -> tuple[Array, Array]:
    """Mean probability and observed share in tenths of the range. Thin tenths join the next, so no point is a fluke."""
    holdout = cell.holdout
    scores, truth = at_real_share(cell)[0, :, label], holdout.actual == label
    tenth = np.minimum(scores * 10, 9).astype(np.intp)
    joined, waiting = np.zeros(10, np.intp), 0
    for place, rows in enumerate(np.bincount(tenth, minlength=10)[:-1]):
        waiting += rows
        full = min(waiting, np.count_nonzero(tenth > place)) >= 10
        joined[place + 1], waiting = joined[place] + full, 0 if full else waiting
    weights = np.ones(len(scores)) if holdout.weights is None else holdout.weights
    total, predicted, observed = (np.bincount(joined[tenth], weights * each) for each in (1, scores, truth))
    return predicted[total > 0] / total[total > 0], observed[total > 0] / total[total > 0]


def downsampled(x: Array, y: Array) -> tuple[Array, Array]:
    """For drawing only: both ends of every stretch of the line that is too short to see."""
    if len(x) <= _RESOLUTION or np.isnan(x[-1] + y[-1]):
        return x, y
    travelled = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
    moves = np.diff((travelled * _RESOLUTION).astype(np.intp)) > 0
    kept = np.append(True, moves) | np.append(moves, True)
    return x[kept], y[kept]


def threshold_figure(sweep: ThresholdSweep, threshold: float | None = None, theme: Theme = LIGHT) -> ThemedFigure:
    """Recall and precision above, cost below; both share the threshold axis."""
    threshold = sweep.start if threshold is None else threshold
    figure = new_figure(theme, (7.2, 4.8), print_height=3.4)
    rates, costs = figure.subplots(2, 1, sharex=True, height_ratios=(3, 2))
    steps = sweep.thresholds_to_draw()
    values = sweep.metrics(steps)
    names = {"recall": "Recall", "precision": "Precision", "f1": "F-measure", "balanced_accuracy": "Balanced accuracy"}
    lines = [
        rates.plot(steps, values[name], color=METRIC_COLOURS[name], drawstyle="steps-pre", linestyle=dashes(j))[0]
        for j, name in enumerate(names)
    ]
    costs.plot(steps, values["cost"], color=theme.text, linewidth=1.2, drawstyle="steps-pre")
    for axes in (rates, costs):
        rule = axes.axvline(threshold, color=theme.text, linewidth=0.8)
        axes.grid()
    rates.set(ylim=(-0.02, 1.02), xlim=sweep.span)
    costs.set(xlabel="Threshold on the probability" if sweep.cell.probabilities else "Threshold on the score")
    costs.set(ylabel="Cost per row", ylim=(0, None))
    add_legend(figure, [*lines, rule], [*names.values(), f"Threshold {threshold:.4g}"])
    title = f"Thresholds for class {sweep.name}: {cell_name(sweep.cell)}"
    opening = f"The scores of {cell_phrase(sweep.cell)} at each threshold for answering '{sweep.name}'."
    caution = "; ".join(filter(None, [caution_of([sweep.cell]), EXPLORATORY.removesuffix(".")]))
    set_heading(figure, title, caution=caution, opening=opening)
    return figure


def _curve(cell: Cell, measure: Measure) -> Curve:
    label = measure.classes(cell.holdout)[0]
    return Curve.of(cell.holdout.actual == label, cell.scores[0, :, label], cell.holdout.weights)


def line_styles(study: Study, cells: Sequence[Cell]) -> list[dict[str, Any]]:
    """Colour and marker tell the remedy, and dashes the classifier. Where only one varies, all three tell it."""
    classifiers = list(dict.fromkeys(cell.classifier for cell in cells))
    remedies = list(dict.fromkeys(cell.remedy for cell in cells))
    styles = []
    for place, cell in enumerate(cells):
        remedy, classifier = remedies.index(cell.remedy), classifiers.index(cell.classifier)
        colour = colour_of(study, cell.remedy)
        if len(classifiers) == 1:
            classifier = remedy
        elif len(remedies) == 1:
            remedy, colour = classifier, classifier_colour(study.classifiers.index(cell.classifier))
        staggered = 0.03 + 0.14 * place / len(cells), 0.14
        line = {"color": colour, "linestyle": dashes(classifier), "linewidth": 1.2}
        styles.append(line | {"marker": marker(remedy), "markersize": 4, "markevery": staggered})
    return styles


def _overlay(
    study: Study,
    cells: Sequence[Cell],
    lines: Sequence[tuple[Array, Array]],
    measure: Measure,
    abbreviation: str,
    guide: tuple[tuple[float, float], tuple[float, float], str],
    title: str,
    theme: Theme,
    note: str = "",
    **style: Any,
) -> tuple[ThemedFigure, Axes]:
    figure = new_figure(theme, (8, max(4.8, 1.4 + 0.33 * len(cells))), print_height=3.1)
    axes = figure.subplots()
    handles = []
    for line, look in zip(lines, line_styles(study, cells), strict=True):
        handles += axes.plot(*line, **(look | style))
    handles += axes.plot(*guide[:2], color=theme.text, linewidth=0.5, zorder=1)
    names = [
        f"{cell_name(cell)}: {abbreviation}\N{NO-BREAK SPACE}{number_text(measure.pooled(cell))}" for cell in cells
    ]
    add_legend(figure, handles, [*names, guide[2]], width=36 if theme.width else 46, beside=True)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), box_aspect=None if theme.width else 1)
    axes.grid()
    holdout = cells[0].holdout
    if len(holdout.fold) > 1:
        note += " Lines show the first repeat; the numbers are means over all."
    whose = measure.label or holdout.minority
    opening = f"{title} for '{whose}'{' against all other classes' if len(holdout.labels) > 2 else ''}."
    set_heading(figure, f"{title} for class {whose}", note.strip(), caution_of(cells), opening=opening)
    return figure, axes
