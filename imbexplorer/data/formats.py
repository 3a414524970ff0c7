"""The file formats, the overrides for reading them, and the limits. Cheap to import."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from ..core.archives import size_problem
from ..core.errors import DataError
from ..core.options import Option
from ..core.wording import listed

Format = Literal["arff", "delimited", "workbook", "parquet", "statistical", "zip"]

_TEXT: dict[str, Format] = {
    ".arff": "arff",
    ".dat": "arff",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".txt": "delimited",
    ".data": "delimited",
}
PACKAGES = {".sav": "SPSS", ".zsav": "SPSS", ".por": "SPSS", ".dta": "Stata", ".sas7bdat": "SAS", ".xpt": "SAS"}
_FORMATS: dict[str, Format] = {
    **_TEXT,
    **{f"{suffix}.gz": name for suffix, name in _TEXT.items()},
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    ".parquet": "parquet",
    **dict.fromkeys(PACKAGES, "statistical"),
    ".zip": "zip",
}
PROJECT_SUFFIX = ".imbx"
MODEL_SUFFIX = ".imbm"
READABLE = tuple(_FORMATS)
WRITABLE = (".arff", ".csv", ".tsv", ".xlsx", ".parquet", ".arff.gz", ".csv.gz", ".tsv.gz")

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
WEIGHT_COLUMN = "(row weight)"  # Carries row weights in the formats that have none of their own.
PROVENANCE_COLUMNS = ("row_origin", "parent_row_1", "parent_row_2")  # Of resampled data; they give the class away.
EMPTY_CELL_TEXT = "\u200b"  # An empty text in a workbook that we save, where an empty cell is a missing value.
DESCRIPTION_KEY = "imbexplorer"  # The hidden sheet or Parquet metadata that holds class, roles and label order.

READ_OPTIONS = (
    Option("separator", "text", None, "Separator", "comma, semicolon, tab, pipe, space, or any one character."),
    Option("decimal", "text", None, "Decimal mark", "point (1,234.5) or comma (1.234,5)."),
    Option("header", "int", None, "Header row", "The row that holds the names, from 1; 0 if none does.", 0, 1000),
    Option("encoding", "text", None, "Encoding", "Such as utf-8, cp1252, cp1250, shift_jis or gb18030."),
    Option("missing", "text", None, "Missing markers", "More values that mean missing, with commas between: -1,n.d."),
    Option(
        "nominal",
        "text",
        None,
        "Nominal columns",
        "Columns in which every value is a label, NA and numbers too, with commas between: region,stage",
    ),
    Option(
        "dates",
        "choice",
        None,
        "Date order",
        "Whether 01/02/2024 is 1 February (day-first) or 2 January (month-first).",
        choices=("day-first", "month-first"),
    ),
    Option("sheet", "text", None, "Sheet", "A workbook's sheet, by name or by number from 1."),
    Option("keep_case", "bool", False, "Keep labels apart", "Do not merge labels that differ in case or outer spaces."),
)

OFFERED_VALUES = {
    "separator": tuple(SEPARATORS),
    "decimal": tuple(DECIMAL_MARKS),
    "encoding": (
        "utf-8",
        "utf-16",
        *(f"cp{page}" for page in range(1250, 1259)),
        "mac-roman",
        "iso-8859-2",
        "cp850",
        "koi8-r",
        "gb18030",
        "big5",
        "cp932",
        "euc-jp",
        "cp949",
        "cp874",
    ),
}
_NOT_FOR = {
    "delimited": {"sheet"},
    "workbook": {"separator", "encoding"},
    "arff": {"nominal", "separator", "decimal", "header", "dates", "sheet", "keep_case"},
    "parquet": {"separator", "decimal", "header", "dates", "sheet", "keep_case", "encoding"},
    "statistical": {"separator", "decimal", "header", "dates", "sheet", "keep_case"},
    "zip": set(),
}

MAX_COLUMNS = 100_000
MAX_CELLS = 250_000_000
MAX_LABELS = 100_000
MAX_CLASSES = 1_000
MAX_NUMERIC_CLASSES = 10


def suffix_of(path: Path) -> str:
    """In lower case, with the one before `.gz`."""
    return "".join(path.suffixes[-2 if path.suffix.lower() == ".gz" else -1 :]).lower()


def format_of(path: Path) -> Format | None:
    return _FORMATS.get(suffix_of(path))


def is_table_name(path: Path) -> bool:
    """Of the files in a folder or archive: not hidden files, lock files, read-me texts or further ZIP archives."""
    skipped = (".", "~$", "readme", "license", "licence")
    return format_of(path) not in (None, "zip") and not path.name.lower().startswith(skipped)


def options_for(path: Path) -> list[Option]:
    """The overrides that can matter for this file. A .dat file may be KEEL or separated values."""
    name = "delimited" if suffix_of(path).startswith(".dat") else format_of(path) or "delimited"
    return [option for option in READ_OPTIONS if option.name not in _NOT_FOR[name]]


def stem_of(path: Path) -> str:
    stem = path.name[: len(path.name) - len(suffix_of(path))]
    return stem_of(Path(stem)) if format_of(path) == "zip" and format_of(Path(stem)) else stem


class ReadError(DataError):
    """A fault inside a file. `read` puts the file's name in front."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class UnreadableFile(DataError):
    """A file that is there but did not read. Other overrides may help."""

    def __init__(self, message: str, path: Path, overrides: Mapping[str, Any]) -> None:
        super().__init__(message)
        self.path, self.overrides = path, overrides


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ReadError(f"it has more than {MAX_COLUMNS:,} columns, which is the limit.")
    if rows * columns > MAX_CELLS:
        raise ReadError(f"{rows:,} rows of {columns:,} columns are past the limit of {MAX_CELLS:,} cells.")


def check_size(packed: int, unpacked: int) -> None:
    if problem := size_problem(packed, unpacked):
        raise ReadError(problem)


def shown(value: str) -> str:
    """A value from a file, quoted and short enough for a message."""
    short = value if len(value) <= 60 else value[:57] + "…"
    return "'" + "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in short) + "'"


def shown_list(values: list[str], most: int = 5) -> str:
    return listed([*map(shown, values[:most]), *values[most:]], most)
