"""Small files that would take gigabytes open, or are refused, under a memory cap."""

import gzip
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from support import ROOT

CASES = Path(__file__).parent / "cases"
LONG = "long text " * 3200
READER = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from imbexplorer.core.errors import DataError
from imbexplorer.data.io.reading import read
for path in sys.argv[1:]:
    try:
        dataset = read(path)
        print(json.dumps(f"{dataset.frame.shape} {dataset.notes}"))
    except DataError as error:
        print(json.dumps(str(error)))
"""
FAR = "past the limit. Delete stray cells such as ALL100000"
EXPANDS = "expands to more than"


def xlsx(path, *, sheet="Sheet", change=(b"^", b""), value="x"):
    book = openpyxl.Workbook()
    for row in [("x", "c"), *((n, "ab"[n % 2]) for n in range(30))]:
        book.active.append(row)
    cell = (book[sheet] if sheet in book else book.create_sheet(sheet))["ALL100000"]
    cell.value, cell.number_format = value, "0.0"
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, re.sub(*change, content) if "worksheets" in name else content)


def repeated_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, [LONG] * 40_000)


def ods(path, rows):
    def row(*cells):
        return "<table:table-row>" + "".join(map(ods_cell, cells)) + "</table:table-row>"

    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    table = f'<table:table table:name="S">{row("x", "c")}{row("1", "a")}{row("2", "b")}{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")


def ods_cell(text):
    return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'


def ods_rows(times, cells):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def repeated_parquet(path, value, rows):
    column = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), rows), pa.array([value]))
    parquet.write_table(pa.table(dict.fromkeys("abcdefghij", column)), path, store_schema=False, max_rows_per_page=rows)


GAP = '<table:table-cell table:number-columns-repeated="999"/>'
SPARSE = f"@relation r\n@attribute s string\n@data\n'{LONG}'\n" + "{}\n" * 50_000
FILES = {
    "far.xlsx": (xlsx, FAR),
    "lying.xlsx": (lambda path: xlsx(path, change=(rb"A1:ALL100000", b"A1:B31")), FAR),
    "undeclared.xlsx": (lambda path: xlsx(path, change=(rb"<dimension[^>]*>", b"")), FAR),
    "reordered.xlsx": (lambda path: xlsx(path, change=(rb'<c (r="\w+") ([^>]*)>', rb"<c \2 \1>")), FAR),
    "other-sheet.xlsx": (lambda path: xlsx(path, sheet="Notes"), "(30, 2) (\"Passed over another sheet: the sheet 'N"),
    "formatted.xlsx": (lambda path: xlsx(path, value=None), "(30, 2) ()"),
    "repeated.xlsx": (repeated_xlsx, EXPANDS),
    "far.ods": (lambda path: ods(path, ods_rows(99_996, GAP) + ods_rows(1, GAP + ods_cell("x"))), FAR),
    "formatted.ods": (lambda path: ods(path, ods_rows(1_000_000, GAP)), "(2, 2) ()"),
    "repeated.ods": (lambda path: ods(path, ods_rows(100_000, ods_cell(LONG))), EXPANDS),
    "far.xls": (lambda path: path.write_bytes((CASES / "far-cell.xls").read_bytes()), "such as IV65536"),
    "text.parquet": (lambda path: repeated_parquet(path, LONG, 50_000), EXPANDS),
    "bytes.parquet": (lambda path: repeated_parquet(path, LONG.encode(), 50_000), EXPANDS),
    "constant.parquet": (lambda path: repeated_parquet(path, 1.5, 3_000_000), EXPANDS),
    "repeated.csv.gz": (lambda path: path.write_bytes(gzip.compress(b"1,a\n" * 2**18) * 200), EXPANDS),
    "sparse.arff": (lambda path: path.write_text(SPARSE), EXPANDS),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (make, _) in FILES.items():
        make(folder / name)
    command = [sys.executable, "-c", READER, *(folder / name for name in FILES)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    return dict(zip(FILES, map(json.loads, done.stdout.splitlines()), strict=False)), done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
@pytest.mark.parametrize("name", FILES)
def test_it_opens_or_is_refused_under_a_memory_cap(outcomes, name):
    said, crash = outcomes
    assert FILES[name][1] in said.get(name, crash)
