"""Saving the selected result as a model, and opening a saved one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from imbexplorer.data.formats import MODEL_SUFFIX
from imbexplorer.pipeline import storing
from imbexplorer.pipeline.trained import TrainedModel

from ..dialogs.messages import Notice, text_box
from ..jobs import Job, WorkerJob
from ..session import Session
from ..widgets.asking import save_as
from ..widgets.basics import button, column, disable_because, label, show_text
from .predict import predict_file


class ModelDialog(Notice):
    """A model as text, to apply to a file and, if it is newly trained, to save."""

    help_page = "models.md"

    def __init__(self, parent: QWidget, session: Session, title: str, waiting: str) -> None:
        self._session, self._window = session, parent
        self._model: TrainedModel | None = None
        self.text, self.warning = text_box("The model"), label("", "warning", wrap=True)
        super().__init__(parent, title, column(self.warning, self.text, stretch=self.text))
        self.text.setPlainText(waiting)
        self.warning.hide()
        self.save = button("Save…", self._save, "Keep it as a .imbm file, to label new rows later")
        self.apply = button("Apply to a file…", self._apply, "Label the rows of a data file")
        for each in (self.save, self.apply):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
            disable_because(each, waiting)
        self._describing = Job(self)
        self.resize(860, 560)

    def show_model(self, model: TrainedModel) -> None:
        self._describing.run(partial(_described, model), partial(self._on_described, model))

    def show_failure(self, error: Exception) -> None:
        self.reject()
        self._session.report_error(error)

    def _on_described(self, model: TrainedModel, outcome: tuple[str, str]) -> None:
        self._model, (text, disclosure) = model, outcome
        self.text.setPlainText(text)
        show_text(self.warning, disclosure)
        for each in (self.save, self.apply):
            disable_because(each, "")
        (self.save if self.save.isVisible() else self.apply).setDefault(True)

    def _save(self) -> None:
        if model := self._model:
            name = f"{model.inputs.data_name}-model"
            save_as(self, self._session, "Save model", name, [MODEL_SUFFIX], partial(storing.save_model, model))

    def _apply(self) -> None:
        if model := self._model:
            predict_file(self._window, self._session, model, f"{model.title}, trained on {model.inputs.data_name}")


def train_model(parent: QWidget, session: Session, train: Callable[[], TrainedModel]) -> None:
    dialog = ModelDialog(parent, session, "Save model", "Training on all rows… Close this window to stop.")
    job = WorkerJob(dialog)
    dialog.finished.connect(job.release)
    job.call(train, dialog.show_model, dialog.show_failure, "Training…")
    dialog.show()


def open_model(parent: QWidget, session: Session, path: Path) -> None:
    dialog = ModelDialog(parent, session, path.name, "Opening…")
    dialog.save.hide()
    Job(dialog).run(partial(storing.load_model, path), dialog.show_model, dialog.show_failure, f"Opening {path.name}…")
    dialog.show()


def _described(model: TrainedModel) -> tuple[str, str]:
    return model.describe(), storing.disclosure(model)
