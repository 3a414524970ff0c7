import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import imbexplorer as imb
from imbexplorer.remedies.catalogue import REMEDIES
from support import ROOT, synthetic


def code_of(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL))


@pytest.fixture
def examples(tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)


def test_the_tutorial_runs_and_its_pages_quote_the_real_results(imbx, examples):
    said = "".join(imbx(*shlex.split(line)[1:]).out for line in code_of("tutorial.md", "sh").splitlines())
    assert all(Path(name).stat().st_size for name in ("paper.docx", "list.pdf"))
    said += imbx("run", "study.imbx", "-r", "smote:percent=200", "-c", "knn", "--leak-check").out
    three = "run synthetic-last-year.csv --edit cut:name=final_mark,at=[50,75],labels=[fail,pass,merit] --drop exam"
    three = [*three.split(), "-r", "none", "-r", "class-weight", "-c", "logistic"]
    said += imbx(*three).out
    assert "Too few rows to tell" in imbx(*three, "--positive", "fail").out
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("tutorial.md", "reading-results.md"))
    quotes = [" ".join(quote.replace(">", "").split()) for quote in re.findall(r"(?:^> .*\n)+", pages, re.MULTILINE)]
    quoted = [*quotes, *re.findall(r"-?0\.\d{3}", pages), "mainly the threshold moved"]
    assert len(quotes) == 2
    assert [each for each in quoted if each not in " ".join(said.split())] == []


def test_the_notebook_runs(imbx, examples):
    names = {}
    for cell in json.loads(Path("tutorial.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert imb.verdict(names["results"]).startswith("Use SVM with SMOTE 200%.")
    assert len(names["at_risk"]) == 20 and names["at_risk"]["risk"].is_monotonic_decreasing
    assert all(Path(name).stat().st_size for name in ("paper.docx", "list.pdf", "at-risk.imbm"))


def test_the_python_page_runs(imbx):
    names = {}
    exec(code_of("python.md", "python"), names)
    assert (len(names["results"].cells), len(names["at_risk"])) == (6, 20)


def test_the_example_remedy_works(monkeypatch):
    names = {}
    exec(code_of("architecture.md", "python"), names)
    monkeypatch.setitem(REMEDIES._entries, "thin", names["THIN"])
    assert imb.resample(synthetic(), "thin:share=0").after == {"c0": 1, "c1": 30}
