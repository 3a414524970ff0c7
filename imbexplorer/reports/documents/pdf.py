"""A4 pages in the figures' font, for the sheets to print."""

from __future__ import annotations

import logging

from fpdf import FPDF
from matplotlib.font_manager import FontProperties, findfont

from ..figures.style import font_families
from ..tables.markup import one_line

TEXT, MUTED, WARNING = "#1F2328", "#656D76", "#8A4B00"

logging.getLogger("fpdf").setLevel(logging.ERROR)  # A letter that no font has is drawn as a box, which says as much.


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
