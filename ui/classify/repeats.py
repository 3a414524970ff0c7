"""A button that shows only where repeating the cross-validation is quick and would sharpen the verdict."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from imbexplorer.study.repeats import suggested_repeats
from imbexplorer.study.study import Study

from ..jobs import Job
from ..widgets.basics import tip


class RepeatsButton(QPushButton):
    def __init__(self, accepted: Callable[[int], object]) -> None:
        super().__init__(autoDefault=False)
        self._repeats = 0
        self._job = Job(self)
        self.setProperty("kind", "quiet")
        self.setToolTip(tip("With this few rows, the luck of the folds can hide a gain. Repeats take only seconds."))
        self.clicked.connect(lambda: accepted(self._repeats))
        self.hide()

    def offer_for(self, study: Study | None) -> None:
        if study is None:
            self._job.cancel()
            self.hide()
        else:
            self._job.run(partial(suggested_repeats, study), self._show)

    def _show(self, repeats: int | None) -> None:
        self._repeats = repeats or 0
        self.setText(f"Repeat {repeats} times, to be surer")
        self.setVisible(repeats is not None)
