from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from imbexplorer.evaluation.measure import confusion, pooled
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from imbexplorer.ui.theme import apply_theme
from imbexplorer.ui.visualize.tab import VisualizeTab
from support import synthetic


@pytest.fixture(scope="module")
def results():
    data = synthetic((90, 30), nominal=1, shift=0.6, labels=["high", "low"])
    return run_study(Study((data,), ("none", "smote"), ("logistic", "tree"), Protocol(3)), jobs=1)


@pytest.fixture
def tab(session, user, show, results):
    user.load(results.study.datasets[0], results)
    return show(VisualizeTab(session))


def pick(user, tab, title):
    (item,) = tab.figures.findItems(f"  {title}", Qt.MatchFlag.MatchExactly)
    user.click_item(tab.figures, tab.figures.indexFromItem(item))
    user.settle()


def choose(user, box, text):
    user.choose(box, text)
    user.settle()


def words(tab):
    return " | ".join(text.get_text() for text in tab.pane.figure.findobj(Text))


def test_figures_say_what_they_need(session, user, show, results):
    tab = show(VisualizeTab(session))
    assert "Open a data file" in tab.pane.empty.text()
    user.load(results.study.datasets[0])
    assert "Rows in each class" in words(tab)
    pick(user, tab, "ROC curves")
    assert "Run a study" in tab.pane.empty.text() and not tab.runs.isVisible()
    user.load(replace(results.study.datasets[0], class_name=None))
    assert "Choose a class" in tab.pane.empty.text()


def test_the_metric_and_class_choose_the_bars(tab, user, results):
    assert "Balanced accuracy on" in words(tab) and not tab.choosers.whose.isVisible()
    choose(user, tab.choosers.measure, "Recall")
    assert "Recall (low) on" in words(tab)
    choose(user, tab.choosers.whose, "high")
    heights = [bar.get_height() for bar in tab.pane.figure.axes[0].patches]
    assert heights == pytest.approx([pooled(cell, "recall", 0) for cell in results.cells])
    choose(user, tab.choosers.whose, "Macro average")
    pick(user, tab, "ROC curves")
    assert "ROC curves for class low" in words(tab)


def test_ticked_runs_are_overlaid(tab, user):
    pick(user, tab, "Precision-recall curves")
    assert len(tab.pane.figure.axes[0].lines) == 4 + 1
    user.click(tab.runs, "None")
    user.settle()
    assert "Tick one or more" in tab.pane.empty.text()
    tab.runs.list.item(3).setCheckState(Qt.CheckState.Checked)
    user.settle()
    assert len(tab.pane.figure.axes[0].lines) == 1 + 1 and "Decision tree with SMOTE" in words(tab)


def test_clicking_a_count_lists_its_rows(tab, user, session, results):
    pick(user, tab, "Confusion matrix")
    choose(user, tab.choosers.run, "Logistic regression with SMOTE")
    assert session.cell is results.cell("smote", "logistic")
    QTest.mouseClick(tab.pane.picture, Qt.MouseButton.LeftButton, pos=tab.pointer.area((1, 2), (0, 1)).center())
    user.settle()
    table = tab.rows.pane.table
    assert table.title.startswith("Actual high, predicted low") and len(table.rows) == confusion(session.cell)[0, 1]


def test_dragging_the_threshold_changes_the_matrix_and_cost(tab, user, session):
    pick(user, tab, "Threshold explorer")
    panel, picture, cell = tab.threshold, tab.pane.picture, session.cell
    assert "Exploratory" in words(tab) and "exploratory" in panel.matrix.table.title
    start, end = (tab.pointer.area((at, at)).center() for at in (0.5, 0.2))
    QTest.mousePress(picture, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(picture, end)
    threshold = panel.value.value()
    flagged, low = cell.scores[0, :, 1] >= threshold, cell.holdout.actual == 1
    missed, alarms = np.sum(~flagged & low), np.sum(flagged & ~low)
    assert threshold == pytest.approx(0.2, abs=0.01)
    assert panel.matrix.table.values == [["low", 30 - missed, missed], ["high", alarms, 90 - alarms]]
    QTest.mouseRelease(picture, Qt.MouseButton.LeftButton, pos=end)
    panel.miss.setValue(10)
    assert f"Cost {10 * missed + alarms} in all" in panel.summary.text()
    before = panel.value.value()
    QTest.keyClick(panel.slider, Qt.Key.Key_PageUp)
    assert panel.value.value() == pytest.approx(before + 0.1, abs=0.001)
    user.wait_until(lambda: tab.pane.figure is not None and f"Threshold {panel.value.value():.4g}" in words(tab))


def test_figures_that_train_do_so_in_a_worker(tab, user):
    pick(user, tab, "Fitted tree")
    assert "Fitted tree: Decision tree with no remedy" in words(tab) and tab.choosers.run.count() == 2
    pick(user, tab, "Scatter plot")
    choose(user, tab.choosers.y_attribute, "n0")
    user.click(tab.choosers.synthetic)
    user.click(tab.choosers.misclassified)
    user.settle()
    choose(user, tab.choosers.run, "Decision tree with SMOTE")
    assert "n0 against x0" in words(tab) and "made by SMOTE" in words(tab) and "misclassified" in words(tab)


def test_a_dark_window_saves_a_light_figure(tab, user, session, qapp, tmp_path):
    apply_theme(qapp, "dark")
    session.theme_changed.emit()
    user.settle()
    assert tab.pane.picture.pixmap().toImage().pixelColor(1, 1).lightness() < 60
    user.will_answer(tmp_path / "bars.png")
    user.click(tab.pane.save_button)
    user.settle()
    assert QImage(str(tmp_path / "bars.png")).pixelColor(1, 1).name() == "#ffffff"


def test_several_data_sets_can_be_ranked_and_chosen(session, user, show):
    data = tuple(synthetic(seed=seed, name=f"set {seed}") for seed in range(3))
    user.load(data[0], run_study(Study(data, ("none", "random-under"), ("logistic",), Protocol(3)), jobs=1))
    tab = show(VisualizeTab(session))
    choose(user, tab.choosers.dataset, "set 2")
    assert "on set 2" in words(tab)
    pick(user, tab, "Critical difference")
    assert "Friedman" in words(tab)
    pick(user, tab, "Fitted tree")
    assert "Tick Decision tree or J48" in tab.pane.empty.text()
    assert tab.minimumSizeHint().width() < 1264


def test_a_copied_figure_has_its_printed_size_and_a_caption(user, tab):
    clipboard, menu = QGuiApplication.clipboard(), tab.pane.print_button.menu()
    two_columns, one_column, _, _, caption = menu.actions()
    for choice, millimetres in ((one_column, 84), (two_columns, 159)):
        choice.trigger()
        user.click(tab.pane.copy_button)
        user.settle()
        assert 1000 * clipboard.image().width() / clipboard.image().dotsPerMeterX() == pytest.approx(millimetres, abs=1)
    caption.trigger()
    user.settle()
    assert clipboard.text().startswith("Balanced accuracy of each classifier") and "3-fold" in clipboard.text()
