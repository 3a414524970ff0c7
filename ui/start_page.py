"""What the window shows while nothing is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from imbexplorer.data.samples import SAMPLES, Sample

from .session import Session
from .theme import app_icon
from .widgets.basics import ElidedLabel, Refresher, button, column, label, panel, row, tip
from .widgets.help_links import show_help

_RECENT_SHOWN = 5


class _StartButton(QPushButton):
    """A button that holds several lines of text."""

    def __init__(self, name: str, content: QLayout, clicked: Callable[[], object], help: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip(help))
        self.setProperty("kind", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._content = content
        content.setSpacing(3)
        content.setContentsMargins(12, 8, 12, 8)
        self.setLayout(content)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        for text in self.findChildren(QLabel):
            text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class StartPage(QWidget):
    help_page = "tutorial.md"
    open_requested = Signal()
    sample_chosen = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._recent = column()
        samples = QGridLayout()
        samples.setSpacing(8)
        for place, sample in enumerate(SAMPLES):
            samples.addWidget(self._sample_tile(sample), place // 2, place % 2)
            samples.setColumnStretch(place % 2, 1)
        left = column(label("Try a sample: its study is ready to start", "heading"), samples, None)
        right = column(label("Recent files", "heading"), self._recent, None)
        lists = row(left, right)
        lists.setSpacing(24)
        lists.setStretch(0, 7)
        lists.setStretch(1, 3)
        content = column(self._heading(), self._drop_zone(), lists)
        content.setSpacing(20)
        middle = panel(content, 16)
        middle.setMaximumWidth(1000)
        across = row(None, middle, None)
        across.setStretch(1, 100)
        self.setLayout(column(None, across, None))
        Refresher(self, self._list_recent, session.opened)

    def _heading(self) -> QLayout:
        icon = QLabel(pixmap=app_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        tagline = label("Find out which remedy for class imbalance really helps on your data.", "muted", scale=1.15)
        words = column(None, label("imbexplorer", "heading", scale=2), tagline, None)
        words.setSpacing(0)
        tutorial = button("Tutorial", partial(show_help, self), "From a CSV file to a paper", "quiet")
        heading = row(icon, words, None, tutorial)
        heading.setSpacing(12)
        return heading

    def _drop_zone(self) -> QFrame:
        zone = QFrame()
        zone.setProperty("kind", "drop")
        open_button = button("Open a file…", self.open_requested.emit, kind="primary")
        open_button.setMinimumSize(140, 32)
        lines = (
            label("Drop a data file here", "heading", scale=1.2),
            label("ARFF, CSV, Excel, SPSS, Stata, SAS, Parquet, KEEL, or an imbexplorer project", "muted"),
            open_button,
        )
        layout = column(*(row(None, line, None) for line in lines))
        layout.setContentsMargins(16, 22, 16, 22)
        layout.setSpacing(8)
        zone.setLayout(layout)
        return zone

    def _sample_tile(self, sample: Sample) -> _StartButton:
        text = column(label(sample.title, "heading"), label(sample.description, "muted", wrap=True), None)
        return _StartButton(sample.title, text, partial(self.sample_chosen.emit, sample), sample.credit)

    def _list_recent(self) -> None:
        while (item := self._recent.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        for path in map(Path, self._session.preferences.recent[:_RECENT_SHOWN]):
            text = column(ElidedLabel(path.name), ElidedLabel(str(path.parent), "muted"))
            self._recent.addWidget(_StartButton(path.name, text, partial(self._session.open, path), str(path)))
        if not self._recent.count():
            self._recent.addWidget(label("Files that you open will be listed here.", "muted", wrap=True))
