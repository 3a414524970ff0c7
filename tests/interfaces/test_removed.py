"""What the user removed is not in what they save."""

import gzip
import html
import io
import shlex
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import imbexplorer as imb
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import apply_edit, edit_text
from imbexplorer.data.removed import remains_of, shareable_edits
from imbexplorer.reports.documents.methods import reproduction
from imbexplorer.reports.reproduce import as_command
from imbexplorer.workspace.draft import Draft
from imbexplorer.workspace.workspace import Run, Workspace

EDITS = [
    edit_text("filter", name="email", value="secret3@example.org", remove=True),
    edit_text("set-cell", row=1, name="ward", value="secret-typo"),
    edit_text("set-cell", row=1, name="ward", value="east"),
    edit_text("merge", name="ward", labels=["secret-a", "secret-b"], to="secret-ab"),
    edit_text("filter", name="ward", value="secret-ab", remove=True),
    edit_text("filter", name="outcome", value="secret-class", test="differs"),
    edit_text("missing", names="name", values="Secret 5"),
    edit_text("rename", name="email", to="contact"),
    edit_text("drop", names=["name", "contact", "doctor"]),
    edit_text("merge", name="ward", labels=["north", "south"], to="polar"),
    edit_text("rename", name="age", to="years"),
]


def patients(rows, wards, outcomes):
    rng = np.random.default_rng(rows)
    return pd.DataFrame(
        {
            "name": [f"Secret {n}" for n in range(rows)],
            "email": [f"secret{n}@example.org" for n in range(rows)],
            "doctor": rng.choice(["Dr Secret", "dr secret", "Dr Secretary"], rows),  # Reading merges two, with a note.
            "age": rng.normal(50, 10, rows),
            "ward": np.resize(wards, rows),
            "outcome": np.resize(outcomes, rows),
        }
    )


@pytest.fixture
def files(imbx):
    Path("secret-folder").mkdir()
    train, test = Path("secret-folder/train.xlsx").absolute(), Path("secret-folder/test.csv").absolute()
    wards = ["east", "north", "south"]
    with pd.ExcelWriter(train) as book:
        frame = patients(140, [*wards, "secret-a", "secret-b"], [*["well"] * 4, "ill", "ill", "secret-class"])
        frame.to_excel(book, sheet_name="patients", index=False)
        pd.DataFrame({"a": [1]}).to_excel(book, sheet_name="secret sheet")
    patients(40, wards, ["well", "ill"]).to_csv(test, index=False)
    Path("out").mkdir()
    return train, test


def unpacked(content):
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return " ".join(name + unpacked(archive.read(name)) for name in archive.namelist())
    if content.startswith(b"\x1f\x8b"):
        return unpacked(gzip.decompress(content))
    if content.startswith(b"PAR1"):
        table = pq.read_table(io.BytesIO(content))
        labels = [
            getattr(chunk, "dictionary", chunk).to_pylist() for column in table.columns for chunk in column.chunks
        ]
        return f"{labels} {table.schema.metadata}"
    return html.unescape(content.decode(errors="replace")).replace("\0", "")


def revealed(path):
    text = unpacked(Path(path).read_bytes()).lower()
    return [
        text[max(0, at - 40) : at + 40] for word in ("secret", str(Path.cwd()).lower()) if (at := text.find(word)) >= 0
    ]


def edited(work, *edits):
    for edit in edits:
        work = work.with_history(work.history.adding(apply_edit(work.dataset, edit)))
    return work


def after_run(work, **settings):
    return work.starting(Run(imb.run(work.dataset, classifiers="naive-bayes", jobs=1, **settings))).finishing()


def test_no_output_holds_it_and_a_project_still_reruns(imbx, files):
    train, test = files
    edits = [word for edit in EDITS for word in ("--edit", edit)]
    suffixes = ("imbx", "html", "xlsx", "csv", "tex", "md", "json", "txt", "svg")
    outputs = [word for suffix in suffixes for word in ("-o", f"out/results.{suffix}")]
    imbx("run", train, *edits, "--test", test, "-c", "naive-bayes", *outputs, "--predictions", "out/first.csv")
    imbx("train", train, *edits, "-c", "naive-bayes", "-o", "out/model.imbm")
    imbx("resample", train, *edits, "-r", "smote", "-o", "out/resampled.arff")
    for suffix in ("arff", "arff.gz", "xlsx", "parquet", "csv"):
        imb.save(imb.load(train, edits=EDITS), f"out/data.{suffix}")
    assert {path.name: found for path in Path("out").iterdir() if (found := revealed(path))} == {}
    imbx("run", "out/results.imbx", "--predictions", "again.csv")
    imbx("run", "out/results.imbx", "-c", "naive-bayes", "--test", test, "--predictions", "matched.csv")
    assert Path("again.csv").read_bytes() == Path("matched.csv").read_bytes() == Path("out/first.csv").read_bytes()


def test_the_window_saves_earlier_states_only_by_choice(files):
    train, test = files
    work = after_run(replace(Workspace.from_file(train), draft=Draft(test=imb.load(test))))
    work = edited(after_run(edited(work, *EDITS)), edit_text("set-cell", row=2, name="ward", value="secret-undone"))
    work = work.with_history(work.history.at(len(EDITS)))
    work.save(Path("out/shared.imbx"))
    shared = Workspace.from_file(Path("out/shared.imbx"))
    assert revealed("out/shared.imbx") == [] and not shared.history.can_undo
    assert len(shared.runs) == 1 and imb.scores(shared.results).equals(imb.scores(work.results))
    work.save(Path("out/own.imbx"), keep_removed=True)
    own = Workspace.from_file(Path("out/own.imbx"))
    assert len(own.runs) == 2 and len(own.history.states) == len(work.history.states) and revealed("out/own.imbx")
    assert "secret-folder" not in unpacked(Path("out/own.imbx").read_bytes())
    own.save(Path("out/own.imbx"))
    assert revealed("out/own.imbx") == []


def test_a_run_outlives_the_removal_of_what_it_never_used(files):
    data = imb.load(files[0], edits="drop:names=doctor")
    work = after_run(edited(Workspace.from_file(files[0]), *data.edits))
    edited(work, "drop:names=[email,name]").save(Path("p.imbx"))
    opened = Workspace.from_file(Path("p.imbx"))
    assert "example.org" not in unpacked(Path("p.imbx").read_bytes()) and not opened.stale_note
    assert np.array_equal(opened.results.cells[0].scores, imb.run("p.imbx", jobs=1).cells[0].scores)


def test_a_run_on_another_cut_stays_but_the_numbers_behind_it_do_not(files):
    work = after_run(edited(Workspace.from_file(files[0]), "cut:name=age,at=45"))
    work = edited(work.with_history(work.history.at(0)), "cut:name=age,at=55").without_removed()
    assert len(work.runs) == 1 and not work.history.can_undo


def test_a_command_in_a_report_runs_beside_its_files_or_says_what_it_lacks(imbx, files, monkeypatch):
    def command(*edits):
        study = imb.run(imb.load(files[0], edits=edits), classifiers="zero-r", test=files[1], jobs=1).study
        assert str(files[0]) in as_command(study)
        return shlex.split(reproduction(study)[0])[1:]

    monkeypatch.chdir("secret-folder")
    imbx(*command("filter:name=age,test=above,value=40", "filter:name=ward,value=east"))
    assert "Put the real value" in imbx(*command(EDITS[0]), status=2).err


def test_equal_file_names_stay_apart_in_a_report(imbx):
    Path("later").mkdir()
    imb.save("data.csv", "later/data.csv")
    (command,) = reproduction(imb.run("data.csv", classifiers="zero-r", test="later/data.csv", jobs=1).study)
    assert f"run {Path.cwd().name}/data.csv " in command and command.endswith("--test later/data.csv")


def test_a_project_finds_the_file_beside_it(imbx):
    imbx("run", "data.csv", "-c", "zero-r", "-o", "p.imbx")
    assert imb.load("p.imbx").source.path == Path("data.csv").absolute()


def test_only_emptied_labels_go_and_later_edits_may_still_name_them():
    frame = pd.DataFrame({"ward": pd.Categorical(list("zabb"), list("zuab")), "class": list("xyxy")})
    gone = "filter:name=ward,value=a,remove=true"
    data = imb.load(frame, edits=[gone, gone, "merge:name=ward,labels=[a,b],to=c"])
    assert data.frame["ward"].cat.categories.tolist() == ["z", "u", "c"]


def test_a_name_that_another_attribute_took_over_does_not_vouch_for_a_value():
    frame = pd.DataFrame({"a": list("pqpq"), "b": list("rsrs"), "class": list("xyxy")})
    edits = ["merge:name=a,labels=p,to=r", "drop:names=a", "rename:name=b,to=a"]
    assert shareable_edits(imb.load(frame, edits=edits))[0].count("(withheld)") == 2


def test_labels_that_an_older_release_left_behind_are_not_saved(files):
    data = imb.load(files[0], edits="keep:names=[ward,age]")
    rows = data.frame[data.frame["ward"].isin(["east"]) & (data.frame["outcome"] == "ill")].reset_index(drop=True)
    old = replace(data, frame=rows, edits=(*data.edits, "filter:name=ward,value=east"))
    imb.save(old, "old.arff")
    assert "@attribute ward {east}" in Path("old.arff").read_text()


def test_nothing_remains_of_a_state_whose_only_attribute_was_overwritten():
    earlier = Dataset("names", pd.DataFrame({"name": pd.array(["Ann", "Bo", "Cy"], dtype="str")}), None, {"name": "id"})
    assert remains_of(earlier, imb.load(earlier, edits="set-cell:row=1,name=name,value=X")) is None
