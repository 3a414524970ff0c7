"""Live counts and pictures of the remedy being set up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabBar, QWidget

from imbexplorer.core.entries import Shape
from imbexplorer.learning.inputs import shape_of, to_matrix
from imbexplorer.learning.matrix import Matrix
from imbexplorer.pipeline.catalogues import REMEDIES
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.preview import MOST_PREVIEWS, Preview, preview_seconds, previews
from imbexplorer.reports.tables.previews import counts_table
from imbexplorer.study.estimates import duration_text

from ..jobs import Job, WorkerJob, report_if_bug
from ..session import Session
from ..widgets.basics import ElidedLabel, button, column, combo, fill_combo, label, panel, row
from ..widgets.figure_pane import FigurePane
from ..widgets.fitted_text import FittedText
from ..widgets.table_pane import TablePane

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from imbexplorer.data.dataset import Dataset
    from imbexplorer.reports.figures.style import Theme

UNASKED_SECONDS = 10  # A slower preview waits for a click.
_TYPING_MILLISECONDS = 150
_VIEWS = _ROWS, _COUNTS, _FITNESS = "Rows", "Counts", "Fitness"
_MOST_ROWS_IN_VIEW = 5


@dataclass(eq=False)
class _Inputs:
    """Worked out once for each data set, off the GUI thread."""

    dataset: Dataset

    @cached_property
    def ready(self) -> tuple[Matrix, Shape]:
        return to_matrix(self.dataset), shape_of(self.dataset)


class PreviewPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._inputs: _Inputs | None = None
        self._wanted: tuple[_Inputs, str, Conditions] | None = None
        self._previews: list[Preview] = []
        self._picked = 0
        self._preparing, self._working = Job(self), WorkerJob(self)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self.counts = TablePane(session, "Class counts")
        self.notes = FittedText("Notes on the remedy", 4, "info")
        self.figure = FigurePane(session, "Resampled rows", compact=True)
        self.status = ElidedLabel("", "muted")
        self.run_button = button("Preview", partial(self._start, asked=True), "Work out the preview now")
        self.stop_button = button("Stop", self._stop, "Stop working out the preview", "quiet")
        self.views = QTabBar(expanding=False, usesScrollButtons=False)
        self.views.setAccessibleName("Picture")
        for view in _VIEWS:
            self.views.addTab(view)
        self.across, self.up = combo("Across", 6), combo("Up", 6)
        self.counts.tools.addLayout(row(self.status, self.run_button, self.stop_button, stretch=self.status))
        self.figure.tools.addLayout(row(self.views))
        self._axes = panel(row(label("Across", "muted"), self.across, label("Up", "muted"), self.up))
        self.figure.tools.addWidget(self._axes)
        self.setLayout(column(self.counts, self.notes, self.figure, stretch=self.figure))
        self._typing.timeout.connect(self._start)
        self.counts.picked.connect(self._on_picked)
        self.views.currentChanged.connect(self._draw)
        for axis in (self.across, self.up):
            axis.currentIndexChanged.connect(self._draw)
        self.show_message("")

    @property
    def busy(self) -> bool:
        return self._typing.isActive() or self._preparing.busy or self._working.busy

    @property
    def shown(self) -> Preview | None:
        return self._previews[self._picked] if self._previews else None

    def request(self, dataset: Dataset, text: str, conditions: Conditions) -> None:
        """Preview a valid spec, unless that is what is on view."""
        if self._inputs is None or self._inputs.dataset is not dataset:
            self.show_message("", "Working out the preview…")
            self._inputs = _Inputs(dataset)
        if self._wanted != (self._inputs, text, conditions):
            self._wanted = self._inputs, text, conditions
            self._set_status("Updating…")
            self._typing.start()

    def show_message(self, title: str, advice: str = "") -> None:
        self._wanted = None
        self._clear(title, advice)

    def _clear(self, title: str, advice: str, *, offer: bool = False) -> None:
        self._typing.stop()
        self._preparing.cancel()
        if self._working.busy:
            self._working.cancel()
        self._previews = []
        self.counts.show_message("")
        self.counts.setFixedHeight(self._table_height(2))
        self.notes.say("")
        self.figure.show_message(title, advice)
        for control in (self.views, self._axes):
            control.hide()
        self._set_status("", offer=offer)

    def _set_status(self, text: str, *, offer: bool = False, stoppable: bool = False) -> None:
        self.status.setText(text)
        self.run_button.setVisible(offer)
        self.stop_button.setVisible(stoppable)

    def _start(self, asked: bool = False) -> None:
        if (wanted := self._wanted) is not None:
            self._preparing.run(lambda: wanted[0].ready, partial(self._on_ready, wanted, asked), self._on_failed)

    def _on_ready(self, wanted: tuple[_Inputs, str, Conditions], asked: bool, ready: tuple[Matrix, Shape]) -> None:
        if wanted is not self._wanted:
            return
        (_, text, conditions), (matrix, shape) = wanted, ready
        seconds = preview_seconds(text, shape)
        if seconds > UNASKED_SECONDS and not asked:
            advice = f"It takes about {duration_text(seconds)} on this data. Press Preview to work it out."
            self._clear("This preview is slow", advice, offer=True)
            return
        if seconds > 1:
            self._clear("", f"Working out the preview, for about {duration_text(seconds)}…")
        self._set_status("Updating…", stoppable=True)
        done = partial(self._on_done, wanted)
        self._working.call(partial(previews, matrix, text, conditions), done, self._on_failed, "Previewing…")

    def _stop(self) -> None:
        self._clear("The preview was stopped", "Press Preview to start it again.", offer=True)

    def _on_failed(self, error: Exception) -> None:
        if not self.busy:
            self._clear("There is no preview", str(error))
        report_if_bug(error)

    def _on_done(self, wanted: tuple[_Inputs, str, Conditions], done: list[Preview]) -> None:
        if wanted is not self._wanted:
            return
        self._previews, self._picked = done, 0
        settings = len(REMEDIES.expand(wanted[1]))
        status = "On all rows. A study resamples each training fold."
        if settings > len(done):
            status = f"The first {MOST_PREVIEWS} of {settings} settings. Pick one to see it."
        elif settings > 1:
            status = f"{settings} settings. Pick one to see it."
        self._set_status(status)
        self.counts.show_table(counts_table(done))
        self.counts.setFixedHeight(self._table_height(1 + len(done)))
        axes = done[0].sample.axes
        for default, axis in enumerate((self.across, self.up)):
            kept = axes.index(axis.currentText()) if axis.currentText() in axes else default
            fill_combo(axis, [(name, place) for place, name in enumerate(axes)], kept)
            axis.view().setMinimumWidth(min(axis.view().sizeHintForColumn(0) + 24, self.width()))
        self.views.show()
        self._draw()

    def _table_height(self, rows: int) -> int:
        view = self.counts.view
        row_height = view.rowHeight(0) or view.verticalHeader().defaultSectionSize()
        header = max(view.horizontalHeader().sizeHint().height(), row_height)
        scroll_bar = (
            view.horizontalScrollBar().sizeHint().height() if view.horizontalHeader().length() > self.width() else 0
        )
        tools = self.counts.copy_button.sizeHint().height() + 10
        return int(tools + header + min(rows, _MOST_ROWS_IN_VIEW) * row_height + scroll_bar)

    def _on_picked(self, line: int) -> None:
        if line > 0 and line - 1 != self._picked:
            self._picked = line - 1
            self._draw()

    def _draw(self) -> None:
        if (preview := self.shown) is None:
            return
        blocked = self.views.blockSignals(True)
        if not preview.fitness and _VIEWS[self.views.currentIndex()] == _FITNESS:
            self.views.setCurrentIndex(0)
        self.views.setTabVisible(_VIEWS.index(_FITNESS), bool(preview.fitness))
        self.views.blockSignals(blocked)
        view = _VIEWS[self.views.currentIndex()]
        self._axes.setVisible(view == _ROWS)
        self.notes.say(" ".join(preview.notes))
        build = partial(_figure, preview, view, self.across.currentData(), self.up.currentData())
        self.figure.show_figure(build, f"{preview.spec} {view.lower()}")


def _figure(preview: Preview, view: str, across: int, up: int, theme: Theme) -> Figure:
    from imbexplorer.reports.figures.resampling import class_counts_figure, fitness_figure, resampled_rows_figure

    if view == _ROWS:
        return resampled_rows_figure(preview, across, up, theme)
    return class_counts_figure(preview, theme) if view == _COUNTS else fitness_figure(preview, theme)
