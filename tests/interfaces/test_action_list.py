import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.cli import main
from imbexplorer.core.errors import DataError
from support import synthetic


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = synthetic((120, 40), numeric=2).frame
    frame.insert(0, "sex", np.where((frame["class"] == "c1") ^ (frame.index % 7 == 0), "woman", "man"))
    imb.train(frame, "smote", "svm").save("m.imbm")
    new = frame.drop(columns="class").assign(email=[f"p{n}@example.org" for n in frame.index], remark="confided")
    new.insert(0, "name", [f"=P{n}" for n in frame.index])
    new.to_csv("new.csv", index=False)
    return imb.load_model("m.imbm")


def sheet_of(path):
    rows = list(openpyxl.load_workbook(path).active.values)
    header = next(number for number, row in enumerate(rows) if row[0] == "Rank")
    return " ".join(row[0] or "" for row in rows[:header]), pd.DataFrame(rows[header + 1 :], columns=rows[header])


def test_the_sheet_has_who_risk_and_reasons_and_nothing_private(model):
    assert main(["predict", "m.imbm", "new.csv", "-o", "list.xlsx", "--top", "12"]) == 0
    (lead, sheet), expected = sheet_of("list.xlsx"), model.predict("new.csv", top=12)
    assert list(sheet.columns[:6]) == ["Rank", "Row", "name", "Risk", "Flagged", "Reason 1"]
    assert list(sheet.name) == list(expected.name) == [f"=P{row - 1}" for row in sheet.Row]
    assert list(sheet.Risk) == pytest.approx(list(expected.risk))
    assert f"found {model.trained.validation.scores['Recall (c1)']:.0%}" in lead and lead.count("not causes") == 1
    everything = lead + sheet.to_csv()
    assert "a private attribute: raises the risk" in everything and not re.search("woman|example|confided", everything)


def test_the_user_picks_columns_and_what_is_private(model):
    model.save_list("new.csv", "list.xlsx", top=5, columns=["remark"], private=["x0"])
    text = sheet_of("list.xlsx")[1].to_csv()
    assert "confided" in text and "sex woman" in text and "x0" not in text and "=P" not in text
    for wrong in ({"columns": ["nam"]}, {"private": ["x9"]}, {"top": 0}, {"columns": ["sex"], "private": ["sex"]}):
        with pytest.raises(DataError):
            model.save_list("new.csv", "list.xlsx", **wrong)


def test_twenty_rows_with_long_reasons_still_fit_a_page(tmp_path):
    frame = synthetic((60, 30), numeric=3).frame.rename(
        columns=lambda name: name.replace("x", "days since the last order ")
    )
    imb.train(frame, "none", "logistic").save_list(frame, tmp_path / "list.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "list.pdf").read_bytes())) == 1


def test_a_pdf_is_one_page_and_data_files_get_only_what_was_asked(model, tmp_path):
    for line in ("-o list.pdf", "-o plain.xlsx", "-o top.csv --top 3 --explain --columns name"):
        assert main(["predict", "m.imbm", "new.csv", *line.split()]) == 0
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "list.pdf").read_bytes())) == 1
    assert next(openpyxl.load_workbook("plain.xlsx").active.values)[-3:] == ("predicted", "score:c0", "score:c1")
    top = pd.read_csv("top.csv")
    assert ",".join(top) == "name,predicted,score:c0,score:c1,risk,reason 1,reason 2,reason 3" and len(top) == 3
