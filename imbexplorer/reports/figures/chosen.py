"""A figure of the gallery, chosen by names instead of through the window's lists."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...core.errors import StudyError
from ...core.options import suggestion
from ...evaluation.comparison import decision_measure
from ...evaluation.measure import AVERAGES, Measure
from ...study.results import Cell, Results
from .gallery import VIEWS
from .style import LIGHT, Theme
from .view import DATA, DATASETS, Selection, View, default_axes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure_named(
    results: Results,
    name: str,
    theme: Theme = LIGHT,
    *,
    metric: str | None = None,
    label: str | None = None,
    dataset: str | None = None,
    remedy: str | None = None,
    classifier: str | None = None,
    **drawing: Any,
) -> Figure:
    """`drawing` holds further fields of `Selection`."""
    view, study = VIEWS[_known(name, VIEWS, "figure")], results.study
    if view.group == DATASETS and len(study.datasets) < 2:
        raise StudyError(f"The figure '{name}' compares data sets, but this study has one.")
    dataset = next(iter(study.by_name)) if dataset is None else _known(dataset, study.by_name, "data set")
    data = study.by_name[dataset]
    cells = _cells(view, results, dataset, remedy, classifier)
    measure = decision_measure(results, dataset)
    average = next((each for each in AVERAGES if each == label and label not in data.class_counts), None)
    label = None if average else label
    if metric is not None:
        measure = Measure(metric, label, average)
    if "x" in view.choices:
        used = [attribute.name for attribute in data.attributes if attribute.used_as_values]
        for axis, default in zip("xy", default_axes(data), strict=True):
            drawing[axis] = _known(drawing.get(axis) or default, used, "attribute")
    runs = cells if remedy or classifier else ()
    cell = measure.best(cells) or next(iter(cells), None)
    chosen = Selection(data, results, cell, measure, label, runs, classifier, **drawing)
    if cell is not None and (fit := view.fit(chosen)):
        chosen = replace(chosen, fitted=fit(study, cell.key))
    return view.build(chosen, theme)


def _cells(view: View, results: Results, dataset: str, remedy: str | None, classifier: str | None) -> list[Cell]:
    cells = [cell for cell in view.suited(results) if cell.dataset == dataset]
    if remedy is not None:
        _known(remedy, results.study.remedies, "remedy")
        cells = [cell for cell in cells if cell.remedy == remedy]
    if classifier is not None:
        _known(classifier, results.study.classifiers, "classifier")
        cells = [cell for cell in cells if cell.classifier == classifier]
    if not cells and view.group != DATA:
        raise StudyError(f"None of these results has what the figure '{view.name}' shows: {view.help}")
    return cells


def _known(name: str, names: Collection[str], noun: str) -> str:
    if name not in names:
        raise StudyError(f"There is no {noun} '{name}' here. {suggestion(name, names)}")
    return name
