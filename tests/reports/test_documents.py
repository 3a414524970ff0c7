import re
import shutil
import subprocess
import zipfile
from itertools import chain

import docx
import openpyxl
import pytest
from pypdf import PdfReader

from imbexplorer.core.errors import SpecError
from imbexplorer.reports.documents.contents import Contents
from imbexplorer.reports.export import export, save_table
from imbexplorer.reports.tables.layout import PADDING, TEXT_WIDTH, panels
from imbexplorer.reports.tables.summary import classifier_table, comparison_table
from imbexplorer.reports.tables.table import Field, Table
from imbexplorer.reports.tables.typeface import text_width


def saved(results, path, **choice):
    export(results, path, Contents.parse(results.study, **choice))
    return path


def grid(rows, columns, label="row", **more):
    fields = [[Field.label(f"{label} {i}"), *(Field.number(i + j / 1000) for j in range(columns))] for i in range(rows)]
    return Table("Grid", ["Name", *(f"{label} heading {j}" for j in range(columns))], fields, **more)


def test_text_is_measured_as_times_is():
    assert [text_width("0"), text_width("M"), text_width("M", True)] == pytest.approx([0.5, 0.889, 0.944], abs=0.002)


@pytest.mark.parametrize("label", ["row", "a name of many words " * 5, "unbroken_" * 20, "建筑" * 30])
@pytest.mark.parametrize(("rows", "columns"), [(0, 2), (3, 1), (4, 30), (41, 9)])
def test_a_table_fits_the_page_and_keeps_every_number(rows, columns, label):
    table = grid(rows, columns, label)
    pieces = panels(table, height=400)
    for panel in pieces:
        assert panel.size >= 8 and sum(panel.widths) <= TEXT_WIDTH + 1e-6 and panel.height <= 400
        for row in (panel.headings, *panel.rows):
            for box, width in zip(row, panel.widths, strict=True):
                assert max(map(text_width, box.lines)) * panel.size <= width - 2 * PADDING
    numbers = [line for panel in pieces for row in panel.rows for box in row[1:] for line in box.lines]
    assert sorted(numbers) == sorted(chain(*(row[1:] for row in table.texts)))


def test_a_long_table_leaves_no_row_alone_and_a_wide_one_is_turned():
    assert [len(panel.rows) for panel in panels(grid(28, 2), height=400)] == [14, 14]
    assert len(panels(grid(3, 30))) > 1
    (turned,) = panels(grid(3, 30, across="Column"))
    assert [box.parts[0] for box in turned.headings] == ["Column", "row 0", "row 1", "row 2"]
    assert turned.rows[7][3].parts == ["2.007"]


def test_long_repeated_names_become_bands_that_keep_their_rows():
    names = [f"a remedy with a very long name, number {n}" for n in range(4)]
    rows = [[Field.label(name), Field.label(f"model {i}"), Field.number(i)] for name in names for i in range(9)]
    for height, bands in ((330, [names[:2], names[2:]]), (120, [[name] for name in names for _ in range(2)])):
        pieces = panels(Table("Bands", ("Remedy", "Classifier", "Score"), rows, label_columns=2), height=height)
        assert [[row[0].parts[0] for row in panel.rows if row[0].is_band] for panel in pieces] == bands
        assert all(panel.rows[0][0].is_band and panel.height <= height for panel in pieces)
        assert sum(len(row) == 2 for panel in pieces for row in panel.rows) == len(rows)


def test_a_split_keeps_each_class_under_its_heading(course):
    pieces = panels(classifier_table(course, "none"))
    groups = [(box.parts[0], box.span) for panel in pieces for box in panel.groups if box.parts[0]]
    assert groups == [(name, 3) for name in ("Class low", "Class high", "Macro average", "Weighted average")]


def test_the_word_report_has_real_tables_numbered_captions_and_no_author(course, tmp_path):
    file = docx.Document(saved(course, tmp_path / "r.docx"))
    captions = [each for each in file.paragraphs if each.style.name == "Caption"]
    numbers = [each.text.partition(".")[0] for each in captions]
    assert numbers == [*(f"Table {n}" for n in range(1, len(file.tables) + 1)), "Figure 1", "Figure 2"]
    assert all("SEQ" in each._p.xml for each in captions) and len(file.inline_shapes) == 2
    assert file.tables[1].cell(3, 3).text.split("\n") == [
        (field := comparison_table(course, "f1", intervals=True).rows[2][3]).text,
        field.detail,
    ]
    assert not any("insideV" in table._tbl.xml or "tblHeader" not in table._tbl.xml for table in file.tables)
    assert "Methods" in [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert file.core_properties.author == file.core_properties.last_modified_by == ""


def test_users_text_stays_text_in_word(tmp_path):
    texts = ['</w:t><w:fldSimple w:instr="DDE x"/>', "&amp; { PAGE }", "=1+1", "建筑 ñ", "bell\a and \ud800"]
    table = Table(texts[0], ["<w:br/>"], [[Field.label(text)] for text in texts], [texts[0]])
    save_table(table, tmp_path / "t.docx")
    file = docx.Document(tmp_path / "t.docx")
    assert [cell.text for cell in file.tables[0].column_cells(0)] == ["<w:br/>", *texts[:-1], "bell  and  "]
    assert [each.text for each in file.paragraphs] == [f"Table 1. {texts[0]}", texts[0]]
    assert "<w:fldSimple" not in zipfile.ZipFile(tmp_path / "t.docx").read("word/document.xml").decode()


def test_the_pdf_has_vector_figures_and_no_small_type(course, tmp_path):
    pages, sizes = PdfReader(saved(course, tmp_path / "r.pdf", tables="all")).pages, set()

    def measure(text, matrix, text_matrix, font, size):
        sizes.update([size] if text.strip() else [])

    text = "".join(page.extract_text(visitor_text=measure) for page in pages)
    assert min(sizes) >= 8 and not any(len(page.images) for page in pages)
    assert "Table 1." in text and "Figure 2." in text and "percent=" not in text.partition("To repeat")[0]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_tables_fit_without_scaling_and_have_labels(course, tmp_path):
    source = saved(course, tmp_path / "r.tex", tables="all").read_text("utf-8")
    labels = re.findall(r"\\label\{(.*?)\}", source)
    assert "Umathcode" not in source  # pdfLaTeX would print a question mark for one of our own signs.
    assert "resizebox" not in source and "tab:scores" in labels and len(set(labels)) == source.count("\\caption")
    save_table(classifier_table(course, "none"), tmp_path / "t.tex")
    lone = r"\documentclass{article}\usepackage{array,booktabs}\begin{document}\input{t}\end{document}"
    (tmp_path / "lone.tex").write_text(lone)
    for name in ("r", "lone"):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", name]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert run.returncode == 0 and b"Overfull" not in run.stdout, run.stdout[-800:]


def test_the_choice_decides_what_goes_in(course, tmp_path):
    choice = {"tables": "scores,summary", "metrics": ["recall:high", "f1:macro"], "text": "none"}
    lines = saved(course, tmp_path / "r.md", **choice).read_text("utf-8").splitlines()
    assert [line for line in lines if line.startswith(("#", "**"))][1:] == [
        "## Tables",
        "**Table 1.** Recall (high) on course, with 95% intervals",
        "**Table 2.** F-measure (macro average) on course, with 95% intervals",
        "**Table 3.** All results, 10-fold cross-validation",
    ]
    assert "| Remedy | Classifier | Recall (high) | F-measure (macro average) |" in lines
    page = saved(course, tmp_path / "r.html", tables="none", figures="roc").read_text("utf-8")
    assert "<table" not in page and page.count("<figcaption>") == 1 and "ROC" in page.partition("<figcaption>")[2]


def test_cautions_stay_whatever_is_chosen(optimistic, tmp_path):
    text = saved(optimistic, tmp_path / "r.md", tables="none", text="none").read_text("utf-8")
    assert "## Cautions" in text and "saved after resampling" in text


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"tables": "score"}, "no table 'score'. Choose from data, "),
        ({"figures": "tree"}, "no figure 'tree'"),
        ({"metrics": "f1:lo"}, "neither a class nor an average"),
        ({"metrics": "accuracy:low"}, "one number for all classes"),
        ({"metrics": "cost"}, "needs costs"),
    ],
)
def test_a_wrong_choice_says_what_is_wrong(course, choice, message):
    with pytest.raises(SpecError, match=message):
        Contents.parse(course.study, **choice)


def test_sheet_names_are_whole_and_the_notes_know_them(course, several, tmp_path):
    for results, expected in ((course, "Differences, Average precision"), (several, "Differences 12")):
        book = openpyxl.load_workbook(saved(results, tmp_path / "r.xlsx"))
        assert expected in book.sheetnames and "By classifier 2" in book.sheetnames
        assert {row[0] for row in list(book["Notes"].values)[1:]} == set(book.sheetnames[:-1])
