"""The Resample tab: pick a remedy, see what it does to the rows, and add it to the study."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from imbexplorer.core.errors import SpecError
from imbexplorer.pipeline.catalogues import REMEDIES
from imbexplorer.pipeline.pipeline import Pipeline
from imbexplorer.remedies.chain import saved_steps

from ..session import Session
from ..widgets.basics import (
    Refresher,
    button,
    card,
    column,
    disable_because,
    label,
    panel,
    row,
    show_text,
    splitter,
    tip,
)
from .catalogue_list import CatalogueList
from .editor import RemedyEditor
from .preview import PreviewPane
from .saving import Saver

_FIRST_REMEDY = "smote"
_SPEC = Qt.ItemDataRole.UserRole


class ResampleTab(QWidget):
    help_page = "remedies.md#the-resample-tab"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.catalogue, self.editor, self.preview = CatalogueList(), RemedyEditor(), PreviewPane(session)
        self._saver = Saver(self, session)
        self.problem = label("", "error", wrap=True)
        self.apply_button = button(
            "Apply", self._apply, "Add this remedy to the study. The open data does not change.", "primary"
        )
        self.save_button = button("Save resampled data…", self._save, "Write a resampled copy, for other tools")
        self.stop_button = button("Stop saving", self._saver.job.cancel, "Nothing is written")
        self.study = QListWidget()
        self.study.setAccessibleName("Remedies in the study")
        self.study.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove_button = button("Remove", self._remove, "Take the selected remedy out of the study", "quiet")
        self.remove_button.setAccessibleName("Remove from the study")
        self._lay_out()

        self.editor.step_shown.connect(self.catalogue.mark)
        self.editor.set_text(_FIRST_REMEDY)
        self.catalogue.chosen.connect(self.editor.use)
        self.editor.line.returnPressed.connect(self.apply_button.click)
        self.study.itemClicked.connect(self._edit)
        self.study.itemActivated.connect(self._edit)
        self.study.currentRowChanged.connect(self._enable_remove)
        self._saver.job.busy_changed.connect(self._on_saving)
        self._on_saving(False)
        Refresher(self, self._refresh_data, session.dataset_changed)
        Refresher(self, self._refresh_study, session.draft_changed)
        Refresher(self, self._refresh_remedy, session.dataset_changed, session.draft_changed, self.editor.changed)

    def _lay_out(self) -> None:
        classify = button(
            "Go to Classify", lambda: self._session.tab_requested.emit("Classify"), "Run the study", "quiet"
        )
        study = card("In the study", column(self.study, row(self.remove_button, None, classify)))
        study.setFixedHeight(11 * self.fontMetrics().height())
        remedies = card("Remedies", column(self.catalogue))
        actions = row(self.apply_button, None, self.save_button, self.stop_button)
        parts = [
            (panel(column(remedies, study, stretch=remedies)), 260),
            (card("Settings", column(self.editor, self.problem, actions, stretch=self.editor)), 370),
            (card("Preview", column(self.preview)), 620),
        ]
        layout = column(splitter("resample", parts))
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)

    def _refresh_data(self) -> None:
        self.editor.set_data(self._session.labels, self._session.shape)

    def _refresh_study(self) -> None:
        choices = self._session.draft.remedies
        self.study.clear()
        for spec in choices.chosen:
            item = QListWidgetItem(choices.title(spec), self.study)
            item.setData(_SPEC, spec)
            item.setToolTip(tip(spec))
        self.study.scrollToBottom()
        self._enable_remove()

    def _refresh_remedy(self) -> None:
        dataset, text = self._session.dataset, self.editor.text
        problem, unsavable = self._problems(text)
        show_text(self.problem, problem)
        no_data = "Open a data set first." if dataset is None else ""
        no_class = "" if self._session.labels else "Choose a class attribute on the Preprocess tab."
        disable_because(self.apply_button, no_data or problem)
        disable_because(self.save_button, no_data or no_class or problem or unsavable)
        if dataset is None or no_class or problem:
            self.preview.show_message("There is no preview", no_data or no_class or problem)
        else:
            self.preview.request(dataset, text, self._session.draft.conditions)

    def _problems(self, text: str) -> tuple[str, str]:
        """Why the remedy cannot be used, and why it cannot be saved as data."""
        if not text:
            return "Pick a remedy from the list, or type one.", ""
        try:
            for spec in REMEDIES.expand(text):
                if self._session.labels:
                    Pipeline(self._session.draft.preparation, spec.steps).check_labels(self._session.labels)
        except SpecError as error:
            return str(error), ""
        try:
            saved_steps(REMEDIES.parse(text))
        except SpecError as error:
            return "", str(error)
        return "", ""

    def _apply(self) -> None:
        try:
            self._session.add_remedy(self.editor.text)
        except SpecError as error:
            self._session.report_error(error)

    def _save(self) -> None:
        if self._session.dataset is not None:
            self._saver.save(self._session.dataset, self.editor.text, self._session.draft.conditions)

    def _on_saving(self, busy: bool) -> None:
        self.save_button.setVisible(not busy)
        self.stop_button.setVisible(busy)

    def _edit(self, item: QListWidgetItem) -> None:
        self.editor.set_text(item.data(_SPEC))

    def _remove(self) -> None:
        self._session.remove_remedy(self.study.currentItem().data(_SPEC))

    def _enable_remove(self) -> None:
        disable_because(self.remove_button, "" if self.study.currentRow() >= 0 else "Select a remedy in the list.")
