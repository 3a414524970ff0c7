"""Synthetic files of SPSS, Stata and SAS, ZIP archives, merged cells, and formats that are only named."""

import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from imbexplorer.core.errors import DataError
from imbexplorer.data.io.reading import read
from imbexplorer.data.matching import match, read_like

FRAME = pd.DataFrame({"age": [31.5, 99, 47, 52] * 3, "agree": [1, 3, 5] * 4, "result": [0, 0, 1] * 4})
LABELS = {"agree": {1: "not at all", 5: "fully"}, "result": {0: "ok", 1: "bad"}}
CSV = "x,r\n1.5,ok\n2.5,bad\n"


@pytest.mark.parametrize(("suffix", "write"), [(".sav", pyreadstat.write_sav), (".dta", pyreadstat.write_dta)])
def test_value_labels_name_the_classes_and_leave_scales_numeric(tmp_path, suffix, write):
    write(FRAME, tmp_path / f"d{suffix}", variable_value_labels=LABELS)
    dataset = read(tmp_path / f"d{suffix}")
    assert dataset.class_counts == {"ok": 8, "bad": 4}
    assert dataset.frame["agree"].tolist() == [1, 3, 5] * 4
    write(FRAME.iloc[[0, 2]], tmp_path / f"t{suffix}", variable_value_labels=LABELS)
    test = match(dataset, read_like(tmp_path / f"t{suffix}", dataset), need_class=True)
    assert test.frame.to_dict("list") == {"age": [31.5, 47], "agree": [1, 5], "result": ["ok", "bad"]}


def test_declared_missing_values_are_missing(tmp_path):
    pyreadstat.write_sav(FRAME, tmp_path / "d.sav", missing_ranges={"age": [99.0]})
    dataset = read(tmp_path / "d.sav")
    assert dataset.frame["age"].isna().tolist() == [False, True, False, False] * 3
    assert "declares missing" in dataset.notes[0]


def test_a_sas_transport_file_opens(tmp_path):
    pyreadstat.write_xport(FRAME, tmp_path / "d.xpt")
    assert read(tmp_path / "d.xpt").frame["age"].tolist() == FRAME["age"].tolist()


def test_a_cut_renamed_or_oversized_package_file_is_refused(tmp_path, file, monkeypatch):
    pyreadstat.write_sav(FRAME, tmp_path / "d.sav")
    content = (tmp_path / "d.sav").read_bytes()
    with pytest.raises(DataError, match="SPSS, or it is damaged"):
        read(file(content[:-50], "cut.sav"))
    with pytest.raises(DataError, match=r"End its name with \.sav"):
        read(file(content, "d.dat"))
    monkeypatch.setattr("imbexplorer.data.formats.MAX_CELLS", 20)
    with pytest.raises(DataError, match="limit"):
        read(tmp_path / "d.sav")


def zipped(folder, members):
    with zipfile.ZipFile(folder / "d.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return folder / "d.zip"


def test_a_zip_opens_if_it_has_one_table(tmp_path):
    members = {"d/a.csv": CSV, "__MACOSX/d/._a.csv": "x", "README.txt": "Hello", "d/a.names": "x"}
    assert read(zipped(tmp_path, members)).class_counts == {"ok": 1, "bad": 1}
    with pytest.raises(DataError, match=r"several tables: 'a\.csv' and 'b\.csv'"):
        read(zipped(tmp_path, {"a.csv": CSV, "b.csv": CSV}))
    with pytest.raises(DataError, match=r"no table.*'a\.png'"):
        read(zipped(tmp_path, {"a.png": "x"}))


def test_a_zip_obeys_the_size_limit(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "d.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.csv", "w") as member,
    ):
        for _ in range(140):
            member.write(b"1" * 2**20)
    with pytest.raises(DataError, match="limit"):
        read(tmp_path / "d.zip")


def test_merged_cells_fill_their_range_below_a_title_and_two_tiers_of_names(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Trial"], ["ward", "Measures", None, "result"], [None, "a", "b", None]):
        book.active.append(row)
    for n in range(12):
        book.active.append([{0: "east", 6: "west"}.get(n), n * 7 % 12, n % 5 + 0.5, {0: "ok", 9: "bad"}.get(n)])
    for cells in ["A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:A9", "A10:A15", "D4:D12", "D13:D15"]:
        book.active.merge_cells(cells)
    book.save(tmp_path / "d.xlsx")
    dataset = read(tmp_path / "d.xlsx")
    assert list(dataset.frame) == ["ward", "a", "b", "result"]
    assert dataset.frame["ward"].tolist() == ["east"] * 6 + ["west"] * 6
    assert dataset.class_counts == {"ok": 9, "bad": 3}


@pytest.mark.parametrize(
    ("content", "name", "named"),
    [
        ("+1 1:0.5 3:1\n-1 2:0.1\n", "d.svm", "LIBSVM"),
        ("1\n-1 2:0.1\n1 1:3 4:2\n", "d.txt", "LIBSVM"),
        ("<html><table></table>".encode("utf-16"), "d.xls", "HTML"),
        ("<!-- report --><h1>a</h1><table>", "d.xlsx", "HTML"),
        ('<?xml version="1.0"?><Workbook>', "d.xls", "XML"),
        (b"MATLAB 7.3 MAT-file", "d.dat", "MATLAB"),
    ],
)
def test_other_formats_are_named(opened, content, name, named):
    with pytest.raises(DataError, match=f"this is .*{named}"):
        opened(content, name)
