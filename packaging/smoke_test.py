"""Check an installed app, with no virtual environment on the path. Usage: smoke_test.py FOLDER_OF_ITS_PROGRAMS"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bootstrap import ROOT, STUDY_A

EXPORTS = ("html", "pdf", "xlsx", "csv", "tex", "md", "json", "txt", "png", "svg", "imbx")


def check_command_line(imbx: Path, data: Path) -> None:
    def run(*arguments: str | Path) -> dict:
        done = subprocess.run([imbx, *arguments], capture_output=True, encoding="utf-8", timeout=900, check=False)
        assert done.returncode == 0, f"imbx {arguments} failed: {done.stderr}"
        return json.loads(done.stdout) if "--json" in arguments else {}

    outputs = [data.with_name(f"out.{suffix}") for suffix in EXPORTS]
    flags = [word for output in outputs for word in ("-o", output)]
    predictions = data.with_name("predictions.csv")
    cells = run("run", data, *STUDY_A, "--jobs", "2", "--json", "--predictions", predictions, *flags)["results"]
    assert [sum(map(sum, cell["confusion"])) for cell in cells] == [151] * 15
    assert all(path.stat().st_size for path in (*outputs, predictions))
    rerun = run("run", outputs[-1], "--json")["results"]
    assert [cell["confusion"] for cell in rerun] == [cell["confusion"] for cell in cells]
    print("ok: Study A with workers, every export, and its project")

    listed = run("list", "--json")
    run("run", data, "--folds", "2", "-c", "logistic", *(f"-r{entry['name']}" for entry in listed["remedies"]))
    run("run", data, "--folds", "2", *(f"-c{entry['name']}" for entry in listed["classifiers"]))
    run("run", data, "--folds", "2", "-r", "imblearn.over_sampling.SMOTENC", "-c", "sklearn.svm.SVC")
    print("ok: every remedy and classifier, and classes of other libraries")

    for suffix in ("arff", "csv", "xlsx", "parquet", "csv.gz"):
        saved = data.with_name(f"resampled.{suffix}")
        run("resample", data, "-r", "smote:percent=200", "-o", saved)
        assert run("info", saved, "--json")["class_counts"] == {"high": 115, "low": 108}
    old_excel = subprocess.run([imbx, "info", ROOT / "tests/data/cases/far-cell.xls"], capture_output=True, check=False)
    assert b"unexpected error" not in old_excel.stderr, old_excel.stderr
    run("train", data, "-c", "forest", "-o", data.with_name("model.imbm"))
    run("predict", data.with_name("model.imbm"), data, "-o", data.with_name("labelled.xlsx"))
    print("ok: every data format, and a saved model")


def check_window(program: Path, folder: Path) -> None:
    def log() -> str:
        return "".join(path.read_text("utf-8") for path in folder.glob("log/*"))

    def wait_for(condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            assert window.poll() is None and time.monotonic() < deadline, f"waited in vain for {what}\n{log()}"
            time.sleep(0.2)

    def press(title: str, *keys: str) -> None:
        focus = ["search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync"]
        subprocess.run(["xdotool", *focus], check=True, timeout=60)
        subprocess.run(["xdotool", *keys], check=True, timeout=60)
        time.sleep(2)

    with subprocess.Popen([program, "--sample", "course"]) as window:
        try:
            wait_for(lambda: "Opened" in log(), "the sample to open")
            if shutil.which("xdotool") and "DISPLAY" in os.environ:
                press("course.*imbexplorer", "key", "ctrl+r")
                wait_for(lambda: "Finished" in log(), "Study A")
                for tab in "1243":
                    press("course.*imbexplorer", "key", f"ctrl+{tab}")
                press("course.*imbexplorer", "key", "ctrl+e")
                press("Save report", "type", str(folder / "window.html"))
                press("Save report", "key", "Return")
                wait_for((folder / "window.html").exists, "the report")
                press("course.*imbexplorer", "key", "F1")
                press("imbexplorer manual", "type", "Holm")
                print("ok: Study A in the window, every tab, its report, and the manual")
            assert "Traceback" not in log() and "failed" not in log(), log()
        finally:
            window.kill()
    print("ok: the window")


if __name__ == "__main__":
    programs, os.environ["PATH"] = Path(sys.argv[1]).absolute(), os.environ["PATH"] if os.name == "nt" else os.defpath
    for name in ("VIRTUAL_ENV", "PYTHONPATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["IMBEXPLORER_HOME"] = scratch
        awkward = Path(scratch, "мои данные 数据")
        awkward.mkdir()
        check_command_line(programs / "imbx", Path(shutil.copy(ROOT / "resources/samples/course.arff", awkward)))
        check_window(programs / "imbexplorer", Path(scratch))
