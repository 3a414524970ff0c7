"""Drives the real window. Usage: driver study-a | driver tour FILE"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from imbexplorer.data.samples import SAMPLES
from imbexplorer.ui.jobs import activity, protect_gui_thread
from imbexplorer.ui.main_window import MainWindow
from imbexplorer.ui.session import Session

_QUIET_SECONDS = 0.2  # Longer than any widget waits before it starts its next job.


def timed(action: Callable[[], object], at_least: float = 0) -> tuple[float, float]:
    """Seconds until all the work that `action` set off is done, and the event loop's longest stall."""
    loop, timer = QEventLoop(), QTimer(interval=2)
    ticks, busy_until = [time.perf_counter()], [0.0]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if activity().requests or ticks[-1] - ticks[-2] > 0.01:
            busy_until[0] = ticks[-1]
        elif ticks[-1] > max(busy_until[0], ticks[0] + at_least) + _QUIET_SECONDS:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, action)
    loop.exec()
    return max(0, busy_until[0] - ticks[0]), max(later - earlier for earlier, later in pairwise(ticks))


def study_a(window: MainWindow) -> None:
    timed(partial(window.begin, SAMPLES[0]), at_least=4)
    print(timed(window.study.start.trigger)[0])


def tour(window: MainWindow, path: Path) -> None:
    session = window.session

    def step(name: str, action: Callable[[], object]) -> None:
        print(json.dumps([name, *timed(action)]), flush=True)

    def choose(remedies: list[str], classifiers: list[str]) -> None:
        draft = session.draft
        session.change(remedies=draft.remedies.only(remedies), classifiers=draft.classifiers.only(classifiers))
        window.study.start.trigger()

    timed(window.begin, at_least=3)
    step("Open", partial(session.open, path))
    for edit in ("drop:names=Time", "drop-duplicates", "randomize"):
        step(f"Edit: {edit}", partial(session.apply_edit, edit))
    step("Undo", session.undo)
    step("Resample tab, with its preview", partial(window.show_tab, "Resample"))
    step("Classify tab", partial(window.show_tab, "Classify"))
    remedies = ["none", "random-under", "nearmiss", "smote", "adasyn"]
    step("Study B with logistic", partial(choose, remedies, ["logistic"]))
    step("Add naive-bayes to it", partial(choose, remedies, ["logistic", "naive-bayes"]))
    step("Visualize tab", partial(window.show_tab, "Visualize"))
    figures = window.tab("Visualize").figures
    for item in map(figures.item, range(figures.count())):
        if item.flags() & Qt.ItemFlag.ItemIsSelectable:
            step(f"Figure: {item.text().strip()}", partial(figures.setCurrentItem, item))
    project = path.with_suffix(".imbx")
    step("Save project", partial(session.write, project, session.work.save))
    session.saved = session.work
    step("Open project", partial(session.open, project))


if __name__ == "__main__":
    app = QApplication([])
    protect_gui_thread()
    main_window = MainWindow(Session())
    main_window.session.failed.connect(lambda error: (print(error, file=sys.stderr), os._exit(1)))
    main_window.show()
    study_a(main_window) if sys.argv[1] == "study-a" else tour(main_window, Path(sys.argv[2]))
    main_window.session.saved = main_window.session.work
    main_window.close()
