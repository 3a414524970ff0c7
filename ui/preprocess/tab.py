"""The Preprocess tab: look at the data, choose the class, and edit."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from imbexplorer.core.wording import counted
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.profile.summary import Facts, attribute_facts

from ..jobs import Job
from ..session import Session
from ..widgets.actions import menu_button
from ..widgets.basics import (
    ElidedLabel,
    Refresher,
    button,
    card,
    column,
    disable_because,
    label,
    named,
    panel,
    row,
    splitter,
    tip,
)
from .attribute_list import AttributeList
from .commands import EditCommands
from .data_table import DataTable
from .health_pane import HealthPane
from .histograms import AllHistograms, SelectedAttribute
from .preview import change_reading
from .sidebar import ClassPane, HistoryPane, PreparationPane


class PreprocessTab(QWidget):
    help_page = "preparing-data.md"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, Job(self)
        self.size_line, self.read_as = label(kind="heading"), ElidedLabel(kind="muted")
        self.change = button("Change…", self._change_reading, "Read the file again with other settings", "quiet")
        self.attributes = AttributeList()
        self.commands = commands = EditCommands(self, session, self.attributes)
        self.shares = QCheckBox("Percent of each class")
        self.shares.setToolTip(tip("In histograms, scale every class to 100%, so that a rare one can be seen."))
        self.selected, self.health = SelectedAttribute(session, self.shares), HealthPane(session)
        self.data, self.histograms = DataTable(session), AllHistograms(session, self.shares)
        self.classes = ClassPane(session, commands.cut)
        self.history, self.preparation = HistoryPane(session), PreparationPane(session)

        listing = card("Attributes", column(self.attributes, commands.attribute_bar(), stretch=self.attributes))
        cards = [(card("Selected attribute", column(self.selected)), 370), (card("Health", column(self.health)), 170)]
        details = splitter("details", cards, vertical=True)
        self.views = named(QTabWidget(), "Views of the data")
        overview = splitter("overview", [(listing, 520), (details, 521)])
        for page, title in ((overview, "Attributes"), (self.data, "Data"), (self.histograms, "Visualize all")):
            self.views.addTab(holder := panel(column(page)), title)
            holder.setContentsMargins(0, 8, 0, 0)
        self.views.setCornerWidget(panel(row(self.shares, menu_button("Edit rows", *commands.row_actions))))
        history = card("History", column(self.history))
        side = column(
            card("Class", column(self.classes)),
            history,
            card("Inside each training fold", column(self.preparation)),
            stretch=history,
        )
        main = column(row(self.size_line, self.read_as, self.change, stretch=self.read_as), self.views)
        self.setLayout(column(splitter("sidebar", [(panel(main), 980), (panel(side), 276)])))
        self.setContentsMargins(8, 8, 8, 8)

        self.attributes.current_changed.connect(self.selected.show_attribute)
        self.views.currentChanged.connect(
            lambda page: disable_because(self.shares, "This view has no histogram." if page == 1 else "")
        )
        self.histograms.picked.connect(self._on_histogram_picked)
        session.opened.connect(self.attributes.forget)
        Refresher(self, self._refresh, session.dataset_changed)

    def _refresh(self) -> None:
        dataset = self._session.dataset
        self._job.cancel()
        self.attributes.show_dataset(dataset)
        if dataset is None:
            return
        weighted = ", weighted" if dataset.weights is not None else ""
        self.size_line.setText(
            f"{counted(len(dataset), 'row')}{weighted}, {counted(len(dataset.attributes), 'attribute')}"
        )
        source = dataset.source
        relation = f"relation {dataset.relation}" if dataset.relation not in ("", dataset.name) else ""
        self.read_as.setText("  ·  ".join(filter(None, [dataset.name, source.guessed if source else "", relation])))
        disable_because(self.change, "" if source else "This data was not read from a file.")
        self._job.run(partial(attribute_facts, dataset), partial(self._on_facts, dataset))

    def _on_facts(self, dataset: Dataset, facts: dict[str, Facts]) -> None:
        if dataset is self._session.dataset:
            self.attributes.show_facts(facts)

    def _on_histogram_picked(self, name: str) -> None:
        self.attributes.select(name)
        self.views.setCurrentIndex(0)

    def _change_reading(self) -> None:
        if self._session.dataset is not None and (source := self._session.dataset.source):
            change_reading(self, self._session, source.path, source.overrides, source.understood.get("sheets", ()))
