"""Where on a drawn figure the mouse is, in the units of its axes."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent

from ..widgets.figure_pane import FigurePane


class _Frame(NamedTuple):
    """The axes as fractions of the picture from its top left, and the values at their edges."""

    left: float
    top: float
    width: float
    height: float
    across: tuple[float, float]
    down: tuple[float, float]


class Pointer(QObject):
    """While `mode` is "click" it reports clicks on the axes; while it is "drag", also drags, in place of panning."""

    pointed = Signal(float, float)

    def __init__(self, pane: FigurePane) -> None:
        super().__init__(pane)
        self._pane = pane
        self._frame: _Frame | None = None
        self.mode = ""
        self.dragging = False
        pane.drawn.connect(self._on_drawn)
        pane.picture.installEventFilter(self)

    def expect(self, mode: str) -> None:
        """For a figure that is about to replace another kind."""
        self.mode, self._frame, self.dragging = mode, None, False

    def area(self, x: tuple[float, float], y: tuple[float, float] | None = None) -> QRect:
        """The pixels of a span of values; without `y`, over the axes' whole height."""
        frame, size = self._frame, self._pane.picture.size()
        if frame is None:
            return QRect()
        left, right = (size.width() * (frame.left + frame.width * _share(value, frame.across)) for value in x)
        top, bottom = (
            size.height() * (frame.top + frame.height * _share(value, frame.down)) for value in y or frame.down
        )
        return QRect(round(left), round(top), round(right - left), round(bottom - top))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or self._frame is None or not self.mode:
            return False
        held = self.dragging
        across, down = self._shares(event.position(), self._frame)
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        hit = pressed and event.button() == Qt.MouseButton.LeftButton and 0 <= across < 1 and 0 <= down < 1
        self.dragging = self.mode == "drag" and (hit or (held and event.type() == QEvent.Type.MouseMove))
        if hit or held:
            (left, right), (top, bottom) = self._frame.across, self._frame.down
            self.pointed.emit(left + min(max(across, 0), 1) * (right - left), top + down * (bottom - top))
        return held or self.dragging

    def _shares(self, point: QPointF, frame: _Frame) -> tuple[float, float]:
        size = self._pane.picture.size()
        return (point.x() / size.width() - frame.left) / frame.width, (
            point.y() / size.height() - frame.top
        ) / frame.height

    def _on_drawn(self) -> None:
        figure = self._pane.figure
        if self.mode and figure is not None:
            first, last = (figure.axes[place].get_position(original=True) for place in (0, -1))
            bottom, top = figure.axes[0].get_ylim()
            left, right = figure.axes[0].get_xlim()
            x, y, width, height = map(float, (first.x0, 1 - first.y1, first.width, first.y1 - last.y0))
            self._frame = _Frame(x, y, width, height, (float(left), float(right)), (float(top), float(bottom)))
            shape = Qt.CursorShape.SplitHCursor if self.mode == "drag" else Qt.CursorShape.PointingHandCursor
            self._pane.picture.setCursor(shape)


def _share(value: float, ends: tuple[float, float]) -> float:
    return (value - ends[0]) / (ends[1] - ends[0])
