from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLineEdit

from imbexplorer.data.io.reading import read
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.ui.resample import preview
from imbexplorer.ui.resample.tab import ResampleTab
from support import synthetic

COURSE = synthetic((115, 36), nominal=1, labels=["high", "low"])


@pytest.fixture
def settle(user):
    def settle(tab):
        user.settle()
        user.wait_until(lambda: not tab.preview.busy)
        user.settle()
        return tab

    return settle


@pytest.fixture
def tab(session, user, show, settle):
    user.load(COURSE)
    return settle(show(ResampleTab(session)))


@pytest.fixture
def bare(session, show):
    """With no data, and so no previews."""
    return show(ResampleTab(session))


def pick(user, tab, name):
    user.click_item(tab.catalogue.tree, tab.catalogue.tree.indexFromItem(tab.catalogue.items[name]))


def add_step(tab, title):
    menus = [action.menu() for action in tab.editor.add_button.menu().actions()]
    next(action for menu in menus for action in menu.actions() if action.text() == title).trigger()


def counts(tab):
    return [row[:3] for row in tab.preview.counts.table.values]


def test_the_form_drives_the_preview_and_apply_adds_to_the_study(tab, user, session, settle):
    assert counts(tab) == [["Before", 115, 36], ["After", 115, 115]]
    user.type(tab.editor.form.controls["percent"], "200")
    assert counts(settle(tab))[1] == ["After", 115, 108]
    assert tab.preview.figure.figure.get_label() == "Rows after SMOTE 200%"
    user.choose(tab.preview.across, "x2")
    assert settle(tab).preview.figure.figure.axes[0].get_xlabel() == "x2"

    user.click(tab, "Apply")
    pick(user, tab, "spread")
    user.click(settle(tab), "Apply")
    assert counts(settle(tab))[1] == ["After", 36, 36]
    assert session.draft.remedies.chosen == ("none", "smote:percent=200", "spread")
    assert session.dataset is COURSE

    user.click_item(tab.study, tab.study.model().index(1, 0))
    assert tab.editor.text == "smote:percent=200"
    user.click(tab, "Remove from the study")
    assert session.draft.remedies.chosen == ("none", "spread")


def test_lists_weka_lines_notes_and_fitness(tab, user, settle):
    user.type(tab.editor.form.controls["percent"], "100, 300")
    assert counts(settle(tab))[1:] == [["smote:percent=100", 115, 72], ["smote:percent=300", 115, 144]]
    assert "lists 2 settings" in tab.save_button.toolTip()
    user.click_item(tab.preview.counts.view, tab.preview.counts.model.index(2, 1))
    assert settle(tab).preview.figure.figure.get_label() == "Rows after SMOTE 300%"

    user.type(tab.editor.line, "SMOTE -K 50 -P 200")
    assert counts(settle(tab))[1] == ["After", 115, 108]
    assert tab.editor.form.controls["k"].text() == "50"
    assert "k was lowered to 35" in tab.preview.notes.toPlainText()

    assert not tab.preview.views.isTabVisible(2)
    pick(user, tab, "ga-smote")
    QTest.mouseClick(settle(tab).preview.views, Qt.MouseButton.LeftButton, pos=tab.preview.views.tabRect(2).center())
    assert settle(tab).preview.figure.figure.axes[0].get_xlabel() == "Generation"


def test_bad_input_is_explained_and_the_preview_follows_the_data(tab, user, settle):
    for text, message in (
        ("smote:k=0", "k must be"),
        ("smoat", "Did you mean"),
        ("smote:class=<b>", "'<b>'"),
        ("", "Pick"),
    ):
        user.type(tab.editor.line, text)
        assert message in settle(tab).problem.text()
        assert not tab.apply_button.isEnabled()
        assert tab.preview.counts.table is None
    user.type(tab.editor.line, "SMOTE -C 7")
    assert "no class number 7" in settle(tab).preview.figure.empty.text()
    user.type(tab.editor.line, "random-under")
    user.load(synthetic((50, 20)))
    assert counts(settle(tab))[1] == ["After", 20, 20]
    user.load(replace(COURSE, class_name=None))
    assert "Choose a class" in settle(tab).preview.figure.empty.text()
    assert not user.errors


def test_a_slow_preview_waits_for_a_click_and_can_be_stopped(tab, user, settle, monkeypatch):
    monkeypatch.setattr(preview, "UNASKED_SECONDS", 1)
    user.type(tab.editor.line, "ga-smote:population=1000,generations=10000,patience=10000")
    assert "slow" in settle(tab).preview.figure.empty.text()
    user.click(tab.preview, "Preview")
    user.wait_until(tab.preview.stop_button.isVisible)
    user.click(tab.preview, "Stop")
    assert "stopped" in settle(tab).preview.figure.empty.text()
    user.type(tab.editor.line, "spread")
    assert counts(settle(tab))[1] == ["After", 36, 36]


def test_saving_with_shuffle_and_provenance(tab, user, tmp_path):
    def tick_both(dialog):
        for box in dialog.findChildren(QCheckBox):
            assert not box.isChecked()
            user.click(box)
        user.click(dialog, "Choose file…")

    user.will_answer(tick_both, tmp_path / "out.arff")
    user.click(tab, "Save resampled data…")
    user.settle()
    saved = read(tmp_path / "out.arff")
    assert saved.class_counts == {"high": 115, "low": 115}
    assert saved.already_resampled
    assert "synthetic" in set(saved.frame["row_origin"][:20])


def test_it_fits_a_small_screen(tab, user, settle):
    user.type(tab.editor.line, "ga-smote+tomek")
    assert settle(tab).minimumSizeHint().width() < 1200
    assert tab.minimumSizeHint().height() < 600


def test_chains_are_built_with_the_controls(bare, user):
    add_step(bare, "Tomek links")
    pick(user, bare, "random-under")
    user.type(bare.editor.form.controls["ratio"], "2")
    assert bare.editor.text == "smote+random-under:ratio=2"
    user.click(bare.editor, "Earlier")
    assert bare.editor.text == "random-under:ratio=2+smote"
    user.click_item(bare.editor.steps, bare.editor.steps.model().index(1, 0))
    assert bare.editor.title.text() == "SMOTE"
    user.click(bare.editor, "Remove")
    assert bare.editor.text == "random-under:ratio=2"
    assert "Open a data set" in bare.apply_button.toolTip()


def test_search_and_keyboard(bare, user):
    user.type(bare.catalogue.search, "genetic")
    assert [name for name, item in bare.catalogue.items.items() if not item.isHidden()] == ["ga-smote"]
    QTest.keyClick(bare.catalogue.search, Qt.Key.Key_Return)
    assert bare.editor.text == "ga-smote"
    user.type(bare.catalogue.search, "")
    QTest.keyClick(bare.catalogue.search, Qt.Key.Key_Down)
    user.settle()
    assert bare.editor.text == "random-under"


def test_every_remedy_survives_the_trip_through_its_form(bare, user):
    for remedy in REMEDIES:
        pick(user, bare, remedy.name)
        assert bare.editor.text == remedy.name
        for option in remedy.options:
            if option.kind == "int":
                text = f"{remedy.name} {option.flag} 2" if remedy.weka else f"{remedy.name}:{option.name}=2"
                bare.editor.set_text(text)
                field = bare.editor.form.controls[option.name]
                assert isinstance(field, QLineEdit)
                user.type(field, field.text())
                assert bare.editor.text == text
