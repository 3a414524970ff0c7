"""Small building blocks. Text given to these is always shown as text, never as markup."""

import html
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Literal, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QSize, Qt, QTimer, SignalInstance
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

LabelKind = Literal["", "muted", "heading", "error", "info", "warning", "good"]  # The last three are tinted banners.
Part = QWidget | QLayout | None  # None is empty space that stretches.
W = TypeVar("W", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)

_COMBO_MARGINS = 28  # Its padding and arrow.
_WIDEST_LIST = 520


def label(text: str = "", kind: LabelKind = "", *, wrap: bool = False, scale: float = 1) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("kind", kind)
    if wrap:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        widget.setMinimumWidth(40)  # One long word must not widen the window.
    if scale != 1:
        font = widget.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        widget.setFont(font)
    return widget


def named(widget: W, name: str) -> W:
    """With the name that screen readers say."""
    widget.setAccessibleName(name)
    return widget


def with_tip(widget: W, text: str) -> W:
    widget.setToolTip(tip(text))
    return widget


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide it while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def set_kind(widget: QWidget, kind: str) -> None:
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QCoreApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # For the new padding.


class ElidedLabel(QLabel):
    """One line that ends in … where it does not fit; the tooltip has all of it."""

    def __init__(self, text: str = "", kind: LabelKind = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.contentsRect().width())
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), int(self.alignment()), text)


class _Combo(QComboBox):
    """A choice that does not fit loses its middle, since long names often differ only at the end."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, self.width() - _COMBO_MARGINS
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


def tip(text: str) -> str:
    """Text for `setToolTip`, which would otherwise take it for markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """Text for a button, menu or tab, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, clicked: Callable[[], object], help: str = "", kind: Literal["", "primary", "quiet", "tile"] = ""
) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setProperty("kind", kind)
    widget.setToolTip(tip(help))
    widget.clicked.connect(lambda: clicked())
    return widget


def combo(name: str, characters: int = 8) -> QComboBox:
    """A drop-down list with an accessible name, which long items do not widen."""
    widget = named(_Combo(minimumContentsLength=characters, maxVisibleItems=20), name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return widget


def fill_combo(widget: QComboBox, items: Iterable[tuple[str, object]], current: object = None) -> None:
    """Replace the (text, data) items, and select the one whose data is `current`, else the first. Emits nothing."""
    blocked = widget.blockSignals(True)
    widget.clear()
    for text, data in items:
        widget.addItem(text, data)
        if data == current:
            widget.setCurrentIndex(widget.count() - 1)
    widget.blockSignals(blocked)
    longest = max((widget.itemText(place) for place in range(widget.count())), key=len, default="")
    widget.view().setMinimumWidth(min(widget.fontMetrics().horizontalAdvance(longest) + 30, _WIDEST_LIST))


def disable_because(control: QWidget | QAction, reason: str) -> None:
    """Disable a control and say why in its tooltip. An empty reason enables it, with its own tooltip back."""
    if control.property("ownTip") is None:
        control.setProperty("ownTip", control.toolTip())
    control.setEnabled(not reason)
    control.setToolTip(tip(reason) or control.property("ownTip"))
    if isinstance(control, QWidget):
        control.setAccessibleDescription(reason)


def row(*parts: Part, stretch: Part = None) -> QHBoxLayout:
    """Parts side by side; `stretch` is the one that takes the spare room."""
    return _filled(QHBoxLayout(), parts, stretch)


def column(*parts: Part, stretch: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, stretch)


def tab_through(tools: QLayout, *after: QWidget) -> None:
    """Let the Tab key reach the widgets in `tools` first, although they were added last."""
    items = (tools.itemAt(place) for place in range(tools.count()))
    widgets = [widget for item in items if item and (widget := item.widget())]
    focusable = [widget for widget in widgets if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for first, second in pairwise([after[0], *focusable, *after] if focusable else []):
        QWidget.setTabOrder(first, second)


def panel(layout: QLayout, margin: int = 0) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)
    return widget


def card(title: str, layout: QLayout) -> QGroupBox:
    box = QGroupBox(title)
    layout.setContentsMargins(8, 6, 8, 8)
    box.setLayout(layout)
    return box


def card_frame(layout: QLayout) -> QFrame:
    """A card without a title."""
    frame = QFrame()
    frame.setProperty("kind", "card")
    layout.setContentsMargins(8, 6, 8, 6)
    frame.setLayout(layout)
    return frame


def splitter(name: str, parts: Iterable[tuple[QWidget, int]], *, vertical: bool = False) -> QSplitter:
    """(widget, size in pixels) pairs; the largest grows. The window remembers its position under `name`."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal, childrenCollapsible=False)
    widget.setObjectName(name)
    sizes = []
    for part, size in parts:
        widget.addWidget(part)
        sizes.append(size)
    widget.setStretchFactor(sizes.index(max(sizes)), 1)
    widget.setSizes(sizes)
    return widget


class EmptyState(QWidget):
    """What a pane shows in place of content: what is missing, and what to do next."""

    def __init__(self, title: str = "", advice: str = "") -> None:
        super().__init__()
        self._title, self._advice = label(title, "heading", wrap=True), label(advice, "muted", wrap=True)
        for line in (self._title, self._advice):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self._title, self._advice, None))
        self.setContentsMargins(24, 0, 24, 0)

    def say(self, title: str, advice: str = "") -> None:
        self._title.setText(title)
        self._advice.setText(advice)

    def text(self) -> str:
        return f"{self._title.text()} {self._advice.text()}".strip()


class Refresher(QObject):
    """Calls `refresh` once after any burst of `signals`, and only while `widget` is visible: else when it next is."""

    def __init__(self, widget: QWidget, refresh: Callable[[], object], *signals: SignalInstance) -> None:
        super().__init__(widget)
        self._widget, self._refresh, self._due = widget, refresh, True
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._refresh_if_due)
        widget.installEventFilter(self)
        for signal in signals:
            signal.connect(self.request)

    def request(self) -> None:
        self._due = True
        self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._timer.start()
        return False

    def _refresh_if_due(self) -> None:
        if self._due and self._widget.isVisible():
            self._due = False
            self._refresh()


def _filled(layout: Box, parts: Iterable[Part], stretch: Part) -> Box:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is stretch))
        else:
            layout.addWidget(part, int(part is stretch))
    return layout
