"""Nothing is lost, hung or left running."""

import errno
import io
import multiprocessing
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest
from PySide6.QtWidgets import QApplication

from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.project import open_project
from imbexplorer.ui.jobs import activity
from imbexplorer.workspace.recovery import orphans
from support import synthetic

ENDLESS = "mlp:hidden=400,layers=4,steps=100000"
DROP = edit_text("drop", names=["x0"])

# Runs the real command in a process of its own, and carries out `steps` once the file is open.
APP = """
import sys, time
from PySide6.QtCore import QTimer
from imbexplorer.ui import app, main_window

def steps(window, session):
    session.apply_edit({edit!r})
    yield lambda: session.dataset.edits
{steps}

def begin(window, first, begin=main_window.MainWindow.begin):
    begin(window, first)
    script, waiting = steps(window, window.session), [lambda: window.session.work]
    timer = QTimer(window, interval=20)
    timer.timeout.connect(lambda: waiting[-1]() and waiting.append(next(script, lambda: False)))
    timer.start()

main_window.MainWindow.begin = begin
app.main(sys.argv[1:])
"""
MID_RUN = f"""
    session.change(classifiers=session.draft.classifiers.only(["zero-r"]))
    window.runner.start(session.draft.study(session.dataset))
    yield lambda: session.results and session.results.cells and not window.runner.running
    session.change(classifiers=session.draft.classifiers.adding({ENDLESS!r}))
    window.runner.start(session.draft.study(session.dataset))
    from imbexplorer.core.folders import user_folder
    from imbexplorer.project import open_project
    copies = lambda: [open_project(path).results for path in user_folder("state").glob("*/*/work.imbx")]
    yield lambda: any(results and results.cells and len(results.study.cells) == 2 for results in copies())
    print("ready", flush=True)
"""
MID_SAVE = """
    import os
    from imbexplorer.core.folders import user_folder
    yield lambda: list(user_folder("state").glob("*/*/work.json"))
    os.fsync = lambda descriptor: (print("ready", flush=True), time.sleep(600))
    session.write(session.work.project_path, session.work.save)
"""


def edit(user):
    user.session.apply_edit(DROP)
    user.settle()


def start_endless_fit(user, classify):
    user.load(synthetic((2000, 1000), numeric=30, shift=0))
    user.session.change(classifiers=user.session.draft.classifiers.only([ENDLESS]))
    user.will_answer("Start anyway")
    user.click(classify.start)
    user.wait_until(
        lambda: any(psutil.Process(each.pid).cpu_times().user > 2 for each in multiprocessing.active_children())
    )
    user.answers.clear()
    return [psutil.Process(child.pid) for child in multiprocessing.active_children()]


def kill_app_when_ready(path, steps):
    script = APP.format(edit=DROP, steps=steps)
    with subprocess.Popen([sys.executable, "-c", script, str(path)], stdout=subprocess.PIPE, text=True) as app:
        try:
            assert app.stdout.readline() == "ready\n"
            children = psutil.Process(app.pid).children(recursive=True)
        finally:
            app.kill()
    deadline = time.monotonic() + 20
    while any(map(is_alive, children)):
        assert time.monotonic() < deadline, "a worker outlived the app"
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def recover(window, user):
    user.will_answer("Recover")
    window.autosaver.offer_recovery()
    user.settle()
    assert "x0" not in user.session.dataset.frame and user.session.unsaved and orphans() == []


def test_killed_mid_run_the_edits_and_finished_cells_come_back(window, user, tmp_path):
    window.session.preferences.save()
    synthetic((2000, 1000), numeric=30, shift=0).frame.to_csv(tmp_path / "noise.csv", index=False)
    kill_app_when_ready(tmp_path / "noise.csv", MID_RUN)
    recover(window, user)
    assert user.session.results.cell("none", "zero-r") is not None


def test_killed_mid_save_the_old_project_is_whole_and_the_edit_comes_back(window, user, data_file, tmp_path):
    window.session.preferences.save()
    user.session.open(data_file)
    user.settle()
    user.session.work.save(project := tmp_path / "work.imbx")
    before = project.read_bytes()
    user.session.adopt(None)
    kill_app_when_ready(project, MID_SAVE)
    assert project.read_bytes() == before
    assert sys.platform != "linux" or not list(tmp_path.rglob("*.imbx-partial"))
    recover(window, user)
    assert user.session.work.project_path == project


class FullDisk(io.FileIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def read_only(descriptor, mode):
    os.close(descriptor)
    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


@pytest.mark.parametrize(("fault", "cause"), [(FullDisk, "No space left"), (read_only, "Permission denied")])
def test_a_failed_save_loses_nothing_and_keeps_the_window_open(
    window, classify, user, tmp_path, monkeypatch, fault, cause
):
    user.will_answer(project := tmp_path / "work.imbx")
    window.files.save.trigger()
    user.settle()
    before = project.read_bytes()
    edit(user)
    # File modes do not bind root, so the refusal is put where the system would raise it.
    monkeypatch.setattr("imbexplorer.core.files.open", fault, raising=False)
    user.will_answer("Save", "Leave it out")
    assert not window.close()
    user.wait_until(lambda: any("Autosave failed" in line for line in user.session.log_lines))
    assert [cause in str(error) for error in user.errors] == [True]
    assert project.read_bytes() == before and not list(tmp_path.rglob("*partial")) and window.isWindowModified()
    monkeypatch.delattr("imbexplorer.core.files.open")
    user.will_answer("Save")
    assert window.close()
    assert "x0" not in open_project(project).dataset.frame


@pytest.mark.parametrize(("answer", "closes"), [("Cancel", False), ("Don't save", True)])
def test_closing_over_unsaved_work_asks_first(window, classify, user, home, answer, closes):
    edit(user)
    user.wait_until(lambda: list(home.rglob("work.json")))
    user.will_answer(answer)
    assert window.close() == closes and "Save your work on my data é.csv?" in user.questions[0]
    assert bool(list(home.rglob("work.imbx"))) != closes


def test_cancelling_the_save_dialog_cancels_the_opening(window, classify, user, data_file):
    edit(user)
    user.will_answer("Save", "Cancel")
    user.session.open(data_file)
    user.settle()
    assert "x0" not in user.session.dataset.frame


def test_a_source_file_is_replaced_only_on_a_clear_yes(window, classify, user, data_file):
    before = data_file.read_bytes()
    edit(user)
    for answers, replaced in ((["Cancel"], False), (["Choose another name", "Cancel"], False), (["Replace"], True)):
        user.will_answer(data_file, *answers)
        window.files.save_data.trigger()
        user.settle()
        assert "read from this file" in user.questions.pop() and (data_file.read_bytes() != before) == replaced


def test_a_file_deleted_while_open_is_not_missed(window, classify, user, data_file, tmp_path):
    data_file.unlink()
    edit(user)
    user.click(classify.start)
    user.settle()
    user.will_answer(tmp_path / "kept.imbx", "Leave it out")
    window.files.save.trigger()
    user.settle()
    assert len(open_project(tmp_path / "kept.imbx").results.succeeded) == 4 and not user.errors
    user.session.open(data_file)
    user.settle()
    assert data_file.name in str(user.errors[0]) and len(user.session.results.cells) == 4


def test_stop_ends_a_fit_in_the_middle(window, classify, user):
    workers = start_endless_fit(user, classify)
    user.click(classify.stop)
    assert not window.runner.running and classify.start.isEnabled()
    user.settle()
    assert workers and not any(map(is_alive, workers)) and user.session.results is None


def test_opening_a_file_during_a_run_stops_it_and_takes_none_of_its_results(window, classify, user, data_file):
    workers = start_endless_fit(user, classify)
    user.will_answer("Don't save")
    user.session.open(data_file)
    user.settle()
    assert "will be stopped" in user.questions[-1]
    assert len(user.session.dataset) == 120 and user.session.results is None and not any(map(is_alive, workers))


def test_start_and_stop_50_times(window, classify, user):
    for turn in range(50):
        user.session.change(seed=turn)
        user.click(classify.start)
        if turn % 5:
            user.wait_until(lambda: window.runner.running or classify.start.isEnabled())
        user.pause(0.002 * (turn % 7))
        classify.stop.click()
        assert classify.start.isEnabled()
    user.click(classify.start)
    user.settle()
    assert len(user.session.results.succeeded) == 4 and not user.errors and not activity().requests
    assert len(multiprocessing.active_children()) == 1
    user.will_answer("Don't save")
    assert window.close() and not multiprocessing.active_children()


def test_an_unexpected_error_shows_its_details_and_the_app_goes_on(window, classify, user, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr("imbexplorer.data.edits.catalogue.apply_edit", lambda *_: 1 / 0)
        user.otherwise = lambda dialog: user.click(dialog, "Copy details")
        edit(user)
        user.wait_until(lambda: "ZeroDivisionError" in QApplication.clipboard().text())
    assert isinstance(user.errors.pop(), ZeroDivisionError) and "Traceback" in caplog.text
    edit(user)
    assert "x0" not in user.session.dataset.frame


def test_an_unreachable_cluster_gets_a_message_and_leaves_no_run(window, classify, user):
    pytest.importorskip("distributed")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Bound but not listening, so it refuses.
        user.session.preferences.cluster = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        user.click(classify.start)
        user.settle()
    assert "Cannot reach" in str(user.errors[0]) and user.session.results is None and classify.start.isEnabled()
