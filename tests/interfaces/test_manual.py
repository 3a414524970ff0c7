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


def test_the_walkthroughs_run_and_say_what_the_page_says(imbx):
    shutil.copytree(ROOT / "resources/samples", "resources/samples")
    commands = [shlex.split(line)[1:] for line in code_of("walkthroughs.md", "sh").splitlines() if line]
    _, study_a, leak_check, _, study_b, costs = (imbx(*command).out for command in commands)
    assert "Nothing helped beyond noise" in study_a
    assert "leaky" in leak_check
    assert "mainly the threshold moved" in study_b
    assert "Cost per row" in costs
    assert all(Path(name).stat().st_size for name in ("study-a.xlsx", "study-a.imbx", "at-risk.csv", "study-b.html"))


def test_the_python_page_runs(imbx):
    names = {}
    exec(code_of("python.md", "python"), names)
    assert (len(names["results"].cells), len(names["at_risk"])) == (6, 20)


def test_the_example_remedy_works(monkeypatch):
    names = {}
    exec(code_of("architecture.md", "python"), names)
    monkeypatch.setitem(REMEDIES._entries, "thin", names["THIN"])
    assert imb.resample(synthetic(), "thin:share=0").after == {"c0": 1, "c1": 30}


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
