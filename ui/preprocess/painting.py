"""Drawing a class-stacked histogram, on screen or into a file."""

import math

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from imbexplorer.data.profile.histograms import Histogram
from imbexplorer.reports.palette import NEUTRAL, class_colour

from ..theme import LIGHT, Colours

SUFFIXES = (".png", ".svg", ".pdf")
_PAGE, _PNG_SCALE = QSize(600, 380), 3
_Align = Qt.AlignmentFlag


def paint_histogram(
    painter: QPainter, area: QRectF, histogram: Histogram, shares: bool, theme: Colours, axes: bool = True
) -> QRectF:
    """Returns the part of `area` that the bars share equally."""
    font = painter.fontMetrics()
    line = font.height()
    painter.setPen(QColor(theme.muted))
    if not histogram.bars:
        painter.drawText(area, _Align.AlignCenter, "Every value is missing")
        return QRectF()
    heights, unit = histogram.heights(shares), "%" if shares else ""
    tallest = math.ceil(heights.sum(axis=1).max())
    plot = area.adjusted(0, 0, 0, -line - 3)
    if axes:
        plot.adjust(font.horizontalAdvance(f"{tallest:,}{unit}") + 8, line * 1.7, -6, 0)
        _paint_legend(painter, QRectF(plot.left(), area.top(), plot.width(), line), histogram)
        power = 10 ** max(0, math.floor(math.log10(tallest / 4)))
        step = next(power * factor for factor in (1, 2, 5, 10) if tallest / (power * factor) <= 5)
        for rows in range(0, tallest + 1, step):
            y = plot.bottom() - plot.height() * rows / tallest
            painter.fillRect(QRectF(plot.left(), round(y), plot.width(), 1), QColor(theme.line))
            beside = QRectF(area.left(), y - line / 2, plot.left() - area.left() - 5, line)
            painter.drawText(beside, _Align.AlignRight | _Align.AlignVCenter, f"{rows:,}{unit}")
    width = plot.width() / len(histogram.bars)
    gap = min(1, width / 6) if histogram.continuous else width * 0.2
    # The rarest class lies on the axis, where a few rows can still be seen.
    order = histogram.counts.sum(axis=0).argsort(kind="stable").tolist()
    for bar, counts in enumerate(heights.tolist()):
        bottom, least = plot.bottom(), 1.0 if len(histogram.classes) < 8 else 0.0
        for place in filter(counts.__getitem__, order):
            height = max(plot.height() * counts[place] / tallest, least)
            colour = class_colour(place) if place < len(histogram.classes) else NEUTRAL
            painter.fillRect(
                QRectF(plot.left() + bar * width + gap / 2, bottom - height, width - gap, height), QColor(colour)
            )
            bottom -= height
    _paint_ticks(painter, area, plot, histogram)
    return plot


def as_image(histogram: Histogram, shares: bool) -> QImage:
    image = QImage(_PAGE * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    _paint_page(image, histogram, shares)
    return image


def as_file(histogram: Histogram, shares: bool, suffix: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        as_image(histogram, shares).save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(_PAGE)
        drawing.setViewBox(QRectF(0, 0, _PAGE.width(), _PAGE.height()))
        _paint_page(drawing, histogram, shares)
    else:
        document = QPdfWriter(buffer)
        document.setResolution(72)
        document.setPageSize(QPageSize(QSizeF(_PAGE), QPageSize.Unit.Point))
        document.setPageMargins(QMarginsF())
        _paint_page(document, histogram, shares)
    return bytes(buffer.data().data())


def _paint_page(device: QPaintDevice, histogram: Histogram, shares: bool) -> None:
    page = QRectF(0, 0, _PAGE.width(), _PAGE.height())
    counted = "Percent of each class" if shares else "Rows"
    font = QFont()
    font.setPixelSize(13)
    with QPainter(device) as painter:
        painter.setFont(font)
        painter.fillRect(page, QColor(LIGHT.card))
        painter.setPen(QColor(LIGHT.text))
        painter.drawText(page.adjusted(12, 10, -12, 0), _Align.AlignHCenter, f"{counted} by {histogram.name}")
        paint_histogram(painter, page.adjusted(12, 36, -12, -10), histogram, shares, LIGHT)


def _paint_legend(painter: QPainter, area: QRectF, histogram: Histogram) -> None:
    font, left = painter.fontMetrics(), area.left()
    entries = [(name, class_colour(place)) for place, name in enumerate(histogram.classes)]
    entries += [("no class", NEUTRAL)] if entries and histogram.counts[:, -1].any() else []
    for name, colour in entries:
        text = font.elidedText(name, Qt.TextElideMode.ElideMiddle, 150)
        if left + font.horizontalAdvance(text) + 26 > area.right():
            painter.drawText(QRectF(left, area.top(), 20, area.height()), _Align.AlignVCenter, "…")
            break
        painter.fillRect(QRectF(left, area.center().y() - 5, 10, 10), QColor(colour))
        painter.drawText(QRectF(left + 14, area.top(), 160, area.height()), _Align.AlignVCenter, text)
        left += font.horizontalAdvance(text) + 26


def _paint_ticks(painter: QPainter, area: QRectF, plot: QRectF, histogram: Histogram) -> None:
    font, width = painter.fontMetrics(), plot.width() / len(histogram.bars)
    widest = max(font.horizontalAdvance(text[:40]) for _, text in histogram.ticks) + 12
    room = widest if histogram.continuous else max(width, min(widest, 34))
    free_from = -math.inf
    for place, text in histogram.ticks[:: math.ceil(room / width - 1e-9)]:
        shown = font.elidedText(text, Qt.TextElideMode.ElideMiddle, int(room) - 3)
        size = font.horizontalAdvance(shown) + 2
        left = min(max(plot.left() + place * width - size / 2, area.left()), area.right() - size)
        if left >= free_from:
            painter.drawText(QRectF(left, plot.bottom() + 3, size, font.height()), _Align.AlignCenter, shown)
            free_from = left + size + 4 * histogram.continuous
