"""What is saved reads back the same, here and in other programs; the two ARFF readers agree."""

import csv
import io
import os
import shutil
import subprocess
from dataclasses import replace

import arff
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from imbexplorer.core.errors import DataError
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.io import writing
from imbexplorer.data.io.arff_header import read_header
from imbexplorer.data.io.arff_rows import read_general, read_plain
from imbexplorer.data.io.reading import read
from imbexplorer.data.io.spreadsheet import write_csv
from imbexplorer.data.io.writing import write
from imbexplorer.data.io.xlsx import write_xlsx
from support import synthetic

WEKA = "/usr/share/java/weka.jar"
AWKWARD = ["?", "", "{x}", '5" pipe', "a\\b", "it's", "a,b", "50%", "=1+1", "'=x", "-x", "@at", "é", "two\nlines"]
TEXT = st.sampled_from([*AWKWARD, "<null>", "NA", "1", " a", "_x0041_", "<r>x</r>"]) | st.text(
    st.sampled_from("ab '\"\\,%{}?\t\n\rnu0é\u2028\x01"), max_size=6
)
NUMBERS = st.floats(allow_infinity=False) | st.sampled_from([1e-7, 0.1 + 0.2, 1.234, 2.0**53 + 2])
DATES = st.none() | st.datetimes(pd.Timestamp("1800").to_pydatetime(), pd.Timestamp("2200").to_pydatetime())


@st.composite
def datasets(draw, names=TEXT):
    rows = draw(st.integers(1, 5))

    def cells(values):
        return draw(st.lists(values, min_size=rows, max_size=rows))

    def nominal():
        labels = draw(st.lists(TEXT, min_size=1, max_size=4, unique=True))
        return pd.Categorical.from_codes(cells(st.integers(-1, len(labels) - 1)), pd.Index(labels, dtype="str"))

    makers = [
        lambda: np.array(cells(NUMBERS)),
        nominal,
        lambda: pd.array(cells(st.none() | TEXT), dtype="str"),
        lambda: np.array(cells(DATES), dtype="datetime64[s]").astype("datetime64[us]"),
    ]
    class_name, *others = draw(st.lists(names.filter(bool), min_size=2, max_size=5, unique=True))
    frame = pd.DataFrame({class_name: nominal()} | {name: draw(st.sampled_from(makers))() for name in others})
    weights = draw(st.none() | st.just(np.linspace(0.5, 3, rows)))
    roles = draw(st.sampled_from([{}, {others[0]: "group"}]))
    return Dataset("d", frame, class_name, roles, weights, already_resampled=draw(st.booleans()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


def saved_and_read(dataset, path):
    write(dataset, path)
    return read(path)


@pytest.mark.parametrize("suffix", [".arff", ".arff.gz", ".parquet", ".xlsx"])
@given(dataset=datasets())
def test_write_then_read_is_the_identity(folder, suffix, dataset):
    assume(suffix != ".xlsx" or dataset.frame.iloc[-1].notna().any())  # A sheet ends at its last value.
    back = saved_and_read(dataset, folder / f"d{suffix}")
    pd.testing.assert_frame_equal(back.frame, dataset.frame, check_exact=True)
    assert (back.class_name, back.roles) == (dataset.class_name, dataset.roles)
    assert back.already_resampled == dataset.already_resampled
    assert np.array_equal(back.weights, dataset.weights)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".csv.gz"])
@settings(max_examples=30)
@given(numbers=st.lists(NUMBERS, min_size=14, max_size=14), texts=st.permutations(AWKWARD))
def test_csv_keeps_every_value(folder, suffix, numbers, texts):
    frame = pd.DataFrame({"=x": numbers, "when": pd.date_range("2024-01-01 08:00", periods=14, unit="us")})
    frame["text; more"] = pd.Categorical(texts, categories=texts)
    back = saved_and_read(Dataset("d", frame, weights=np.arange(14.0)), folder / f"d{suffix}")
    pd.testing.assert_frame_equal(back.frame, frame, check_exact=True)
    assert back.weights.tolist() == list(range(14))


@given(dataset=datasets(), style=st.sampled_from([b",", b", ", b" ,\t"]), end=st.sampled_from([b"\n", b"\r\n", b"\r"]))
def test_the_fast_and_general_arff_readers_agree(folder, dataset, style, end):
    write(replace(dataset, weights=None), folder / "d.arff")
    top, body = (folder / "d.arff").read_bytes().split(b"\n@data\n")
    has_quoted_comma = any(line.count(b",") >= len(dataset.attributes) for line in body.split(b"\n"))
    data = (top + b"\n@data\n% first\n" + (body if has_quoted_comma else body.replace(b",", style))).replace(b"\n", end)
    header = read_header(data)
    fast, general = read_plain(data, header), read_general(data, header)
    pd.testing.assert_frame_equal(pd.DataFrame(general.columns), dataset.frame, check_exact=True)
    assert fast is not None or has_quoted_comma or b"\t" in style
    if fast is not None:
        pd.testing.assert_frame_equal(pd.DataFrame(fast.columns), dataset.frame, check_exact=True)


@pytest.fixture
def awkward():
    numbers = [1e-7, 0.1 + 0.2, np.nan, -1e300, *range(10)]
    texts = pd.Categorical(AWKWARD, categories=AWKWARD)
    return Dataset("d", pd.DataFrame({"a number": numbers, "text": pd.array(AWKWARD, "str"), "c": texts}), "c")


def test_liac_arff_loads_what_is_written(awkward, tmp_path):
    write(awkward, tmp_path / "d.arff")
    rows = arff.loads((tmp_path / "d.arff").read_text(encoding="utf-8"))["data"]
    assert rows == awkward.frame.astype(object).where(awkward.frame.notna(), None).to_numpy().tolist()


@pytest.mark.skipif(not (os.path.exists(WEKA) and shutil.which("java")), reason="WEKA is not installed")
def test_weka_loads_what_is_written(awkward, tmp_path):
    frame = awkward.frame.assign(when=pd.date_range("2024-01-01 08:00:00.250", periods=14, unit="us"))
    write(replace(awkward, frame=frame, weights=np.arange(1.0, 15), already_resampled=True), tmp_path / "d.arff")
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", WEKA, "weka.filters.AllFilter", "-i", "d.arff", "-o", "w.arff"]
    subprocess.run(command, cwd=tmp_path, check=True)
    back = read(tmp_path / "w.arff")
    pd.testing.assert_frame_equal(back.frame, frame, atol=1e-6)  # WEKA writes six decimals.
    assert back.weights.tolist() == list(range(1, 15))
    assert back.already_resampled


def test_csv_escapes_formulas_but_not_numbers_or_a_lone_sign():
    texts = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=x", " =x", "-1.5", "+3e2", "-", "+", "?", "a;=b"]
    write_csv(pd.DataFrame({"=name": texts, "n": -1.5}), stream := io.BytesIO())
    header, *rows = csv.reader(io.StringIO(stream.getvalue().decode()))
    assert header == ["'=name", "n"]
    assert rows == [["'" * (n < 6) + text, "-1.5"] for n, text in enumerate(texts)]


def test_xlsx_has_real_numbers_no_formulas_and_legal_sheet_names():
    frame = pd.DataFrame({"=a": ["=1+1", "http://x"], "n": [0.1 + 0.2, np.nan], "mixed": [3, "?"]})
    write_xlsx({"a/b": frame, "A:b": frame, "x" * 40: frame}, stream := io.BytesIO(), decimals=3)
    book = openpyxl.load_workbook(stream)
    assert book.sheetnames == ["a b", "A b 2", "x" * 31]
    assert list(book.active.values) == [("=a", "n", "mixed"), ("=1+1", 0.1 + 0.2, 3), ("http://x", None, "?")]
    assert book.active["A2"].data_type == "s"
    assert [book.active[cell].number_format for cell in ("B2", "C2")] == ["0.000", "General"]


def test_another_reader_finds_every_cell_of_a_wide_sheet_in_its_place(monkeypatch):
    monkeypatch.setattr("tempfile.mkstemp", None)  # Nothing may be left outside the file.
    monkeypatch.setattr("imbexplorer.data.io.xlsx._BLOCK_CELLS", 1)
    numbers = np.random.default_rng(0).normal(size=(520, 28)) * 10.0 ** np.arange(-14, 14)
    frame = pd.DataFrame(np.where(numbers > 0, numbers, np.nan)).add_prefix("x")
    odd = {
        "whole": pd.array([2**53, None, -1, 0], "Int64"),
        "label": pd.Categorical(["<&>", None, " a\n", "1"]),
        "endless": [np.inf, 1.5, np.nan, -np.inf],
        "when": pd.to_datetime(["1850-01-01", "2024-02-29 08:00:01.25", None, "2024-03-01"], format="ISO8601"),
        "mixed": [1, True, None, "1"],
    }
    sheets = {"numbers": frame, "odd & <even>": pd.DataFrame(odd), "empty": pd.DataFrame()}
    write_xlsx(sheets, stream := io.BytesIO(), hidden=["empty"])
    book = openpyxl.load_workbook(stream)
    assert np.array_equal(np.array(list(book["numbers"].values)[1:], float), frame, equal_nan=True)
    assert [list(column[1:]) for column in zip(*book["odd & <even>"].values, strict=True)] == [
        [2**53, None, -1, 0],
        ["<&>", None, " a\n", "1"],
        ["inf", 1.5, None, "-inf"],
        ["1850-01-01 00:00:00", odd["when"][1], None, odd["when"][3]],
        [1, "True", None, "1"],
    ]
    assert (book.active["AB1"].font.b, book.active.freeze_panes, book["empty"].sheet_state) == (True, "A2", "hidden")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "d.arff").write_text("old")
    monkeypatch.setattr(writing, "write_lines", full_disk)
    with pytest.raises(DataError, match="No space left"):
        write(synthetic(), tmp_path / "d.arff")
    with pytest.raises(DataError, match="must end in"):
        write(synthetic(), tmp_path / "d.doc")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("d.arff", "old")]
