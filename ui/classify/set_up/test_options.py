"""How the study is tested: the method, the class of interest and the data sets."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QGroupBox, QRadioButton, QSpinBox

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import edit_text
from imbexplorer.data.formats import READABLE
from imbexplorer.data.matching import read_like
from imbexplorer.learning.inputs import default_positive
from imbexplorer.study.study import SETTINGS

from ...jobs import Job
from ...session import Session
from ...widgets.asking import choose_files
from ...widgets.basics import (
    ElidedLabel,
    Refresher,
    button,
    combo,
    disable_because,
    fill_combo,
    label,
    row,
    with_tip,
)
from ...widgets.help_links import help_button
from ...widgets.options_form import number_field
from ..questions import QuestionsButton
from .data_sets import DataSetsDialog
from .more_options import MoreOptionsDialog, summary

_INDENT = 20


class TestOptions(QGroupBox):
    help_page = "window.md#test-options"

    def __init__(self, session: Session) -> None:
        super().__init__("Test options")
        self._session = session
        self._reading = Job(self)
        self._numbers: dict[str, QSpinBox] = {}
        self._ticks: dict[str, QCheckBox] = {}
        self.methods = {
            "cv": with_tip(QRadioButton("Cross-validation"), "Stratified, with WEKA's folds for the same seed"),
            "split": with_tip(QRadioButton("Percentage split"), "Train on this share of the rows; test on the rest"),
            "test": with_tip(QRadioButton("Supplied test set"), "Train on all rows; test on another file"),
        }
        self.folds, self.repeats = self._number("folds", " folds"), self._number("repeats", " ×")
        self.split, self.keep_order = self._number("split", " %"), self._tick("keep_order")
        for method, radio in self.methods.items():
            radio.toggled.connect(partial(self._on_method_toggled, method))
        self._test_name = ElidedLabel(kind="muted")
        self.class_name = combo("Class attribute", 6)
        self.class_name.setToolTip("What to predict. To cut a numeric attribute into classes, see the Preprocess tab")
        self.class_name.activated.connect(self._on_class_chosen)
        self.positive = combo("Class of interest", 6)
        self.positive.setToolTip("The class whose recall and precision lead")
        self.positive.currentIndexChanged.connect(lambda: session.change(positive=self.positive.currentData()))
        self.leak_check = self._tick("leak_check")
        self._data_sets = button("Data sets…", self._edit_data_sets, "Run the same study on further files")
        self._more = ElidedLabel(kind="muted")
        self.questions = QuestionsButton(session)
        self._lay_out()
        session.opened.connect(self._reading.cancel)
        Refresher(self, self._refresh, session.draft_changed, session.dataset_changed)
        Refresher(self, self._list_classes, session.dataset_changed)

    def _number(self, name: str, suffix: str) -> QSpinBox:
        self._numbers[name] = field = number_field(SETTINGS[name], suffix)
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("100 folds") + 28)
        field.valueChanged.connect(partial(self._on_changed, name))
        return field

    def _tick(self, name: str) -> QCheckBox:
        self._ticks[name] = box = with_tip(QCheckBox(SETTINGS[name].title), SETTINGS[name].help)
        box.clicked.connect(lambda ticked: self._on_changed(name, ticked))
        return box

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
        meaning = help_button("the class of interest", "reading-results.md#the-class-of-interest")
        classes.addRow("Of interest", row(self.positive, meaning, stretch=self.positive))
        grid.addLayout(classes, 7, 0, 1, 2)
        grid.addLayout(row(self.leak_check, self._more, stretch=self._more), 8, 0, 1, 2)
        self._more.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        more = button("More options…", self._edit_more, "Seed, groups and costs")
        grid.addLayout(row(more, self._data_sets), 9, 0, 1, 2)
        grid.addWidget(self.questions, 10, 0, 1, 2)
        grid.setRowStretch(grid.rowCount(), 1)

    def _refresh(self) -> None:
        draft, dataset, labels = self._session.draft, self._session.dataset, self._session.labels
        if dataset is None:
            return
        self.methods[draft.method].setChecked(True)
        self.methods["cv"].setText("Cross-validation" if draft.settings["time"] is None else "Windows in time")
        for name, field in self._numbers.items():
            if field.value() != draft.settings[name]:  # Setting it again would move the cursor while the user types.
                field.blockSignals(True)
                field.setValue(round(draft.settings[name]))
                field.blockSignals(False)
        for name, box in self._ticks.items():
            box.setChecked(draft.settings[name])
        for name, control in (self._numbers | self._ticks).items():
            disable_because(control, draft.obstacle_to(name))
        self._test_name.setText(f"{draft.test.name}, {len(draft.test):,} rows" if draft.test else "")
        self._test_name.setVisible(draft.test is not None)
        usual = f"{default_positive(dataset.class_counts, draft.conditions.folds)} (automatic)" if labels else "none"
        items = [("each set's smallest" if draft.more_data else usual, None), *zip(labels, labels, strict=True)]
        fill_combo(self.positive, items, draft.settings["positive"])
        disable_because(self.positive, "" if labels else "Choose a class attribute on the Preprocess tab.")
        self._data_sets.setText(f"{len(draft.more_data) + 1} data sets…" if draft.more_data else "Data sets…")
        self._more.setText(summary(draft, dataset))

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

    def _on_changed(self, name: str, value: int) -> None:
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
        MoreOptionsDialog(self, self._session, shown={*self._numbers, *self._ticks, "positive", "tune"}).open()

    def _edit_data_sets(self) -> None:
        DataSetsDialog(self, self._session).open()
