import openpyxl
from PySide6.QtCore import Qt

import imbexplorer as imb
from imbexplorer.ui.models.list_dialog import ListDialog
from imbexplorer.ui.models.predict import PredictionsDialog


def test_predictions_show_risks_and_reasons_and_make_a_list(window, user, data_file, tmp_path):
    model = imb.train(data_file, "smote", "svm")
    model.save(tmp_path / "m.imbm")
    window.files.open_all([tmp_path / "m.imbm"])
    user.settle()
    user.will_answer(data_file)
    user.click(window, "Apply to a file…")
    user.settle()
    dialog, expected = window.findChild(PredictionsDialog), model.predict(data_file, explain=True, top=5)
    assert dialog.pane.table.columns[:3] == ["predicted", "risk", "reason 1"]
    assert [field.text for field in dialog.pane.table.rows[0][1:3]] == [
        f"{expected.risk.iloc[0]:.0%}",
        expected["reason 1"].iloc[0],
    ]

    def choose(form: ListDialog):
        form.top.setValue(5)
        form.private.item(0).setCheckState(Qt.CheckState.Checked)
        form.columns.item(0).setCheckState(Qt.CheckState.Checked)
        assert not form.private.ticked
        form.ok.click()

    user.will_answer(choose, tmp_path / "list.xlsx")
    user.click(dialog, "List to print…")
    user.settle()
    rows = list(openpyxl.load_workbook(tmp_path / "list.xlsx").active.values)
    assert rows[-6][:4] == ("Rank", "Row", expected.columns[0], "Risk")
    assert [row[1] - 1 for row in rows[-5:]] == list(expected.index)
    user.will_answer(tmp_path / "risk.pdf")
    user.click(dialog.pane.save_button)
    user.settle()
    assert (tmp_path / "risk.pdf").read_bytes().startswith(b"%PDF")
