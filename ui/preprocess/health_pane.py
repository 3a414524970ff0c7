"""Health findings with their fixes, and what reading the file changed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollArea

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.edits.catalogue import describe_edit
from imbexplorer.data.profile.health import Finding, findings

from ..jobs import Job
from ..session import Session
from ..widgets.basics import LabelKind, Refresher, button, column, label, panel, row

_MOST_NOTES = 30


class HealthPane(QScrollArea):
    help_page = "preparing-data.md#health-findings"

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Health findings")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session, self._job = session, Job(self)
        self._checked: tuple[Dataset | None, int] = (None, 0)
        self.texts: list[str] = []
        Refresher(self, self._refresh, session.dataset_changed, session.draft_changed)

    def _refresh(self) -> None:
        dataset, folds = self._session.dataset, self._session.draft.conditions.folds
        if (dataset, folds) == self._checked:
            return
        self._checked = dataset, folds
        self._job.cancel()
        self._fill([self._line("Checking…", "muted")])
        if dataset is not None:
            self._job.run(partial(findings, dataset, folds), partial(self._show, dataset))

    def _show(self, dataset: Dataset, found: list[Finding]) -> None:
        lines = []
        for finding in found:
            lines.append(line := self._line(finding.text, "warning"))
            if finding.fix is not None:
                fix = partial(self._fix, dataset, finding.fix)
                line.addWidget(button(finding.fix_title, fix, describe_edit(finding.fix)))
        lines += [self._line(note, "info") for note in dataset.notes[:_MOST_NOTES]]
        if len(dataset.notes) > _MOST_NOTES:
            lines.append(self._line(f"imbx info lists {len(dataset.notes) - _MOST_NOTES:,} more notes.", "muted"))
        self.texts = [finding.text for finding in found] + list(dataset.notes)
        self.setAccessibleDescription(" ".join(self.texts[:_MOST_NOTES]))
        self._fill(lines or [self._line("Nothing found that would distort a study.", "good")])

    def _fix(self, dataset: Dataset, spec: str) -> None:
        if dataset is self._session.dataset:
            self._session.apply_edit(spec)

    def _line(self, text: str, kind: LabelKind) -> QHBoxLayout:
        words = label(text, kind, wrap=True)
        return row(words, stretch=words)

    def _fill(self, lines: list[QHBoxLayout]) -> None:
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        content = panel(column(*lines, None))
        content.setProperty("kind", "clear")
        self.setWidget(content)
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
