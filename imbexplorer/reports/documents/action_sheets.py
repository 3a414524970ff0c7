"""The list to act on as a PDF or an Excel sheet, ready to print."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from ...core.errors import DataError
from ...core.files import atomic_write
from ...core.wording import truncated
from ...data.io.spreadsheet import workbook, write_text
from ..tables.table import Field
from .action_list import ONE_PAGE, SHEET_SUFFIXES, ActionList

_POINTS = (8, 7, 6)  # A short list takes the first that fits it on one page.
_WIDEST_COLUMN, _LEAST_REASON = 45.0, 36.0  # Millimetres.
_WIDEST_CELL = 32  # Characters.
_LONGEST_FIELD = 200
_MOST_PRINTED_COLUMNS = 20


def save_action_list(sheet: ActionList, path: Path) -> None:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise DataError(f"Cannot save {path}: end the name with one of {', '.join(SHEET_SUFFIXES)}.")
    with atomic_write(path) as stream:
        if path.suffix.lower() == ".pdf":
            stream.write(_pdf(sheet))
        else:
            with workbook(stream) as book:
                _fill(book, sheet)


def _pdf(sheet: ActionList) -> bytes:
    sizes = _POINTS if len(sheet.table.rows) <= ONE_PAGE else ()
    one_page = (pages for points in sizes if (pages := _pages(sheet, points)).pages_count == 1)
    return bytes((next(one_page, None) or _pages(sheet, _POINTS[0])).output())


def _pages(sheet: ActionList, points: float) -> Any:
    from fpdf import FontFace

    from .pdf import MUTED, TEXT, WARNING, Pages

    table = sheet.table
    if len(table.columns) > _MOST_PRINTED_COLUMNS:
        raise DataError("That many columns do not fit on a page. Choose fewer, or save the list as XLSX.")
    pages = Pages(table.title)
    widths = _widths(pages, sheet, points)
    if sum(widths) > pages.epw + 0.01:
        pages = Pages(table.title, landscape=True)
        widths = _widths(pages, sheet, points)
    pages.paragraph(table.title, 12.5, "B", after=1.5)
    for line in sheet.lead:
        pages.paragraph(line, 8.5, after=0.5)
    for caution in sheet.cautions:
        pages.paragraph(caution, points, colour=WARNING, after=0.5)
    pages.ln(1.5)
    pages.set_font("text", "", points)
    pages.set_text_color(TEXT)
    pages.set_draw_color("#C9CED6")
    pages.set_line_width(0.1)
    with pages.table(
        col_widths=widths,
        text_align=["R" if place < 2 or numeric else "L" for place, numeric in enumerate(table.numeric_columns)],
        v_align="T",
        borders_layout="HORIZONTAL_LINES",
        line_height=round(points * 0.425, 1),
        padding=(0.7, 1.5),
        headings_style=FontFace(emphasis="", fill_color="#EDF0F4"),
    ) as grid:
        for fields in (list(map(Field.label, table.columns)), *table.rows):
            row = grid.row()
            for field in fields:
                parts = [truncated(part, _LONGEST_FIELD) for part in (field.text, field.detail) if part]
                text = "\n".join(map(pages.printable, parts))
                row.cell(text, style=FontFace(emphasis="B" if field.bold else None))
    pages.ln(2)
    pages.paragraph(" ".join(table.notes), 7, colour=MUTED, after=0)
    return pages


def _widths(pages: Any, sheet: ActionList, points: float) -> list[float]:
    """The reasons share what the other columns leave."""
    table, fixed = sheet.table, sheet.table.label_columns + 2
    pages.set_font("text", "B", points)
    texts = ({name, *(row[place].text for row in table.rows)} for place, name in enumerate(table.columns[:fixed]))
    widths = [
        min(max(pages.get_string_width(pages.printable(t)) for t in each) + 3.2, _WIDEST_COLUMN) for each in texts
    ]
    reasons = len(table.columns) - fixed
    return [*widths, *[max((pages.epw - sum(widths)) / reasons, _LEAST_REASON)] * reasons]


def _height(text: str, width: int) -> int:
    """In points. Not every spreadsheet makes a row fit its wrapped text."""
    return 15 * max(1, math.ceil(1.05 * len(text) / width))


def _fill(book: Any, sheet: ActionList) -> None:
    table, page = sheet.table, book.add_worksheet("List")
    risk_place, wrapped = table.label_columns, {"text_wrap": True, "valign": "top", "align": "left"}
    widths = [
        min(max(len(name), *(len(row[place].full_text) for row in table.rows)) + 4, _WIDEST_CELL)
        for place, name in enumerate(table.columns)
    ]
    for place, width in enumerate(widths):
        page.set_column(place, place, width)
    lines: list[tuple[str, dict[str, Any]]] = [
        (table.title, {"bold": True}),
        *((text, {}) for text in sheet.lead),
        *((text, {"font_color": "#8A4B00"}) for text in sheet.cautions),
        (" ".join(table.notes), {"font_color": "#656D76"}),
    ]
    for number, (text, looks) in enumerate(lines):
        page.set_row(number, _height(text, sum(widths)))
        page.merge_range(number, 0, number, len(widths) - 1, "", style := book.add_format(wrapped | looks))
        write_text(page, number, 0, text, style)
    header, ruled = len(lines) + 1, wrapped | {"bottom": 1, "bottom_color": "#C9CED6"}
    heading, plain = book.add_format({"bold": True, "bg_color": "#EDF0F4"}), book.add_format(ruled)
    percent = book.add_format(ruled | {"bold": True, "num_format": '[>0.99]">99%";[<0.001]"<0.1%";0.0%'})
    for place, name in enumerate(table.columns):
        write_text(page, header, place, name, heading)
    for number, row in enumerate(table.rows, header + 1):
        page.set_row(number, max(_height(field.full_text, width) for field, width in zip(row, widths, strict=True)))
        for place, field in enumerate(row):
            if isinstance(field.value, str) or not math.isfinite(field.value):
                write_text(page, number, place, field.value if isinstance(field.value, str) else field.text, plain)
            else:
                page.write_number(number, place, field.value, percent if place == risk_place else plain)
    page.repeat_rows(header)
    page.set_paper(9)  # A4
    page.set_landscape()
    page.fit_to_pages(1, 1 if len(table.rows) <= 25 else 0)
    page.hide_gridlines(2)
