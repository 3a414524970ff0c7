import csv
import html
import io
import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from imbexplorer.core.errors import DataError, StudyError
from imbexplorer.reports.export import EXPORT_SUFFIXES, clipboard, export, save_predictions, save_table
from imbexplorer.reports.tables import summary as tables
from imbexplorer.reports.tables.table import Field, Table
from imbexplorer.study.assembly import failed_cell

TEXTS = [
    "=1+1",
    "@SUM(A1)",
    "<b>x</b> &amp;",
    "a|b\tc\nd",
    "*x* _y_ `z` [l](u) $m$",
    "\\input{x} %#^~--",
    "ñ 建筑 ż ő ą þ",
]
HOSTILE = Table(
    "<i>$t$ %", ("=name", "n"), [[Field.label(text), Field.number(-1 / 3)] for text in TEXTS], ["# 50% <u>"]
)


def saved(results, folder, suffix):
    export(results, folder / f"out{suffix}")
    return folder / f"out{suffix}"


def test_a_csv_table_has_every_digit_and_no_formula(tmp_path):
    save_table(HOSTILE, tmp_path / "t.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "t.csv").read_text("utf-8"))))
    assert [row[0] for row in rows[:4]] == ["'=name", "'=1+1", "'@SUM(A1)", TEXTS[2]]
    assert float(rows[1][1]) == -1 / 3


def test_the_clipboard_has_headers_and_keeps_text_as_text():
    text, markup = clipboard(HOSTILE)
    *lines, _, note = text.splitlines()
    assert lines[0].split("\t")[1] == "n" and len(lines) == 1 + len(TEXTS)
    assert note == "Note. # 50% <u>" and "Note. # 50% &lt;u&gt;" in markup
    assert all(line.count("\t") == 1 and not line.lstrip('"').startswith(("=", "@")) for line in lines)
    assert "<b>" not in markup and "<i>" not in markup and markup.count("<tr>") == len(lines)
    assert all("mso-number-format" in line for line in markup.splitlines() if "=1+1" in line)


def test_markdown_shows_the_users_text(tmp_path):
    save_table(HOSTILE, tmp_path / "t.md")
    page = MarkdownIt().enable("table").render((tmp_path / "t.md").read_text("utf-8"))
    for text in TEXTS:
        assert f">{html.escape(' '.join(text.split()), quote=False)}</td>" in page
    assert "<p># 50% &lt;u&gt;</p>" in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles(awkward, tmp_path):
    save_table(HOSTILE, tmp_path / "t.tex")
    document = saved(awkward, tmp_path, ".tex")
    document.write_text(document.read_text("utf-8").replace("\\end{document}", "\\input{t}\\end{document}"), "utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "out"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert run.returncode == 0, run.stdout[-800:]


def test_the_workbook_has_real_numbers_and_no_formulas(awkward, tmp_path):
    book = openpyxl.load_workbook(saved(awkward, tmp_path, ".xlsx"))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    header, plain, remedied = list(book.worksheets[1].values)[:3]
    field = tables.comparison_table(awkward, "balanced_accuracy").rows[1][2]
    assert remedied[header.index("Decision tree")] == field.value
    assert remedied[header.index("Decision tree difference")] == pytest.approx(
        field.value - plain[header.index("Decision tree")]
    )
    assert "=1+1" in {cell.value for sheet in book for row in sheet for cell in row}


def test_the_html_report_is_one_file_with_all_parts(awkward, tmp_path):
    page = saved(awkward, tmp_path, ".html").read_text("utf-8")
    page = re.sub('<p class="reference">.*', "", page)  # Their venues are in italics.
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;50%&lt;/b&gt;" in page
    assert page.count("<img") == page.count('src="data:image/svg+xml') == 3 and "http" not in page.split("<body>")[0]
    for words in ("Verdict", "Imbalance ratio", "Leak check", "5-fold cross-validation", "seed 1", "SciPy"):
        assert words in page


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_the_pdf_report_takes_other_scripts(awkward, tmp_path):
    text = subprocess.run(["pdftotext", saved(awkward, tmp_path, ".pdf"), "-"], capture_output=True).stdout.decode()
    for words in ("Verdict", "Стекло", "=cmd|$a$ <i>", "leaky", "Methods"):
        assert words in text


@pytest.mark.parametrize("suffix", [".csv", ".json", ".md", ".tex", ".txt", ".svg"])
def test_resampled_data_is_marked_in_every_export(optimistic, tmp_path, suffix):
    text = saved(optimistic, tmp_path, suffix).read_text("utf-8")
    assert "resampled before the split" in text
    if suffix == ".json":
        assert all(entry["optimistic"] for entry in json.loads(text)["results"])


def test_several_data_sets_are_ranked_in_the_report(several, tmp_path):
    text = saved(several, tmp_path, ".md").read_text("utf-8")
    assert "Mean rank" in text and "Friedman test" in text and text.count("best of the 3 combinations") == 6


@pytest.mark.parametrize("suffix", [suffix for suffix in EXPORT_SUFFIXES if suffix not in (".png", ".svg", ".bib")])
def test_a_study_of_failed_cells_can_be_saved(course, tmp_path, suffix):
    cells = tuple(failed_cell(cell.key, cell.holdout, "It broke.") for cell in course.cells[:4])
    path = saved(replace(course, cells=cells), tmp_path, suffix)
    assert path.read_bytes().startswith((b"%PDF", b"PK")) or "It broke." in path.read_text("utf-8")


def test_predictions_hold_every_row_at_full_precision(course, optimistic, tmp_path):
    save_predictions(course, tmp_path / "p.csv")
    frame = pd.read_csv(tmp_path / "p.csv")
    assert ",".join(frame) == "dataset,remedy,classifier,repeat,fold,row,actual,predicted,score:high,score:low"
    last, cell = frame.tail(151), course.cells[-1]
    assert len(frame) == 9 * 151 and list(last.row) == list(range(1, 152)) and set(last.fold) == set(range(1, 11))
    assert list(last.actual) == list(course.study.datasets[0].frame["class"])
    assert np.array_equal(last["score:low"], cell.scores[0, :, 1])
    save_predictions(optimistic, tmp_path / "p.csv")
    assert pd.read_csv(tmp_path / "p.csv").caution.str.startswith("optimistic").all()


def test_what_cannot_be_saved_says_why_and_leaves_no_file(course, tmp_path):
    with pytest.raises(DataError, match=r"end the name with \.html"):
        export(course, tmp_path / "out.odt")
    with pytest.raises(StudyError, match="no results"):
        export(replace(course, cells=()), tmp_path / "out.csv")
    with pytest.raises(DataError, match="Cannot write"):
        export(course, tmp_path / "absent" / "out.csv")
    assert not list(tmp_path.iterdir())
