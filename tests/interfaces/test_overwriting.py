import shutil
import sys
from pathlib import Path

import pytest

import imbexplorer as imb
from imbexplorer.core.folders import HOME_VARIABLE

RUN = ("run", "data.csv", "-c", "naive-bayes", "--folds", "2")
COMMANDS = [
    (*RUN, "-o", "out.csv"),
    (*RUN, "--predictions", "out.csv"),
    ("predict", "data.csv", "data.csv", "-c", "naive-bayes", "-o", "out.csv"),
    ("resample", "data.csv", "-r", "random-under", "-o", "out.csv"),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_replaces_only_its_own_untouched_output(imbx, command):
    out = Path("out.csv")
    out.write_text("my notes")
    refused = imbx(*command, status=2)
    assert "--overwrite" in refused.err and "combinations done" not in refused.err and out.read_text() == "my notes"
    imbx(*command, "--overwrite")
    imbx(*command)
    other_kind = COMMANDS[COMMANDS.index(command) - 1]
    assert "another kind" in imbx(*other_kind, status=2).err
    out.write_bytes(edited := out.read_bytes() + b"checked by hand\n")
    assert "has changed" in imbx(*command, status=2).err and out.read_bytes() == edited


def test_a_copy_of_an_output_belongs_to_the_user(imbx):
    imbx(*RUN, "-o", "out.csv")
    shutil.copy("out.csv", "final.csv")
    imbx(*RUN, "-o", "final.csv", status=2)


def test_inputs_are_kept_even_if_we_wrote_them(imbx):
    imb.save("data.csv", "test.csv")
    link = Path("link.csv")
    (link.hardlink_to if sys.platform == "win32" else link.symlink_to)("data.csv")  # There, symlinks are a privilege.
    results = imb.run("data.csv", "none", "naive-bayes", test="test.csv", jobs=1)
    imb.export(results, "study.imbx")
    imb.export(results, "study.imbx")
    for save, content, path in [
        (imb.export, results, "data.csv"),
        (imb.export, results, "test.csv"),
        (imb.export, imb.open_results("study.imbx"), "study.imbx"),
        (imb.save, "data.csv", "link.csv"),
        (imb.save, imb.load("data.csv", edits="subsample"), "data.csv"),
        (imb.save, imb.resample("data.csv", "random-under").dataset, "data.csv"),
    ]:
        before = Path(path).read_bytes()
        with pytest.raises(imb.ImbexplorerError, match=r"is an input.*overwrite=True"):
            save(content, path)
        assert Path(path).read_bytes() == before
    assert "is an input" in imbx("run", "study.imbx", "-o", "study.imbx", status=2).err
    imb.save(imb.load("data.csv", edits="subsample:percent=50"), "data.csv", overwrite=True)
    assert len(imb.load("data.csv")) == 60


def test_an_empty_file_is_replaced(imbx):
    Path("empty.csv").touch()
    imb.save("data.csv", "empty.csv")
    assert len(imb.load("empty.csv")) == 120


def test_saving_needs_no_writable_home(imbx, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, "data.csv")
    imb.save("data.csv", "copy.csv")
    with pytest.raises(imb.ImbexplorerError, match="already exists"):
        imb.save("data.csv", "copy.csv")
