from pathlib import Path

import docx

import imbexplorer as imb

STUDY = ("run", "data.csv", "-r", "none", "-r", "smote", "-c", "naive-bayes")


def test_imbx_and_python_save_the_same_choice(imbx):
    choice = {"tables": "scores", "metrics": "recall,f1:c0", "figures": "none", "text": "none"}
    imbx(*STUDY, *(f"--report-{name}={value}" for name, value in choice.items()), "-o", "a.docx", "-o", "p.imbx")
    imb.export(imb.open_results("p.imbx"), "b.docx", **choice)
    first, second = (docx.Document(name) for name in ("a.docx", "b.docx"))
    assert first.element.xml == second.element.xml and len(first.tables) == 2
    assert "Table 2. F-measure (c0) on data, with 95% intervals" in [each.text for each in first.paragraphs]


def test_a_wrong_choice_is_refused_before_the_run(imbx):
    refused = imbx(*STUDY, "--report-tables", "score", "-o", "a.docx", status=2).err
    assert "no table 'score'" in refused and "done" not in refused and not Path("a.docx").exists()
    assert "needs an -o that ends in .docx" in imbx(*STUDY, "--report-metrics", "f1", "-o", "a.csv", status=2).err
