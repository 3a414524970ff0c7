"""Measuring a workbook's sheets before calamine loads them.

Calamine holds a sheet's whole rectangle, and a copy of a shared text for every cell that uses it. So a file of a few
kilobytes can ask for gigabytes, whatever size it declares.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from ...core.archives import size_problem
from ...core.wording import counted
from ..formats import ReadError, check_shape, check_size, shown
from .merged import Range

_ANY_SHEET_MAY_SPAN = 4_000_000
_MOST_CELLS_PER_VALUE = 30


@dataclass
class Extent:
    """What a sheet's values span, from A1."""

    name: str
    rows: int = 0
    columns: int = 0
    values: int = 0
    text: int = 0
    farthest: tuple[int, int] = (0, 0)  # The value that stretched the sheet most.
    stretch: int = 0
    merged: list[Range] = field(default_factory=list)

    def add(self, row: int, column: int, text: int, repeats: int = 1) -> None:
        self.values += repeats
        self.text += text * repeats
        if row > self.rows or column > self.columns:
            before = self.rows * self.columns
            self.rows, self.columns = max(row, self.rows), max(column, self.columns)
            if (stretch := self.rows * self.columns - before) > self.stretch:
                self.stretch, self.farthest = stretch, (row, column)

    def check(self, file_size: int) -> None:
        if self.rows * self.columns > _most_cells(self.values):
            from xlsxwriter.utility import xl_rowcol_to_cell

            cell = xl_rowcol_to_cell(self.farthest[0] - 1, self.farthest[1] - 1)
            raise ReadError(
                f"the sheet {shown(self.name)} spreads {counted(self.values, 'value')} over {self.rows:,} rows and "
                f"{self.columns:,} columns, which is past the limit. Delete stray cells such as {cell}, or save the "
                "table as CSV."
            )
        check_shape(self.rows, self.columns)
        check_size(file_size, self.text + 8 * self.values)


@dataclass
class Measures:
    file_size: int
    oversized: dict[str, tuple[int, ReadError]] = field(default_factory=dict)  # The number of values, and the cause.
    # Calamine would parse an XLSX sheet again to find them, and does not give those of ODS. None for XLS.
    merged: dict[str, list[Range]] | None = None


def measure_sheets(path: Path) -> Measures:
    """Finds the sheets of an XLSX file that must not be loaded.

    Calamine loads all the sheets of an ODS or XLS file at once, so there the first such sheet raises.
    """
    size = path.stat().st_size
    if not zipfile.is_zipfile(path):
        _check_together(list(_xls_extents(path)), size)
        return Measures(size)
    oversized = {}
    with zipfile.ZipFile(path) as archive:
        check_size(size, sum(member.file_size for member in archive.infolist()))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise ReadError("the workbook is protected by a password. Save a copy without one.")
        if "content.xml" in archive.namelist():
            _check_together(extents := list(_ods_extents(archive)), size)
        else:
            extents = []
        for extent in _xlsx_extents(archive, size):
            extents.append(extent)
            try:
                extent.check(size)
            except ReadError as error:
                oversized[extent.name] = extent.values, error
    return Measures(size, oversized, {extent.name: extent.merged for extent in extents})


def _most_cells(values: int) -> int:
    return max(_ANY_SHEET_MAY_SPAN, _MOST_CELLS_PER_VALUE * values)


def _check_together(extents: list[Extent], size: int) -> None:
    for extent in extents:
        extent.check(size)
    check_size(size, sum(extent.text + 8 * extent.rows * extent.columns for extent in extents))


def _xlsx_extents(archive: zipfile.ZipFile, size: int) -> Iterator[Extent]:
    """A sheet that a quick look clears is not measured."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def part(ending: str) -> bytes:
        return next((archive.read(members[name]) for name in members if name.endswith(ending.lower())), b"")

    if not (book := part("workbook.xml")):
        return
    links = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(part("workbook.xml.rels"))}
    shared = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", part("sharedStrings.xml"))[1:]]
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        target = links.get(_attributes(sheet).get("id"))
        xml = part(target.lstrip("./")) if target else b""
        name = sheet.get("name", "")
        is_cleared = not xml or _is_compact(xml, max(shared, default=0), size)
        extent = Extent(name) if is_cleared else _xlsx_extent(name, xml, shared)
        ranges = re.findall(rb"""mergeCell ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""", xml[xml.rfind(b"sheetData>") :])
        extent.merged = [(_cell(left, top), _cell(right, bottom)) for left, top, right, bottom in ranges]
        yield extent


def _is_compact(xml: bytes, longest_text: int, size: int) -> bool:
    """Whether every cell is written the usual way and lies near enough, without parsing the sheet."""
    values = xml.count(b"</c>")
    # The declared last column is only a proposal: the search below holds every cell to it.
    declared = re.search(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})\d', xml[:2000])
    last = declared[1] if declared else max(set(re.findall(rb'<c r="([A-Z]+)', xml)), key=_column, default=b"A")
    width = _column(last[:1] + b"Z" * (len(last) - 1))
    digits = len(str(_most_cells(values) // width)) - 1
    try:
        check_shape(10**digits, width)
        if size_problem(size, longest_text * len(xml) // 20):  # No cell that uses a shared text is shorter.
            check_size(size, longest_text * (xml.count(b'"s"') + xml.count(b"'s'")))
    except ReadError:
        return False
    near = rb"[A-%b]?[A-Z]{0,%d}\d{0,%d}" % (last[:1], len(last) - 1, digits)
    return not re.search(rb'<c(?! r="%b")[\s>]' % near, xml) and not re.search(rb":c[\s>]", xml)


def _xlsx_extent(name: str, xml: bytes, shared: list[int]) -> Extent:
    extent, row = Extent(name), 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if _local(element.tag) != "row":
            continue
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            place = re.fullmatch(r"([A-Za-z]+)(\d+)", cell.get("r", ""))
            column = _column(place[1].encode()) if place else column + 1
            if len(cell):
                index = int(cell.findtext("{*}v") or -1) if cell.get("t") == "s" else -1
                extent.add(int(place[2]) if place else row, column, shared[index] if 0 <= index < len(shared) else 0)
        element.clear()
    return extent


def _ods_extents(archive: zipfile.ZipFile) -> Iterator[Extent]:
    extent, row = Extent(""), 0
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if _local(element.tag) == "table":
                extent.name = _attributes(element).get("name", "")
                yield extent
                extent, row = Extent(""), 0
            elif _local(element.tag) == "table-row":
                down, column = int(_attributes(element).get("number-rows-repeated", 1)), 0
                row += down
                for cell in element:
                    facts = _attributes(cell)
                    across = int(facts.get("number-columns-repeated", 1))
                    column += across
                    spans = [int(facts.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns")]
                    if spans != [1, 1]:
                        extent.merged.append(((row - 1, column - 1), (row + spans[0] - 2, column + spans[1] - 2)))
                    if len(cell) or "value-type" in facts or "formula" in facts:
                        spaces = sum(int(_attributes(run).get("c", 1)) for run in cell.iterfind(".//{*}s"))
                        text = sum(map(len, cell.itertext())) + len(facts.get("string-value", "")) + spaces
                        extent.add(row, column, text, down * across)
                element.clear()


def _xls_extents(path: Path) -> Iterator[Extent]:
    """xlrd holds only the cells that are there, and each text once."""
    import xlrd

    try:
        with xlrd.open_workbook(path, logfile=io.StringIO(), on_demand=True, ragged_rows=True, use_mmap=False) as book:
            for sheet in book:
                extent = Extent(sheet.name)
                for row in range(sheet.nrows):
                    for column, value in enumerate(sheet.row_values(row), 1):
                        if value != "":
                            extent.add(row + 1, column, len(value) if isinstance(value, str) else 0)
                book.unload_sheet(sheet.name)
                yield extent
    except Exception:  # xlrd has no one error for a damaged or locked file. Calamine names the cause.
        return


def _column(letters: bytes) -> int:
    return sum((letter - 64) * int(26**power) for power, letter in enumerate(reversed(letters.upper())))


def _cell(letters: bytes, row: bytes) -> tuple[int, int]:
    return int(row) - 1, _column(letters) - 1


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}
