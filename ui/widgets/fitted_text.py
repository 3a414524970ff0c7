"""Plain text that is as tall as it needs to be, up to a limit beyond which it scrolls."""

import math

from PySide6.QtGui import QFont, QTextCharFormat
from PySide6.QtWidgets import QTextEdit

from .basics import set_kind


class FittedText(QTextEdit):
    """Hidden while it has no text. `kind` is one of the label kinds."""

    def __init__(self, name: str, most_lines: int, kind: str = "muted", scale: float = 1) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self._most_lines = most_lines
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        self.setFont(font)
        self.set_kind(kind)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.hide()

    def set_kind(self, kind: str) -> None:
        self.document().setDocumentMargin(0 if kind == "muted" else 7)
        set_kind(self, kind)

    def say(self, text: str, lead: str = "") -> None:
        """`lead` comes first, in bold."""
        self.clear()
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.DemiBold)
        cursor = self.textCursor()
        cursor.insertText(f"{lead} " if lead else "", bold)
        cursor.insertText(text, QTextCharFormat())
        self.moveCursor(cursor.MoveOperation.Start)
        self.setVisible(bool(text or lead))

    def limit_height(self, pixels: int, least_lines: int) -> None:
        self._most_lines = max(least_lines, pixels // (self.fontMetrics().lineSpacing() + 1))
        self._fit()

    def _fit(self) -> None:
        line, margin, needed = (
            self.fontMetrics().lineSpacing(),
            self.document().documentMargin(),
            self.document().size().height(),
        )
        fits = needed <= self._most_lines * (line + 1) + 2 * margin
        self.setFixedHeight(math.ceil(needed if fits else self._most_lines * line + margin) + 2 * self.frameWidth())
