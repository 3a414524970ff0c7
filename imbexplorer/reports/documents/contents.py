"""What a report can hold, and the user's choice from it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ...core.errors import SpecError
from ...core.options import suggestion
from ...evaluation.comparison import cells_of, decision_measure
from ...evaluation.measure import AVERAGES, Measure
from ...evaluation.verdict import RANKING, verdict
from ...scoring.metrics import available_metrics, metric_named, per_class_metrics
from ...study.results import Cell, Results
from ...study.study import Study
from ..figures.gallery import VIEWS, reported_views
from ..figures.view import DATA, View
from ..tables.answers import ANSWERS, Answer
from ..tables.cell_labels import minority_of
from ..tables.cells import confusion_table, per_class_table
from ..tables.comparisons import comparison_table, datasets_table, leak_table
from ..tables.confusions import confusions_table
from ..tables.summary import class_columns_table, classifier_table, summary_table
from ..tables.table import Table
from ..tables.tuning import tuning_table
from .methods import data_table

Names = str | Iterable[str] | None  # Text holds names with commas between, or is `all` or `none`.
Built = Iterator[tuple[str, Table]]  # Each with what tells it from the others of its kind.

TEXTS = {"verdict": "Verdict", "methods": "Methods and references", "command": "Command that repeats the study"}


class TableKind(NamedTuple):
    name: str
    short_title: str  # For sheets.
    title: str
    build: Callable[[Results, Sequence[Measure]], Built]  # Given the chosen metrics, if any.
    usual: Callable[[Results], bool] = lambda results: True
    applies: Callable[[Results], bool] = lambda results: True
    unabridged: Callable[[Results, Sequence[Measure]], Built] | None = None  # For workbooks, where `build` shortens.


def _datasets(results: Results) -> list[str]:
    return [name for name in results.study.by_name if cells_of(results, name)]


def _scores(results: Results, measures: Sequence[Measure]) -> Built:
    for name in _datasets(results):
        for measure in measures or [Measure("f1")]:
            yield _about(results, name, measure.entry.title), comparison_table(results, measure, name, intervals=True)


def _differences(results: Results, measures: Sequence[Measure]) -> Built:
    for name in _datasets(results):
        for measure in measures or [decision_measure(results, name), Measure.of(RANKING)]:
            table = comparison_table(results, measure, name)
            ending = ", and the difference that each remedy makes" if results.study.baseline else ""
            yield _about(results, name, measure.entry.title), table.qualified(ending)


def _ranks(results: Results, measures: Sequence[Measure]) -> Built:
    return ((each.entry.title, datasets_table(results, each)) for each in measures or [decision_measure(results)])


def _by_classifier(results: Results, measures: Sequence[Measure]) -> Built:
    for name in results.study.by_name:
        for remedy in results.study.remedies:
            yield _about(results, name, results.study.name_of(remedy).title), classifier_table(results, remedy, name)


def _each(table_of: Callable[[Results, str], Table]) -> Callable[[Results, Sequence[Measure]], Built]:
    return lambda results, measures: ((name, table_of(results, name)) for name in _datasets(results))


def _recommended(table_of: Callable[[Cell], Table]) -> Callable[[Results, Sequence[Measure]], Built]:
    """For the recommended cell, and the same classifier without a remedy."""

    def build(results: Results, measures: Sequence[Measure]) -> Built:
        for name in _datasets(results):
            found = verdict(results, name)
            best = found.recommended if found else decision_measure(results, name).best(cells_of(results, name))
            plain = best and results.cell(results.study.baseline or "", best.classifier, name)
            for cell in dict.fromkeys(cell for cell in (best, plain) if cell is not None and cell.error is None):
                table = table_of(cell)
                yield cell.remedy_name.title, table.qualified(f", on {name}") if _several(results) else table

    return build


def _answering(answer: Answer) -> TableKind:
    return TableKind(
        answer.name,
        answer.name.capitalize(),
        answer.title,
        _each(partial(answer.table, brief=True)),
        applies=lambda results: answer.is_asked(results.study),
        unabridged=_each(answer.table),
    )


def _one(table_of: Callable[[Results], Table]) -> Callable[[Results, Sequence[Measure]], Built]:
    return lambda results, measures: iter([("", table_of(results))])


def _about(results: Results, dataset: str, subject: str) -> str:
    return f"{subject}, {dataset}" if _several(results) else subject


def _several(results: Results) -> bool:
    return len(results.study.datasets) > 1


def _never(results: Results) -> bool:
    return False


TABLES = {
    kind.name: kind
    for kind in (
        TableKind("data", "Data", "The data", _one(lambda results: replace(data_table(results), across="Data set"))),
        TableKind("ranks", "Ranks", "Ranks over the data sets", _ranks, applies=_several),
        *map(_answering, ANSWERS.values()),
        TableKind("scores", "Scores", "Remedy × classifier, with intervals", _scores),
        TableKind(
            "differences",
            "Differences",
            "Differences from no remedy",
            _differences,
            applies=lambda results: len(results.study.remedies) > 1,
        ),
        TableKind(
            "summary",
            "Summary",
            "All results, metric by metric",
            lambda results, measures: iter([("", summary_table(results, measures=measures))]),
        ),
        TableKind(
            "classes",
            "Every class",
            "Precision, recall and F-measure of every class",
            _each(class_columns_table),
            usual=lambda results: any(len(cell.holdout.labels) > 2 for cell in results.succeeded),
        ),
        TableKind("classifiers", "By classifier", "By classifier, a table for each remedy", _by_classifier, _never),
        TableKind(
            "confusion",
            "Confusion",
            "Confusion matrix of the recommended result",
            _recommended(confusion_table),
            usual=lambda results: not _several(results),
        ),
        TableKind("confusions", "Matrices", "Confusion matrices of all results", _each(confusions_table), _never),
        TableKind("detail", "Detail", "The recommended result, class by class", _recommended(per_class_table), _never),
        TableKind(
            "tuning",
            "Tuned values",
            "Tuned values",
            _one(tuning_table),
            applies=lambda results: any(cell.tuned for cell in results.succeeded),
        ),
        TableKind(
            "leak",
            "Leak check",
            "Leak check",
            _one(leak_table),
            applies=lambda results: any(cell.leaky for cell in results.cells),
        ),
    )
}
# Those that need no further fit, and no choice that only the window offers.
FIGURES: dict[str, View] = {
    name: view
    for name, view in VIEWS.items()
    if not (view.slow_fit or view.pointer == "drag" or (view.group == DATA and view.choices))
}


@dataclass(frozen=True)
class Contents:
    """By name, in the order wanted. None leaves the choice to the report, which keeps it short."""

    tables: Sequence[str] | None = None
    metrics: Sequence[Measure] = ()
    figures: Sequence[str] | None = None
    text: Sequence[str] = tuple(TEXTS)

    @classmethod
    def parse(
        cls, study: Study, tables: Names = None, metrics: Names = None, figures: Names = None, text: Names = None
    ) -> Contents:
        texts = _known(text, TEXTS, "text")
        return cls(
            _known(tables, TABLES, "table"),
            tuple(dict.fromkeys(_measure(name, study) for name in _listed(metrics or ()))),
            _known(figures, FIGURES, "figure"),
            tuple(TEXTS) if texts is None else texts,
        )

    def table_kinds(self, results: Results) -> list[TableKind]:
        usual = (name for name, kind in TABLES.items() if kind.usual(results))
        return [
            TABLES[name] for name in (usual if self.tables is None else self.tables) if TABLES[name].applies(results)
        ]

    def views(self, results: Results) -> list[View]:
        if self.figures is None:
            return reported_views(results, "all" if _several(results) else "one")
        return [FIGURES[name] for name in self.figures if not FIGURES[name].lacks(results)]


def offered_views(results: Results) -> list[View]:
    views = (view for view in FIGURES.values() if not view.lacks(results))
    return [view for view in views if view.reported_if is None or view.reported_if(results)]


def offered_metrics(results: Results) -> dict[str, Measure]:
    """By title: those of the class of interest, then the averages, then those of the other classes."""
    metrics = available_metrics(bool(results.study.user_costs), results.study.questions.budget is not None)
    minority = minority_of(results.succeeded)
    labels = [label for label in _shared_labels(results.study) if label != minority]
    measures = [Measure(metric.name) for metric in metrics]
    measures += [Measure(name, average=average) for average in AVERAGES for name in per_class_metrics()]
    measures += [Measure(name, label) for label in labels for name in per_class_metrics()]
    return {measure.title(minority): measure for measure in measures}


def _shared_labels(study: Study) -> list[str]:
    labels = study.datasets[0].class_counts
    return [label for label in labels if all(data.class_counts.get(label) for data in study.datasets)]


def _listed(names: str | Iterable[str]) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]


def _known(names: Names, known: Collection[str], noun: str) -> tuple[str, ...] | None:
    if names is None:
        return None
    given = [name for each in _listed(names) for name in {"all": known, "none": ()}.get(each, (each,))]
    for name in given:
        if name not in known:
            raise SpecError(f"A report has no {noun} '{name}'. Choose from {', '.join(known)}, all or none.")
    return tuple(dict.fromkeys(given))


def _measure(text: str, study: Study) -> Measure:
    """`f1` is the class of interest's; `f1:macro` is an average, and `f1:pass` another class's."""
    name, _, whose = text.partition(":")
    metric = metric_named(name)
    if metric.needs_costs and not study.user_costs:
        raise SpecError(f"The metric '{name}' needs costs, and this study has none.")
    if metric.needs_budget and study.questions.budget is None:
        raise SpecError(f"The metric '{name}' needs a budget, and this study has none.")
    if not whose:
        return Measure(name)
    if not metric.per_class:
        raise SpecError(f"{metric.title} is one number for all classes, so leave out ':{whose}'.")
    labels = _shared_labels(study)
    if whose in labels:
        return Measure(name, whose)
    if average := next((each for each in AVERAGES if each == whose), None):
        return Measure(name, average=average)
    raise SpecError(f"'{whose}' is neither a class nor an average. {suggestion(whose, [*labels, *AVERAGES])}")
