"""A matplotlib figure, built and drawn off the GUI thread and shown as an image."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage, QMouseEvent, QPixmap, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QStackedWidget, QWidget

from ..jobs import DRAWING, Job, report_if_bug, run_once
from ..session import Session
from ..theme import is_dark
from .actions import action, menu_button
from .asking import save_as
from .basics import EmptyState, Refresher, button, column, disable_because, named, row, tab_through

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from imbexplorer.reports.figures.style import Theme

Build = Callable[["Theme"], "Figure"]

_ZOOMS = (1.0, 1.5, 2.0, 3.0, 4.0)
_SCREEN_DPI, _SMALLEST_DPI = 100, 70
_WIDTHS = {2: "&Two columns (159 mm), no title", 1: "&One column (84 mm), no title", 0: "With its title, for a &slide"}


@dataclass
class _Drawing:
    """A figure that is built once, however often it is drawn."""

    build: Build
    dark: bool
    figure: Figure | None = None
    inches: tuple[float, float] = (0, 0)

    def image(self, room: QSize, magnify: float) -> QImage:
        """Laid out to fill `room`."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        with DRAWING:
            if self.figure is None:
                self.figure = _built(self.build, self.dark)
                self.inches = self.figure.get_figwidth(), self.figure.get_figheight()
            dpi = max(min(room.width() / self.inches[0], room.height() / self.inches[1], _SCREEN_DPI), _SMALLEST_DPI)
            # A figure of many panels scrolls sooner than be crushed.
            sides = zip((room.width(), room.height()), self.inches, strict=True)
            width, height = (side / dpi if side / dpi > 0.55 * own else 0.8 * own for side, own in sides)
            self.figure.set_size_inches(width, height)
            self.figure.set_dpi(dpi * magnify)
            canvas = FigureCanvasAgg(self.figure)
            canvas.draw()
            pixels = canvas.buffer_rgba()
            return QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()


class FigurePane(QWidget):
    """Shows `build(theme)`. Follows the theme and its own size; what it copies or saves is made for print.

    `build` runs on another thread. An ImbexplorerError from it is shown in the pane. Put controls of your own in
    `tools`, the row above the figure; `compact` leaves out the zoom buttons (Ctrl and the wheel still zoom).
    """

    drawn = Signal()

    def __init__(self, session: Session, name: str, *, compact: bool = False) -> None:
        super().__init__(accessibleName=name)
        self._session, self._name = session, name
        self._drawing: _Drawing | None = None
        self._zoom = 0
        self._grip = QPoint()
        self._job = Job(self)
        self.empty = EmptyState()
        self.picture = named(QLabel(scaledContents=True), name)
        self.picture.installEventFilter(self)
        self._scroll = named(QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter), name)
        self._scroll.setWidget(self.picture)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._scroll)
        self._smaller = button("−", partial(self.zoom, -1), "Zoom out (Ctrl and the wheel)", "quiet")
        self._larger = button("+", partial(self.zoom, 1), "Zoom in (Ctrl and the wheel); then drag to move", "quiet")
        self._smaller.setAccessibleName("Zoom out")
        self._larger.setAccessibleName("Zoom in")
        self.copy_button = button("Copy", self.copy, "Copy the figure as an image", "quiet")
        self.save_button = button("Save…", self.save, "Save the figure as PNG, SVG or PDF", "quiet")
        self._widths = {
            columns: action(self, text, partial(self._set_width, columns)) for columns, text in _WIDTHS.items()
        }
        caption = action(self, "Copy &caption", self.copy_caption, help="The sentences to put under the figure")
        self.print_button = menu_button("For print", *self._widths.values(), None, caption)
        self.print_button.setProperty("kind", "quiet")
        self.print_button.setToolTip("The width at which Copy and Save give the figure, and its caption")
        self.print_button.menu().aboutToShow.connect(self._mark_width)
        self.tools = row()
        self._buttons = (self._smaller, self._larger, self.print_button, self.copy_button, self.save_button)
        bar = row(self.tools, None, *self._buttons)
        self.setLayout(column(bar, self._pages, stretch=self._pages))
        for control in (self._smaller, self._larger):
            control.setVisible(not compact)
        self._redraw = Refresher(self, self._draw, session.theme_changed)
        self._resized = QTimer(self, singleShot=True, interval=120)
        self._resized.timeout.connect(self._redraw.request)
        self._enable_buttons()

    @property
    def figure(self) -> Figure | None:
        """The figure on view, once it is built."""
        return self._drawing.figure if self._drawing else None

    def show_figure(self, build: Build, name: str = "") -> None:
        """`name` suggests the file name. The old picture stays until the new one is drawn."""
        self._drawing, self._name = _Drawing(build, is_dark()), name or self._name
        self.empty.say("", "Drawing…")
        self._enable_buttons()
        self._redraw.request()

    def show_message(self, title: str, advice: str = "") -> None:
        self._job.cancel()
        self._drawing, self._zoom = None, 0
        self.empty.say(title, advice)
        self._pages.setCurrentWidget(self.empty)
        self._enable_buttons()

    def zoom(self, steps: int) -> None:
        self._zoom = min(max(self._zoom + steps, 0), len(_ZOOMS) - 1)
        self._enable_buttons()
        self._redraw.request()

    def copy(self) -> None:
        if self._drawing is not None:
            run_once(self, partial(_image, *self._for_print(self._drawing)), self._on_copied, message="Copying…")

    def copy_caption(self) -> None:
        if self._drawing is not None:
            run_once(self, partial(_caption, *self._for_print(self._drawing)), self._on_caption, message="Copying…")

    def save(self) -> None:
        from imbexplorer.reports.export import FIGURE_SUFFIXES

        if self._drawing is not None:
            write = partial(_save, *self._for_print(self._drawing))
            save_as(self, self._session, "Save figure", self._name, FIGURE_SUFFIXES, write)

    def showEvent(self, event: QShowEvent) -> None:
        tab_through(self.tools, *self._buttons)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().isValid():
            self._resized.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1 if event.angleDelta().y() > 0 else -1)
            return True
        if isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton:
            point = event.globalPosition().toPoint()
            if event.type() == QEvent.Type.MouseMove:
                across, down = self._scroll.horizontalScrollBar(), self._scroll.verticalScrollBar()
                across.setValue(across.value() + self._grip.x() - point.x())
                down.setValue(down.value() + self._grip.y() - point.y())
            self._grip = point
            return True
        return False

    def _for_print(self, drawing: _Drawing) -> tuple[Build, int]:
        return drawing.build, self._session.preferences.figure_columns

    def _set_width(self, columns: int) -> None:
        self._session.preferences.figure_columns = columns

    def _mark_width(self) -> None:
        for columns, choice in self._widths.items():
            choice.setCheckable(True)
            choice.setChecked(columns == self._session.preferences.figure_columns)

    def _draw(self) -> None:
        if self._drawing is None:
            return
        if self._drawing.dark != is_dark():
            self._drawing = _Drawing(self._drawing.build, is_dark())
        magnify = _ZOOMS[self._zoom] * self.devicePixelRatioF()
        self._job.run(
            partial(self._drawing.image, self._pages.size(), magnify), self._on_drawn, self._on_failed, "Drawing…"
        )

    def _on_drawn(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        bars = self._scroll.horizontalScrollBar(), self._scroll.verticalScrollBar()
        centres = [(bar.value() + bar.pageStep() / 2) / max(bar.maximum() + bar.pageStep(), 1) for bar in bars]
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.picture.resize(image.deviceIndependentSize().toSize())
        self.picture.setCursor(Qt.CursorShape.OpenHandCursor if self._zoom else Qt.CursorShape.ArrowCursor)
        self._pages.setCurrentWidget(self._scroll)
        for bar, centre in zip(bars, centres, strict=True):
            bar.setValue(round(centre * (bar.maximum() + bar.pageStep()) - bar.pageStep() / 2) if self._zoom else 0)
        self.drawn.emit()

    def _on_failed(self, error: Exception) -> None:
        self.show_message("This figure cannot be drawn", str(error))
        report_if_bug(error)

    def _on_copied(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._session.log("Copied the figure. Its caption is under For print.")

    def _on_caption(self, caption: str) -> None:
        QGuiApplication.clipboard().setText(caption)
        self._session.log("Copied the caption.")

    def _enable_buttons(self) -> None:
        reason = "" if self._drawing else "There is no figure yet."
        disable_because(self.print_button, reason)
        disable_because(self.copy_button, reason)
        disable_because(self.save_button, reason)
        disable_because(self._smaller, reason or ("" if self._zoom else "The whole figure is in view."))
        disable_because(self._larger, reason or ("" if self._zoom < len(_ZOOMS) - 1 else "This is the closest view."))


def _built(build: Build, dark: bool) -> Figure:
    from imbexplorer.reports.figures.style import DARK, LIGHT

    return build(DARK if dark else LIGHT)


def _printed(build: Build, columns: int) -> Figure:
    from imbexplorer.reports.figures.style import LIGHT, print_theme

    return build(print_theme(columns) if columns else LIGHT)


def _image(build: Build, columns: int) -> QImage:
    """The PNG states its resolution, so that it pastes at its size on paper."""
    from imbexplorer.reports.figures.style import figure_bytes

    with DRAWING:
        return QImage.fromData(figure_bytes(_printed(build, columns), ".png"))


def _caption(build: Build, columns: int) -> str:
    from imbexplorer.reports.figures.style import caption_of

    with DRAWING:
        return caption_of(_printed(build, columns))


def _save(build: Build, columns: int, path: Path) -> None:
    from imbexplorer.reports.export import save_figure

    with DRAWING:
        save_figure(_printed(build, columns), path)
