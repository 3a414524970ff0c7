import os
import subprocess
import sys
import threading

import pytest
import shiboken6
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSplitter,
    QTabBar,
    QTableView,
    QWidget,
)

from imbexplorer import __version__
from imbexplorer.core.specs import step_text
from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.pipeline.catalogues import CLASSIFIERS
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.reports.figures.style import new_figure
from imbexplorer.ui.jobs import Job
from imbexplorer.ui.main_window import TABS, MainWindow
from imbexplorer.ui.session import Session
from imbexplorer.ui.theme import apply_theme, is_dark
from imbexplorer.ui.widgets.figure_pane import FigurePane
from imbexplorer.ui.widgets.options_form import OptionsForm
from support import synthetic


def run_python(code, **variables):
    environment = {name: value for name, value in (os.environ | variables).items() if value}
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=120)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    event = QDropEvent(QPointF(9, 9), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    window.dropEvent(event)
    assert event.dropAction() == Qt.DropAction.CopyAction


def test_the_window_is_up_before_the_large_libraries_and_takes_a_file_from_the_system(data_file):
    done = run_python(f"""
import sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from imbexplorer.ui import app, main_window

def begin(window, first):
    print(window.isVisible(), [name for name in ("pandas", "sklearn", "matplotlib", "scipy") if name in sys.modules])
    window.session.opened.connect(lambda: (print(len(window.session.dataset), flush=True), window.close()))
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent({str(data_file)!r}))

main_window.MainWindow.begin = begin
sys.exit(app.main([]))""")
    assert (done.returncode, done.stdout) == (0, "True []\n120\n"), done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux runs without a display")
def test_without_a_display_there_is_a_message_and_the_version_still_prints():
    headless = {"QT_QPA_PLATFORM": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    done = run_python("from imbexplorer.ui.app import main; main([])", **headless)
    assert done.returncode == 2 and "no display" in done.stderr and "imbx" in done.stderr
    done = run_python("from imbexplorer.ui.app import main; main(['--version'])", **headless)
    assert done.stdout.strip() == f"imbexplorer {__version__}"


def test_a_bad_file_gets_a_message_and_what_was_open_stays(window, classify, user, tmp_path):
    (tmp_path / "bad.arff").write_text("@relation r\n@attribute a numeric\n@data\n1\n<b>one</b>,2\n")
    shown = []
    user.otherwise = lambda dialog: shown.append((dialog.message.toPlainText(), dialog.details.isVisible()))
    user.will_answer(tmp_path / "bad.arff")
    window.files.open.trigger()
    user.wait_until(lambda: shown)
    assert shown == [(str(user.errors[0]), False)] and "line 5" in shown[0][0]
    assert window.windowTitle().startswith("my data é.csv") and len(user.session.dataset) == 120


def test_an_ambiguous_file_leads_to_the_reading_options(window, user, tmp_path):
    (tmp_path / "days.csv").write_text("day,class\n01/02/2024,a\n03/04/2024,b\n05/06/2024,a\n")
    titles = []
    user.otherwise = lambda dialog: user.click(dialog, "Change how it is read…")
    user.will_answer(lambda dialog: titles.append(dialog.windowTitle()))
    user.session.open(tmp_path / "days.csv")
    user.wait_until(lambda: titles, 10)
    assert "days.csv" in titles[0]


def test_a_class_called_na_is_kept_through_the_reading_options(window, user, tmp_path):
    (tmp_path / "regions.csv").write_text("x,region\n" + "1,EU\n2,AS\n3,NA\n" * 4)

    def keep_it(dialog):
        user.type(dialog.form.controls["nominal"], "region")
        user.settle()
        user.click(dialog.ok)

    user.otherwise = lambda dialog: user.click(dialog, "Change how it is read…")
    user.will_answer(keep_it)
    user.session.open(tmp_path / "regions.csv")
    user.wait_until(lambda: user.session.dataset is not None, 10)
    assert user.session.dataset.class_counts == {"EU": 4, "AS": 4, "NA": 4}


def test_a_dropped_file_opens_and_several_become_one_study(window, user, data_file, tmp_path):
    drop(window, data_file)
    user.settle()
    assert user.session.dataset.name == "my data é" and window.tabs.currentIndex() == 0
    synthetic().frame.to_csv(tmp_path / "other.csv", index=False)
    drop(window, data_file, tmp_path / "other.csv")
    user.settle()
    assert [dataset.name for dataset in user.session.draft.more_data] == ["other"]


def test_a_project_comes_back_from_the_recent_files_without_recomputing(window, classify, user, tmp_path):
    session = user.session
    session.apply_edit(edit_text("drop", names=["x0"]))
    user.type(classify.options.folds, "4")
    user.settle()
    user.click(classify.start)
    user.settle()
    table, settings = classify.overview.pane.table.texts, session.draft
    assert window.isWindowModified()
    user.will_answer(tmp_path / "study", "Leave it out")
    window.files.save.trigger()
    user.settle()
    assert not window.isWindowModified() and window.windowTitle().startswith("study.imbx")
    window.files.close.trigger()
    user.settle()
    user.click(window.start_page, "study.imbx")
    user.settle()
    assert (classify.overview.pane.table.texts, session.draft) == (table, settings)
    assert (
        classify.isVisible()
        and not classify.answer.stale.isVisible()
        and not session.unsaved
        and len(user.questions) == 1
    )


def test_edits_asked_for_at_once_are_applied_in_order(window, classify, user):
    for name in ("x0", "x1", "x2"):
        user.session.apply_edit(edit_text("drop", names=[name]))
    user.settle()
    window.undo.trigger()
    assert list(user.session.dataset.frame) == ["x2", "x3", "n0", "class"]


def test_a_study_runs_from_the_keyboard(window, classify, user):
    window.activateWindow()
    user.wait_until(window.isActiveWindow)
    QTest.keySequence(window, "Ctrl+1")
    assert window.tabs.currentIndex() == 0
    QTest.keySequence(window, "Ctrl+R")
    user.settle()
    assert classify.isVisible() and len(user.session.results.cells) == 4
    reached = set()
    for _ in range(60):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert {
        classify.answer.back,
        classify.answer.result.list,
        classify.overview.pane.view,
        classify.overview.measure,
    } <= reached


@pytest.mark.parametrize("name", TABS)
def test_each_tab_fits_and_its_controls_have_names_and_reasons(window, classify, user, name):
    user.click(classify.start)
    user.settle()
    window.show_tab(name)
    user.settle()
    assert window.tab(name).minimumSizeHint().width() <= 1280 and window.tab(name).minimumSizeHint().height() <= 610
    for control in window.tab(name).findChildren(QWidget):
        parent = control.parent()
        inner = isinstance(parent, QAbstractSpinBox | QComboBox | QLineEdit | QTabBar | QTableView)
        if inner or isinstance(control, QHeaderView) or not control.isVisible():
            continue
        if isinstance(control, QAbstractButton):
            assert control.text() or control.accessibleName()
            assert control.isEnabled() or control.toolTip(), control.text()
        elif isinstance(control, QAbstractItemView | QAbstractSpinBox | QComboBox | QLineEdit):
            assert control.accessibleName(), control
    # What both Qt and Python own is deleted twice, which crashes at exit.
    assert [part for part in window.findChildren(QWidget) if shiboken6.ownedByPython(part)] == []


def test_layout_theme_and_folder_are_remembered(window, classify, user, tmp_path, qapp):
    def go_dark(dialog):
        user.choose(dialog.theme, "Dark")
        user.click(dialog.ok)

    user.will_answer(go_dark, tmp_path / "out.arff")
    window.preferences.trigger()
    window.files.save_data.trigger()
    user.settle()
    classify.set_up.unfold.setChecked(False)
    user.settle()
    columns = classify.findChild(QSplitter, "columns")
    columns.moveSplitter(300, 1)
    width = columns.sizes()[0]
    assert is_dark() and window.close()
    apply_theme(qapp, "light")

    again = MainWindow(Session())
    assert is_dark() and again.session.preferences.folders["save"] == str(tmp_path)
    again.resize(1280, 720)
    again.show()
    again.session.adopt(user.session.work)
    again.show_tab("Classify")
    user.settle()
    assert again.tab("Classify").findChild(QSplitter, "columns").sizes()[0] == pytest.approx(width, abs=5)
    again.close()
    again.deleteLater()


def test_only_the_latest_request_of_a_job_is_answered(session, user):
    job, gate, answers = Job(session), threading.Event(), []
    job.run(gate.wait, answers.append)
    job.run(lambda: "skipped", answers.append)
    job.run(lambda: threading.current_thread() is threading.main_thread(), answers.append)
    gate.set()
    user.settle()
    assert answers == [False] and not job.busy


@pytest.mark.parametrize("catalogue", [REMEDIES, CLASSIFIERS])
def test_every_option_survives_its_form(session, catalogue):
    examples = {"label": '"a, b"', "counts": '{"c":9}', "costs": '{"c":{"a, b":2}}'}
    for entry in catalogue:
        form = OptionsForm(entry.options, entry.exclusive, ["a, b", "c"])
        for option in entry.options:
            others = [choice for choice in option.choices if choice != option.default]
            flipped = "false" if option.default else "true"
            text = examples.get(option.kind) or (others[0] if others else flipped if option.kind == "bool" else "[2,3]")
            form.set_fields({option.name: text})
            written = step_text(entry, form.fields())
            assert form.fields() == {option.name: text}
            assert option.flag.split()[-1] in written if entry.weka else written == f"{entry.name}:{option.name}={text}"
        assert not any(map(shiboken6.ownedByPython, form.findChildren(QWidget)))
        form.deleteLater()


def test_a_figure_follows_the_theme_but_is_saved_light(session, user, show, qapp, tmp_path):
    pane = show(FigurePane(session, "Figure"))
    apply_theme(qapp, "dark")
    pane.show_figure(new_figure)
    user.settle()
    assert pane.picture.pixmap().toImage().pixelColor(2, 2).lightness() < 64
    width = pane.picture.width()
    user.click(pane, "Zoom in")
    user.will_answer(tmp_path / "figure.png")
    user.click(pane.save_button)
    user.settle()
    assert pane.picture.width() == pytest.approx(1.5 * width, abs=2)
    assert QImage(str(tmp_path / "figure.png")).pixelColor(2, 2).name() == "#ffffff"
