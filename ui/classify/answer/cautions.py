"""What limits the shown result, each with a button for its fix."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from imbexplorer.core.cautions import Caution
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import describe_edit

from ...session import Session
from ...widgets.basics import button, column, disable_because, panel, row
from ...widgets.fitted_text import FittedText

_MOST_LINES = 6  # Shared by all cautions; longer ones scroll.


class CautionList(QWidget):
    help_page = "protocol.md#cautions"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Sequence[Caution], Dataset | None] = ((), None)
        self._lines = column()
        self.setLayout(self._lines)
        self.hide()
        session.dataset_changed.connect(self._fill)
        session.draft_changed.connect(self._fill)

    def show_cautions(self, cautions: Sequence[Caution], dataset: Dataset) -> None:
        if self._shown != (cautions, dataset):
            self._shown = cautions, dataset
            self._fill()

    def _fill(self) -> None:
        cautions, dataset = self._shown
        while (item := self._lines.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for caution in cautions:
            text = FittedText("Caution", max(2, _MOST_LINES // len(cautions)), "warning")
            line = row(text, stretch=text)
            if caution.fix or caution.without:
                action = describe_edit(caution.fix) if caution.fix else "Change the test options"
                fix = button(caution.fix_title, partial(self._fix, caution), f"{action}; then press Start again")
                disable_because(fix, self._obstacle(caution, dataset))
                line.addWidget(fix)
            self._lines.addWidget(panel(line))
            text.say(caution.text, "Caution.")
        self.setVisible(bool(cautions))

    def _obstacle(self, caution: Caution, dataset: Dataset | None) -> str:
        draft = self._session.draft
        if caution.without:
            return "Done. Press Start again." if draft.without(caution.without) == draft else ""
        return "" if dataset is self._session.dataset else "This result is not of the open data as it is now."

    def _fix(self, caution: Caution) -> None:
        if caution.fix:
            self._session.apply_edit(caution.fix)
        elif caution.without:
            draft = self._session.draft.without(caution.without)
            self._session.change(method=draft.method, **draft.settings)
        self._session.log(f"{caution.fix_title}: press Start again.")
