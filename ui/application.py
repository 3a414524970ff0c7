"""The process around the window: the log file, uncaught errors, signals and files that the system hands over."""

import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QEvent, QMessageLogContext, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from imbexplorer import __version__
from imbexplorer.data.samples import Sample
from imbexplorer.workspace.preferences import log_path

from .jobs import activity, protect_gui_thread
from .main_window import MainWindow
from .session import LOG, Session
from .theme import app_icon


class Application(QApplication):
    file_handed_over = Signal(str)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # How macOS delivers a double-clicked file.
            self.file_handed_over.emit(event.file())
            return True
        return super().event(event)


def run(first: Path | Sample | None) -> int:
    _log_to_file()
    qInstallMessageHandler(partial(_on_start_up_message, []))
    # macOS also sends each argument as a file to open, which Qt drops only if it was given that argument.
    app = Application(sys.argv if sys.platform == "darwin" else sys.argv[:1])
    qInstallMessageHandler(lambda kind, context, message: LOG.warning("Qt: %s", message))
    app.setApplicationName("imbexplorer")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("imbexplorer")
    app.setWindowIcon(app_icon())
    protect_gui_thread()
    session = Session()
    report_uncaught_errors(session)
    window = MainWindow(session)
    app.file_handed_over.connect(session.open)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it like a crash: the autosave is offered back.
    window.show()
    QTimer.singleShot(0, partial(window.begin, first))
    status = app.exec()
    if activity().requests:  # A thread that is still inside a library would crash the interpreter's shutdown.
        logging.shutdown()
        os._exit(status)
    return status


def report_uncaught_errors(session: Session) -> None:
    def report(error: BaseException | None) -> None:
        if error is not None:
            activity().post(partial(session.report_error, error))

    sys.excepthook = lambda kind, error, traceback: report(error)
    threading.excepthook = lambda details: report(details.exc_value)


def _log_to_file() -> None:
    logging.raiseExceptions = False  # A full disk must not turn each log line into an error.
    logging.captureWarnings(True)
    LOG.setLevel(logging.INFO)
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.getLogger().addHandler(handler)


def _on_start_up_message(earlier: list[str], kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts the process when it finds no display; say so in plain words instead."""
    if kind != QtMsgType.QtFatalMsg:
        earlier.append(message)
        return
    has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    cause = " ".join(earlier[:2]) if has_display else "there is no display (DISPLAY is not set)."
    print(f"imbexplorer cannot open its window: {cause}", file=sys.stderr)
    print("The imbx command needs no display; see imbx --help.", file=sys.stderr, flush=True)
    os._exit(2)
