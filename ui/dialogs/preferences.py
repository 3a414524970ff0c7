"""Preferences: theme, workers and cluster."""

import os

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from imbexplorer.workspace.preferences import Preferences

from ..theme import THEMES
from ..widgets.asking import FormDialog
from ..widgets.basics import combo, fill_combo, label, named


class PreferencesDialog(FormDialog):
    help_page = "window.md#preferences"

    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        self._preferences = preferences
        self.theme = combo("Theme")
        fill_combo(self.theme, zip(("Follow the system", "Light", "Dark"), THEMES, strict=True), preferences.theme)
        self.workers = named(QSpinBox(maximum=4 * (os.cpu_count() or 1)), "Worker processes")
        self.workers.setSpecialValueText("Automatic")
        self.workers.setValue(preferences.workers)
        self.cluster = named(QLineEdit(preferences.cluster, placeholderText="tcp://host:8786"), "Cluster")
        form = QFormLayout()
        form.addRow("&Theme", self.theme)
        form.addRow("&Worker processes", self.workers)
        form.addRow("", label("Automatic follows the cores and the free memory.", "muted"))
        form.addRow("C&luster address", self.cluster)
        advice = "A Dask scheduler that you trust: your data is sent to it.\nLeave it empty to work on this computer."
        form.addRow("", label(advice, "muted"))
        super().__init__(parent, "Preferences", form)

    def accept(self) -> None:
        self._preferences.theme = self.theme.currentData()
        self._preferences.workers = self.workers.value()
        self._preferences.cluster = self.cluster.text().strip()
        self._preferences.save()
        super().accept()
