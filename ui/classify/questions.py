"""The analyst's questions. All but time apply to the results on view at once, with no new run."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPushButton, QWidget

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.core.settings import Setting
from imbexplorer.study.questions import QUESTIONS, Questions, attributes_for
from imbexplorer.study.results import Results
from imbexplorer.study.study import SETTINGS

from ..jobs import Job
from ..session import Session
from ..widgets.asking import FormDialog
from ..widgets.basics import column, combo, fill_combo, label, named, show_text

ASKED = (*QUESTIONS, "time")
_HELP_WIDTH = 560


class QuestionsButton(QPushButton):
    def __init__(self, session: Session) -> None:
        super().__init__("Questions…")
        self._session, self._reading = session, Job(self)
        self.setToolTip("How many rows you can check, the class's real share, money, subgroups and time")
        self.clicked.connect(self._ask)
        session.opened.connect(self._reading.cancel)

    def _ask(self) -> None:
        dialog = QuestionsDialog(self, self._session)
        dialog.accepted.connect(self._reread)
        dialog.open()

    def _reread(self) -> None:
        from imbexplorer.study.reading import reread

        results, asked = self._session.results, {name: self._session.draft.settings[name] for name in QUESTIONS}
        if results is not None and results.study.questions != Questions(**asked):
            self._reading.run(partial(reread, results, asked), partial(self._on_read, results))

    def _on_read(self, before: Results, results: Results) -> None:
        if work := self._session.work:
            self._session.update(work.replacing_results(before, results))


class QuestionsDialog(FormDialog):
    help_page = "questions.md"

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self.fields = {name: self._field(SETTINGS[name]) for name in ASKED}
        self.problem = label(kind="warning", wrap=True)
        self.problem.hide()
        form = QFormLayout(verticalSpacing=3, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, field in self.fields.items():
            meaning = label(SETTINGS[name].help, "muted", wrap=True)
            meaning.setContentsMargins(0, 0, 0, 8)
            meaning.setFixedWidth(_HELP_WIDTH)
            meaning.setFixedHeight(meaning.heightForWidth(_HELP_WIDTH))
            form.addRow(SETTINGS[name].title, field)
            form.addRow("", meaning)
        opening = label("Fill in any of these. Only Time needs a new run.")
        super().__init__(parent, "Questions", column(opening, form, self.problem, None))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def _field(self, setting: Setting) -> QLineEdit | QComboBox:
        dataset, value = self._session.dataset, self._session.draft.settings[setting.name]
        if setting.attribute_kinds:
            names = [] if dataset is None else attributes_for(setting, dataset)
            chooser = combo(setting.title, 20)
            fill_combo(chooser, [("None", None), *zip(names, names, strict=True)], value)
            return chooser
        text = "" if value is None else setting.field_text(value)
        return named(QLineEdit(text, placeholderText=setting.default_text()), setting.title)

    def accept(self) -> None:
        try:
            values = {name: self._value(name) for name in ASKED}
            Questions(**{name: values[name] for name in QUESTIONS})
        except ImbexplorerError as error:
            show_text(self.problem, str(error))
            return
        self._session.change(**values)
        super().accept()

    def _value(self, name: str) -> Any:
        field = self.fields[name]
        return field.currentData() if isinstance(field, QComboBox) else SETTINGS[name].checked(field.text() or None)
