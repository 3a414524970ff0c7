"""The main window: menus, the start page and the four tabs."""

from __future__ import annotations

import gc
import importlib
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QTabWidget, QWidget
from shiboken6 import isValid

from imbexplorer.data.formats import MODEL_SUFFIX
from imbexplorer.data.samples import Sample

from .autosaver import Autosaver
from .classify.commands import StudyCommands
from .classify.runner import StudyRunner
from .dialogs.messages import AboutDialog, ErrorDialog, LogDialog
from .dialogs.preferences import PreferencesDialog
from .file_commands import FileCommands
from .jobs import DRAWING, Job, activity, import_modules
from .session import Session
from .start_page import StartPage
from .status_bar import StatusBar
from .theme import apply_theme
from .widgets.actions import action, menu
from .widgets.asking import accepted
from .widgets.basics import column, disable_because, named, panel
from .widgets.class_balance import ClassBalance
from .widgets.help_links import show_help, show_help_for_focus

Key = QKeySequence.StandardKey

TABS = ("Preprocess", "Resample", "Classify", "Visualize")
_ROOMY, _SMALLEST = QSize(1400, 860), QSize(1000, 600)
_PAUSE_MS = 50
_TAB_MODULES = {name: f"{__package__}.{name.lower()}.tab" for name in TABS}
_NEEDED_SOON = (
    f"{__package__}.dialogs.help",
    f"{__package__}.models.model_dialog",
    "imbexplorer.evaluation.validation",
    "imbexplorer.reports.tables.summary",
    "imbexplorer.reports.export",
    "imbexplorer.reports.figures.style",
)


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session
        self._apply_theme()
        self.runner = StudyRunner(self, session)
        self.files = FileCommands(self, session, self.runner)
        self.study = StudyCommands(self, session, self.runner)
        self.autosaver = Autosaver(self, session)
        self._loading = Job(self)
        self._error_dialog: ErrorDialog | None = None
        self._built: dict[str, QWidget] = {}
        self.start_page = StartPage(session)
        self.start_page.open_requested.connect(self.files.open.trigger)
        self.start_page.sample_chosen.connect(self.files.open_sample)
        self.tabs = named(QTabWidget(), "Steps")
        self.tabs.tabBar().setProperty("kind", "main")
        for name in TABS:
            self.tabs.addTab(panel(column()), name)
        self.tabs.setCornerWidget(ClassBalance(session))
        self.tabs.currentChanged.connect(self._build_current_tab)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.tabs)
        self.setMinimumSize(_SMALLEST)  # Stated, so that no long name in a tab can push the window off the screen.
        self.setCentralWidget(self._pages)
        self.status = StatusBar(session, self.runner, self._show_log)
        self.setStatusBar(self.status)
        self._add_menus()
        session.work_changed.connect(self._on_work_changed)
        session.tab_requested.connect(self.show_tab)
        session.failed.connect(self._show_error)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._on_work_changed()
        if not self.restoreGeometry(self._remembered("window")):
            room = self.screen().availableSize()
            self.resize(_ROOMY.boundedTo(room * 0.92))
            if self.size() != _ROOMY:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @property
    def help_page(self) -> str:
        page = self.tab(TABS[self.tabs.currentIndex()]) if self.session.work else self.start_page
        return str(getattr(page, "help_page", ""))

    def begin(self, first: Path | Sample | None = None) -> None:
        """Once the window is up: load the libraries behind it, and open what was asked for."""
        self._loading.run(
            partial(import_modules, ["imbexplorer.data.io.reading", *_TAB_MODULES.values()]), self._on_loaded
        )
        if self.autosaver.offer_recovery():
            return
        if isinstance(first, Sample):
            self.files.open_sample(first)
        elif first is not None:
            if first.suffix.lower() != MODEL_SUFFIX:
                self.setWindowTitle(_title(first.name))
            self.session.open(first)

    def tab(self, name: str) -> QWidget:
        """Built now, if it has not been yet."""
        if name not in self._built:
            kind = getattr(importlib.import_module(_TAB_MODULES[name]), f"{name}Tab")
            tab = kind(self.session, self.runner, self.study) if name == "Classify" else kind(self.session)
            self._built[name] = tab
            if (page := self.tabs.widget(TABS.index(name))) and (layout := page.layout()):
                layout.addWidget(tab)
            for splitter in tab.findChildren(QSplitter):
                splitter.restoreState(self._remembered(f"{name}/{splitter.objectName()}"))
        return self._built[name]

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the sender delete the file.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            QTimer.singleShot(0, self, partial(self.files.open_all, paths))  # The sender waits while a drop is handled.

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        self._remember_layout()
        self.runner.close()
        activity().shut_down()
        self.autosaver.close()

    def _add_menus(self) -> None:
        files, study, session = self.files, self.study, self.session
        self.undo = action(self, "&Undo", session.undo, Key.Undo)
        self.redo = action(self, "&Redo", session.redo, Key.Redo)
        self.preferences = action(self, "&Preferences…", self._edit_preferences, "Ctrl+,")
        quit_app = action(self, "&Quit", self.close, "Ctrl+Q")
        about = action(self, "&About imbexplorer", lambda: AboutDialog(self).open())
        roles = QAction.MenuRole
        for command, role in (
            (self.preferences, roles.PreferencesRole),
            (quit_app, roles.QuitRole),
            (about, roles.AboutRole),
        ):
            command.setMenuRole(role)
        self._tab_actions = [
            action(self, f"&{name}", partial(self.show_tab, name), f"Ctrl+{number}")
            for number, name in enumerate(TABS, 1)
        ]
        opening = (files.open, files.recent, files.samples, files.close)
        saving = (files.save, files.save_as, files.save_data)
        models = (study.predict, study.save_model, study.apply_model)
        for each in (
            menu(self, "&File", *opening, None, *saving, None, *study.exports, None, quit_app),
            menu(self, "&Edit", self.undo, self.redo, None, *study.copies, None, self.preferences),
            menu(self, "&Study", study.start, study.stop, study.compare, study.rename, None, *models),
            menu(self, "&View", *self._tab_actions, None, action(self, "&Log", self._show_log, "Ctrl+L")),
            menu(
                self,
                "&Help",
                action(self, "&Help on this", partial(show_help_for_focus, self), Key.HelpContents),
                action(self, "&Tutorial", partial(show_help, self, "tutorial.md")),
                action(self, "&Manual", partial(show_help, self, "README.md")),
                None,
                about,
            ),
        ):
            self.menuBar().addMenu(each)

    def _on_loaded(self, _: None) -> None:
        gc.freeze()  # The libraries' objects last for ever; a collection that skips them does not stall the window.
        self.runner.warm()
        self._loading.run(_load_the_rest, self._on_rest_loaded)

    def _on_rest_loaded(self, _: None) -> None:
        gc.freeze()
        self._build_next_tab()

    def _build_next_tab(self) -> None:
        """One at a time, while the user is still choosing a file, so that no later click has to wait."""
        if name := next((name for name in TABS if name not in self._built), ""):
            self.tab(name).ensurePolished()
            QTimer.singleShot(_PAUSE_MS, self, self._build_next_tab)

    def _on_work_changed(self) -> None:
        work = self.session.work
        self.setWindowTitle(_title(work.name if work else ""))
        self.setWindowModified(self.session.unsaved)
        self._pages.setCurrentWidget(self.tabs if work else self.start_page)
        self._build_current_tab()
        disable_because(self.undo, "" if work and work.history.can_undo else "There is no edit to undo.")
        disable_because(self.redo, "" if work and work.history.can_redo else "There is no edit to redo.")
        for command in self._tab_actions:
            disable_because(command, "" if work else "Open a file first.")

    def _build_current_tab(self) -> None:
        if self.session.work is not None:
            self.tab(TABS[self.tabs.currentIndex()])

    def _show_error(self, error: BaseException) -> None:
        self.setWindowTitle(_title(self.session.work.name if self.session.work else ""))
        if self._error_dialog is None or not isValid(self._error_dialog) or self._error_dialog.isHidden():
            self._error_dialog = ErrorDialog(self, self.session)
        self._error_dialog.add(error)
        self._error_dialog.open()

    def _show_log(self) -> None:
        (self.findChild(LogDialog) or LogDialog(self, self.session)).show()

    def _edit_preferences(self) -> None:
        if accepted(PreferencesDialog(self, self.session.preferences)):
            self._apply_theme()
            self.runner.warm()

    def _apply_theme(self) -> None:
        apply_theme(cast(QApplication, QApplication.instance()), self.session.preferences.theme)
        self.session.theme_changed.emit()

    def _remembered(self, name: str) -> QByteArray:
        return QByteArray.fromBase64(str(self.session.preferences.layout.get(name, "")).encode())

    def _remember_layout(self) -> None:
        states = {"window": self.saveGeometry()}
        for name, tab in self._built.items():
            states |= {f"{name}/{part.objectName()}": part.saveState() for part in tab.findChildren(QSplitter)}
        self.session.preferences.layout |= {name: state.toBase64().toStdString() for name, state in states.items()}
        self.session.preferences.save()


def _title(name: str) -> str:
    """[*] is where Qt marks unsaved work; doubled, it is text."""
    return f"{name.replace('[*]', '[*][*]')}[*] – imbexplorer" if name else "imbexplorer[*]"


def _load_the_rest() -> None:
    with DRAWING:
        for name in _NEEDED_SOON:
            importlib.import_module(name)


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
