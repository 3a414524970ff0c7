"""The bottom line: what is running or what happened last, and the Log."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from .classify.runner import StudyRunner
from .jobs import activity
from .session import Session
from .widgets.basics import ElidedLabel, button, named

_PATIENCE_MS = 150  # Work that ends sooner is not announced, so that the line does not flicker.


class StatusBar(QStatusBar):
    def __init__(self, session: Session, runner: StudyRunner, show_log: Callable[[], object]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._runner, self._last = runner, "Open a file or a sample to begin."
        self.line = ElidedLabel(self._last, "muted")
        self.line.setAccessibleName("Status")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setMaximumWidth(140)
        self.setContentsMargins(8, 0, 4, 0)
        self.addPermanentWidget(self.line, 1)
        self.addPermanentWidget(self._bar)
        self.addPermanentWidget(button("Log", show_log, "All that has happened since the app started", "quiet"))
        self._bar.hide()
        self._soon = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._soon.timeout.connect(self._refresh)
        session.logged.connect(self._on_logged)
        activity().changed.connect(self._refresh_soon)
        runner.changed.connect(self._refresh_soon)

    def _on_logged(self, text: str) -> None:
        self._last = text
        self.line.setText(text)
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        running = self._runner.running
        doing = [*([f"Running: {self._runner.status}"] if running else []), *dict.fromkeys(activity().messages)]
        self.line.setText("   ".join(doing) or self._last)
        self._bar.setVisible(bool(doing))
        self._bar.setMaximum(1000 if running or not doing else 0)
        self._bar.setValue(round(1000 * self._runner.done))
