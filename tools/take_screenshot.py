"""Retake docs/images/classify.png: Study A on the course sample. Run it on a display, or under xvfb-run."""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from imbexplorer.core.folders import HOME_VARIABLE
from imbexplorer.data.samples import SAMPLES
from imbexplorer.ui.jobs import activity, protect_gui_thread
from imbexplorer.ui.main_window import MainWindow
from imbexplorer.ui.session import Session

TARGET = Path(__file__).parent.parent / "docs" / "images" / "classify.png"


def settle() -> None:
    last_busy = time.monotonic()
    while time.monotonic() - last_busy < 0.5:
        QApplication.processEvents()
        time.sleep(0.01)
        if activity().requests:
            last_busy = time.monotonic()


def main() -> None:
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    app = QApplication(sys.argv[:1])
    protect_gui_thread()
    session = Session()
    session.preferences.theme = "light"
    window = MainWindow(session)
    window.resize(1280, 720)
    window.show()
    window.begin(next(sample for sample in SAMPLES if sample.name == "course"))
    settle()
    window.study.start.trigger()
    settle()
    window.grab().save(str(TARGET))
    session.adopt(None)
    window.close()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        main()
