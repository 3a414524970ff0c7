import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox
from sklearn import metrics

from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.data.samples import SAMPLES
from imbexplorer.evaluation.measure import confusion
from imbexplorer.evaluation.verdict import verdict
from imbexplorer.remedies.presets import COMPARE
from imbexplorer.study import estimates
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from imbexplorer.ui.models.predict import PredictionsDialog
from support import real_file, synthetic

COURSE = next(sample for sample in SAMPLES if sample.name == "course")


def run(user, tab):
    user.settle()
    user.click(tab.start)
    user.settle()
    return user.session.results


def set_options(user, view, title, **values):
    def fill_in(dialog):
        for name, text in values.items():
            user.type(dialog.forms[0].controls[name], text)
        user.click(dialog.ok)

    user.will_answer(fill_in)
    (item,) = view.findItems(title, Qt.MatchFlag.MatchExactly)
    user.click_item(view, view.indexFromItem(item), double=True)
    user.settle()


def go_to_classify(user, window):
    bar = window.tabs.tabBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(2).center())
    user.actions += 1
    user.settle()
    return window.tab("Classify")


@pytest.mark.parametrize("name", ["course", "seismic-bumps.arff"])
def test_study_a_ticked_by_hand_gives_an_exported_table(window, user, tmp_path, name):
    window.session.open(COURSE.path if name == "course" else real_file(name))
    user.settle()
    tab = go_to_classify(user, window)
    user.tick(tab.remedies.list, "Spread subsample")
    set_options(user, tab.remedies.list, "SMOTE", percent="200")
    results = run(user, tab)
    user.will_answer(tmp_path / "table.xlsx")
    user.click(tab.overview.pane.save_button)
    user.settle()

    assert user.actions <= 12
    assert len(results.succeeded) == 15 and not user.errors
    table = pd.read_excel(tmp_path / "table.xlsx", index_col=0, engine="openpyxl")
    for cell in results.cells:
        expected = metrics.balanced_accuracy_score(cell.holdout.actual, cell.predicted[0])
        assert table.loc[cell.remedy_name.title, cell.classifier_name.title] == pytest.approx(expected)
    cell = results.cell("smote:percent=200", "tree")
    positive = cell.holdout.positive
    assert (cell.counts_after[0, :, positive] == 3 * cell.counts_before[0, :, positive]).all()


@pytest.mark.parametrize("name", ["creditcard_492fraud_2000normal.csv", "ticdata2000.txt"])
def test_study_b_shows_the_average_precision_of_each_cell(window, user, name):
    window.session.open(real_file(name))
    user.settle()
    tab = go_to_classify(user, window)
    window.session.change(classifiers=window.session.draft.classifiers.only(["logistic", "forest:trees=10"]))
    for title in ("NearMiss", "Random undersampling", "SMOTE", "ADASYN"):
        user.tick(tab.remedies.list, title)
    user.click(tab.options.methods["split"])
    results = run(user, tab)
    user.choose(tab.overview.measure, "Average precision")
    user.settle()
    shown = {field.key: field.value for line in tab.overview.pane.table.rows for field in line}
    assert len(results.succeeded) == 10
    for cell in results.cells:
        positive = cell.holdout.positive
        expected = metrics.average_precision_score(cell.holdout.actual == positive, cell.scores[0, :, positive])
        assert shown[cell.key] == pytest.approx(expected)


def test_a_sample_gives_results_in_two_clicks(window, user):
    window.begin()
    user.wait_until(lambda: window.tabs.widget(3).layout().count())
    user.click(window.start_page, COURSE.title)
    user.settle()
    user.click(window, "Start")
    user.settle()
    assert user.actions == 2
    assert len(window.session.results.succeeded) == 15
    assert verdict(window.session.results).headline in window.tab("Classify").overview.verdict.text()


def test_the_window_computes_what_the_model_does(classify, user):
    user.type(classify.options.folds, "5")
    user.type(classify.options.repeats, "2")
    user.choose(classify.options.positive, "high")
    results = run(user, classify)
    study = Study(
        (user.session.dataset,), ("none", "random-under"), ("naive-bayes", "logistic"), Protocol(5, 2), positive="high"
    )
    assert results.study == study
    for ours, theirs in zip(results.cells, run_study(study, jobs=1).cells, strict=True):
        np.testing.assert_array_equal(ours.scores, theirs.scores)


def test_a_split_in_file_order_tests_the_last_rows(classify, user):
    options = classify.options
    assert not options.split.isEnabled() and "percentage split" in options.split.toolTip()
    user.click(options.methods["split"])
    user.settle()
    user.type(options.split, "75")
    user.click(options.keep_order)
    assert list(run(user, classify).cells[0].holdout.positions) == list(range(90, 120))


def test_a_test_file_is_asked_for_and_then_used(classify, user, tmp_path):
    synthetic((20, 10), labels=["high", "low"], nominal=1, seed=5).frame.to_csv(tmp_path / "test.csv", index=False)
    user.click(classify.options.methods["test"])
    user.settle()
    assert not classify.start.isEnabled() and "test file" in classify.set_up.plan.text()
    user.will_answer(tmp_path / "test.csv")
    user.click(classify.options, "Set…")
    assert confusion(run(user, classify).cells[0]).sum() == 30


def test_the_tick_tunes_and_listed_values_can_be_tuned_instead(classify, user):
    def list_values(dialog):
        user.type(dialog.forms[0].controls["k"], "1, 5")
        user.click(dialog, "Tune instead")
        assert (dialog.spec, dialog.forms[0].controls["k"].text()) == ("smote:k=tune[1,5]", "tune 1, 5")
        user.type(dialog.forms[0].controls["k"], "tune 1, 3")
        user.click(dialog.ok)

    draft = user.session.draft
    user.session.change(classifiers=draft.classifiers.only(["knn"]), remedies=draft.remedies.only(["smote"]), folds=2)
    user.settle()
    user.will_answer(list_values)
    user.click_item(classify.remedies.list, classify.remedies.list.model().index(0, 0), double=True)
    user.click(classify.set_up, "Tune")
    user.settle()
    assert "It should take" in classify.set_up.plan.text()
    (cell,) = run(user, classify).cells
    assert [(option.method, len(option.tried)) for option in cell.tuned] == [("smote", 2), ("knn", 6)]
    user.click(classify.answer.enlarge)
    user.settle()
    assert all(option.wins_text in classify.details.tuned.toPlainText() for option in cell.tuned)


def test_more_options_set_seed_groups_and_costs(classify, user):
    def give_costs(dialog):
        (field,) = (
            each for each in dialog.findChildren(QDoubleSpinBox) if each.accessibleName() == "low, predicted high"
        )
        user.type(field, "5")
        user.click(dialog.ok)

    def fill_in(dialog):
        user.type(dialog.seed, "7")
        user.choose(dialog.group, "x3")
        user.click(dialog, "Set…")
        user.click(dialog.ok)

    user.will_answer(fill_in, give_costs)
    user.click(classify.options, "More options…")
    user.wait_until(lambda: user.session.dataset.group_name == "x3")
    results = run(user, classify)
    assert results.study.seed == 7 and results.cells[0].holdout.groups is not None
    assert results.cells[0].holdout.costs.tolist() == [[0, 1], [5, 0]]
    assert classify.overview.pane.table.title.startswith("Cost per row")

    user.will_answer(lambda dialog: (user.choose(dialog.group, "Automatic"), user.click(dialog.ok)))
    user.click(classify, "‹ Set-up")
    user.click(classify.options, "More options…")
    user.wait_until(lambda: user.session.dataset.group_name is None)
    assert not user.session.dataset.attribute("x3").used


def test_a_list_of_values_gives_one_row_each_and_a_bad_value_cannot_be_accepted(classify, user):
    def try_zero(dialog):
        user.type(dialog.forms[0].controls["k"], "0")
        refused.append((dialog.ok.isEnabled(), dialog.ok.toolTip()))

    refused = []
    user.will_answer(try_zero)
    view = classify.remedies.list
    user.click_item(view, view.indexFromItem(view.findItems("SMOTE", Qt.MatchFlag.MatchExactly)[0]), double=True)
    assert not refused[0][0] and "k must be" in refused[0][1]
    set_options(user, view, "SMOTE", percent="100, 200")
    run(user, classify)
    names = [line[0] for line in classify.overview.pane.table.texts]
    assert names == ["No remedy", "Random undersampling", "SMOTE 100%", "SMOTE 200%"]


def test_adding_a_classifier_computes_only_the_new_cells(classify, user):
    first = run(user, classify)
    user.click(classify, "‹ Set-up")
    user.tick(classify.classifiers.list, "ZeroR (always the majority)")
    second = run(user, classify)
    assert len(second.cells) == 6 and all(cell in second.cells for cell in first.cells)
    assert classify.answer.runs.list.count() == 1


def test_earlier_runs_stay_in_the_result_list(classify, user):
    first = run(user, classify)
    user.type(classify.options.folds, "3")
    assert run(user, classify) is not first
    user.choose(classify.answer.runs.list, classify.answer.runs.list.itemText(1))
    user.settle()
    user.choose(classify.answer.result.list, "Logistic regression with random undersampling")
    user.settle()
    assert user.session.results is first and user.session.cell is first.cells[3]
    assert classify.overview.pane.table.notes[0].startswith("10-fold")


def test_picking_a_cell_shows_its_details_and_a_count_lists_its_rows(classify, user):
    cell = run(user, classify).cell("random-under", "logistic")
    grid, details = classify.overview.pane, classify.details
    user.click_item(grid.view, grid.model.index(1, 2))
    user.settle()
    expected = metrics.confusion_matrix(cell.holdout.actual, cell.predicted[0])
    assert [line[1:] for line in details.confusion.table.values] == expected.tolist()
    user.click_item(details.confusion.view, details.confusion.model.index(0, 2))
    user.settle()
    false_alarms = np.flatnonzero((cell.holdout.actual == 0) & (cell.predicted[0] == 1)) + 1
    assert sorted(line[0] for line in details.rows.table.values) == false_alarms.tolist() != []
    for page in range(1, 4):
        details.tabs.setCurrentIndex(page)
        user.settle()
    assert [line[1] for line in details.per_class.table.values[:2]] == [30, pytest.approx(expected[1, 1] / 30)]
    assert details.folds.table.values[0] == [1, 27, 27, 81, 27, 12]
    assert "Confusion Matrix" in details.text.toPlainText()


def test_any_metric_of_any_class_and_the_layout_by_classifier(classify, user):
    cell, overview = run(user, classify).cells[0], classify.overview
    user.choose(overview.measure, "Precision")
    user.settle()
    for whose, how in (
        ("class low", {"pos_label": 1}),
        ("class high", {"pos_label": 0}),
        ("macro average", {"average": "macro"}),
    ):
        user.choose(overview.whose, whose)
        user.settle()
        expected = metrics.precision_score(cell.holdout.actual, cell.predicted[0], **how)
        assert overview.pane.table.values[0][1] == pytest.approx(expected)
    user.choose(overview.view, "One row per classifier")
    user.choose(overview.remedy, "Random undersampling")
    user.settle()
    assert overview.pane.table.title.startswith("Random undersampling")
    assert user.session.cell.remedy == "random-under"
    assert [line[0] for line in overview.pane.table.texts] == ["Naive Bayes", "Logistic regression"]


def test_the_leak_check_is_marked(classify, user):
    user.click(classify.options.leak_check)
    run(user, classify)
    assert any("leaky" in text for line in classify.overview.pane.table.texts for text in line)


def test_without_the_baseline_there_is_no_verdict(classify, user):
    user.tick(classify.remedies.list, "No remedy")
    run(user, classify)
    assert classify.overview.verdict.text().startswith("No verdict. Add “No remedy”")


def test_compare_remedies_ticks_the_preset_and_starts(classify, user):
    user.tick(classify.classifiers.list, "Logistic regression")
    user.type(classify.options.folds, "2")
    user.click(classify, "Compare remedies")
    user.settle()
    assert user.session.results.study.remedies == COMPARE
    assert len(user.session.results.succeeded) == len(COMPARE)


def test_a_slow_study_offers_its_fast_alternative(classify, user, monkeypatch):
    slow = [estimates.Slow("svm:kernel=rbf may take about 3 hours.", "classifier", "svm:kernel=rbf", "svm")]
    monkeypatch.setattr("imbexplorer.ui.classify.commands.slow_parts", lambda study: slow)
    user.session.change(classifiers=user.session.draft.classifiers.only(["svm:kernel=rbf"]))
    user.will_answer("Cancel", "Use the fast alternative")
    assert run(user, classify) is None and "3 hours" in user.questions[0]
    assert run(user, classify).study.classifiers == ("svm",)


def test_a_folder_of_data_sets_joins_the_study_once(classify, user, tmp_path):
    for seed in (1, 2):
        synthetic(seed=seed).frame.to_csv(tmp_path / f"set{seed}.csv", index=False)
    user.will_answer(lambda dialog: user.click(dialog, "Add a folder…"), tmp_path)
    user.click(classify.options, "Data sets…")
    user.wait_until(lambda: user.session.draft.more_data)
    run(user, classify)
    assert [line[0] for line in classify.overview.pane.table.texts[:4]] == ["my data é", "set1", "set2", "Mean rank"]


def test_results_of_earlier_data_say_so_until_the_edit_is_undone(window, classify, user):
    run(user, classify)
    user.session.apply_edit(edit_text("drop", names=["x0"]))
    user.settle()
    assert classify.answer.stale.isVisible() and "6 attributes" in classify.answer.stale.text()
    window.undo.trigger()
    user.settle()
    assert not classify.answer.stale.isVisible()


def test_all_figures_are_saved_to_a_folder_after_asking_about_foreign_files(window, classify, user, tmp_path):
    run(user, classify)
    (folder := tmp_path / "figures").mkdir()
    (folder / "bars.svg").write_text("my drawing")

    def choose_svg(dialog):
        user.choose(dialog.format, "SVG")
        user.click(dialog.ok)

    (command,) = [each for each in window.study.exports if "figures" in each.text()]
    user.will_answer(choose_svg, folder, "Cancel")
    command.trigger()
    user.settle()
    assert [path.read_text() for path in folder.iterdir()] == ["my drawing"]
    user.will_answer(choose_svg, folder, "Replace")
    command.trigger()
    user.settle()
    assert "<svg" in (folder / "bars.svg").read_text("utf-8") and not user.errors
    assert "importance.svg (159 mm wide)" in (folder / "captions.txt").read_text("utf-8")


def test_every_export_and_copy(window, classify, user, tmp_path):
    assert not window.study.report.isEnabled() and "Run a study" in window.study.report.toolTip()
    run(user, classify)
    report, _, tables, _, predictions, references = window.study.exports
    for command, name in zip((report, tables, predictions), ("report.html", "tables", "predictions.csv"), strict=True):
        user.will_answer(tmp_path / name)
        command.trigger()
        user.settle()
    user.will_answer(tmp_path / "refs")
    references.trigger()
    user.settle()
    assert "@inproceedings{drummond2003" in (tmp_path / "refs.bib").read_text("utf-8")
    assert "random-under" in (tmp_path / "report.html").read_text("utf-8")
    assert len(openpyxl.load_workbook(tmp_path / "tables.xlsx").sheetnames) > 2
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 4 * 120
    copies = (*(command.trigger for command in window.study.copies), classify.overview.pane.copy_button.click)
    for copy, pattern in zip(
        copies, (r"imbx run .*random-under", r"import imbexplorer", r"^Remedy\tNaive Bayes"), strict=True
    ):
        copy()
        user.settle()
        assert re.search(pattern, QApplication.clipboard().text())
    QApplication.clipboard().clear()


def test_predict_lists_new_rows_by_risk_and_saves_them(window, classify, user, tmp_path):
    new = synthetic((20, 10), labels=["high", "low"], nominal=1, seed=5).frame.drop(columns="class")
    new.assign(student=range(30)).to_csv(tmp_path / "new.csv", index=False)
    run(user, classify)
    user.will_answer(tmp_path / "new.csv")
    user.click(classify, "Predict…")
    user.settle()
    user.will_answer(tmp_path / "out.csv")
    user.click(window.findChild(PredictionsDialog), "Save…")
    user.settle()
    saved = pd.read_csv(tmp_path / "out.csv")
    assert sorted(saved["student"]) == list(range(30)) and saved["score:low"].is_monotonic_decreasing
    assert list(saved["predicted"]) == ["low" if score > 0.5 else "high" for score in saved["score:low"]]


def test_the_answer_owns_the_tab_after_start_with_the_set_up_one_click_away(classify, user, window):
    def in_view():
        return [part.isVisible() for part in (classify.start, classify.overview, classify.details)]

    assert in_view() == [True, False, False]
    run(user, classify)
    assert in_view() == [False, True, True]
    user.click(classify, "‹ Set-up")
    user.settle()
    assert in_view() == [True, False, False]
    user.click(classify, "Results ›")
    user.click(classify, "Details")
    assert in_view() == [False, True, False]
    user.click(classify, "Details")
    user.click(classify, "Enlarge")
    assert in_view() == [False, False, True]
    user.load(synthetic(seed=1))
    assert go_to_classify(user, window).start.isVisible()
