"""The options of one remedy or classifier: a form and, as in WEKA, a line of text that says the same."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QScrollArea, QWidget

from imbexplorer.core.entries import Entry, Shape
from imbexplorer.core.errors import ImbexplorerError, SpecError
from imbexplorer.core.specs import Catalogue, lists_tuned, step_text
from imbexplorer.pipeline.weka_wrappers import is_wrapper
from imbexplorer.workspace.manual import entry_address

from ...widgets.asking import FormDialog
from ...widgets.basics import button, column, combo, disable_because, fill_combo, label, named, panel, row, set_kind
from ...widgets.options_form import OptionsForm

_ADVICE = "To compare or tune several values, list them in a field: 100, 200, 400."


class SpecDialog(FormDialog):
    def __init__(
        self, parent: QWidget, catalogue: Catalogue[Any], spec: str, labels: Sequence[str], shape: Shape | None = None
    ) -> None:
        self._catalogue, self._labels, self._shape = catalogue, labels, shape
        self._entries: list[Entry] = []
        self.forms: list[OptionsForm] = []
        self.keep_both = False
        self.check_wrapper: Callable[[str], object] = catalogue.expand  # For a WEKA line that holds a remedy too.
        self.line = named(QLineEdit(spec), "Options line")
        self._steps = QScrollArea(widgetResizable=True)
        self._steps.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._outcome = label(wrap=True)
        self._lines = QFormLayout()
        self._lines.addRow("Options &line", self.line)
        self.tune = button("Tune instead", self._tune_lists, "One result, with the best value chosen in each fold")
        content = column(
            self._steps, self._lines, row(self._outcome, self.tune, stretch=self._outcome), stretch=self._steps
        )
        super().__init__(parent, f"{catalogue.noun.capitalize()} options", content)
        self._add = button("Add as another", self._keep_both, "Keep the present settings in the list too")
        self.buttons.addButton(self._add, self.buttons.ButtonRole.ActionRole)
        self.line.textEdited.connect(self._on_line_edited)
        self._on_line_edited(spec)
        steps = self._steps.widget()
        self.resize(480, min(steps.heightForWidth(440) if steps else 0, 460) + 135)
        next((control for form in self.forms for control in form.controls.values()), self.line).setFocus()

    @property
    def spec(self) -> str:
        return self.line.text().strip()

    def _keep_both(self) -> None:
        self.keep_both = True
        self.accept()

    def _tune_lists(self) -> None:
        steps = self._catalogue.fields(self.spec)
        self.line.setText("+".join(step_text(entry, lists_tuned(entry, given)) for entry, given in steps))
        self._on_line_edited(self.spec)

    def _on_line_edited(self, text: str) -> None:
        try:
            steps = self._catalogue.fields(text)
        except SpecError:
            steps = []
        if steps and [entry for entry, _ in steps] != self._entries:
            self._entries, self.forms = [entry for entry, _ in steps], []
            self.help_page = entry_address(self._entries[0])
            self._steps.setWidget(panel(column(*map(self._step_layout, self._entries), None)))
        for form, (_, given) in zip(self.forms, steps, strict=False):
            form.set_fields(given)
        self._check()

    def _step_layout(self, entry: Entry) -> QLayout:
        self.forms.append(form := OptionsForm(entry.settable, entry.exclusive, self._labels, self._shape))
        form.changed.connect(self._on_form_changed)
        layout = column(label(entry.title, "heading", scale=1.1), label(entry.use_when, "muted", wrap=True), form)
        layout.setContentsMargins(0, 0, 0, 8)
        return layout

    def _on_form_changed(self) -> None:
        steps = zip(self._entries, self.forms, strict=True)
        self.line.setText("+".join(step_text(entry, form.fields()) for entry, form in steps))
        self._check()

    def _check(self) -> None:
        problem, settings, wrapper = "", 0, is_wrapper(self.spec)
        try:
            if wrapper:
                self.check_wrapper(self.spec)
            else:
                settings = len(self._catalogue.expand(self.spec))
        except ImbexplorerError as error:
            problem = str(error)
        advice = _ADVICE if any(form.controls for form in self.forms) else ""
        advice = "This ticks the remedy and the classifier that the line describes." if wrapper else advice
        self._steps.setEnabled(not wrapper)
        self._outcome.setText(problem or (f"This compares {settings} settings." if settings > 1 else advice))
        self.tune.setVisible(settings > 1)
        set_kind(self._outcome, "error" if problem else "muted")
        disable_because(self.ok, problem)
        disable_because(self._add, problem)


class LibraryClassDialog(SpecDialog):
    """Picks a class of scikit-learn, imbalanced-learn or a boosting library."""

    def __init__(self, parent: QWidget, catalogue: Catalogue[Any], labels: Sequence[str]) -> None:
        paths = sorted(catalogue.paths, key=lambda path: path.rpartition(".")[2].lower())
        super().__init__(parent, catalogue, paths[0], labels)
        self.setWindowTitle(f"Add a {catalogue.noun} from a library")
        self._add.hide()
        self.classes = combo("Class")
        named_paths = [(f"{path.rpartition('.')[2]} ({path.partition('.')[0]})", path) for path in paths]
        fill_combo(self.classes, named_paths, paths[0])
        self._lines.insertRow(0, "&Class", self.classes)
        self.classes.currentIndexChanged.connect(self._on_picked)
        self.setTabOrder(self.classes, self.line)
        self.classes.setFocus()
        self.resize(620, 340)

    def _on_picked(self) -> None:
        self.line.setText(self.classes.currentData())
        self._on_line_edited(self.spec)
