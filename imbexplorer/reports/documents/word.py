"""A document as a Word file: real styles, editable tables in three-rule style, and captions that Word numbers."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Pt, RGBColor

from ...core.references import Reference
from ..tables.layout import (
    MARGIN,
    NOTE_SIZE,
    PADDING,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    ROW_PADDING,
    SIZES,
    Box,
    Panel,
    panels,
)
from ..tables.markup import one_line
from .parts import Code, Document, FigurePart, Heading, Paragraph, TablePart

_W = nsdecls("w")
_STYLES = {  # Size, bold, and the space before and after.
    "Normal": (11, False, 0, 6),
    "Title": (17, True, 0, 8),
    "Heading 1": (13, True, 14, 5),
    "Heading 2": (11, True, 10, 3),
    "Caption": (10, False, 12, 4),
    "Footer": (9, False, 0, 0),
    "Bibliography": (10, False, 0, 3),
    "Command": (8.5, False, 0, 6),
    "Figure": (11, False, 12, 0),
    "Table Note": (NOTE_SIZE, False, 3, 6),
    **{f"Table Text {size}": (size, False, ROW_PADDING, ROW_PADDING) for size in SIZES},
}
_ROWS_KEPT_TOGETHER = 3  # At each end of a table that is longer than a page.
_LONGEST_PROPERTY = 255


def word_document(document: Document) -> bytes:
    writer = _Writer(document.title)
    for part in document.parts:
        match part:
            case Heading():
                writer.paragraph(f"Heading {part.level}", part.text)
            case Paragraph():
                writer.paragraph("Normal", part.text, part.lead)
            case Reference():
                paragraph = writer.paragraph("Bibliography")
                for text, italic in zip(part.parts, (None, True, None), strict=True):
                    paragraph.add_run(text).italic = italic
            case Code():
                for line in part.text.splitlines():
                    writer.paragraph("Command", line)
            case TablePart():
                writer.table(part)
            case FigurePart():
                writer.figure(part)
    stream = io.BytesIO()
    writer.file.save(stream)
    return stream.getvalue()


class _Writer:
    def __init__(self, title: str) -> None:
        self.file: Any = docx.Document()
        self.styles = {name: self._style(name, *looks) for name, looks in _STYLES.items()}
        section, about = self.file.sections[0], self.file.core_properties
        section.page_width, section.page_height = Pt(PAGE_WIDTH), Pt(PAGE_HEIGHT)
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(MARGIN)
        about.title, about.author, about.comments = one_line(title)[:_LONGEST_PROPERTY], "", ""
        about.created = about.modified = datetime.now(UTC)
        for setting in self.file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
            setting.set(qn("w:val"), "15")  # Or Word opens it in compatibility mode.
        if title:
            self.paragraph("Title", title)
            footer = section.footer.paragraphs[0]
            footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
            _add_field(footer, "PAGE", 1)

    def _style(self, name: str, size: float, bold: bool, before: float, after: float) -> str:
        styles = self.file.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for themed in style.element.xpath(".//w:rFonts | .//w:pBdr | w:rPr/w:spacing | .//w:tabs"):
            themed.getparent().remove(themed)
        font, spacing = style.font, style.paragraph_format
        font.name = "Courier New" if name == "Command" else "Times New Roman"
        font.size, font.bold, font.color.rgb = Pt(size), bold, RGBColor(0, 0, 0)
        spacing.space_before, spacing.space_after, spacing.widow_control = Pt(before), Pt(after), True
        spacing.line_spacing = 1.1 if name == "Normal" else 1
        if name == "Bibliography":
            spacing.left_indent, spacing.first_line_indent = Pt(18), Pt(-18)
        return str(style.style_id)

    def paragraph(self, style: str, text: str = "", lead: str = "") -> Any:
        paragraph = self.file.add_paragraph()
        paragraph._p.style = self.styles[style]  # By name, each paragraph would search all the styles.
        if lead:
            paragraph.add_run(f"{one_line(lead)} ").bold = True
        if text:
            paragraph.add_run(one_line(text))
        return paragraph

    def caption(self, kind: str, number: int, text: str) -> Any:
        paragraph = self.paragraph("Caption", lead=kind)
        _add_field(paragraph, f"SEQ {kind} \\* ARABIC", number, bold=True)
        paragraph.add_run(". ").bold = True
        paragraph.add_run(one_line(text))
        paragraph.paragraph_format.keep_together = True
        return paragraph

    def table(self, part: TablePart) -> None:
        pieces, notes = panels(part.table), " ".join(part.table.notes)
        for panel in pieces:
            if panel is pieces[0]:
                caption = self.caption("Table", part.number, part.table.title)
            else:
                caption = self.paragraph("Caption", "(continued)", f"Table {part.number}")
            caption.paragraph_format.keep_with_next = True
            rows = _rows(panel, self.styles[f"Table Text {panel.size}"], bool(notes) and panel is pieces[-1])
            caption._p.addnext(parse_xml(_table(panel, "".join(rows))))
        self.paragraph("Table Note", notes).paragraph_format.keep_together = True

    def figure(self, part: FigurePart) -> None:
        from ..figures.style import figure_bytes

        paragraph = self.paragraph("Figure")
        paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        image = io.BytesIO(figure_bytes(part.figure, ".png"))
        picture = paragraph.add_run().add_picture(image, Inches(part.figure.get_figwidth()))
        picture._inline.docPr.set("descr", one_line(part.caption))
        self.caption("Figure", part.number, part.caption).paragraph_format.space_before = Pt(4)


def _add_field(paragraph: Any, instruction: str, value: int, bold: bool = False) -> None:
    def mark(kind: str) -> str:
        return f'<w:fldChar {_W} w:fldCharType="{kind}"/>'

    code = f'<w:instrText {_W} xml:space="preserve"> {instruction} </w:instrText>'
    for content in (mark("begin"), code, mark("separate"), f"<w:t {_W}>{value}</w:t>", mark("end")):
        run = paragraph.add_run()
        run.bold = bold
        run._r.append(parse_xml(content))


# Tables are written as XML: python-docx has no calls for rules or repeated headings, and is slow cell by cell.
def _table(panel: Panel, rows: str) -> str:
    grid = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in panel.widths)
    margins = "".join(f'<w:{side} w:w="{_twips(PADDING)}" w:type="dxa"/>' for side in ("left", "right"))
    return (
        f'<w:tbl {_W}><w:tblPr><w:tblW w:w="{sum(map(_twips, panel.widths))}" w:type="dxa"/>'
        f'<w:tblBorders>{_rule("top", 8)}{_rule("bottom", 8)}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
    )


def _rows(panel: Panel, style: str, noted: bool) -> Iterator[str]:
    def row(boxes: Sequence[Box], keep: bool) -> str:
        heading = boxes is panel.groups or boxes is panel.headings
        cells, j = [], 0
        for box in boxes:
            ruled = boxes is panel.headings or (heading and box.parts[0])
            runs = "<w:br/>".join(f'<w:t xml:space="preserve">{escape(part)}</w:t>' for part in box.parts)
            looks = "<w:b/>" if box.bold else "<w:i/>" if box.is_band else ""
            cells += [
                f'<w:tc><w:tcPr><w:tcW w:w="{sum(map(_twips, panel.widths[j : j + box.span]))}" w:type="dxa"/>',
                f'<w:gridSpan w:val="{box.span}"/>' if box.span > 1 else "",
                f"<w:tcBorders>{_rule('bottom', 4)}</w:tcBorders>" if ruled else "",
                '<w:vAlign w:val="bottom"/>' if heading else "",
                f'</w:tcPr><w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:keepNext/>" if keep else ""}',
                f'<w:jc w:val="{"center" if boxes is panel.groups else panel.sides[j]}"/></w:pPr>',
                f"<w:r><w:rPr>{looks}</w:rPr>{runs}</w:r></w:p></w:tc>",
            ]
            j += box.span
        return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if heading else ''}</w:trPr>{''.join(cells)}</w:tr>"

    yield from (row(boxes, True) for boxes in (panel.groups, panel.headings) if boxes)
    for place, boxes in enumerate(panel.rows, 1):
        after = len(panel.rows) - place
        near_end = min(place, after) < _ROWS_KEPT_TOGETHER
        in_band = panel.rows[0][0].is_band and after > 0 and not panel.rows[place][0].is_band
        yield row(boxes, (panel.is_short or near_end or in_band) if after else noted)


def _rule(side: str, eighths: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'


def _twips(points: float) -> int:
    return int(points * 20)
