"""A small project file cannot take much memory."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import imbexplorer as imb
from imbexplorer.core import archives
from imbexplorer.core.errors import DataError
from imbexplorer.data.dataset import Dataset
from imbexplorer.project import Project, open_project, save_project
from imbexplorer.workspace.workspace import Workspace
from support import ROOT


def altered(tmp_path, change):
    """The version-1 example, after `change(manifest, members)`."""
    with zipfile.ZipFile(ROOT / "tests/fixtures/version-1.imbx") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("project.json"))
    change(manifest, members)
    with zipfile.ZipFile(tmp_path / "p.imbx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return tmp_path / "p.imbx"


def table(column, **options):
    def change(manifest, members):
        pq.write_table(pa.table({"0": column()}), stream := io.BytesIO(), store_schema=False, **options)
        members[manifest["datasets"][0]["table"]] = stream.getvalue()

    return change


def study(**lists):
    return lambda manifest, _: manifest["results"]["study"].update(lists)


def holdout(**fields):
    return lambda manifest, _: manifest["results"]["holdouts"][0].update(fields)


CHANGES = {
    "many rows": table(lambda: pa.chunked_array([np.zeros(2**20)] * 8)),
    "one long text": table(lambda: pa.DictionaryArray.from_arrays(np.zeros(5000, np.int32), ["x" * 10**5])),
    "stronger packing": table(lambda: [0.0], compression="zstd"),
    "lists in cells": table(lambda: [[0.0]]),
    "a manifest of empty lists": lambda manifest, _: manifest.update(extra={"a": [[]] * 10**6}),
    "many edits": lambda manifest, _: manifest["datasets"][0].update(edits=["randomize"] * 10**5),
    "listed settings": study(remedies=[f"smote:k={list(range(1, 21))},percent={list(range(1, 21))}"] * 200),
    "repeated data sets": study(datasets=[0] * 20_000),
    "many cells": study(
        remedies=[f"smote:k={n}" for n in range(1, 100)],
        classifiers=[f"knn:k={n}" for n in range(1, 100)],
        datasets=[0] * 90,
    ),
    "many classes": holdout(labels=list(map(str, range(30_000)))),
    "text among numbers": holdout(train_sizes=[["x" * 10**4, *[1] * 10**4]]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_project_past_a_limit_is_refused(tmp_path, name):
    with pytest.raises(DataError, match=r"the limit|unknown (method|type)|repeats its data|invalid literal"):
        open_project(altered(tmp_path, CHANGES[name]))


def test_edits_too_large_to_repeat_are_one_step_of_undo(tmp_path):
    original = imb.load(pd.DataFrame({"class": pd.Categorical.from_codes(np.arange(10**5) % 2, ["a", "b"])}))
    last = replace(original, edits=("randomize",) * 3000)
    save_project(Project(last, original=original), tmp_path / "p.imbx")
    assert len(Workspace.from_file(tmp_path / "p.imbx").history.states) == 2


def test_what_we_save_opens_however_well_it_packs(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_ANY_ARCHIVE_MAY_HOLD", 0)
    same = pd.Categorical.from_codes(np.zeros(10**5, np.int8), ["a"])
    for column in (same, np.zeros(10**5), pd.array(["x" * 100] * 10**5, dtype="str")):
        data = Dataset("constant", pd.DataFrame({"x": column}))
        save_project(Project(data), tmp_path / "p.imbx")
        assert open_project(tmp_path / "p.imbx").dataset.frame.equals(data.frame)
