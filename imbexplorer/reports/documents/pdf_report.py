"""A document as A4 pages. Lines are broken by the tables' own measure, which is far quicker than fpdf2's."""

from __future__ import annotations

import io
import logging
from collections.abc import Sequence
from itertools import accumulate

from fpdf import FPDF
from matplotlib.font_manager import FontProperties, findfont

from ...core.references import Reference
from ..figures.style import figure_bytes, font_families
from ..tables.layout import (
    LEADING,
    MARGIN,
    NOTE_SIZE,
    PADDING,
    ROW_PADDING,
    TEXT_WIDTH,
    Box,
    Panel,
    Side,
    page_room,
    panels,
)
from ..tables.markup import one_line
from ..tables.typeface import text_font, text_width, wrapped
from .parts import Code, Document, FigurePart, Heading, Paragraph, TablePart

_TEXT_SIZE, _CAPTION_SIZE, _HEADING_SIZES = 10.5, 9.5, (17, 13, 11)
_TEXT_LEADING = 1.3
_GAP = 12.0  # Above a caption, a figure or a heading.
_SHARES = {"left": 0, "center": 0.5, "right": 1}

logging.getLogger("fpdf").setLevel(logging.ERROR)  # A letter that no font has is left out.


def pdf_document(document: Document) -> bytes:
    pages = _Pages(document.title)
    for part in document.parts:
        match part:
            case Heading():
                pages.headings.append(part)
            case Paragraph():
                pages.paragraph(part.text, lead=part.lead)
            case Reference():
                pages.paragraph(part.text, _CAPTION_SIZE, indent=18, after=3)
            case Code():
                for line in part.text.splitlines():
                    pages.paragraph(line, 9)
            case TablePart():
                pages.captioned_table(part)
            case FigurePart():
                pages.figure(part)
    return _with_figures(bytes(pages.output()), pages.figures)


def _with_figures(text: bytes, figures: Sequence[tuple[int, float, float, bytes]]) -> bytes:
    """Matplotlib's own PDF of each figure is laid over its place, so it stays vector and its text stays text."""
    if not figures:
        return text
    from pypdf import PdfReader, PdfWriter

    writer, stream = PdfWriter(clone_from=io.BytesIO(text)), io.BytesIO()
    for page, x, y, figure in figures:
        writer.pages[page].merge_translated_page(PdfReader(io.BytesIO(figure)).pages[0], x, y)
    for page in {page for page, *_ in figures}:
        writer.pages[page].compress_content_streams()
    writer.write(stream)
    return stream.getvalue()


class _Pages(FPDF):
    def __init__(self, title: str) -> None:
        super().__init__(unit="pt", format="A4")
        self._has_spare_fonts = False
        self.headings = [Heading(title, 0)]  # They wait, to go on the page of what follows them.
        self.figures: list[tuple[int, float, float, bytes]] = []  # The page, the lower left corner, and a PDF.
        self.set_title(one_line(title))
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(False)
        self.c_margin = 0
        self.add_page()

    def footer(self) -> None:
        self._put(str(self.page_no()), self.w / 2, self.h - MARGIN * 0.6, 9, side="center")

    def paragraph(
        self, text: str, size: float = _TEXT_SIZE, lead: str = "", indent: float = 0, after: float = 6
    ) -> None:
        """No single line of it is left at the foot or the top of a page."""
        lines, step = _lines(lead, text, size, indent), size * _TEXT_LEADING
        for place, (bold, plain) in enumerate(lines):
            left = len(lines) - place
            together = left if left == len(lines) <= 3 else 2 if left in (2, len(lines)) else 1
            self._make_room(step * together)
            x = MARGIN + (indent if place else 0)
            self._put(bold, x, self.y, size, "B")
            self._put(plain, x + (text_width(f"{bold} ", True) * size if bold else 0), self.y, size)
            self.y += step
        self.y += after

    def captioned_table(self, part: TablePart) -> None:
        pieces, notes = panels(part.table, height=page_room(part.table)), " ".join(part.table.notes)
        for panel in pieces:
            first, noted = panel is pieces[0], bool(notes) and panel is pieces[-1]
            lead, title = (
                (f"Table {part.number}.", part.table.title) if first else (f"Table {part.number}", "(continued)")
            )
            below = min(_height("", notes, NOTE_SIZE), 120) + 4 if noted else 0
            self._make_room(_height(lead, title, _CAPTION_SIZE) + 3 + panel.height + below, _GAP)
            self.paragraph(title, _CAPTION_SIZE, lead, after=3)
            self._panel(panel)
            self.y += 4
            if noted:
                self.paragraph(notes, NOTE_SIZE, after=2)

    def figure(self, part: FigurePart) -> None:
        width, height = part.figure.get_size_inches() * 72
        lead = f"Figure {part.number}."
        self._make_room(height + 4 + _height(lead, part.caption, _CAPTION_SIZE), _GAP)
        corner = (self.w - width) / 2, self.h - self.y - height
        self.figures.append((self.page - 1, *corner, figure_bytes(part.figure, ".pdf")))
        self.y += height + 4
        self.paragraph(part.caption, _CAPTION_SIZE, lead)

    def _make_room(self, height: float, gap: float = 0) -> None:
        """Go to the next page unless this much fits below the waiting headings, and set those."""
        headings, self.headings = self.headings, []
        needed = sum(_GAP + _height(each.text, "", _HEADING_SIZES[each.level]) + 3 for each in headings) + height
        if self.y > MARGIN and self.y + gap + needed > self.h - MARGIN:
            self.add_page()
        for heading in headings:
            self.y += _GAP if self.y > MARGIN else 0
            self.paragraph("", _HEADING_SIZES[heading.level], heading.text, after=3)
        self.y += gap if self.y > MARGIN and not headings else 0

    def _panel(self, panel: Panel) -> None:
        edges = list(accumulate(panel.widths, initial=MARGIN))
        self._rule(edges[0], edges[-1], 0.9)
        for row in (panel.groups, panel.headings, *panel.rows):
            self._row(panel, row, edges)
            if row is panel.headings:
                self._rule(edges[0], edges[-1], 0.5)
        self._rule(edges[0], edges[-1], 0.9)

    def _row(self, panel: Panel, row: Sequence[Box], edges: Sequence[float]) -> None:
        top, step, j = self.y, panel.size * LEADING, 0
        bottom = top + panel.row_height(row)
        heading = row is panel.groups or row is panel.headings
        for box in row:
            side: Side = "center" if row is panel.groups else panel.sides[j]
            style = "B" if box.bold else "I" if box.is_band else ""
            left, right = edges[j] + PADDING, edges[j + box.span] - PADDING
            y = bottom - ROW_PADDING - len(box.lines) * step if heading else top + ROW_PADDING
            for place, line in enumerate(box.lines):
                self._put(line, left + (right - left) * _SHARES[side], y + place * step, panel.size, style, side)
            self.y = bottom
            if row is panel.groups and box.parts[0]:
                self._rule(left, right, 0.3)
            j += box.span

    def _rule(self, left: float, right: float, weight: float) -> None:
        self.set_line_width(weight)
        self.line(left, self.y, right, self.y)

    def _put(self, text: str, x: float, top: float, size: float, style: str = "", side: Side = "left") -> None:
        if not text:
            return
        if f"text{style}" not in self.fonts:
            self.add_font("text", style, text_font(style))
        self.set_font("text", style, size)
        x -= text_width(text, style == "B") * size * _SHARES[side]
        if all(ord(letter) in self.current_font.cmap for letter in text):  # type: ignore[union-attr]
            self.text(x, top + 0.9 * size, text)
            return
        if not self._has_spare_fonts:  # They are large, so they are loaded when the first text needs them.
            for name in font_families():
                self.add_font(name, "", str(findfont(FontProperties(family=[name]))))
            self.set_fallback_fonts(font_families(), exact_match=False)
            self._has_spare_fonts = True
        y = self.y
        self.set_xy(x, top)
        self.cell(None, size * LEADING, text)
        self.set_y(y)


def _lines(lead: str, text: str, size: float, indent: float = 0) -> list[tuple[str, str]]:
    """The bold and the plain text of each line."""
    room = (TEXT_WIDTH - indent) / size
    *bold, last = wrapped(one_line(lead), room, bold=True)
    words, beside = one_line(text).split(), 0
    while last and beside < len(words):
        if text_width(f"{last} ", True) + text_width(" ".join(words[: beside + 1])) > room:
            break
        beside += 1
    lines = [(line, "") for line in bold] + ([(last, " ".join(words[:beside]))] if last else [])
    return lines + [("", line) for line in wrapped(" ".join(words[beside:]), room) if line]


def _height(lead: str, text: str, size: float) -> float:
    return len(_lines(lead, text, size)) * size * _TEXT_LEADING
