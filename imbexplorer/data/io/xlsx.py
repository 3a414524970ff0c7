"""Tables as an XLSX workbook. Arrow spells the cells a column at a time, and text never becomes a formula."""

import math
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime, time, timedelta
from html import escape
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import DataError
from ..arrow import texts, whole
from ..formats import shown

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767
_BLOCK_CELLS = 300_000
_EPOCH, _FIRST_DATE = datetime(1899, 12, 30), datetime(1900, 3, 1)  # Spreadsheets disagree on earlier days.
_BOLD, _DAY, _MOMENT, _FRACTION = range(1, 5)  # Places among the styles.
# Characters that XML lacks are spelled _x0001_, so an underscore that would read as such a code needs one too.
_CODED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f\ufffe\uffff])")

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINKS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT = "application/vnd.openxmlformats"


def write_xlsx(
    sheets: Mapping[str, pd.DataFrame], stream: IO[bytes], *, hidden: Collection[str] = (), decimals: int | None = None
) -> None:
    """A sheet per frame, with real numbers and dates. Sheet names are made legal and distinct.

    `decimals` sets how fractions are shown; their values stay exact.
    """
    names: dict[str, str] = {}
    for title, frame in sheets.items():
        if len(frame) >= _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
            raise DataError(
                f"A sheet holds {_SHEET_ROWS - 1:,} rows and {_SHEET_COLUMNS:,} columns; "
                f"this table has {len(frame):,} and {frame.shape[1]:,}. Save it as CSV."
            )
        names[title] = _sheet_name(title, {name.lower() for name in names.values()})
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, xml in _other_parts({name: title in hidden for title, name in names.items()}, decimals).items():
            with archive.open(path, "w") as part:
                part.write((_XML + xml).encode())
        for number, frame in enumerate(sheets.values(), 1):
            columns = [_cells(column, bool(decimals)) for _, column in frame.items()]
            # Some spreadsheet programs refuse ZIP64, so it is only for sheets that may need it.
            is_huge = len(frame) * (30 + sum(map(_longest, columns))) > 2**30
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w", force_zip64=is_huge) as part:
                part.write(_sheet_top(frame).encode())
                for rows in _rows(columns, len(frame)):
                    part.write(rows)
                part.write(b"</sheetData></worksheet>")


def check_length(text: str) -> None:
    if len(text) > _CELL_LENGTH:
        raise DataError(f"A cell holds {_CELL_LENGTH:,} characters, and {shown(text)} has more. Save it as CSV.")


def _cells(column: pd.Series, mark_fractions: bool) -> pa.Array:
    """Plain numbers, or else a dictionary array of what follows each cell's address."""
    if column.dtype.kind in "iu":
        return whole(pa.array(column, from_pandas=True))
    if column.dtype.kind == "f" and not mark_fractions:
        numbers = column.to_numpy(float, na_value=np.nan)
        if not np.isinf(numbers).any():
            return pa.array(numbers, from_pandas=True)
    if column.dtype == object:  # 1 and True would count as one value.
        codes, values = np.where(column.isna(), -1, np.arange(len(column))), column.where(column.notna(), "")
    else:
        codes, values = pd.factorize(column)
    spelled = texts([_cell(value, mark_fractions) for value in values.tolist()])
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), spelled)


def _cell(value: Any, mark_fractions: bool) -> str:
    if isinstance(value, float | int | np.number) and not isinstance(value, bool) and math.isfinite(value):
        return _number(float(value), _FRACTION if mark_fractions and float(value) % 1 else 0)
    if isinstance(value, datetime) and value >= _FIRST_DATE:
        return _number((value - _EPOCH) / timedelta(days=1), _DAY if value.time() == time.min else _MOMENT)
    return _text(str(value))


def _number(value: float, style: int) -> str:
    return f'" s="{style}"><v>{repr(value).removesuffix(".0")}</v></c>'


def _text(text: str, style: int = 0) -> str:
    check_length(text)
    coded = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    styled, spaces = f' s="{style}"' if style else "", ' xml:space="preserve"' if text != text.strip() else ""
    return f'"{styled} t="inlineStr"><is><t{spaces}>{coded}</t></is></c>'


def _longest(cells: pa.Array) -> int:
    """A bound on the bytes of one cell."""
    spelled = pc.max(pc.binary_length(cells.dictionary)).as_py() if pa.types.is_dictionary(cells.type) else 40
    return 20 + (spelled or 0)


def _rows(columns: list[pa.Array], rows: int) -> Iterator[pa.Buffer]:
    step = max(500, _BLOCK_CELLS // max(1, len(columns)))
    openings = texts([f'<c r="{_letters(place)}' for place in range(len(columns))])
    before, after, nothing = texts(['"><v>', "</v></c>", ""])
    for start in range(0, rows, step):
        numbers = pa.array(np.arange(start, min(start + step, rows)) + 2).cast(pa.string())
        cells = []
        for opening, column in zip(openings, columns, strict=True):
            spelled = column[start : start + step].cast(pa.string())
            rest = (spelled,) if pa.types.is_dictionary(column.type) else (before, spelled, after)
            cells.append(pc.binary_join_element_wise(opening, numbers, *rest, nothing))
        lines = pc.binary_join_element_wise('<row r="', numbers, '">', *cells, "</row>", "", null_handling="skip")
        yield pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


def _letters(place: int) -> str:
    return ("" if place < 26 else _letters(place // 26 - 1)) + chr(ord("A") + place % 26)


def _sheet_top(frame: pd.DataFrame) -> str:
    """Up to the end of the heading, which stays in view."""
    widths, heading = [], []
    for place, (name, column) in enumerate(frame.iloc[:50].items()):
        values = [0.0] if column.dtype.kind == "f" else column.tolist()
        lengths = (12 if isinstance(value, float) else len(str(value)) for value in values)
        width = min(max([len(str(name)), 7, *lengths]) + 2, 50) + 0.7
        widths.append(f'<col min="{place + 1}" max="{place + 1}" width="{width}" customWidth="1"/>')
        heading.append(f'<c r="{_letters(place)}1{_text(str(name), _BOLD)}')
    return (
        f'{_XML}<worksheet xmlns="{_MAIN}"><dimension ref="A1:{_letters(max(0, len(widths) - 1))}{len(frame) + 1}"/>'
        '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" '
        'state="frozen"/></sheetView></sheetViews>'
        + (f"<cols>{''.join(widths)}</cols>" if widths else "")
        + f'<sheetData><row r="1">{"".join(heading)}</row>'
    )


def _other_parts(is_hidden: dict[str, bool], decimals: int | None) -> dict[str, str]:
    """All the files of the workbook but its sheets."""
    parts = [("worksheet", f"worksheets/sheet{n}.xml") for n in range(1, len(is_hidden) + 1)]
    parts.append(("styles", "styles.xml"))
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_CONTENT}-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{escape(name)}" sheetId="{n}" state="{"hidden" if hidden else "visible"}" r:id="rId{n}"/>'
        for n, (name, hidden) in enumerate(is_hidden.items(), 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="{_CONTENT}-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>'
        f"{types}</Types>",
        "_rels/.rels": _links([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": _links(parts),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _styles(decimals or 1),
    }


def _links(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{path}"/>' for n, (kind, path) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _styles(decimals: int) -> str:
    codes = {164: "yyyy-mm-dd", 165: "yyyy-mm-dd hh:mm:ss", 166: "0." + "0" * decimals}
    formats = "".join(f'<numFmt numFmtId="{number}" formatCode="{code}"/>' for number, code in codes.items())
    font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
    styles = "".join(
        f'<xf numFmtId="{code}" fontId="{bold}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for code, bold in [(0, 0), (0, 1), *((number, 0) for number in codes)]
    )
    return (
        f'<styleSheet xmlns="{_MAIN}"><numFmts count="3">{formats}</numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts><fills count="2">'
        '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f'<cellXfs count="5">{styles}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def _sheet_name(title: str, taken: set[str]) -> str:
    base = re.sub(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]", " ", title)[:31].strip("' ") or "Sheet"
    name, number = base, 1
    while name.lower() in taken or name.lower() == "history":
        number += 1
        name = f"{base[:26]} {number}"
    return name
