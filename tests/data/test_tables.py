"""Workbooks, Parquet, DataFrames, folders and the samples."""

import datetime
import decimal
import runpy

import numpy as np
import openpyxl
import pandas as pd
import pytest

from imbexplorer.core.errors import DataError
from imbexplorer.data.io.reading import data_files, from_frame, read
from imbexplorer.data.profile.health import findings
from imbexplorer.data.samples import SAMPLES
from support import ROOT


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Read me"
    for line in range(20):
        book.active.append([f"Note {line}"])
    sheet = book.create_sheet("Marks")
    rows = [
        ["Spring term"],
        [],
        ["mark", "as text", "when", "passed"],
        [1.234, "1,5", datetime.datetime(2024, 2, 1), True],
        ["#DIV/0!", "2", datetime.datetime(2024, 2, 3, 8, 30), False],
        [2.125, "3,25", None, True],
    ]
    for down, row in enumerate(rows, 2):
        for across, value in enumerate(row, 2):
            sheet.cell(down, across, value)
    book.save(tmp_path / "d.xlsx")
    return tmp_path / "d.xlsx"


def test_a_workbook_opens_at_the_sheet_with_a_table(workbook):
    dataset = read(workbook)
    assert dataset.source.guessed.startswith("Sheet 'Marks' of 2, header in row 4")
    assert np.array_equal(
        dataset.frame[["mark", "as text"]], [[1.234, 1.5], [np.nan, 2], [2.125, 3.25]], equal_nan=True
    )
    assert dataset.frame["when"].tolist()[:2] == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-02-03 08:30")]
    assert dataset.class_counts == {"True": 2, "False": 1}
    assert read(workbook, header=4).frame.equals(dataset.frame)


@pytest.mark.parametrize("overrides", [{}, {"decimal": "comma"}])
def test_typed_and_stored_numbers_in_one_workbook(tmp_path, overrides):
    columns = {"stored": [1.234, 2.125], "typed": ["1.738", "850"], "telling": ["0,5", "2"], "long": [12345678901, 5]}
    pd.DataFrame(columns | {"c": ["a", "b"]}).to_excel(tmp_path / "d.xlsx", index=False)
    assert read(tmp_path / "d.xlsx", **overrides).frame.iloc[0].tolist() == [1.234, 1738, 0.5, 12345678901, "a"]


def test_a_sheet_can_be_chosen(workbook):
    assert len(read(workbook, sheet="read me")) == len(read(workbook, sheet=1)) == 19
    with pytest.raises(DataError, match=r"no sheet 'Mark'. Did you mean 'Marks'"):
        read(workbook, sheet="Mark")


def test_a_stray_far_cell_is_refused_before_it_fills_memory(workbook):
    book = openpyxl.load_workbook(workbook)
    book["Marks"]["XFD1048576"] = 1
    book.save(workbook)
    with pytest.raises(DataError, match="past the limit"):
        read(workbook)


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "count": pd.array([1, None, 3], "Int64"),
            "price": [decimal.Decimal("1.5"), None, decimal.Decimal("2")],
            "flag": [True, False, True],
            "when": pd.to_datetime(["2024-01-01 01:00", None, "2024-06-01 02:00"]).tz_localize("Europe/Paris"),
            "grade": pd.Categorical([2.0, 1.0, 2.0]),
            "target": [1, 0, 0],
            "word": ["NA", None, "b"],
        },
        index=[7, 8, 9],
    )


@pytest.mark.parametrize("through_parquet", [False, True])
def test_typed_tables(frame, tmp_path, through_parquet):
    frame.to_parquet(tmp_path / "d.parquet")
    dataset = read(tmp_path / "d.parquet") if through_parquet else from_frame(frame)
    assert dataset.frame.iloc[2].tolist()[:4] == [3, 2, "True", pd.Timestamp("2024-06-01")]
    assert dataset.frame.iloc[1].isna().tolist() == [True, True, False, True, False, False, True]
    assert (dataset.class_name, dataset.class_counts) == ("target", {"0": 2, "1": 1})
    assert list(dataset.frame.index) == [0, 1, 2]


def test_a_frame_is_copied_and_lists_are_refused():
    frame = pd.DataFrame({0: [1.0, 2.0], 1: ["a", "b"]})
    dataset = from_frame(frame, class_name=1)
    frame.iloc[0, 0] = 9
    assert dataset.frame["0"].tolist() == [1, 2]
    with pytest.raises(DataError, match="'x' holds lists"):
        from_frame(pd.DataFrame({"x": [[1], [2]]}))


def test_files_of_a_folder_and_paths_that_are_no_file(file, tmp_path):
    for name in ("b.dat", "A.csv.gz", "README.txt", "~$lock.xlsx", "picture.png"):
        file("x", name)
    assert [path.name for path in data_files(tmp_path)] == ["A.csv.gz", "b.dat"]
    for path, cause in (
        (tmp_path, "folder"),
        (tmp_path / "no.csv", "No such file"),
        (file("x", "p.parquet"), "Parquet"),
    ):
        with pytest.raises(DataError, match=cause):
            read(path)


def test_the_samples_are_as_described():
    datasets = {sample.name: read(sample.path) for sample in SAMPLES}
    assert datasets["course"].class_counts == {"high": 115, "low": 36}
    assert datasets["fraud"].class_counts == {"genuine": 2940, "fraud": 60}
    assert datasets["credit"].class_counts == {"good": 700, "bad": 300}
    assert sorted(filter(None, datasets["glass"].class_counts.values())) == [9, 13, 17, 29, 70, 76]
    generators = runpy.run_path(str(ROOT / "tools" / "make_samples.py"))
    for name in ("course", "fraud"):
        pd.testing.assert_frame_equal(generators[name]().frame, datasets[name].frame)
        assert findings(datasets[name]) == []
