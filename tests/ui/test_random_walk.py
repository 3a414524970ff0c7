"""A seeded random walk over every control of the window."""

import random
from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollBar,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from support import synthetic

ACTIONS, SEED = 1000, 1
TEXTS = ("", "2", "3", "-1", "0.5", "2, 3", "1e999", "x1", "low", "<b>&$", "smote+tomek", "knn:k=3", "[", "{}")
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_End)
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
LEFT_OUT = ("&Quit", "Save &report…")  # A report takes seconds, and has a test of its own.


class Walker:
    def __init__(self, window, user, folder, seed):
        self.window, self.user, self.folder, self.random = window, user, folder, random.Random(seed)
        self.done = Counter()
        self.files = [folder / name for name in ("two.csv", "three.csv", "plain.csv", "broken.arff")]
        synthetic((30, 12), numeric=2, nominal=1, missing=0.05, labels=["<i>high", "low $"]).frame.to_csv(
            self.files[0], index=False
        )
        synthetic((20, 12, 2), numeric=2, nominal=1).frame.to_csv(self.files[1], index=False)
        synthetic((20, 10), numeric=3).frame.drop(columns="class").to_csv(self.files[2], index=False)
        self.files[3].write_text("@relation broken\n@attribute a numeric\n@data\n1,2,3\n")
        user.otherwise = self.answer

    def step(self):
        self.user.wait_until(lambda: QApplication.activeModalWidget() is None)
        luck, session = self.random.random(), self.user.session
        if session.work is None or luck < 0.015:
            self.done["open"] += 1
            session.open(self.random.choice(self.files[:2] * 3 + self.files + sorted(self.folder.glob("*.imbx"))))
            self.user.settle()
            session.change(folds=2, classifiers=session.draft.classifiers.only(["naive-bayes"]))
            self.window.study.start.trigger()
            self.user.settle()
        elif luck < 0.09:
            self.done["tab"] += 1
            self.window.tabs.setCurrentIndex(self.random.randrange(4))
        elif luck < 0.2:
            menus = [menu for menu in self.window.findChildren(QMenu) if menu.parentWidget().isVisible()]
            self.trigger([action for menu in menus for action in menu.actions()])
        else:
            dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
            self.use_something_in(dialogs[-1] if dialogs else self.window.tabs.currentWidget())
        self.user.pause(0.002)
        if self.random.random() < 0.25:  # Mostly the next action comes while work is still under way.
            self.window.study.stop.trigger()
            self.user.settle()

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            path = self.folder / f"out{self.random.randrange(3)}" if saving else self.random.choice(self.files)
            folder_wanted = dialog.fileMode() == QFileDialog.FileMode.Directory
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder if folder_wanted else path))
            dialog.accept()
            return
        for _ in range(self.random.randrange(4)):
            if is_open(dialog):
                self.use_something_in(dialog)
        for button in dialog.findChildren(QPushButton) if is_open(dialog) else ():
            if button.isDefault() and self.random.random() < 0.7:
                button.click()
                return

    def trigger(self, actions: list[QAction]):
        usable = [each for each in actions if each.isEnabled() and each.text() and each.text() not in LEFT_OUT]
        if usable := [each for each in usable if each.menu() is None]:
            self.done["command"] += 1
            self.random.choice(usable).trigger()

    def use_something_in(self, parent):
        controls = [each for each in parent.findChildren(QWidget) if isinstance(each, CONTROLS) and is_usable(each)]
        if not controls:
            return
        control = self.random.choice(controls)
        self.done[next(kind for kind in CONTROLS if isinstance(control, kind)).__name__] += 1
        if isinstance(control, QAbstractButton):
            menu = getattr(control, "menu", lambda: None)()
            self.trigger(menu.actions()) if menu else control.click()
        elif isinstance(control, QComboBox) and control.count():
            self.user.choose(control, control.itemText(self.random.randrange(control.count())))
        elif isinstance(control, QTabBar):
            control.setCurrentIndex(self.random.randrange(control.count()))
        elif isinstance(control, QAbstractSlider):
            control.setValue(self.random.randint(control.minimum(), control.maximum()))
        elif isinstance(control, QAbstractSpinBox):
            control.stepBy(self.random.choice((-1, 1)))
        elif isinstance(control, QLineEdit):
            self.user.type(control, self.random.choice(TEXTS))
            control.editingFinished.emit()
        elif isinstance(control, QAbstractItemView):
            self.use_view(control)

    def use_view(self, view):
        area = view.viewport()
        place = QPoint(
            self.random.choice((11, self.random.randint(1, area.width() + 1))),
            self.random.randint(1, min(area.height(), 250) + 1),
        )
        QTest.mouseClick(area, Qt.MouseButton.LeftButton, pos=place)
        luck = self.random.random()
        if luck < 0.15:
            QTest.mouseDClick(area, Qt.MouseButton.LeftButton, pos=place)
        elif luck < 0.35:
            QTest.keyClick(view, self.random.choice(KEYS))
        elif luck < 0.5:
            self.trigger(view.actions())


def is_open(dialog):
    return isValid(dialog) and dialog.isVisible()


def is_usable(control):
    # The cluster field is left alone: a typed address would be connected to.
    skipped = isinstance(control, QScrollBar) or control.accessibleName() in ("Cluster", "Worker processes")
    inner = isinstance(control.parent(), QAbstractSpinBox)
    return control.isVisible() and control.isEnabled() and not skipped and not inner


def test_a_random_walk_raises_nothing(window, user, tmp_path):
    (folder := tmp_path / "walk").mkdir()
    walker = Walker(window, user, folder, SEED)
    while walker.done.total() < ACTIONS:
        walker.step()
    window.runner.stop()
    user.settle()
    user.otherwise = QDialog.reject
    QApplication.clipboard().clear()
    assert {"open", "tab", "command", "QAbstractButton", "QAbstractItemView", "QComboBox", "QLineEdit"} <= set(
        walker.done
    )
    assert any(line.partition("  ")[2].startswith("Finished") for line in user.session.log_lines)
