"""Drives the real window, and times what it does. `tours.py` says what to click."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from imbexplorer.ui.jobs import activity, protect_gui_thread
from imbexplorer.ui.main_window import MainWindow
from imbexplorer.ui.session import Session

_QUIET_SECONDS = 0.2  # Longer than any widget waits before it starts its next job.


class Timing(NamedTuple):
    seconds: float  # Until all the work is done.
    stall: float  # The longest gap between two turns of the event loop.
    busiest_turn: float  # The most CPU time that the GUI thread took in one. Other programs hardly change it.


_NOTHING = Timing(0, 0, 0)


def timed(action: Callable[[], object], at_least: float = 0, file: Path | None = None) -> Timing:
    """Any dialog that `action` opens is accepted as it stands; one that asks for a file gets `file`."""
    loop, timer = QEventLoop(), QTimer(interval=2)
    started = last = busy_until = time.perf_counter()
    last_cpu, stall, busiest = time.thread_time(), 0.0, 0.0

    def tick() -> None:
        nonlocal last, last_cpu, busy_until, stall, busiest
        now, cpu, dialog = time.perf_counter(), time.thread_time(), QApplication.activeModalWidget()
        stall, busiest = max(stall, now - last), max(busiest, cpu - last_cpu)
        if activity().requests or dialog or cpu - last_cpu > 0.01:
            busy_until = now
        elif now > max(busy_until, started + at_least) + _QUIET_SECONDS:
            loop.quit()
        last, last_cpu = now, cpu
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
        if isinstance(dialog, QDialog):
            dialog.accept()

    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, action)
    loop.exec()
    timer.stop()
    return Timing(busy_until - started, stall, busiest)


def step(name: str, action: Callable[[], object], file: Path | None = None, after: Timing = _NOTHING) -> None:
    """Print the timing, together with that of the click that it comes `after`."""
    seconds, stall, busiest = timed(action, file=file)
    together = after.seconds + seconds, max(after.stall, stall), max(after.busiest_turn, busiest)
    print(json.dumps([name, *together]), flush=True)


def drive(tour: Callable[[MainWindow], None]) -> None:
    def fail(*problem: object) -> None:
        print(*problem, file=sys.stderr)
        activity().shut_down()
        os._exit(1)

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    app = QApplication([])
    protect_gui_thread()
    window = MainWindow(Session())
    window.session.failed.connect(fail)
    window.session.may_discard = lambda: True
    sys.excepthook = fail
    window.show()
    tour(window)
    window.session.saved = window.session.work
    window.close()
    app.quit()
