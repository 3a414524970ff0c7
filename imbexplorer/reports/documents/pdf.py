"""A report as A4 pages."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator, Sequence

from fpdf import FPDF, FontFace
from matplotlib.font_manager import FontProperties, findfont

from ...core.cautions import Caution
from ...evaluation.verdict import Verdict
from ..figures.style import figure_bytes, font_families
from ..tables.markup import one_line
from ..tables.table import Field, Table
from .report import Code, FigurePart, Section

TEXT, MUTED, WARNING = "#1F2328", "#656D76", "#8A4B00"
_TINTS = {"better": "#E2F4E9", "worse": "#FCE9E7", "error": "#FCE9E7", "leaky": "#FFF3D6"}
_TABLE_SIZES = ((7.5, 2.0), (6.8, 1.2), (6.0, 0.8), (5.4, 0.6))  # Points and padding; the first that fits is taken.
_WIDEST_TEXT, _WIDEST_WORD = 42.0, 26.0  # Millimetres.
_LONGEST_FIELD = 400  # A row must fit on one page.

logging.getLogger("fpdf").setLevel(logging.ERROR)  # A letter that no font has is drawn as a box, which says as much.


def pdf_report(title: str, sections: Sequence[Section]) -> bytes:
    pages = Pages(title)
    pages.paragraph(title, 16, "B", after=2)
    for section in sections:
        pages.heading(section.title, 12.5, room=75 if isinstance(section.parts[0], FigurePart) else 50)
        for part in section.parts:
            match part:
                case Table():
                    pages.result_table(part, titled=part.title != section.title)
                case FigurePart():
                    pages.figure(part)
                case Caution():
                    pages.paragraph(str(part), colour=WARNING)
                case Verdict():
                    pages.paragraph(part.headline, 10.5, "B", after=0.5)
                    pages.paragraph(" ".join(part.lines))
                    for reason in part.why:
                        pages.paragraph(reason, colour=MUTED)
                case Code():
                    for line in part.text.splitlines():
                        pages.paragraph(line, 7.5, colour=MUTED)
                case _:
                    pages.paragraph(part)
    return bytes(pages.output())


class Pages(FPDF):
    def __init__(self, title: str, *, landscape: bool = False) -> None:
        super().__init__("L" if landscape else "P", format="A4")
        main, *others = font_families()
        for style, weight in (("", "normal"), ("B", "bold")):
            self.add_font("text", style, str(findfont(FontProperties(family=[main], weight=weight))))
        self._spare_fonts = others
        self.set_title(one_line(title))
        self.set_margins(15, 15)
        self.set_auto_page_break(True, 16)
        self.c_margin = 0
        self.add_page()

    def footer(self) -> None:
        self.set_y(-11)
        self.set_font("text", "", 7.5)
        self.set_text_color(MUTED)
        self.cell(0, 4, str(self.page_no()), align="C")

    def printable(self, text: str) -> str:
        """Fonts for other scripts are large, so they are loaded when the first such text comes."""
        if self._spare_fonts and any(ord(letter) not in self.fonts["text"].cmap for letter in one_line(text)):  # type: ignore[union-attr]
            for name in self._spare_fonts:
                self.add_font(name, "", str(findfont(FontProperties(family=[name]))))
            self.set_fallback_fonts(self._spare_fonts, exact_match=False)
            self._spare_fonts = []
        return one_line(text)

    def paragraph(self, text: str, points: float = 9, style: str = "", colour: str = TEXT, after: float = 2) -> None:
        self.set_font("text", style, points)
        self.set_text_color(colour)
        self.multi_cell(0, points * 0.5, self.printable(text), align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(after)

    def heading(self, text: str, points: float, room: float) -> None:
        if self.will_page_break(room):
            self.add_page()
        self.ln(points * 0.3)
        self.paragraph(text, points, "B", after=1)

    def figure(self, part: FigurePart) -> None:
        width, height = part.figure.get_size_inches() * 25.4
        scale = min(0.75, self.epw / width, (self.eph - 16) / height)
        image = io.BytesIO(figure_bytes(part.figure, ".png", round(260 * scale)))
        self.image(image, self.l_margin + (self.epw - width * scale) / 2, None, width * scale, height * scale)
        self.ln(5)

    def result_table(self, table: Table, titled: bool) -> None:
        if titled:
            self.heading(table.title, 9, room=min(22 + 7 * len(table.rows), 70))
        self.set_text_color(TEXT)
        self.set_draw_color("#C9CED6")
        self.set_line_width(0.1)
        for points, padding in _TABLE_SIZES:
            self.set_font("text", "", points)
            widths = [self._width(table, j) + 2 * padding for j in range(len(table.columns))]
            if sum(widths) <= self.epw:
                break
        numeric = table.numeric_columns
        for columns in self._blocks(widths, table.label_columns):
            with self.table(
                width=min(sum(widths[j] for j in columns), self.epw),
                col_widths=[widths[j] for j in columns],
                align="L",
                text_align=["R" if numeric[j] else "L" for j in columns],
                v_align="T",
                borders_layout="HORIZONTAL_LINES",
                line_height=round(points * 0.46, 1),
                padding=(0.7, padding),
                headings_style=FontFace(emphasis="", fill_color="#EDF0F4"),
            ) as grid:
                for fields in (list(map(Field.label, table.columns)), *table.rows):
                    row = grid.row()
                    for field in (fields[j] for j in columns):
                        text = "\n".join(self.printable(t[:_LONGEST_FIELD]) for t in (field.text, field.detail) if t)
                        style = FontFace(emphasis="B" if field.bold else None, fill_color=_TINTS.get(field.tone))
                        row.cell(text, style=style)
            self.ln(1.5)
        for note in table.notes:
            self.paragraph(note, 6.8, colour=MUTED, after=0.3)
        self.ln(1.5)

    def _width(self, table: Table, column: int) -> float:
        """Headings and long text wrap at spaces; numbers do not."""
        fields = [row[column] for row in table.rows]
        texts = {(text, field.bold) for field in fields for text in (field.text, field.detail)}
        widest = max((self.get_string_width(self.printable(t)) * (1.15 if bold else 1) for t, bold in texts), default=0)
        word = max(map(self.get_string_width, self.printable(table.columns[column]).split() or [""]))
        return max(min(widest, _WIDEST_TEXT), min(word, _WIDEST_WORD), 4) + 0.3

    def _blocks(self, widths: Sequence[float], labels: int) -> Iterator[list[int]]:
        """A table wider than the page is set in parts, each with the columns that name the rows."""
        block = list(range(labels))
        for column in range(labels, len(widths)):
            if len(block) > labels and sum(widths[j] for j in (*block, column)) > self.epw:
                yield block
                block = list(range(labels))
            block.append(column)
        yield block
