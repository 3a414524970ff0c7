"""The Preprocess tab, through its controls."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from imbexplorer.data.dataset import Dataset
from imbexplorer.learning.preparation import Preparation
from imbexplorer.reports.palette import class_colour
from imbexplorer.ui.preprocess.preview import change_reading
from imbexplorer.ui.preprocess.tab import PreprocessTab
from support import real_file, synthetic


@pytest.fixture
def tab(session, user, show):
    user.load(synthetic(nominal=1, labels=["high", "low"]))
    return show(PreprocessTab(session))


def fill(user, ok="Apply", **typed):
    """An answer that types into a dialog's form, waits for its preview and accepts. `.seen` is the preview."""

    def answer(dialog):
        for name, text in typed.items():
            control = dialog.form.controls[name]
            (user.type if isinstance(control, QLineEdit) else user.choose)(control, text)
        user.settle()
        answer.seen = dialog.outcome.text() if ok == "Apply" else dialog.outcome.toPlainText()
        answer.allowed = dialog.ok.isEnabled()
        dialog.ok.click()

    user.will_answer(answer)
    return answer


def tick_pattern(user, tab, pattern):
    def answer(dialog):
        user.type(dialog.findChild(QLineEdit), pattern)
        user.click(dialog, "Tick")

    user.will_answer(answer)
    user.click(tab, "Pattern…")


def pick(user, menu_button, text):
    next(action for action in menu_button.menu().actions() if action.text() == text).trigger()
    user.settle()


def test_student_grades_are_cut_trimmed_and_studied(window, user):
    session = window.session
    session.open(real_file("student-por.csv"))
    user.settle()
    tab = window.tab("Preprocess")
    assert "Semicolon-separated" in tab.read_as.text()
    cut = fill(user, at="10")
    user.click(tab, "Cut into a class…")
    user.settle()
    assert "low 100, high 549" in cut.seen
    tick_pattern(user, tab, "^G[12]")
    user.click(tab, "Remove")
    user.settle()
    assert tab.size_line.text() == "649 rows, 31 attributes"
    assert tab.classes.ratio.text() == "Imbalance ratio 5.49"
    for remedy in ("spread:ratio=1", "smote:percent=200"):
        session.add_remedy(remedy)
    window.show_tab("Classify")
    user.settle()
    user.click(window.tab("Classify"), "Start")
    user.wait_until(lambda: session.results is not None and len(session.results.succeeded) == 15, 120)
    assert session.results.study.datasets[0].edits == ('cut:name=G3,at=["10"]', 'drop:names=["G1","G2"]')


def test_ticks_choose_the_attributes_to_edit(tab, user, session):
    tick_pattern(user, tab, "x[01]")
    user.click(tab, "Invert")
    assert tab.attributes.chosen == ["x2", "x3", "n0", "class"]
    user.click(tab, "None")
    QTest.keyClick(tab.attributes.view, Qt.Key.Key_Down)
    QTest.keyClick(tab.attributes.view, Qt.Key.Key_Space)
    assert tab.attributes.model.ticked == {"x1"}
    pick(user, tab.commands.role, "ID")
    assert session.dataset.roles == {"x1": "id"}
    tick_pattern(user, tab, "x[23]")
    pick(user, tab.commands.retype, "String")
    assert [attribute.name for attribute in session.dataset.attributes if attribute.used] == ["x0", "n0"]
    user.click(tab, "Keep only")
    user.settle()
    assert list(session.dataset.frame) == ["x1", "class"]


def test_history_goes_back_and_forth(tab, user, session):
    for _ in range(2):
        user.click(tab, "Remove")
        user.settle()
    steps = tab.history.steps
    assert [steps.item(n).text() for n in range(steps.count())] == ["As read", "Remove x0", "Remove x1"]
    user.click_item(steps, steps.model().index(0, 0))
    user.settle()
    assert tab.attributes.model.rowCount() == 6
    assert not tab.history.undo.isEnabled()
    user.click(tab, "Redo")
    user.settle()
    assert (next(iter(session.dataset.frame)), steps.currentRow()) == ("x1", 1)


def test_choosing_a_numeric_class_offers_a_cut(tab, user, session):
    refused = fill(user, at="99")
    user.choose(tab.classes.chooser, "x2")
    user.settle()
    assert "every row in one class" in refused.seen
    assert not refused.allowed
    assert tab.classes.chooser.currentText() == session.dataset.class_name == "class"
    user.choose(tab.classes.chooser, "n0")
    user.settle()
    assert tab.classes.counts.topLevelItemCount() == 3


def test_dialogs_merge_rename_and_filter(tab, user, session):
    def merge(dialog):
        for text in ("a", "b"):
            user.tick(dialog.ticks, text)
        user.type(dialog.form.controls["to"], "<b>a, b")
        user.click(dialog, "Apply")

    assert not tab.commands.actions["merge"].isEnabled()
    user.click_item(tab.attributes.view, tab.attributes.model.index(4, 1))
    user.will_answer(merge)
    tab.commands.actions["merge"].trigger()
    user.settle()
    for edit, typed in (("rename", {"to": "kind"}), ("filter", {"name": "kind", "test": "differs", "value": "c"})):
        fill(user, **typed)
        tab.commands.actions[edit].trigger()
        user.settle()
    assert set(session.dataset.frame["kind"]) == {"<b>a, b"}


def test_a_finding_is_fixed_with_one_click(tab, user, session):
    frame = session.dataset.frame
    user.load(Dataset("twice", pd.concat([frame, frame[:3]], ignore_index=True), "class"))
    assert tab.health.texts[0].startswith("Found 3 duplicate rows")
    user.click(tab, "Remove duplicates")
    user.settle()
    assert (len(session.dataset), tab.health.texts) == (120, [])


def test_a_million_rows_sort_and_a_cell_is_edited_in_the_right_row(tab, user, session):
    values = np.arange(1_000_000.0)
    user.load(
        Dataset(
            "long", pd.DataFrame({"n": values, "c": pd.Categorical.from_codes(values.astype(int) % 2, ["a", "b"])}), "c"
        )
    )
    tab.views.setCurrentIndex(1)
    user.settle()
    view = tab.data.view
    for _ in range(2):
        QTest.mouseClick(view.horizontalHeader().viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 8))
        user.settle()
    assert view.rows.index(0, 0).data() == "999999"
    view.setCurrentIndex(view.rows.index(1, 0))
    QTest.keyClick(view, Qt.Key.Key_F2)
    user.type(editor := view.findChild(QLineEdit), "?")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    assert np.flatnonzero(session.dataset.frame["n"].isna()).tolist() == [999_998]
    assert view.rows.index(999_999, 0).data() == "?"


def test_histograms_show_class_colours_and_save(tab, user, tmp_path):
    image = tab.selected.chart.grab().toImage()
    seen = {image.pixel(x, y) for x in range(0, image.width(), 4) for y in range(40, image.height(), 4)}
    assert {QColor(class_colour(0)).rgb(), QColor(class_colour(1)).rgb()} <= seen
    for name, mark in (("h.png", b"PNG"), ("h.svg", b"Rows by x0"), ("h.pdf", b"%PDF")):
        user.will_answer(tmp_path / name)
        user.click(tab.selected, "Save…")
        user.settle()
        assert mark in (tmp_path / name).read_bytes()


def test_percent_of_each_class_makes_a_rare_class_visible(tab, user):
    def pixels_per_class():
        image = tab.selected.chart.grab().toImage()
        pixels = [image.pixel(x, y) for x in range(0, image.width(), 3) for y in range(40, image.height(), 3)]
        return [pixels.count(QColor(class_colour(place)).rgb()) for place in (0, 1)]

    user.load(synthetic((5000, 50)))
    common, rare = pixels_per_class()
    assert rare < common / 20
    user.click(tab, "Percent of each class")
    common, rare = pixels_per_class()
    assert rare == pytest.approx(common, rel=0.15)


def test_visualize_all_counts_only_what_is_in_view(tab, user):
    user.load(synthetic(numeric=500))
    assert not tab.histograms.counted
    tab.views.setCurrentIndex(2)
    user.wait_until(lambda: "x11" in tab.histograms.counted)
    user.settle()
    assert len(tab.histograms.counted) < 40
    tab.histograms.setCurrentIndex(tab.histograms.model().index(3, 0))
    QTest.keyClick(tab.histograms, Qt.Key.Key_Return)
    user.settle()
    assert tab.selected.name.text() == "x3"


def test_preparation_goes_into_the_settings(tab, user, session):
    user.choose(tab.preparation.form.controls["impute"], "median")
    user.type(tab.preparation.form.controls["select"], "3")
    assert session.draft.preparation == Preparation("median", "standard", 3)
    user.type(tab.preparation.form.controls["select"], "0")
    assert "at least 1" in tab.preparation.problem.text()


def test_the_preview_opens_an_ambiguous_file_and_changes_an_open_one(tab, user, session, tmp_path):
    (path := tmp_path / "d.csv").write_text("x;c\n1.234;a\n-1;b\n")
    stuck = fill(user, "Open")
    change_reading(tab, session, path, {})
    assert "thousands mark" in stuck.seen
    assert not stuck.allowed
    fill(user, "Open", decimal="comma")
    change_reading(tab, session, path, {})
    user.settle()
    assert session.dataset.frame["x"].tolist() == [1234, -1]
    fill(user, "Open", missing="-1")
    user.click(tab, "Change…")
    user.settle()
    assert session.dataset.source.overrides == {"decimal": "comma", "missing": "-1"}


@pytest.mark.parametrize(("answer", "chosen"), [("Use plan", "plan"), ("Keep churn", "churn")])
def test_a_guessed_class_is_said_and_its_rivals_are_offered(session, user, tab, tmp_path, answer, chosen):
    assert not tab.classes.doubt.isVisible()
    rows = "".join(f"{n * 7 % 20},{int(n % 5 == 0)},{'ab'[n % 2]}\n" for n in range(20))
    (tmp_path / "d.csv").write_text(f"age,churn,plan\n{rows}")
    session.open(tmp_path / "d.csv")
    user.settle()
    assert tab.classes.doubt.isVisible()
    assert [each.text() for each in tab.classes.candidates if each.isVisible()] == ["Keep churn", "Use plan"]
    user.click(tab.classes, answer)
    user.settle()
    assert session.dataset.class_name == chosen
    assert not any(each.isVisible() for each in (tab.classes.doubt, *tab.classes.candidates))
