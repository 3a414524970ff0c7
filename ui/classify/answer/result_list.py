"""The runs so far, and the results of the one on view."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QWidget

from imbexplorer.study.results import Cell, cell_name
from imbexplorer.workspace.draft import Draft

from ...session import Session
from ...widgets.actions import action
from ...widgets.basics import Refresher, combo, disable_because, fill_combo, named, row, tip
from ..runner import StudyRunner


class RunChooser(QWidget):
    """Its list shows once there are several runs."""

    def __init__(self, session: Session, runner: StudyRunner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self.list = combo("Run", 22)
        self.list.activated.connect(self._on_picked)
        self.reapply = action(self, "Use this run's settings", self._reapply)
        self.remove = action(self, "Remove this run", self._remove)
        self.setLayout(row(self.list))
        for signal in (session.results_changed, runner.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        disable_because(self.remove, "A study is running." if self._runner.running else "")
        if work := self._session.work:
            newest_first = list(enumerate(work.runs))[::-1]
            fill_combo(self.list, [(run.title, place) for place, run in newest_first], work.shown)
            for line, (_, run) in enumerate(newest_first):
                self.list.setItemData(line, tip(run.description), Qt.ItemDataRole.ToolTipRole)
            self.list.setVisible(len(work.runs) > 1)

    def _on_picked(self) -> None:
        if work := self._session.work:
            self._session.update(replace(work, shown=self.list.currentData()))

    def _reapply(self) -> None:
        if (work := self._session.work) and work.results:
            self._session.update(replace(work, draft=Draft.of(work.results.study).suited_to(work.dataset)))

    def _remove(self) -> None:
        if (work := self._session.work) and work.runs and not self._runner.running:
            self._session.update(work.without_run(work.shown))


class _TwoLineCombo(QComboBox):
    """A result's name is often too long for one line."""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=12, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setProperty("kind", "heading")

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, self.fontMetrics().height() - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        area = self.rect().adjusted(8, 2, -22, -2)
        text = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, int(1.7 * area.width()))
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)


class ResultChooser(QWidget):
    """Names the selected result, and offers the others."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cells: tuple[Cell, ...] = ()
        self.list = named(_TwoLineCombo(), "Selected result")
        self.list.activated.connect(lambda place: session.select(self._cells[place].key))
        self.setLayout(row(self.list))
        Refresher(self, self._refresh, session.results_changed, session.selection_changed)

    def _refresh(self) -> None:
        if (results := self._session.results) is None:
            return
        self._cells, several = results.cells, len(results.study.datasets) > 1
        names = [_name(cell, several=several) for cell in self._cells]
        selected = self._cells.index(self._session.cell) if self._session.cell else None
        fill_combo(self.list, [(name, place) for place, name in enumerate(names)], selected)
        self.list.setToolTip(tip(self.list.currentText()))


def _name(cell: Cell, *, several: bool) -> str:
    name = cell_name(cell) + (f" on {cell.dataset}" if several else "")
    return f"Failed: {name}" if cell.error else name
