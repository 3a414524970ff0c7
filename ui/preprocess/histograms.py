"""The selected attribute's facts and histogram, and the small histograms of all attributes."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QRectF, QSize, QStringListModel, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip, QWidget

from imbexplorer.core.files import atomic_write
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.profile.histograms import Histogram, histogram
from imbexplorer.data.profile.summary import facts_text

from ..jobs import Job
from ..session import Session
from ..theme import colours
from ..widgets.asking import choose_target
from ..widgets.basics import ElidedLabel, Refresher, button, column, label, row, tip
from ..widgets.eliding import elided_apart
from ..widgets.table_view import Index
from .painting import SUFFIXES, as_file, as_image, paint_histogram

_TILE, _TILES_PER_JOB = QSize(220, 140), 8


class _Chart(QWidget):
    def __init__(self, shares: QCheckBox) -> None:
        super().__init__(accessibleName="Histogram by class", minimumSize=QSize(200, 100))
        self.histogram: Histogram | None = None
        self._bars, self.shares = QRectF(), shares
        shares.toggled.connect(lambda: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.histogram is not None:
            with QPainter(self) as painter:
                self._bars = paint_histogram(
                    painter, QRectF(self.rect()), self.histogram, self.shares.isChecked(), colours()
                )

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or self.histogram is None or self._bars.isEmpty():
            return super().event(event)
        pointer = cast(QHelpEvent, event)
        bar = (pointer.x() - self._bars.left()) / self._bars.width() * len(self.histogram.bars)
        text = self.histogram.bar_text(int(bar)) if 0 <= bar < len(self.histogram.bars) else ""
        QToolTip.showText(pointer.globalPos(), tip(text), self)
        return True


class SelectedAttribute(QWidget):
    def __init__(self, session: Session, shares: QCheckBox) -> None:
        super().__init__()
        self._session, self._job, self._name = session, Job(self), ""
        self.name, self.facts, self.chart = ElidedLabel(kind="heading"), label(kind="muted", wrap=True), _Chart(shares)
        copy = button("Copy", self._copy, "Copy the histogram as a picture", "quiet")
        save = button("Save…", self._save, "Save the histogram as PNG, SVG or PDF", "quiet")
        self.setLayout(
            column(row(self.name, copy, save, stretch=self.name), self.facts, self.chart, stretch=self.chart)
        )
        self._refresher = Refresher(self, self._refresh, session.dataset_changed)
        session.theme_changed.connect(self.chart.update)

    def show_attribute(self, name: str) -> None:
        self._name = name
        self._refresher.request()

    def _refresh(self) -> None:
        dataset, name = self._session.dataset, self._name
        if dataset is not None and name in dataset.frame.columns:
            self._job.run(lambda: (facts_text(dataset, name), histogram(dataset, name)), self._show)

    def _show(self, found: tuple[str, Histogram]) -> None:
        facts, self.chart.histogram = found
        self.name.setText(found[1].name)
        self.facts.setText(facts)
        self.chart.setAccessibleDescription(". ".join(map(found[1].bar_text, range(len(found[1].bars)))))
        self.chart.update()

    def _copy(self) -> None:
        if self.chart.histogram is not None:
            QGuiApplication.clipboard().setImage(as_image(self.chart.histogram, self.chart.shares.isChecked()))
            self._session.log("Copied the histogram.")

    def _save(self) -> None:
        shown = self.chart.histogram
        if shown and (path := choose_target(self, self._session, "Save histogram", shown.name, SUFFIXES)):
            self._session.write(
                path, partial(_write, as_file(shown, self.chart.shares.isChecked(), path.suffix.lower()))
            )


def _write(content: bytes, path: Path) -> None:
    with atomic_write(path) as stream:
        stream.write(content)


class AllHistograms(QListView):
    """A histogram is counted when its tile first comes into view."""

    picked = Signal(str)

    def __init__(self, session: Session, shares: QCheckBox) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.setAccessibleName("Histograms of all attributes")
        self._session, self._job = session, Job(self)
        self._dataset: Dataset | None = None
        self._wanted: list[str] = []
        self.shares = shares
        shares.toggled.connect(lambda: self.viewport().update())
        self.counted: dict[str, Histogram] = {}
        self.names: list[str] = []
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_Tile(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.activated.connect(lambda index: self.picked.emit(index.data()))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._count_wanted)
        Refresher(self, self._refresh, session.dataset_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.doItemsLayout()  # Tiles share the width.
        super().resizeEvent(event)

    def ask_for(self, name: str) -> None:
        self._wanted.append(name)
        self._soon.start()

    def _refresh(self) -> None:
        self._job.cancel()
        self._dataset, self.counted, self._wanted = self._session.dataset, {}, []
        self.names = [] if self._dataset is None else self._dataset.frame.columns.tolist()
        self._names.setStringList(self.names)

    def _count_wanted(self) -> None:
        names, self._wanted = list(dict.fromkeys(self._wanted))[:_TILES_PER_JOB], []
        if names and (dataset := self._dataset) is not None and not self._job.busy:
            self._job.run(lambda: {name: histogram(dataset, name) for name in names}, self._on_counted)

    def _on_counted(self, histograms: dict[str, Histogram]) -> None:
        self.counted |= histograms
        self.viewport().update()  # Tiles that are still blank ask again.


class _Tile(QStyledItemDelegate):
    def __init__(self, view: AllHistograms) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = self._view.maximumViewportSize().width() - self._view.verticalScrollBar().sizeHint().width() - 6
        return QSize(room // max(1, room // _TILE.width()), _TILE.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        name, area = index.data(), QRectF(option.rect).adjusted(10, 8, -10, -6)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selection))
        painter.setPen(QColor(colours().text))
        painter.drawText(area, elided_apart(option.fontMetrics, self._view.names, index.row(), int(area.width())))
        if name in self._view.counted:
            area.adjust(0, option.fontMetrics.height() + 4, 0, 0)
            paint_histogram(
                painter, area, self._view.counted[name], self._view.shares.isChecked(), colours(), axes=False
            )
        else:
            self._view.ask_for(name)
