"""The dialog that gives the shown run's remedies and classifiers the user's own names."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QScrollArea, QWidget

from imbexplorer.core.errors import StudyError

from ..session import Session
from ..widgets.asking import FormDialog
from ..widgets.basics import column, label, named, panel, show_text


class RenameDialog(FormDialog):
    help_page = "window.md#read-the-results"

    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.results is not None
        self._session, study = session, session.results.study
        self.fields: dict[str, QLineEdit] = {}
        form = QFormLayout()
        for text, method in {**study.remedy_methods, **study.classifier_methods}.items():
            own = method.name.title
            self.fields[text] = named(QLineEdit(study.names.get(text, ""), placeholderText=own), own)
            form.addRow(label(own), self.fields[text])
        names = QScrollArea(widgetResizable=True)
        names.setWidget(panel(form))
        self.problem = label("", "error", wrap=True)
        self.problem.hide()
        advice = label("Tables, figures and reports use these names. Nothing is computed again.", "muted")
        super().__init__(parent, "Rename", column(advice, names, self.problem, stretch=names))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def accept(self) -> None:
        try:
            if work := self._session.work:
                self._session.update(work.renaming({text: field.text() for text, field in self.fields.items()}))
        except StudyError as error:
            show_text(self.problem, str(error))
        else:
            super().accept()
