"""Draws a table's field with its detail in smaller type below it."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

DETAIL = Qt.ItemDataRole.UserRole
_DETAIL_SCALE = 0.85
_INSET = 5


def detail_font(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(font.pointSizeF() * _DETAIL_SCALE)
    smaller.setBold(False)
    return smaller


def split_mark(detail: str) -> tuple[str, str]:
    """A closing ▲ or ▼ goes on the first line, which has more room."""
    rest = detail.rstrip(" ▲▼")
    return rest, detail.removeprefix(rest).strip()


class FieldDelegate(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if not (detail := index.data(DETAIL)):
            super().paint(painter, option, index)
            return
        blank = QStyleOptionViewItem(option)
        self.initStyleOption(blank, index)
        blank.text = ""
        option.widget.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, blank, painter, option.widget)
        area, right = option.rect.adjusted(0, 1, -_INSET, -2), Qt.AlignmentFlag.AlignRight
        painter.save()
        painter.setPen(blank.palette.text().color())
        painter.setFont(blank.font)
        painter.drawText(area, right | Qt.AlignmentFlag.AlignTop, index.data())
        painter.setFont(detail_font(option.font))
        detail, mark = split_mark(detail)
        painter.drawText(area.adjusted(_INSET, 1, 0, 0), Qt.AlignmentFlag.AlignTop, mark)
        painter.drawText(area, right | Qt.AlignmentFlag.AlignBottom, detail)
        painter.restore()
