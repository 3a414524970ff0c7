"""Every figure, declared once. Each builder imports its own module, so Matplotlib is loaded only when one is built."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...core.entries import Capability
from ...core.errors import StudyError
from ...evaluation.threshold import ThresholdSweep
from ...study.results import Results
from ...study.study import CellKey, Study
from .view import COMPARISON, CURVES, DATA, DATASETS, ONE_RUN, Choice, Place, Selection, View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .style import Theme

VIEWS: dict[str, View] = {}

_BY_METRIC: tuple[Choice, ...] = ("dataset", "metric", "class")
_BY_CURVE: tuple[Choice, ...] = ("dataset", "class", "runs")
_ACROSS: tuple[Choice, ...] = ("metric", "classifier")
_ONE: tuple[Choice, ...] = ("dataset", "run")


def figure(
    name: str, title: str, group: str, help: str, choices: tuple[Choice, ...], **traits: Any
) -> Callable[[Callable[[Selection, Theme], Figure]], View]:
    """Declare the figure that the decorated function builds. `traits` are further fields of `View`."""

    def declare(build: Callable[[Selection, Theme], Figure]) -> View:
        def captioned(chosen: Selection, theme: Theme) -> Figure:
            from .style import owner

            built = owner(build(chosen, theme))
            built.caption += f" {VIEWS[name].source(chosen)}"
            return built

        VIEWS[name] = View(name, title, group, help, choices, captioned, **traits)
        return VIEWS[name]

    return declare


def opening_view(results: Results | None) -> View:
    """The most telling figure, for until the user picks one."""
    return _classes if _bars.lacks(results) else _bars


def reported_views(results: Results, place: Place) -> list[View]:
    """Those that a report has by default."""
    views = [view for view in VIEWS.values() if place in view.reported]
    return [view for view in views if view.reported_if is None or view.reported_if(results)]


def _fit_tree(study: Study, key: CellKey) -> object:
    from ...evaluation.inspection import fitted_tree  # It loads pandas, which listing the figures must not.

    return fitted_tree(study, key)


def _fit_importance(study: Study, key: CellKey) -> object:
    from ...evaluation.inspection import attribute_importance

    return attribute_importance(study, key)


def _fit_learning_curve(study: Study, key: CellKey) -> object:
    from ...evaluation.learning_curve import learning_curve

    return learning_curve(study, key)


def _has_windows(results: Results) -> bool:
    return results.study.protocol.time is not None and results.study.protocol.kind == "cv"


def _repeats_a_remedy(results: Results) -> bool:
    titles = [method.title for method in results.study.remedy_methods.values()]
    return len(set(titles)) < len(titles)


@figure(
    "classes", "Class distribution", DATA, "The rows in each class.", (), question="How rare is the class of interest?"
)
def _classes(chosen: Selection, theme: Theme) -> Figure:
    from .amounts import class_distribution_figure

    if not any(chosen.data.class_counts.values()):
        raise StudyError("Choose a class attribute on the Preprocess tab.")
    return class_distribution_figure(chosen.data.class_counts, theme)


@figure(
    "scatter",
    "Scatter plot",
    DATA,
    "Two attributes, coloured by class.",
    ("x", "y", "overlays"),
    question="Do two attributes separate the classes?",
)
def _scatter(chosen: Selection, theme: Theme) -> Figure:
    from .scatter import scatter_figure

    return scatter_figure(chosen.cloud(), chosen.x, chosen.y, chosen.overlaid, theme)


@figure(
    "matrix",
    "Scatter matrix",
    DATA,
    "The most telling attributes, pair by pair.",
    ("size", "overlays"),
    question="Which pairs of attributes separate the classes?",
)
def _matrix(chosen: Selection, theme: Theme) -> Figure:
    from .scatter import scatter_matrix_figure

    return scatter_matrix_figure(chosen.cloud(), chosen.size, chosen.overlaid, theme)


@figure(
    "projection",
    "2-D projection",
    DATA,
    "All attributes at once, by principal components.",
    ("overlays",),
    question="How far do the classes overlap, and where do a remedy's new rows fall?",
)
def _projection(chosen: Selection, theme: Theme) -> Figure:
    from .scatter import projection_figure

    return projection_figure(chosen.cloud(), chosen.overlaid, theme)


@figure(
    "bars",
    "Metric bars",
    COMPARISON,
    "Any metric by classifier and remedy.",
    _BY_METRIC,
    reported=("one",),
    question="Which classifier and remedy score best?",
)
def _bars(chosen: Selection, theme: Theme) -> Figure:
    from .comparisons import metric_bars_figure

    return metric_bars_figure(chosen.compared, chosen.measure, chosen.run.dataset, theme)


@figure(
    "forest",
    "Forest plot",
    COMPARISON,
    "Each remedy's difference from no remedy, with its 95% interval.",
    _BY_METRIC,
    reported=("one",),
    question="Did a remedy help, by how much, and how sure is that?",
)
def _forest(chosen: Selection, theme: Theme) -> Figure:
    from .forest import forest_figure

    return forest_figure(chosen.compared, chosen.measure, chosen.run.dataset, theme)


@figure(
    "heat",
    "Heat map",
    COMPARISON,
    "The whole grid at a glance.",
    _BY_METRIC,
    question="Where in a large grid are the best scores?",
)
def _heat(chosen: Selection, theme: Theme) -> Figure:
    from .comparisons import heat_map_figure

    return heat_map_figure(chosen.compared, chosen.measure, chosen.run.dataset, theme)


@figure(
    "before-after",
    "Before and after",
    COMPARISON,
    "Each classifier with and without each remedy.",
    _BY_METRIC,
    question="What did each remedy do to each classifier?",
)
def _before_after(chosen: Selection, theme: Theme) -> Figure:
    from .comparisons import before_after_figure

    return before_after_figure(chosen.compared, chosen.measure, chosen.run.dataset, theme)


@figure(
    "accuracy",
    "Accuracy and F",
    COMPARISON,
    "What accuracy hides about the minority.",
    ("dataset",),
    question="Does a high accuracy hide a class that is missed?",
)
def _accuracy(chosen: Selection, theme: Theme) -> Figure:
    from .comparisons import accuracy_and_f_figure

    return accuracy_and_f_figure(chosen.compared, chosen.run.dataset, theme)


@figure(
    "trade",
    "Recall and precision",
    COMPARISON,
    "What each remedy trades.",
    ("dataset", "class"),
    question="How much precision does a gain in recall cost?",
)
def _trade(chosen: Selection, theme: Theme) -> Figure:
    from .comparisons import trade_figure

    return trade_figure(chosen.compared, chosen.label, chosen.run.dataset, theme)


@figure(
    "amount",
    "Amount of resampling",
    COMPARISON,
    "A metric as more rows are added or removed.",
    _BY_METRIC,
    reported=("one",),
    reported_if=_repeats_a_remedy,
    question="How much resampling is enough?",
)
def _amount(chosen: Selection, theme: Theme) -> Figure:
    from .amounts import amount_figure

    return amount_figure(chosen.compared, chosen.measure, chosen.run.dataset, theme)


@figure(
    "folds",
    "Spread over folds",
    COMPARISON,
    "How much a metric varies from fold to fold.",
    _BY_METRIC,
    question="How much does a score depend on which rows were tested?",
)
def _folds(chosen: Selection, theme: Theme) -> Figure:
    from .comparisons import fold_spread_figure

    return fold_spread_figure(chosen.compared, chosen.measure, chosen.run.dataset, theme)


@figure(
    "counts",
    "Classes before and after",
    COMPARISON,
    "Training rows under each remedy.",
    ("dataset",),
    question="How many rows of each class did the classifiers learn from?",
)
def _counts(chosen: Selection, theme: Theme) -> Figure:
    from .amounts import training_counts_figure

    return training_counts_figure(chosen.compared, chosen.run.dataset, theme)


@figure(
    "roc",
    "ROC curves",
    CURVES,
    "Recall against false positive rate, at every threshold.",
    _BY_CURVE,
    question="How many false alarms does each level of recall cost?",
)
def _roc(chosen: Selection, theme: Theme) -> Figure:
    from .curves import roc_figure

    return roc_figure(chosen.compared.study, chosen.curves, chosen.label, theme)


@figure(
    "pr",
    "Precision-recall curves",
    CURVES,
    "Precision against recall, at every threshold.",
    _BY_CURVE,
    question="At each level of recall, how many of the flagged rows are right?",
)
def _pr(chosen: Selection, theme: Theme) -> Figure:
    from .curves import precision_recall_figure

    return precision_recall_figure(chosen.compared.study, chosen.curves, chosen.label, theme)


@figure(
    "gains",
    "Gains curves",
    CURVES,
    "How many rows are found as more are checked, highest score first.",
    ("dataset", "runs"),
    reported=("one",),
    reported_if=lambda results: results.study.questions.budget is not None,
    question="If only so many rows can be checked, how many are found?",
)
def _gains(chosen: Selection, theme: Theme) -> Figure:
    from .answers import gains_figure

    return gains_figure(chosen.compared.study, chosen.curves, theme)


@figure(
    "windows",
    "Scores over time",
    CURVES,
    "A metric in each window of time. It needs a time attribute.",
    ("dataset", "metric", "runs"),
    suits=lambda results, cell: _has_windows(results),
    if_none_suits="Set “Time” under Questions on the Classify tab, and run the study again.",
    reported=("one",),
    reported_if=_has_windows,
    question="Does the model hold up as time passes?",
)
def _windows(chosen: Selection, theme: Theme) -> Figure:
    from .answers import windows_figure

    return windows_figure(chosen.compared.study, chosen.curves, chosen.measure, theme)


@figure(
    "calibration",
    "Calibration",
    CURVES,
    "Whether predicted probabilities come true.",
    _BY_CURVE,
    suits=lambda results, cell: cell.probabilities,
    question="Can the predicted probabilities be taken at their word?",
)
def _calibration(chosen: Selection, theme: Theme) -> Figure:
    from .curves import calibration_figure

    return calibration_figure(chosen.compared.study, chosen.curves, chosen.label, theme)


@figure(
    "confusion",
    "Confusion matrix",
    ONE_RUN,
    "Click a count to list its rows.",
    _ONE,
    pointer="click",
    question="Which classes are mistaken for which?",
)
def _confusion(chosen: Selection, theme: Theme) -> Figure:
    from .heat import confusion_figure

    return confusion_figure(chosen.run, theme)


@figure(
    "threshold",
    "Threshold explorer",
    ONE_RUN,
    "Drag the threshold and watch the errors.",
    (*_ONE, "class"),
    pointer="drag",
    question="What would another threshold change?",
)
def _threshold(chosen: Selection, theme: Theme) -> Figure:
    from .curves import threshold_figure

    return threshold_figure(ThresholdSweep.of(chosen.run, chosen.label), None, theme)


@figure(
    "tree",
    "Fitted tree",
    ONE_RUN,
    "The tests of a decision tree.",
    (*_ONE, "depth"),
    suits=lambda results, cell: Capability.SINGLE_TREE in results.study.capabilities(cell.key),
    if_none_suits="Tick Decision tree or J48 on the Classify tab, and run the study again.",
    slow_fit=_fit_tree,
    shows_tested_rows=False,
    question="Which rules did the tree learn?",
)
def _tree(chosen: Selection, theme: Theme) -> Figure:
    from .trees import tree_figure

    return tree_figure(chosen.fitted, chosen.run, chosen.depth, theme)


@figure(
    "importance",
    "Attribute importance",
    ONE_RUN,
    "The attributes that the model relies on.",
    _ONE,
    slow_fit=_fit_importance,
    question="Which attributes does the model rely on?",
)
def _importance(chosen: Selection, theme: Theme) -> Figure:
    from .models import importance_figure

    return importance_figure(chosen.fitted, chosen.run, theme)


@figure(
    "subgroups",
    "Subgroups",
    ONE_RUN,
    "Recall, false alarms and calibration in each subgroup. It needs an attribute to group by.",
    _ONE,
    suits=lambda results, cell: cell.holdout.reading.subgroups is not None,
    if_none_suits="Set “Subgroups by” under Questions on the Classify tab.",
    reported=("one",),
    reported_if=lambda results: results.study.questions.by is not None,
    question="Does the model serve every subgroup equally well?",
)
def _subgroups(chosen: Selection, theme: Theme) -> Figure:
    from .answers import subgroups_figure

    return subgroups_figure(chosen.compared.study, chosen.run, theme)


@figure(
    "learning",
    "Learning curve",
    ONE_RUN,
    "Would more rows of the class help?",
    _ONE,
    slow_fit=_fit_learning_curve,
    question="Would more rows of the class help?",
)
def _learning(chosen: Selection, theme: Theme) -> Figure:
    from .answers import learning_curve_figure

    return learning_curve_figure(chosen.fitted, chosen.run, theme)


@figure(
    "datasets",
    "Bars by data set",
    DATASETS,
    "Each remedy on each data set.",
    _ACROSS,
    reported=("all",),
    question="Does a remedy help on every data set?",
)
def _datasets(chosen: Selection, theme: Theme) -> Figure:
    from .datasets import datasets_figure

    return datasets_figure(chosen.compared, chosen.measure, chosen.classifier, theme)


@figure(
    "ranks",
    "Critical difference",
    DATASETS,
    "Mean ranks, and which differ beyond noise.",
    _ACROSS,
    reported=("all",),
    question="Which remedies rank best over several data sets?",
)
def _ranks(chosen: Selection, theme: Theme) -> Figure:
    from .datasets import critical_difference_figure

    return critical_difference_figure(chosen.compared, chosen.measure, chosen.classifier, theme)
