import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.core.errors import DataError
from imbexplorer.evaluation.measure import confusion
from imbexplorer.project import Project, open_project, save_project
from imbexplorer.study.assembly import failed_cell
from support import ROOT, synthetic

VERSION_1 = ROOT / "tests/fixtures/version-1.imbx"


def every_kind_of_data():
    dataset = synthetic((40, 20), nominal=1, missing=0.1, labels=["?", "é\n"])
    frame = dataset.frame.assign(
        note=pd.array(["", None, "=1"] * 20, dtype="str"),
        day=pd.to_datetime(["2024-02-29 08:00:00.25", None, "1900-01-01 00:00:00.0"] * 20),
        spare=pd.Categorical(["b"] * 60, ["z", "b", "unused"]),
        who=np.arange(60.0) // 2,
    )
    return replace(dataset, frame=frame, roles={"who": "group"}, weights=np.linspace(0.5, 2, 60), notes=("A note.",))


def test_everything_comes_back(tmp_path):
    dataset = every_kind_of_data()
    settings = {"folds": 3, "repeats": 2, "leak_check": True, "costs": {"?": {"é\n": 3}}}
    results = imb.run(dataset, ["none", "smote"], ["svm", "tree"], **settings)
    results = results.adding([failed_cell(results.cells[0].key, results.cells[0].holdout, "It broke.")])
    edited = imb.load(dataset, edits="drop:names=x0")
    other = imb.run(edited, classifiers="knn", split=50)
    save_project(Project(edited, results.study, results, {"tab": 2}, (other,), dataset), tmp_path / "p.imbx")
    opened = open_project(tmp_path / "p.imbx")
    for ours, theirs in ((edited, opened.dataset), (dataset, opened.results.study.datasets[0])):
        pd.testing.assert_frame_equal(ours.frame, theirs.frame, check_exact=True)
        assert (ours.attributes, ours.edits, ours.notes) == (theirs.attributes, theirs.edits, theirs.notes)
        assert np.array_equal(ours.weights, theirs.weights)
    assert replace(opened.study, datasets=(dataset,)) == results.study
    assert imb.scores(opened.results).equals(imb.scores(results))
    assert imb.verdict(opened.results) == imb.verdict(results)
    assert imb.scores(*opened.other_results).equals(imb.scores(other))
    assert opened.original is opened.study.datasets[0]
    assert opened.extra == {"tab": 2}
    assert {Path(name).suffix for name in zipfile.ZipFile(tmp_path / "p.imbx").namelist()} == {".json", ".parquet"}


def test_another_class_can_be_chosen_as_before_saving(tmp_path):
    dataset = imb.load(pd.DataFrame({"kind": ["a", "b"] * 3, "target": [0, 1, 1, 0, 0, 0]}))
    save_project(Project(dataset), tmp_path / "p.imbx")
    assert imb.load(tmp_path / "p.imbx", class_name="kind").attribute("target").kind == "numeric"


def test_a_project_reruns_to_the_same_numbers_without_its_files(imbx):
    imb.save(synthetic(nominal=1, seed=1), "test.csv")
    arguments = ["-r", "adasyn", "-c", "forest:trees=5", "--drop", "x0", "--test", "test.csv", "--seed", "4"]
    imbx("run", "data.csv", *arguments, "-o", "p.imbx", "--predictions", "first.csv")
    Path("data.csv").unlink()
    Path("test.csv").unlink()
    imbx("run", "p.imbx", "--predictions", "second.csv")
    assert Path("first.csv").read_bytes() == Path("second.csv").read_bytes()
    assert "as it was saved" in imbx("run", "p.imbx", "--seed", "2", status=2).err


def test_version_1_opens_whole():
    """Never regenerate this file: every release must open it."""
    project = open_project(VERSION_1)
    expected = json.loads(VERSION_1.with_suffix(".json").read_text())
    assert project.dataset.class_counts == expected["class_counts"]
    assert list(project.dataset.edits) == expected["edits"]
    assert [attribute.kind for attribute in project.dataset.attributes] == expected["kinds"]
    assert [[*cell.key, confusion(cell).tolist()] for cell in project.results.cells] == expected["cells"]
    assert [cell.leaky is not None for cell in project.results.cells] == [False, False, True, True]
    assert [cell.key for cell in imb.run(VERSION_1).succeeded] == [cell.key for cell in project.results.cells]


def test_a_newer_project_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.imbx", "w") as archive:
        archive.writestr("project.json", json.dumps({"format": "imbexplorer-project", "version": 99}))
    with pytest.raises(DataError, match=r"newer imbexplorer .*99"):
        open_project(tmp_path / "new.imbx")


def test_damage_is_reported_or_harmless(tmp_path):
    content, expected = VERSION_1.read_bytes(), imb.scores(imb.open_results(VERSION_1))
    rng, refused = np.random.default_rng(0), 0
    for place in rng.integers(len(content), size=60):
        for damaged in (content[:place], content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :]):
            (tmp_path / "p.imbx").write_bytes(damaged)
            try:
                assert imb.scores(imb.open_results(tmp_path / "p.imbx")).equals(expected)
            except DataError as error:
                refused += "is damaged" in str(error)
    assert refused > 100
