"""One page of the manual, in the theme's colours, with pictures that fit its width."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QRegularExpression, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from imbexplorer.workspace import manual

from ..theme import colours

Resource = QTextDocument.ResourceType

_MARGIN = 18
_STYLE = """
p, li {{ line-height: 125%; }}
h2 {{ margin-top: 22px; }}
h3, h4 {{ margin-top: 18px; }}
a {{ color: {0.link}; text-decoration: none; }}
code {{ font-family: 'DejaVu Sans Mono', Menlo, Consolas, monospace; }}
pre {{ background: {0.window}; white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 6px; }}
th, td {{ border: 1px solid {0.line}; padding: 4px 7px; }}
th {{ background: {0.window}; text-align: left; }}
"""


class ManualView(QTextBrowser):
    file_requested = Signal(Path)  # A link to an example file was clicked.

    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setAccessibleName("Page of the manual")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or pictures would change its width.
        self.document().setDocumentMargin(_MARGIN)
        self._pictures: set[QUrl] = set()

    @property
    def address(self) -> str:
        return "#".join(filter(None, [self.source().fileName(), self.source().fragment()]))

    def go_to(self, address: str) -> None:
        self.setSource(QUrl.fromLocalFile(manual.FOLDER / manual.CONTENTS).resolved(QUrl(address)))

    def mark(self, words: Collection[str]) -> None:
        """Tint the words, and bring into view the first from the top of the view on."""
        pattern = QRegularExpression(rf"\b({'|'.join(map(QRegularExpression.escape, words))})\b")
        marks, found = [], QTextCursor(self.document())
        while words and not (found := self.document().find(pattern, found)).isNull():
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = found
            mark.format.setBackground(QColor(colours().warning))
            mark.format.setForeground(QColor(colours().card))
        self.setExtraSelections(marks)
        top = next((top for mark in marks if (top := self.cursorRect(mark.cursor).top()) >= 0), 0)
        if top > 0.85 * self.viewport().height():
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + top - self.viewport().height() // 2)

    def doSetSource(self, name: QUrl | str, type: Resource = Resource.UnknownResource) -> None:
        url = self.source().resolved(QUrl(name))
        if url.fileName().endswith(".md"):
            self.setExtraSelections([])
            super().doSetSource(url, Resource.HtmlResource)
        else:
            self.file_requested.emit(Path(url.toLocalFile()))

    def loadResource(self, type: int, name: QUrl | str) -> Any:
        url = QUrl(name)
        if type == Resource.ImageResource.value:
            self._pictures.add(url)
            return self._picture(url)
        self._pictures.clear()
        self.document().clear()  # It would keep the pictures at their former width.
        # A line's height is a multiple of its tallest part, which would leave a gap under a picture.
        page = re.sub("<p>(?=<img)", "<p style='line-height: 100%'>", manual.page_html(url.fileName()))
        return f"<style>{_STYLE.format(colours())}</style>{page}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            for url in self._pictures:
                self.document().addResource(Resource.ImageResource.value, url, self._picture(url))
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.address:
            place = self.verticalScrollBar().value()
            self.reload()
            self.verticalScrollBar().setValue(place)

    def _picture(self, url: QUrl) -> QImage:
        picture, ratio = QImage(str(manual.FOLDER / url.path())), self.devicePixelRatioF()
        width = min(picture.width(), self.viewport().width() - 2 * _MARGIN)
        picture = picture.scaledToWidth(int(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture
