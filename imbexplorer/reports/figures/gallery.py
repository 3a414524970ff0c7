"""Every figure, declared once: its name, what can be chosen for it, and how it is built.

Matplotlib is loaded only when one is built.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ...core.errors import StudyError
from ...core.specs import Capability
from ...evaluation.comparison import cells_of
from ...evaluation.measure import Measure
from ...study.results import Cell, Results
from ...study.study import CellKey, Study
from .cloud import Cloud, synthetic_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...data.dataset import Dataset
    from .style import Theme

Choice = Literal["dataset", "metric", "class", "run", "runs", "classifier", "x", "y", "size", "depth", "overlays"]
Fit = Callable[[Study, CellKey], Any]

DATA, COMPARISON, CURVES, ONE_RUN, DATASETS = "Data", "Comparison", "Curves", "One run", "Several data sets"
_MOST_CURVES = 9


@dataclass(frozen=True)
class Selection:
    """What a figure is about. All but the figures of the data need `results` and a `cell` of them."""

    data: Dataset
    results: Results | None = None
    cell: Cell | None = None  # Its data set is the one that is compared.
    measure: Measure = field(default_factory=Measure)
    label: str | None = None
    runs: Sequence[Cell] = ()
    classifier: str | None = None
    x: str = ""
    y: str = ""
    size: int = 4
    depth: int = 3
    misclassified: bool = False
    synthetic: bool = False
    fitted: Any = None  # What the view's `fit` returned.


@dataclass(frozen=True)
class View:
    name: str
    title: str
    group: str
    help: str
    choices: tuple[Choice, ...]

    def lacks(self, results: Results | None) -> str:
        """What the user must do before it can be drawn; empty if nothing."""
        if self.group != DATA and (results is None or not results.succeeded):
            return "Run a study on the Classify tab first."
        if self.group == DATASETS and results is not None and len(results.study.datasets) < 2:
            return "Add more data sets on the Classify tab, and run the study again."
        if self.name == "tree" and not self.suited(results):
            return "Tick the classifier 'tree' on the Classify tab, and run the study again."
        return ""

    def suited(self, results: Results | None) -> list[Cell]:
        """The cells that it can be about."""
        cells = results.succeeded if results else ()
        if self.name == "calibration":
            return [cell for cell in cells if cell.probabilities] or list(cells)
        if self.name == "tree" and results:
            return [cell for cell in cells if Capability.SINGLE_TREE in results.study.capabilities(cell.key)]
        return list(cells)

    def is_overlaid(self, chosen: Selection) -> bool:
        return "overlays" in self.choices and chosen.cell is not None and (chosen.misclassified or chosen.synthetic)

    def fit(self, chosen: Selection) -> Fit | None:
        """Slow work that must be done first, best in a worker; its answer goes into `fitted`."""
        if self.name in ("tree", "importance"):
            from ...evaluation.inspection import attribute_importance, fitted_tree

            return fitted_tree if self.name == "tree" else attribute_importance
        return synthetic_rows if "overlays" in self.choices and chosen.synthetic and chosen.cell else None

    def build(self, chosen: Selection, theme: Theme) -> Figure:
        if self.group == DATA:
            return _data_figure(self.name, chosen, theme)
        if chosen.results is None or chosen.cell is None:
            raise StudyError(self.lacks(None))
        return _results_figure(self.name, chosen, chosen.results, chosen.cell, theme)


_BY_METRIC: tuple[Choice, ...] = ("dataset", "metric", "class")
_BY_CURVE: tuple[Choice, ...] = ("dataset", "class", "runs")
_ACROSS: tuple[Choice, ...] = ("metric", "classifier")
_ONE: tuple[Choice, ...] = ("dataset", "run")
VIEWS = {
    view.name: view
    for view in (
        View("classes", "Class distribution", DATA, "The rows in each class.", ()),
        View("scatter", "Scatter plot", DATA, "Two attributes, coloured by class.", ("x", "y", "overlays")),
        View("matrix", "Scatter matrix", DATA, "The most telling attributes, pair by pair.", ("size", "overlays")),
        View("projection", "2-D projection", DATA, "All attributes at once, by principal components.", ("overlays",)),
        View("bars", "Metric bars", COMPARISON, "Any metric by classifier and remedy.", _BY_METRIC),
        View("heat", "Heat map", COMPARISON, "The whole grid at a glance.", _BY_METRIC),
        View(
            "before-after", "Before and after", COMPARISON, "Each classifier with and without each remedy.", _BY_METRIC
        ),
        View("accuracy", "Accuracy and F", COMPARISON, "What accuracy hides about the minority.", ("dataset",)),
        View("trade", "Recall and precision", COMPARISON, "What each remedy trades.", ("dataset", "class")),
        View("amount", "Amount of resampling", COMPARISON, "A metric as more rows are added or removed.", _BY_METRIC),
        View("folds", "Spread over folds", COMPARISON, "How much a metric varies from fold to fold.", _BY_METRIC),
        View("counts", "Classes before and after", COMPARISON, "Training rows under each remedy.", ("dataset",)),
        View("roc", "ROC curves", CURVES, "Recall against false positive rate, at every threshold.", _BY_CURVE),
        View("pr", "Precision-recall curves", CURVES, "Precision against recall, at every threshold.", _BY_CURVE),
        View("calibration", "Calibration", CURVES, "Whether predicted probabilities come true.", _BY_CURVE),
        View("confusion", "Confusion matrix", ONE_RUN, "Click a count to list its rows.", _ONE),
        View("threshold", "Threshold explorer", ONE_RUN, "Drag the threshold and watch the errors.", (*_ONE, "class")),
        View("tree", "Fitted tree", ONE_RUN, "The tests of a decision tree.", (*_ONE, "depth")),
        View("importance", "Attribute importance", ONE_RUN, "The attributes that the model relies on.", _ONE),
        View("datasets", "Bars by data set", DATASETS, "Each remedy on each data set.", _ACROSS),
        View("ranks", "Critical difference", DATASETS, "Mean ranks, and which differ beyond noise.", _ACROSS),
    )
}


def default_runs(results: Results, cell: Cell) -> list[Cell]:
    """Curves that can be told apart: all, or else those that share `cell`'s classifier or remedy."""
    cells = cells_of(results, cell.dataset)
    if len(cells) <= _MOST_CURVES:
        return cells
    same = [other for other in cells if other.classifier == cell.classifier]
    plain = [other for other in cells if other.remedy == results.study.baseline]
    near = same if len(same) > 2 else [*same, *plain]
    kept = list(dict.fromkeys([cell, *near]))[:_MOST_CURVES]
    return [other for other in cells if other in kept]


def _data_figure(name: str, chosen: Selection, theme: Theme) -> Figure:
    from . import amounts, scatter

    if name == "classes":
        if not any(chosen.data.class_counts.values()):
            raise StudyError("Choose a class attribute on the Preprocess tab.")
        return amounts.class_distribution_figure(chosen.data.class_counts, theme)
    cell = chosen.cell if chosen.misclassified or chosen.synthetic else None
    if cell is None or chosen.results is None:
        cloud = Cloud.of(chosen.data)
    else:
        study, judge = chosen.results.study, cell if chosen.misclassified else None
        cloud = Cloud.of(study.by_name[cell.dataset], judge, chosen.fitted, study.protocol.test if judge else None)
    if name == "scatter":
        return scatter.scatter_figure(cloud, chosen.x, chosen.y, cell, theme)
    if name == "matrix":
        return scatter.scatter_matrix_figure(cloud, chosen.size, cell, theme)
    return scatter.projection_figure(cloud, cell, theme)


def _results_figure(name: str, chosen: Selection, results: Results, cell: Cell, theme: Theme) -> Figure:
    from ...evaluation.threshold import ThresholdSweep
    from . import amounts, comparisons, curves, datasets, heat, models

    measure, dataset, label = chosen.measure, cell.dataset, chosen.label
    runs = chosen.runs or default_runs(results, cell)
    builders: dict[str, Callable[[], Figure]] = {
        "bars": lambda: comparisons.metric_bars_figure(results, measure, dataset, theme),
        "heat": lambda: comparisons.heat_map_figure(results, measure, dataset, theme),
        "before-after": lambda: comparisons.before_after_figure(results, measure, dataset, theme),
        "accuracy": lambda: comparisons.accuracy_and_f_figure(results, dataset, theme),
        "trade": lambda: comparisons.trade_figure(results, label, dataset, theme),
        "amount": lambda: amounts.amount_figure(results, measure, dataset, theme),
        "folds": lambda: comparisons.fold_spread_figure(results, measure, dataset, theme),
        "counts": lambda: amounts.training_counts_figure(results, dataset, theme),
        "roc": lambda: curves.roc_figure(runs, label, theme),
        "pr": lambda: curves.precision_recall_figure(runs, label, theme),
        "calibration": lambda: curves.calibration_figure(runs, label, theme),
        "confusion": lambda: heat.confusion_figure(cell, theme),
        "threshold": lambda: curves.threshold_figure(ThresholdSweep.of(cell, label), None, theme),
        "tree": lambda: models.tree_figure(chosen.fitted, cell, chosen.depth, theme),
        "importance": lambda: models.importance_figure(chosen.fitted, cell, theme),
        "datasets": lambda: datasets.datasets_figure(results, measure, chosen.classifier, theme),
        "ranks": lambda: datasets.critical_difference_figure(results, measure, chosen.classifier, theme),
    }
    return builders[name]()
