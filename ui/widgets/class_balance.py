"""The class counts and imbalance ratio, in view on every tab."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from imbexplorer.reports.palette import class_colour

from ..session import Session
from ..theme import colours
from .basics import Refresher, tip

_BAR_WIDTH, _MOST_NAMED, _MOST_IN_TIP = 90, 3, 30


class ClassBalance(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Class balance")
        self._session = session
        self._sizes: list[int] = []
        self.text = ""
        Refresher(self, self._refresh, session.dataset_changed)

    def sizeHint(self) -> QSize:
        return QSize(520, self.fontMetrics().height() + 14)

    def _refresh(self) -> None:
        dataset = self._session.dataset
        counts = {label: dataset.class_counts[label] for label in self._session.labels} if dataset is not None else {}
        named = [f"{label}: {rows:,}" for label, rows in counts.items()]
        parts = named if len(named) <= _MOST_NAMED else [f"{len(named)} classes"]
        if dataset is not None and dataset.imbalance_ratio:
            parts = [*parts, f"ratio {dataset.imbalance_ratio:,.2f}"]
        self._sizes, self.text = list(counts.values()), "  ·  ".join(parts) or "No class chosen yet"
        self.setToolTip(tip("\n".join(["Rows per class; the ratio is largest to smallest.", *named[:_MOST_IN_TIP]])))
        self.setAccessibleDescription(self.text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        bar = QRectF(self.width() - _BAR_WIDTH - 10, self.height() / 2 - 4, _BAR_WIDTH, 8)
        words = QRectF(0, 0, (bar.left() if self._sizes else bar.right()) - 8, self.height())
        text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideMiddle, int(words.width()))
        outline = QPainterPath()
        outline.addRoundedRect(bar, 4, 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours().muted))
            painter.drawText(words, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
            painter.setClipPath(outline)
            left, total = bar.left(), sum(self._sizes)
            for place, rows in enumerate(self._sizes):
                width = _BAR_WIDTH * rows / total
                painter.fillRect(QRectF(left, bar.top(), width, bar.height()), QColor(class_colour(place)))
                left += width
