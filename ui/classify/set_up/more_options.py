"""The test options that are changed less often: seed, groups and costs."""

from collections.abc import Set

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from imbexplorer.core.errors import SpecError
from imbexplorer.core.settings import settings_of
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.learning.preparation import Preparation
from imbexplorer.study.study import SETTINGS
from imbexplorer.workspace.draft import Draft

from ...session import Session
from ...widgets.asking import FormDialog
from ...widgets.basics import ElidedLabel, button, combo, disable_because, fill_combo, label, panel, row
from ...widgets.label_maps import ask_costs
from ...widgets.options_form import OptionsForm, number_field
from ..questions import ASKED


def summary(draft: Draft, dataset: Dataset) -> str:
    parts = [
        f"seed {draft.settings['seed']}",
        "groups" if dataset.group_name else "",
        "related rows split" if draft.settings["split_related"] else "",
        draft.settings["costs"] and "costs",
        "questions" if any(draft.settings[name] is not None for name in ASKED) else "",
    ]
    return ", ".join(filter(None, parts))


class MoreOptionsDialog(FormDialog):
    help_page = "window.md#test-options"

    def __init__(self, parent: QWidget, session: Session, shown: Set[str]) -> None:
        """It offers every setting that is neither `shown` on the tab nor part of the preparation."""
        self._session, self._costs = session, session.draft.settings["costs"]
        placed = {*shown, *ASKED, "seed", "costs", *(setting.name for setting in settings_of(Preparation))}
        self.others = OptionsForm([setting for name, setting in SETTINGS.items() if name not in placed])
        self.others.set_values(session.draft.settings)
        dataset = session.dataset
        self._group_before = dataset.group_name if dataset is not None else None
        self.seed = number_field(SETTINGS["seed"])
        self.seed.setValue(session.draft.settings["seed"])
        self.group = combo("Group attribute", 20)
        names = [each.name for each in dataset.attributes if each.role != "class"] if dataset is not None else []
        fill_combo(self.group, [("Automatic", None), *zip(names, names, strict=True)], self._group_before)
        self._costs_text = ElidedLabel()
        self._clear = button("Clear", self._clear_costs)
        set_costs = button("Set…", self._edit_costs)
        disable_because(set_costs, "" if session.labels else "The data has no class yet.")
        form = QFormLayout()
        form.addRow("&Seed", self.seed)
        form.addRow("", label(SETTINGS["seed"].help, "muted"))
        form.addRow("&Group by", self.group)
        form.addRow("", label("Rows of one student or patient then stay on one side of a split.", "muted"))
        form.addRow("Costs", panel(row(self._costs_text, set_costs, self._clear, stretch=self._costs_text)))
        form.addRow("", label("The verdict then goes by cost, and the cost remedies use them.", "muted"))
        form.addRow(self.others)
        super().__init__(parent, "More test options", form)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._show_costs()

    def accept(self) -> None:
        try:
            self._session.change(seed=self.seed.value(), costs=self._costs, **self.others.values())
        except SpecError as error:
            self._session.report_error(error)
            return
        if (group := self.group.currentData()) != self._group_before:
            name, role = (self._group_before, "id") if group is None else (group, "group")
            self._session.apply_edit(edit_text("role", names=[name], to=role))
        super().accept()

    def _edit_costs(self) -> None:
        self._costs = ask_costs(self, self._session.labels, self._costs) or self._costs
        self._show_costs()

    def _clear_costs(self) -> None:
        self._costs = None
        self._show_costs()

    def _show_costs(self) -> None:
        mistakes = [
            f"{actual} as {other}: {cost:g}"
            for actual, line in (self._costs or {}).items()
            for other, cost in line.items()
        ]
        self._costs_text.setText("; ".join(mistakes) or "None given")
        disable_because(self._clear, "" if self._costs else "No costs are given.")
