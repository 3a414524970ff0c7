"""How the study is tested: the method, the class of interest and the data sets."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QGridLayout, QGroupBox, QRadioButton, QSpinBox

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.data.formats import READABLE
from imbexplorer.data.matching import read_like
from imbexplorer.learning.inputs import default_positive

from ..jobs import Job
from ..session import Session
from ..widgets.asking import choose_files
from ..widgets.basics import (
    ElidedLabel,
    Refresher,
    button,
    combo,
    disable_because,
    fill_combo,
    label,
    named,
    row,
    tip,
    with_tip,
)
from .data_sets import DataSetsDialog
from .more_options import MoreOptionsDialog, summary

_INDENT = 20


class TestOptions(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__("Test options")
        self._session = session
        self._reading = Job(self)
        self.methods = {
            "cv": with_tip(QRadioButton("Cross-validation"), "Stratified, with WEKA's folds for the same seed"),
            "split": with_tip(QRadioButton("Percentage split"), "Train on this share of the rows; test on the rest"),
            "test": with_tip(QRadioButton("Supplied test set"), "Train on all rows; test on another file"),
        }
        self.folds = named(QSpinBox(minimum=2, maximum=1000, suffix=" folds"), "Folds")
        self.repeats = named(QSpinBox(minimum=1, maximum=1000, suffix=" ×"), "Repeats")
        self.repeats.setToolTip("Repeating with other folds can show smaller differences")
        self.split = named(QDoubleSpinBox(minimum=1, maximum=99, decimals=0, suffix=" %"), "Percent to train on")
        self.keep_order = with_tip(
            QCheckBox("Keep the file's order"), "For data in time order: train on the first rows"
        )
        self.keep_order.clicked.connect(lambda ticked: session.change(keep_order=ticked))
        for name, field in (("folds", self.folds), ("repeats", self.repeats), ("split", self.split)):
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("100 folds") + 28)
            field.valueChanged.connect(partial(self._on_number_changed, name))
        for method, radio in self.methods.items():
            radio.toggled.connect(partial(self._on_method_toggled, method))
        self._test_name = ElidedLabel(kind="muted")
        self.class_name = combo("Class attribute", 6)
        self.class_name.setToolTip("What to predict. To cut a numeric attribute into classes, see the Preprocess tab")
        self.class_name.activated.connect(self._on_class_chosen)
        self.positive = combo("Class of interest", 6)
        self.positive.setToolTip("The class whose recall and precision lead")
        self.positive.currentIndexChanged.connect(lambda: session.change(positive=self.positive.currentData()))
        self.leak_check = QCheckBox("Leak check")
        self.leak_check.setToolTip(
            tip("Also resample before the split, as many papers do, to see how far that flatters.")
        )
        self.leak_check.clicked.connect(lambda ticked: session.change(leak_check=ticked))
        self._data_sets = button("Data sets…", self._edit_data_sets, "Run the same study on further files")
        self._more = ElidedLabel(kind="muted")
        self._lay_out()
        session.opened.connect(self._reading.cancel)
        Refresher(self, self._refresh, session.settings_changed, session.dataset_changed)
        Refresher(self, self._list_classes, session.dataset_changed)

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 6, 8, 8)
        grid.setSpacing(4)
        grid.setColumnStretch(0, 1)
        repeated, ordered, named = row(label("Repeats", "muted")), row(self.keep_order), row(self._test_name)
        for indented in (repeated, ordered, named):
            indented.setContentsMargins(_INDENT, 0, 0, 0)
        grid.addWidget(self.methods["cv"], 0, 0)
        grid.addWidget(self.folds, 0, 1)
        grid.addLayout(repeated, 1, 0)
        grid.addWidget(self.repeats, 1, 1)
        grid.addWidget(self.methods["split"], 2, 0)
        grid.addWidget(self.split, 2, 1)
        grid.addLayout(ordered, 3, 0, 1, 2)
        grid.addWidget(self.methods["test"], 4, 0)
        grid.addWidget(button("Set…", self._choose_test_file, "Choose the test file"), 4, 1)
        grid.addLayout(named, 5, 0, 1, 2)
        grid.setRowMinimumHeight(6, 4)
        classes = QFormLayout(verticalSpacing=4, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        classes.addRow("Class", self.class_name)
        classes.addRow("Of interest", self.positive)
        grid.addLayout(classes, 7, 0, 1, 2)
        grid.addLayout(row(self.leak_check, self._more, stretch=self._more), 8, 0, 1, 2)
        self._more.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        more = button("More options…", self._edit_more, "Seed, groups and costs")
        grid.addLayout(row(more, self._data_sets), 9, 0, 1, 2)

    def _refresh(self) -> None:
        settings, dataset, labels = self._session.settings, self._session.dataset, self._session.labels
        if dataset is None:
            return
        self.methods[settings.method].setChecked(True)
        for field, value in (
            (self.folds, settings.folds),
            (self.repeats, settings.repeats),
            (self.split, settings.split),
        ):
            if field.value() != value:  # Setting it again would move the cursor while the user types.
                field.blockSignals(True)
                field.setValue(round(value))
                field.blockSignals(False)
        self.keep_order.setChecked(settings.keep_order)
        self.leak_check.setChecked(settings.leak_check)
        for control in (self.folds, self.repeats):
            disable_because(control, "" if settings.method == "cv" else "For cross-validation only.")
        for control_of_split in (self.split, self.keep_order):
            disable_because(control_of_split, "" if settings.method == "split" else "For a percentage split only.")
        self._test_name.setText(f"{settings.test.name}, {len(settings.test):,} rows" if settings.test else "")
        self._test_name.setVisible(settings.test is not None)
        usual = f"{default_positive(dataset.class_counts, settings.folds_in_use)} (auto)" if labels else "none"
        items = [("automatic" if settings.more_data else usual, None), *zip(labels, labels, strict=True)]
        fill_combo(self.positive, items, settings.positive)
        disable_because(self.positive, "" if labels else "Choose a class attribute on the Preprocess tab.")
        self._data_sets.setText(f"{len(settings.more_data) + 1} data sets…" if settings.more_data else "Data sets…")
        self._more.setText(summary(settings, dataset))

    def _list_classes(self) -> None:
        if (dataset := self._session.dataset) is not None:
            names = [attribute.name for attribute in dataset.attributes if attribute.kind == "nominal"]
            unchosen = [] if dataset.class_name else [("not chosen", None)]
            fill_combo(self.class_name, [*unchosen, *zip(names, names, strict=True)], dataset.class_name)

    def _on_class_chosen(self) -> None:
        dataset, name = self._session.dataset, self.class_name.currentData()
        self._list_classes()  # It shows the new class only once the edit has succeeded.
        if dataset is not None and name not in (None, dataset.class_name):
            self._session.apply_edit(edit_text("class", name=name))

    def _on_number_changed(self, name: str, value: float) -> None:
        self._session.change(**{name: value})

    def _on_method_toggled(self, method: str, chosen: bool) -> None:
        if chosen:
            self._session.change(method=method)

    def _choose_test_file(self) -> None:
        paths = choose_files(self, self._session, "Test file", READABLE)
        if paths and (dataset := self._session.dataset) is not None:
            self._reading.run(
                partial(read_like, paths[0], dataset), self._on_test_read, message="Reading the test file…"
            )

    def _on_test_read(self, test: Dataset) -> None:
        self._session.change(test=test, method="test")

    def _edit_more(self) -> None:
        MoreOptionsDialog(self, self._session).open()

    def _edit_data_sets(self) -> None:
        DataSetsDialog(self, self._session).open()
