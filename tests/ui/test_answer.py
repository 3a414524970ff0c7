"""The Classify tab after Start, at 1280x720."""

from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from imbexplorer.evaluation.verdict import verdict
from imbexplorer.remedies.presets import COMPARE
from imbexplorer.reports.tables import summary as tables
from imbexplorer.reports.tables.cells import scores_table
from imbexplorer.study.presets import PRESETS
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.results import cell_name
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import DEFAULT_CLASSIFIERS, Study
from imbexplorer.ui.classify.rename import RenameDialog
from imbexplorer.workspace.workspace import Workspace
from support import real_file, synthetic


@pytest.fixture(scope="module")
def compared():
    study = Study((synthetic(),), COMPARE, DEFAULT_CLASSIFIERS, protocol=Protocol(folds=3))
    return run_study(study, jobs=1)


def shown(window, user, results):
    user.load(results.study.datasets[0], results)
    window.show_tab("Classify")
    user.settle()
    return window.tab("Classify")


def start(user, tab):
    user.click(tab.start)
    user.settle()
    return user.session.results


def assert_all_in_view(window, tab):
    pane = tab.overview.pane
    assert (window.width(), window.height()) == (1280, 720)
    for part in (pane.view, pane.notes):
        assert (part.horizontalScrollBar().maximum(), part.verticalScrollBar().maximum()) == (0, 0)
    lines = tab.overview.verdict.lines
    assert lines.height() >= lines.heightForWidth(lines.width())


def test_from_student_grades_to_an_exported_study_a_takes_at_most_12_actions(window, user, tmp_path):
    def cut_at_ten(dialog):
        user.type(dialog.form.controls["at"], "10")
        user.settle()
        user.click(dialog.ok)

    user.will_answer(real_file("student-por.csv"), cut_at_ten, tmp_path / "table.xlsx")
    window.files.open.trigger()
    user.actions += 1
    user.settle()
    user.click(window.tab("Preprocess"), "Cut into a class…")
    user.settle()
    window.show_tab("Classify")
    user.actions += 1
    user.settle()
    tab = window.tab("Classify")
    user.click(tab, PRESETS["five"].title)
    user.settle()
    start(user, tab)
    user.click(tab.overview.pane.save_button)
    user.settle()

    assert user.actions <= 12
    table = pd.read_excel(tmp_path / "table.xlsx", index_col=0, engine="openpyxl")
    assert list(table.index) == ["No remedy", "Spread subsample 1:1", "SMOTE 200%"]
    assert list(table.columns[:5]) == ["k-NN", "MLP", "Naive Bayes", "SVM", "Decision tree"]
    assert_all_in_view(window, tab)
    assert tab.details.isVisible() and tab.overview.differences.picture.isVisible() and not tab.classifiers.isVisible()
    user.choose(tab.overview.view, "One row per classifier")
    user.settle()
    assert_all_in_view(window, tab)


def test_compare_remedies_fits_and_opens_on_the_recommended_result(window, user, compared):
    tab = shown(window, user, compared)
    recommended, view = verdict(compared).recommended, tab.overview.pane.view
    assert_all_in_view(window, tab)
    assert user.session.cell is recommended and tab.answer.result.list.currentText() == cell_name(recommended)
    assert tab.overview.pane.table.rows[view.currentIndex().row()][view.currentIndex().column()].key == recommended.key


def test_table_and_details_follow_each_other(window, user, compared):
    tab = shown(window, user, compared)
    user.choose(tab.overview.view, "One row per classifier")
    user.choose(tab.answer.result.list, "SVM with ADASYN")
    user.settle()
    assert tab.overview.pane.table.title.startswith("ADASYN")
    user.choose(tab.overview.remedy, "SMOTE")
    user.settle()
    assert cell_name(user.session.cell) == "SVM with SMOTE"


def test_why_holds_the_rest_of_the_verdict(window, user, compared):
    card = shown(window, user, compared).overview.verdict
    user.click(card.why)
    (dialog,) = card.findChildren(QDialog)
    text = next(each for each in dialog.children() if hasattr(each, "toPlainText")).toPlainText()
    assert verdict(compared).why and all(reason in text for reason in verdict(compared).why)
    dialog.close()


def test_every_heading_says_what_it_means(compared):
    cell, results = compared.cells[-2], replace(compared, study=replace(compared.study, leak_check=True))
    for table in (
        tables.comparison_table(results, "f1"),
        tables.classifier_table(results, "smote"),
        tables.summary_table(results),
        tables.datasets_table(results, "f1"),
        tables.leak_table(results),
        tables.per_class_table(cell),
        tables.per_class_table(cell).transposed("Metric"),
        tables.confusion_table(cell),
        scores_table(cell),
        tables.fold_counts_table(cell),
        tables.confusion_rows_table(results, cell, 0, 0),
    ):
        assert not [name for place, name in enumerate(table.columns) if not table.tip(place)], table.title


def test_a_new_name_reaches_the_table_the_verdict_and_the_project(window, classify, user, tmp_path):
    def rename(dialog: RenameDialog):
        user.type(dialog.fields["naive-bayes"], "NB")
        user.type(dialog.fields["logistic"], "NB")
        user.click(dialog.ok)
        assert dialog.problem.isVisible()
        user.type(dialog.fields["logistic"], "Logit")
        user.click(dialog.ok)

    start(user, classify)
    user.will_answer(rename)
    window.study.rename.trigger()
    user.wait_until(lambda: user.session.results.study.names)
    user.settle()
    pane = classify.overview.pane
    assert list(pane.table.columns) == ["Remedy", "NB", "Logit"]
    assert list(pane.table.frame())[1:3] == ["naive-bayes", "logistic"]
    assert "naive-bayes" in pane.model.headerData(1, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert any(name in classify.overview.verdict.text() for name in ("NB", "Logit"))
    user.session.work.save(tmp_path / "named.imbx")
    again = Workspace.from_file(tmp_path / "named.imbx")
    assert again.results.cells[0].classifier_name.title == again.draft.names["naive-bayes"] == "NB"


def test_repeats_are_suggested_on_small_data_until_they_are_set(classify, user):
    user.click(classify.set_up, "Repeat 3 times, to be surer")
    user.settle()
    assert classify.options.repeats.value() == 3 and not classify.set_up.repeats.isVisible()
