"""The test options that are changed less often: seed, groups and costs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.workspace.draft import Settings

from ..session import Session
from ..widgets.asking import FormDialog
from ..widgets.basics import ElidedLabel, button, combo, disable_because, fill_combo, label, named, panel, row
from ..widgets.label_maps import ask_costs


def summary(settings: Settings, dataset: Dataset) -> str:
    return ", ".join(
        [f"seed {settings.seed}", *["groups"] * bool(dataset.group_name), *["costs"] * bool(settings.costs)]
    )


class MoreOptionsDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._costs = session, session.settings.costs
        dataset = session.dataset
        self._group_before = dataset.group_name if dataset is not None else None
        self.seed = named(QSpinBox(maximum=2**31 - 1, value=session.settings.seed), "Seed")
        self.group = combo("Group attribute", 20)
        names = [each.name for each in dataset.attributes if each.role != "class"] if dataset is not None else []
        fill_combo(self.group, [("No groups", None), *zip(names, names, strict=True)], self._group_before)
        self._costs_text = ElidedLabel()
        self._clear = button("Clear", self._clear_costs)
        set_costs = button("Set…", self._edit_costs)
        disable_because(set_costs, "" if session.labels else "The data has no class yet.")
        form = QFormLayout()
        form.addRow("&Seed", self.seed)
        form.addRow("", label("The same seed gives the same folds and the same results.", "muted"))
        form.addRow("&Group by", self.group)
        form.addRow("", label("Rows of one student or patient then stay on one side of a split.", "muted"))
        form.addRow("Costs", panel(row(self._costs_text, set_costs, self._clear, stretch=self._costs_text)))
        form.addRow("", label("The verdict then goes by cost, and the cost remedies use them.", "muted"))
        super().__init__(parent, "More test options", form)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._show_costs()

    def accept(self) -> None:
        self._session.change(seed=self.seed.value(), costs=self._costs)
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
