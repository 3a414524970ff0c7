import pandas as pd

import imbexplorer as imb
from imbexplorer.evaluation.measure import Measure
from imbexplorer.ui.models.model_dialog import ModelDialog
from imbexplorer.ui.models.predict import PredictionsDialog


def test_save_model_keeps_the_selected_result_with_its_scores(window, classify, user, tmp_path):
    assert not window.study.save_model.isEnabled()
    user.click(classify.start)
    user.settle()
    window.study.save_model.trigger()
    user.settle()
    dialog = window.findChild(ModelDialog)
    assert not dialog.warning.isVisible()
    user.will_answer(tmp_path / "kept.imbm")
    user.click(dialog, "Save…")
    user.settle()
    model, cell = imb.load_model(tmp_path / "kept.imbm"), user.session.cell
    assert model.describe() == dialog.text.toPlainText()
    assert (model.trained.remedy, model.trained.classifier) == (cell.remedy, cell.classifier)
    assert model.trained.validation.scores["Balanced accuracy"] == Measure().pooled(cell)


def test_a_model_opens_like_any_file_and_labels_another(window, user, data_file, tmp_path, recwarn):
    model = imb.train(data_file, "smote", "knn")
    model.save(tmp_path / "kept.imbm")
    window.files.open_all([tmp_path / "kept.imbm"])
    user.settle()
    dialog = window.findChild(ModelDialog)
    assert user.session.work is None and "training rows" in dialog.warning.text()
    user.will_answer(data_file)
    user.click(dialog, "Apply to a file…")
    user.settle()
    user.will_answer(tmp_path / "out.csv")
    user.click(window.findChild(PredictionsDialog), "Save…")
    user.settle()
    assert (
        pd.read_csv(tmp_path / "out.csv")["score:low"].tolist() == sorted(model.predict(data_file)["score:low"])[::-1]
    )


def test_a_damaged_model_gets_a_message(window, user, tmp_path):
    (tmp_path / "bad.imbm").write_text("not a model")
    user.will_answer(tmp_path / "bad.imbm", "Close")
    window.study.apply_model.trigger()
    user.settle()
    assert "is damaged" in str(user.errors[0])
