"""The forest plot, in the room that a small comparison table leaves."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy

from imbexplorer.evaluation.measure import Measure
from imbexplorer.study.results import Results

from ...session import Session
from ...widgets.basics import label
from ...widgets.figure_pane import FigurePane

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from imbexplorer.reports.figures.style import Theme

_MOST_REMEDIES = 3  # Their panels stand in one row.
_HEIGHT_PER_CLASSIFIER, _HEIGHT_AROUND = 25, 80


class Differences(FigurePane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Forest plot", compact=True)
        self._shown: tuple[Results, Measure, str] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.tools.addWidget(label("The differences from no remedy, with their 95% intervals", "muted"))
        # The Visualize tab has the figure to take away.
        for each in (self.print_button, self.copy_button, self.save_button, self):
            each.hide()

    def show_for(self, results: Results, measure: Measure, dataset: str, room: int) -> None:
        """Stays hidden if there is nothing to draw, or too little `room` in pixels."""
        study = results.study
        comparable = study.baseline is not None and 0 < len(study.remedies) - 1 <= _MOST_REMEDIES
        finished = len(results.succeeded) == len(study.cells)
        fits = room >= _HEIGHT_AROUND + _HEIGHT_PER_CLASSIFIER * max(len(study.classifiers), 4)
        self.setVisible(comparable and finished and fits)
        if not self.isHidden() and self._shown != (results, measure, dataset):
            self._shown = results, measure, dataset
            self.show_message("", "Drawing…")
            self.show_figure(partial(_forest, results, measure, dataset))


def _forest(results: Results, measure: Measure, dataset: str, theme: Theme) -> Figure:
    from imbexplorer.reports.figures.forest import forest_figure

    figure = forest_figure(results, measure, dataset, theme)
    figure.set_size_inches(8, 2)
    for heading in figure.texts:  # The table's notes say the same.
        heading.set(visible=False, in_layout=False)
    return figure
