import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from imbexplorer.pipeline.catalogues import REMEDIES
from imbexplorer.ui.classify.set_up.spec_dialog import SpecDialog
from imbexplorer.ui.dialogs.help import HelpDialog
from imbexplorer.ui.theme import DARK, apply_theme
from imbexplorer.workspace import manual


@pytest.fixture
def help_window(window, user):
    user.click(window.start_page, "Tutorial")
    user.settle()
    return window.findChild(HelpDialog)


def press_f1(user, window, focus):
    window.activateWindow()
    user.wait_until(window.isActiveWindow)
    focus.setFocus()
    QTest.keyClick(focus, Qt.Key.Key_F1)
    return window.findChild(HelpDialog).page.address


def place_of(page, text):
    """Inside the first link with this text."""
    cursor = page.document().find(text)
    while not (cursor.isNull() or cursor.charFormat().isAnchor()):
        cursor = page.document().find(text, cursor)
    cursor.setPosition(cursor.selectionStart() + 1)
    return cursor


def click_link(page, text):
    page.setTextCursor(cursor := place_of(page, text))
    QTest.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center())


def heading_at_top(page):
    block = page.document().begin()
    while not block.blockFormat().headingLevel() or page.cursorRect(QTextCursor(block)).bottom() < 0:
        block = block.next()
    assert page.cursorRect(QTextCursor(block)).top() < 60
    return block.text()


def test_f1_opens_the_page_for_the_tab_or_the_control(window, classify, user):
    assert press_f1(user, window, window.tabs.tabBar()) == "window.md#choose-what-to-compare"
    assert press_f1(user, window, classify.options.folds) == "window.md#test-options"
    window.show_tab("Preprocess")
    assert press_f1(user, window, window.tabs.tabBar()) == "preparing-data.md"
    window.show_tab("Resample")
    assert press_f1(user, window, window.tab("Resample").editor.line) == "catalogue.md#smote"
    window.show_tab("Visualize")
    user.settle()
    assert press_f1(user, window, window.tabs.tabBar()) == "gallery.md#class-distribution-classes"
    assert heading_at_top(window.findChild(HelpDialog).page) == "Class distribution (classes)"
    assert len(window.findChildren(HelpDialog)) == 1


@pytest.mark.parametrize("subject", ["the class of interest", "cross-validation"])
def test_a_question_mark_scrolls_to_its_section(window, classify, user, subject):
    user.click(classify, f"Help on {subject}")
    user.settle()
    assert heading_at_top(window.findChild(HelpDialog).page).lower() == subject


def test_a_modal_dialog_has_its_own_help(window, user):
    dialog, seen = SpecDialog(window, REMEDIES, "SMOTE -P 200", ["a", "b"]), []

    def ask(dialog):
        user.click(dialog, "Help on this dialog")
        seen.append(heading_at_top(dialog.findChild(HelpDialog).page))
        seen.append(press_f1(user, dialog, dialog.line))

    user.will_answer(ask)
    dialog.exec()
    assert seen == ["WEKA's SMOTE", "catalogue.md#wekas-smote"]


def test_a_search_shows_its_best_place_with_the_word_in_view(help_window, user):
    page = help_window.page
    user.type(help_window.search, "Holm")
    user.settle()
    first = page.address
    marks = [QTextCursor(mark.cursor) for mark in page.extraSelections()]
    assert first.startswith("metrics.md#") and {mark.selectedText() for mark in marks} == {"Holm"}
    assert any(page.viewport().rect().contains(page.cursorRect(mark)) for mark in marks)
    QTest.keyClick(help_window.search, Qt.Key.Key_Return)
    assert page.address != first and help_window.isVisible()
    user.type(help_window.search, "zzzz")
    user.settle()
    assert help_window.places.item(0).text().startswith("Nothing matches")
    user.type(help_window.search, "")
    assert help_window.places.item(0).text() == "Contents" and not page.extraSelections()


def test_links_and_back_work(help_window, user):
    help_window.go_to("README.md")
    click_link(help_window.page, "how to read the results")
    assert help_window.page.toPlainText().startswith("Reading the results")
    assert help_window.places.currentItem().text() == "Reading the results"
    user.click(help_window, "‹ Back")
    assert help_window.page.toPlainText().startswith("The imbexplorer manual")


def test_a_link_to_an_example_saves_a_copy(help_window, user, tmp_path):
    user.will_answer(tmp_path / "copy.csv")
    click_link(help_window.page, "last year's students")
    user.settle()
    assert (tmp_path / "copy.csv").read_bytes() == (manual.FOLDER / "examples/synthetic-last-year.csv").read_bytes()
    assert help_window.page.address == "tutorial.md"


def test_pictures_are_shown_and_fit_a_narrow_window(help_window, user):
    page = help_window.page
    help_window.go_to("tutorial.md")
    help_window.resize(700, 500)
    user.settle()
    name = re.search(r'<img src="(.*?)"', page.toHtml())[1]
    picture = QImage(page.document().resource(QTextDocument.ResourceType.ImageResource.value, name))
    assert 0.8 * page.viewport().width() < picture.deviceIndependentSize().width() < page.viewport().width()


def test_the_page_follows_the_theme(help_window, user):
    help_window.go_to("README.md")
    apply_theme(QApplication.instance(), "dark")
    user.settle()
    assert place_of(help_window.page, "how to read").charFormat().foreground().color().name() == DARK.link
