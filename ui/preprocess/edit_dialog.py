"""The form of one edit, which shows what the edit would do before it is applied."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.core.options import Option
from imbexplorer.core.wording import listed
from imbexplorer.data.dataset import Attribute, Dataset
from imbexplorer.data.edits.attribute_edits import names_in
from imbexplorer.data.edits.catalogue import Edit, edit_text
from imbexplorer.data.profile.summary import edit_preview, facts_text

from ..jobs import Job, report_if_bug
from ..widgets.asking import FormDialog
from ..widgets.basics import column, label, set_kind
from ..widgets.options_form import OptionsForm
from ..widgets.ticks import Ticks

_MOST_OFFERED = 5000


class EditDialog(FormDialog):
    """`given` holds the values that are settled already: the attributes to edit."""

    help_page = "preparing-data.md#edits"

    def __init__(
        self, parent: QWidget, dataset: Dataset, edit: Edit, given: Mapping[str, Any], current: Attribute | None
    ) -> None:
        self._dataset, self._edit, self._given = dataset, edit, given
        self._labels: list[str] = []
        if "name" in given and dataset.attribute(given["name"]).kind == "nominal":
            self._labels = dataset.frame[given["name"]].cat.categories[:_MOST_OFFERED].tolist()
        self.ticks = Ticks(f"Labels to {edit.name}", self._labels if edit.ticked_labels else ())
        settled = {*given, edit.ticked_labels}
        self.form = OptionsForm([self._field(option, current) for option in edit.options if option.name not in settled])
        self.outcome = label(wrap=True)
        self.outcome.setMinimumHeight(4 * self.outcome.fontMetrics().lineSpacing())
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        heading = edit.title + (f": {listed(names_in(given))}" if given else "")
        texts = label(heading, "heading", wrap=True), label(edit.use_when, "muted", wrap=True)
        super().__init__(parent, edit.title, column(*texts, self.ticks, self.form, self.outcome), "Apply")
        self.setMinimumWidth(480)
        self.ticks.setVisible(bool(edit.ticked_labels))
        typed = (name for name, control in self.form.controls.items() if isinstance(control, QLineEdit))
        self.form.show_automatic({n: edit.placeholders.get(n, "") for n in typed if edit.option(n).default is None})
        self._job = Job(self)
        self.form.changed.connect(self._preview)
        self.ticks.itemChanged.connect(self._preview)
        (self.ticks if edit.ticked_labels else next(iter(self.form.controls.values()), self.ok)).setFocus()
        self._preview()

    def spec(self) -> str:
        return edit_text(self._edit.name, **self._values())

    def _field(self, option: Option, current: Attribute | None) -> Option:
        if option.name == "name":
            names = tuple(attribute.name for attribute in self._dataset.attributes)
            return replace(option, kind="label", choices=names, default=current.name if current else names[0])
        if option.name == "label" and self._labels:
            return replace(option, kind="label", choices=tuple(self._labels), default=self._labels[0])
        if option.kind == "names":
            help_text = option.help.split(" as [")[0].rstrip(".")
            return replace(option, kind="text", help=f"{help_text}. Put commas between several.")
        return option

    def _values(self) -> dict[str, Any]:
        values = self.form.values()
        for name, text in values.items():
            if self._edit.option(name).kind == "names" and text is not None:
                values[name] = [part.strip() for part in text.split(",") if part.strip()] or None
        if self._edit.ticked_labels:
            values[self._edit.ticked_labels] = self.ticks.ticked or None
        return {**values, **self._given}

    def _preview(self) -> None:
        self._job.cancel()
        try:
            values = self._values()
        except ImbexplorerError as error:
            self._on_failed(error)
            return
        lacking = [option.title.lower() for option in self._edit.lacking(values)]
        self.ok.setEnabled(not lacking)
        if lacking:
            advice = f"Give the {listed(lacking)} to see the result."
            self._show("muted", advice)
            if name := values.get("name"):
                self._job.run(partial(facts_text, self._dataset, name), lambda f: self._show("muted", f"{f}\n{advice}"))
        else:
            self._job.run(partial(edit_preview, self._dataset, self.spec()), partial(self._show, ""), self._on_failed)

    def _on_failed(self, error: Exception) -> None:
        self.ok.setEnabled(False)
        self._show("error", str(error))
        report_if_bug(error)

    def _show(self, kind: str, text: str) -> None:
        set_kind(self.outcome, kind)
        self.outcome.setText(text)
