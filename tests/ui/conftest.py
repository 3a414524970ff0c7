"""Fixtures for tests of the window. No test touches the real per-user folders."""

import gc
import time
from collections import deque
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox
from shiboken6 import isValid

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.core.folders import HOME_VARIABLE
from imbexplorer.ui.jobs import activity, protect_gui_thread
from imbexplorer.ui.session import Session
from imbexplorer.ui.theme import apply_theme
from imbexplorer.workspace.history import History
from imbexplorer.workspace.workspace import Run, Workspace
from support import synthetic


class User(QObject):
    """Clicks, types and answers modal dialogs. `actions` counts the clicks and typed values."""

    def __init__(self, session):
        super().__init__()
        self.session, self.actions = session, 0
        self.errors = []  # Everything that reached the error dialog.
        self.questions = []  # The text of each message box that was shown.
        self.answers = deque()
        self.otherwise = QDialog.reject  # What is done with a dialog for which no answer waits.
        session.failed.connect(self.errors.append)
        self.timer = QTimer(self, interval=5)
        self.timer.timeout.connect(self._look_for_dialog)
        self.timer.start()

    def load(self, dataset, results=None):
        """Make `dataset` the open data, with `results` on view."""
        runs = () if results is None else (Run(results),)
        self.session.adopt(Workspace(History((dataset,)), runs=runs, shown=len(runs) - 1))
        self.settle()

    def settle(self, seconds=120):
        """Wait until no job is left and the widgets have refreshed."""
        deadline, quiet = time.monotonic() + seconds, 0
        while quiet < 3:
            self.pause(0.004)
            quiet = 0 if activity().requests else quiet + 1
            assert time.monotonic() < deadline, f"still busy: {activity().messages}"

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            self.pause(0.004)
            assert time.monotonic() < deadline, "the condition never held"

    def pause(self, seconds):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(seconds)

    def will_answer(self, *answers):
        """For the next modal dialogs: a Path for a file dialog, a button's text, or a function of the dialog."""
        self.answers.extend(answers)

    def find(self, parent, text):
        """The visible button with this text or accessible name."""
        buttons = [each for each in parent.findChildren(QAbstractButton) if each.isVisible()]
        return next(each for each in buttons if text in (each.text().replace("&", ""), each.accessibleName()))

    def click(self, widget, text=None):
        """Click a button, or the button called `text` inside `widget`."""
        button = widget if text is None else self.find(widget, text)
        assert button.isEnabled(), button.toolTip()
        self.actions += 1
        button.click()

    def click_item(self, view, index, double=False):
        self.actions += 1
        view.scrollTo(index)
        for click in (QTest.mouseClick, QTest.mouseDClick)[: 1 + double]:
            click(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())

    def tick(self, view, text):
        """Click the box of the list item with this text."""
        (item,) = view.findItems(text, Qt.MatchFlag.MatchExactly)
        self.actions += 1
        view.scrollToItem(item)
        place = view.visualItemRect(item)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(place.left() + 11, place.center().y()))
        self.pause(0)

    def type(self, field, text):
        """Replace the text of a line edit or spin box."""
        self.actions += 1
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)

    def choose(self, combo, text):
        assert combo.findText(text) >= 0, [combo.itemText(place) for place in range(combo.count())]
        self.actions += 2
        combo.setCurrentIndex(combo.findText(text))
        combo.activated.emit(combo.currentIndex())

    def _look_for_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and not dialog.property("answered"):
            dialog.setProperty("answered", True)
            QTimer.singleShot(0, dialog, lambda: self._answer(dialog))

    def _answer(self, dialog):
        if dialog is not QApplication.activeModalWidget():  # Another has come up in front of it.
            dialog.setProperty("answered", False)
            return
        if isinstance(dialog, QMessageBox):
            self.questions.append(dialog.text())
        expected = self.answers and dialog.objectName() != "error"
        answer = self.answers.popleft() if expected else self.otherwise
        try:
            if isinstance(answer, Path):
                assert isinstance(dialog, QFileDialog)
                self.actions += 2
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                dialog.accept()
            elif isinstance(answer, str):
                self.click(dialog, answer)
            else:
                answer(dialog)
        finally:
            if isValid(dialog) and dialog.isVisible():
                dialog.reject()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))
    for form in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):  # Qt's file dialog keeps a history.
        QSettings.setPath(form, QSettings.Scope.UserScope, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def session(qapp, qtbot, home):
    protect_gui_thread()
    gc.disable()
    apply_theme(qapp, "light")
    session = Session()
    yield session
    activity().failed.disconnect(session.report_error)
    activity().shut_down()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def user(session):
    """Fails the test if an unexpected error reached the error dialog."""
    user = User(session)
    yield user
    user.settle()
    user.timer.stop()
    for error in user.errors:
        if not isinstance(error, ImbexplorerError):
            raise error


@pytest.fixture
def show(user):
    """`show(widget)` shows it at the size that a tab has in a 1280x720 window, and lets it refresh."""
    shown = []

    def show(widget):
        shown.append(widget)
        widget.resize(1264, 600)
        widget.show()
        user.settle()
        return widget

    yield show
    user.settle()
    for widget in shown:
        widget.hide()
        widget.deleteLater()
    user.pause(0)


@pytest.fixture
def window(session, user):
    """The main window at 1280x720, with one worker that starts when it is first needed."""
    from imbexplorer.ui.main_window import MainWindow

    session.preferences.workers = 1
    window = MainWindow(session)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1280, 720)
    window.show()
    user.settle()
    yield window
    window.runner.stop()
    user.settle()
    user.answers.clear()
    session.saved = session.work
    window.close()
    window.deleteLater()
    user.pause(0)


@pytest.fixture
def data_file(tmp_path):
    """A small synthetic CSV file: 90 rows of "high" and 30 of "low"."""
    path = tmp_path / "my data é.csv"
    frame = synthetic(labels=["high", "low"], nominal=1).frame
    first = frame["class"].tolist().index("high")  # Labels are numbered as they first appear.
    frame.iloc[[*range(first, 120), *range(first)]].to_csv(path, index=False)
    return path


@pytest.fixture
def classify(window, user, data_file):
    """The Classify tab with `data_file` open and a quick study ticked: none and random-under, two classifiers."""
    session = window.session
    session.open(data_file)
    user.settle()
    remedies, classifiers = session.draft.remedies, session.draft.classifiers
    session.change(remedies=remedies.adding("random-under"), classifiers=classifiers.only(["naive-bayes", "logistic"]))
    window.show_tab("Classify")
    window.tab("Classify").set_up.unfold.setChecked(True)
    user.settle()
    return window.tab("Classify")
