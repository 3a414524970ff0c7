"""Formats that are recognised only to say what to do with them."""

import re
from pathlib import Path

from ..formats import PACKAGES, ReadError, format_of

# What it is, how it starts, its suffixes, and the way to a table.
_FILES = (
    ("a MATLAB file", (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"), ".mat", "In MATLAB, save CSV with writetable."),
    ("an R data file", (b"RDX2\n", b"RDX3\n"), ".rds .rda .rdata", "In R, save CSV with write.csv."),
    ("a NumPy file", (b"\x93NUMPY",), ".npy .npz", "Save CSV with numpy.savetxt, or pass the arrays in Python."),
    ("a Python pickle", (), ".pkl .pickle .joblib", "Opening one can run code. Save CSV or Parquet instead."),
    ("an HDF5 file", (b"\x89HDF",), ".h5 .hdf5", "Save its table as CSV or Parquet."),
    ("a Feather file", (b"ARROW1",), ".feather", "Save its table as Parquet or CSV."),
    ("a database", (b"SQLite format",), ".mdb .accdb", "Export one table as CSV."),
    ("a Numbers document", (), ".numbers", "In Numbers, export it to Excel or CSV."),
    ("a JMP or Minitab file", (), ".jmp .mtw .mwx .mpx", "Export its table as CSV."),
    ("a SAS catalogue of labels", (), ".sas7bcat", "Open the .sas7bdat file beside it."),
    ("a document or picture", (b"%PDF-", b"\x89PNG"), ".pdf .png .jpg .doc .docx", "Put its table in a CSV file."),
    ("an archive other than ZIP", (b"7z\xbc\xaf", b"Rar!\x1a"), ".7z .rar .tar .tgz .bz2 .xz", "Unpack it first."),
    ("JSON", (), ".json .jsonl", "Save its table as CSV."),
    ("XML", (), ".xml .xrff", "Save its table as CSV or ARFF."),
    ("a project or model", (), ".imbx .imbm", "Open it as one."),
)
_RENAMED = {b"$FL2": ".sav", b"$FL3": ".zsav", b"<stata_dta>": ".dta", b"HEADER RECORD*******": ".xpt"}
_RESAVE = "Open it in a spreadsheet program, and save it as XLSX or CSV."
_TEXTS = (
    (
        "a web page (HTML)",
        rb"(?is)\s*(<[?!][^>]*>\s*)*(<(html|head|body|meta|style|table|div|h\d|p|title)[\s>]"
        rb"|<!doctype html|MIME-Version:)",
        _RESAVE,
    ),
    ("XML", rb"(?i)\s*<(\?xml|!doctype)", _RESAVE),
    ("JSON", rb'\s*\[?\s*\{\s*"', "Save its table as CSV."),
    (
        "LIBSVM (svmlight) data",
        rb"(#.*\n|[-+]?\d+ *\r?\n){0,50}"
        rb"([-+]?[\d.,]+([ \t]+qid:\d+)?([ \t]+[1-9]?\d+:[-+\d.eE]+)+[ \t]*(#.*)?(\r?\n|\Z)){2}",
        "Convert it to ARFF in WEKA, or pass what sklearn.datasets.load_svmlight_file gives in Python.",
    ),
)


def refuse_foreign_file(path: Path, start: bytes) -> None:
    for kind, signatures, suffixes, advice in _FILES:
        if start.startswith(signatures) or path.suffix.lower() in suffixes.split():
            raise _refusal(kind, advice)
    for signature, suffix in _RENAMED.items():
        if start.startswith(signature) and format_of(path) != "statistical":
            raise ReadError(f"this is a file of {PACKAGES[suffix]}. End its name with {suffix} to open it.")


def refuse_foreign_text(data: bytes) -> None:
    for kind, pattern, advice in _TEXTS:
        if re.match(pattern, data):
            raise _refusal(kind, advice)


def _refusal(kind: str, advice: str) -> ReadError:
    return ReadError(f"this is {kind}, which is not read as data. {advice}")
