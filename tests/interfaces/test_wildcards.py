"""The shells of Windows hand over * and ? as typed."""

import shutil
from pathlib import Path


def test_a_wildcard_names_several_data_sets(imbx):
    Path("runs [1]").mkdir()
    for name in ("b.csv", "a.csv", "~$a.csv", "c.txt"):
        shutil.copy("data.csv", Path("runs [1]", name))
    results = imbx("run", "runs [1]/*.csv", "-c", "zero-r", "--json").json["results"]
    assert [cell["dataset"] for cell in results] == ["a", "b"]


def test_a_wildcard_for_one_file_must_match_one(imbx):
    assert imbx("info", "d?ta.*", "--json").json["rows"] == 120
    assert "No file matches *.dat" in imbx("run", "*.dat", status=2).err
    shutil.copy("data.csv", "more.csv")
    assert "*.csv matches 2 files" in imbx("info", "*.csv", status=2).err
