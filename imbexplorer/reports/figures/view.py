"""What a figure declares, and what it is asked to show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ...core.errors import StudyError
from ...core.wording import listed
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
Place = Literal["one", "all"]  # In the report on one data set, or in that over several.

DATA, COMPARISON, CURVES, ONE_RUN, DATASETS = "Data", "Comparison", "Curves", "One result", "Several data sets"
NO_RESULTS = "Run a study on the Classify tab first."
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

    @property
    def compared(self) -> Results:
        if self.results is None:
            raise StudyError(NO_RESULTS)
        return self.results

    @property
    def run(self) -> Cell:
        if self.cell is None:
            raise StudyError(NO_RESULTS)
        return self.cell

    @property
    def curves(self) -> Sequence[Cell]:
        return self.runs or default_runs(self.compared, self.run)

    @property
    def overlaid(self) -> Cell | None:
        """The cell whose mistakes or synthetic rows are drawn over the data."""
        return self.cell if self.results is not None and (self.misclassified or self.synthetic) else None

    def cloud(self) -> Cloud:
        if self.overlaid is None:
            return Cloud.of(self.data)
        study, judge = self.compared.study, self.cell if self.misclassified else None
        return Cloud.of(study.by_name[self.run.dataset], judge, self.fitted, study.protocol.test if judge else None)


@dataclass(frozen=True)
class View:
    name: str
    title: str
    group: str
    help: str
    choices: tuple[Choice, ...]
    build: Callable[[Selection, Theme], Figure]
    question: str = ""  # That it answers, for the manual's gallery.
    suits: Callable[[Results, Cell], bool] = lambda results, cell: True
    if_none_suits: str = ""  # What the user must do then. Without it, any cell will do.
    slow_fit: Fit | None = None
    shows_tested_rows: bool = True
    reported: tuple[Place, ...] = ()
    reported_if: Callable[[Results], bool] | None = None
    pointer: Literal["", "click", "drag"] = ""  # A click lists a count's rows; a drag moves the threshold.

    def lacks(self, results: Results | None) -> str:
        """What the user must do before it can be drawn; empty if nothing."""
        if self.group != DATA and (results is None or not results.succeeded):
            return NO_RESULTS
        if self.group == DATASETS and results is not None and len(results.study.datasets) < 2:
            return "Add more data sets on the Classify tab, and run the study again."
        return "" if self.suited(results) else self.if_none_suits

    def suited(self, results: Results | None) -> list[Cell]:
        """The cells that it can be about."""
        if results is None:
            return []
        cells = [cell for cell in results.succeeded if self.suits(results, cell)]
        return cells if cells or self.if_none_suits else list(results.succeeded)

    def source(self, chosen: Selection) -> str:
        """The sentence of a caption that names the data, and how its rows were tested."""
        if not self.shows_results(chosen):
            return f"Data: {chosen.data.name}."
        study = chosen.compared.study
        names = list(study.by_name) if self.group == DATASETS else [chosen.run.dataset]
        return f"Data: {listed(names, 6)}{f'; {study.protocol}' if self.shows_tested_rows else ''}."

    def shows_results(self, chosen: Selection | None) -> bool:
        return self.group != DATA or ("overlays" in self.choices and chosen is not None and bool(chosen.overlaid))

    def fit(self, chosen: Selection) -> Fit | None:
        """Slow work that must be done first, best in a worker; its answer goes into `fitted`."""
        return synthetic_rows if "overlays" in self.choices and chosen.synthetic and chosen.cell else self.slow_fit


def default_axes(data: Dataset) -> tuple[str, str]:
    """The first two attributes in use, nominal ones last."""
    used = sorted((each for each in data.attributes if each.used_as_values), key=lambda each: each.kind == "nominal")
    names = [attribute.name for attribute in used[:2]] or [""]
    return names[0], names[-1]


def nearest_run(cells: Sequence[Cell], selected: Cell | None) -> int | None:
    """The place of the cell most like `selected`; the remedy counts for more than the classifier."""
    if not cells or selected is None:
        return 0 if cells else None
    likeness = [(cell.remedy == selected.remedy, cell.classifier == selected.classifier) for cell in cells]
    return likeness.index(max(likeness))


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
