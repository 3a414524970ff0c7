"""A remedy being set up: its steps, the form of one step, and the options line that says it all."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu, QPushButton, QScrollArea, QWidget

from imbexplorer.core.entries import Shape
from imbexplorer.core.errors import SpecError
from imbexplorer.core.specs import step_text
from imbexplorer.pipeline.catalogues import REMEDIES
from imbexplorer.remedies.base import Remedy
from imbexplorer.workspace.manual import entry_address

from ..widgets.basics import button, column, disable_because, label, panel, row, show_text, tip
from ..widgets.options_form import OptionsForm

_MOST_STEPS_IN_VIEW = 4


class RemedyEditor(QWidget):
    """The line is what counts. The form follows it whenever it can be read, and rewrites it when edited."""

    changed = Signal()
    step_shown = Signal(str)  # The name of the remedy in the form.

    def __init__(self) -> None:
        super().__init__()
        self._steps: list[tuple[Remedy, dict[str, str]]] = []
        self._current = 0
        self._labels: Sequence[str] = ()
        self._shape: Shape | None = None
        self._in_form: tuple[Remedy, Sequence[str], Shape | None] | None = None
        self.line = QLineEdit()
        self.line.setAccessibleName("Options line")
        self.line.setToolTip(
            tip("The remedy as imbx takes it. Type a chain with +, a list as percent=[100,200], or a WEKA line.")
        )
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps of the chain")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_button = QPushButton("Add step")
        self.add_button.setToolTip(tip("Chain another remedy after this one"))
        self.add_button.setMenu(self._step_menu())
        self.earlier_button = button("Earlier", partial(self._move, -1), "Run this step earlier", "quiet")
        self.later_button = button("Later", partial(self._move, 1), "Run this step later", "quiet")
        self.remove_button = button("Remove", self._remove, "Take this step out of the chain", "quiet")
        self.title, self.advice = label("", "heading", wrap=True, scale=1.15), label(wrap=True)
        self.method = label("", "muted", wrap=True)
        self.form = OptionsForm()
        content = panel(column(self.title, self.advice, self.form, self.method, None), 2)
        content.setProperty("kind", "clear")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        tools = row(self.add_button, None, self.earlier_button, self.later_button, self.remove_button)
        self.setLayout(column(self.line, self.steps, tools, scroll, stretch=scroll))
        self.line.textEdited.connect(self._on_typed)
        self.steps.currentRowChanged.connect(self._on_step_picked)
        self.form.changed.connect(self._on_form_changed)

    @property
    def help_page(self) -> str:
        return entry_address(self._steps[self._current][0]) if self._steps else ""

    @property
    def text(self) -> str:
        return self.line.text().strip()

    def set_text(self, text: str) -> None:
        self.line.setText(text)
        self._current = 0
        self._on_typed()

    def set_data(self, labels: Sequence[str], shape: Shape | None) -> None:
        self._labels, self._shape = labels, shape
        self._show()

    def use(self, name: str) -> None:
        """Put a remedy, with its defaults, in the place of the current step."""
        self._steps[self._current] = REMEDIES[name], {}
        self._rewrite()

    def _step_menu(self) -> QMenu:
        menu = QMenu(self)
        families: dict[str, QMenu] = {}
        for remedy in REMEDIES:
            if remedy.capabilities:  # Doing nothing is no step.
                if remedy.family not in families:
                    families[remedy.family] = menu.addMenu(remedy.family)
                families[remedy.family].addAction(remedy.title, partial(self._add, remedy))
        return menu

    def _add(self, remedy: Remedy) -> None:
        self._steps = [*(step for step in self._steps if step[0].capabilities), (remedy, {})]
        self._current = len(self._steps) - 1
        self._rewrite()

    def _remove(self) -> None:
        del self._steps[self._current]
        self._rewrite()

    def _move(self, by: int) -> None:
        self._steps.insert(self._current + by, self._steps.pop(self._current))
        self._current += by
        self._rewrite()

    def _on_typed(self) -> None:
        try:
            self._steps = REMEDIES.fields(self.text)
        except SpecError:
            pass  # Half typed; the tab says what is wrong.
        else:
            self._show()
        self.changed.emit()

    def _on_step_picked(self, place: int) -> None:
        if place >= 0:
            self._current = place
            self._show_step()

    def _on_form_changed(self) -> None:
        self._steps[self._current] = self._steps[self._current][0], self.form.fields()
        self._rewrite()

    def _rewrite(self) -> None:
        self.line.setText("+".join(step_text(*step) for step in self._steps))
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        self._current = min(self._current, len(self._steps) - 1)
        blocked = self.steps.blockSignals(True)
        self.steps.clear()
        self.steps.addItems([f"{place}.  {remedy.title}" for place, (remedy, _) in enumerate(self._steps, 1)])
        self.steps.setCurrentRow(self._current)
        self.steps.blockSignals(blocked)
        self.steps.setFixedHeight(min(len(self._steps), _MOST_STEPS_IN_VIEW) * self.steps.sizeHintForRow(0) + 6)
        for control in (self.steps, self.earlier_button, self.later_button, self.remove_button):
            control.setVisible(len(self._steps) > 1)
        self._show_step()

    def _show_step(self) -> None:
        remedy, fields = self._steps[self._current]
        if self._in_form != (remedy, self._labels, self._shape):
            self._in_form = remedy, self._labels, self._shape
            self.form.set_options(remedy.options, remedy.exclusive, self._labels, self._shape)
        if self.form.fields() != fields:  # Or the field being typed in would be rewritten.
            self.form.set_fields(fields)
        self.title.setText(remedy.title)
        self.advice.setText(f"Use it when: {remedy.use_when[0].lower()}{remedy.use_when[1:]}")
        show_text(self.method, "\n\n".join(filter(None, [remedy.method, remedy.paper])))
        disable_because(self.earlier_button, "" if self._current else "This is the first step.")
        disable_because(self.later_button, "" if self._current < len(self._steps) - 1 else "This is the last step.")
        self.step_shown.emit(remedy.name)
