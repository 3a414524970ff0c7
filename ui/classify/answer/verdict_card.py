"""The verdict: a headline and a few lines, tinted by the outcome, with the reasons behind Why?."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from imbexplorer.evaluation.verdict import Verdict

from ...dialogs.messages import Notice
from ...widgets.basics import button, column, label, named, row, set_kind, show_text
from ...widgets.fitted_text import FittedText
from ...widgets.help_links import help_button

_KINDS = {"helped": "good", "no-gain": "plain", "unclear": "info", "withheld": "warning"}


class VerdictCard(QFrame):
    help_page = "reading-results.md#the-verdict"

    def __init__(self) -> None:
        super().__init__()
        self.headline = named(label(kind="heading", wrap=True, scale=1.25), "Verdict")
        self.lines = label(wrap=True)
        self.why = button("Why?", self._explain, "The tests and the reasons behind this verdict", "quiet")
        self._reasons: Sequence[str] = ()
        manual = help_button("the verdict")
        self.top = row(self.headline, self.why, manual, stretch=self.headline)
        for each in (self.why, manual):
            self.top.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        layout = column(self.top, self.lines)
        layout.setContentsMargins(12, 7, 8, 8)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.say("")

    def text(self) -> str:
        return f"{self.headline.text()} {self.lines.text()}".strip()

    def show_verdict(self, verdict: Verdict, *, name_data: bool) -> None:
        where = f"{verdict.dataset}: " if name_data else ""
        self.say(where + verdict.headline, verdict.lines, verdict.why, _KINDS[verdict.outcome])

    def say(self, headline: str, lines: Sequence[str] = (), why: Sequence[str] = (), kind: str = "plain") -> None:
        self._reasons = why
        self.headline.setText(headline)
        show_text(self.lines, "\n".join(lines))
        self.why.setVisible(bool(why))
        set_kind(self, kind)

    def _explain(self) -> None:
        text = FittedText("Reasons for the verdict", 26, "plain")
        dialog = Notice(self, "Why?", column(text, None))
        dialog.setMinimumWidth(680)
        dialog.show()
        text.say("\n\n" + "\n\n".join(self._reasons), self.headline.text())
        dialog.adjustSize()
