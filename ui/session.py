"""The state that the tabs share. They read it, ask it for changes, and redraw on its signals."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.data.formats import MODEL_SUFFIX
from imbexplorer.study.study import CellKey
from imbexplorer.workspace.draft import Draft
from imbexplorer.workspace.history import History
from imbexplorer.workspace.preferences import Preferences
from imbexplorer.workspace.workspace import Workspace

from .jobs import Failed, Job, activity, run_once

if TYPE_CHECKING:
    from imbexplorer.core.entries import Shape
    from imbexplorer.data.dataset import Dataset
    from imbexplorer.study.results import Cell, Results

LOG = logging.getLogger("imbexplorer")


class Session(QObject):
    """Holds one immutable `Workspace`, and replaces it on every change."""

    opened = Signal()  # Other work took the place of what was open. The signals below follow.
    dataset_changed = Signal()  # Also by undo and redo.
    draft_changed = Signal()
    results_changed = Signal()  # Also as cells finish, and when another run is picked.
    selection_changed = Signal()
    work_changed = Signal()  # Any of the above but the selection; also a save.
    theme_changed = Signal()
    logged = Signal(str)
    failed = Signal(object)
    model_requested = Signal(Path)  # A saved model is shown beside the work, not in its place.
    tab_requested = Signal(str)  # Emit "Classify", say, to bring that tab to the front.

    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self.work: Workspace | None = None
        self.saved: Workspace | None = None  # As it was opened or last saved.
        self.log_lines: deque[str] = deque(maxlen=5000)
        self.writes_under_way = 0
        self.may_discard: Callable[[], bool] = lambda: True  # The window asks the user here.
        self._blank_draft = Draft()
        self._selected: CellKey | None = None
        self._suggested: CellKey | None = None
        self._opening, self._editing = Job(self), Job(self)
        self._edits: deque[tuple[str, Failed | None]] = deque()
        activity().failed.connect(self.report_error)

    @property
    def dataset(self) -> Dataset | None:
        return self.work.dataset if self.work else None

    @property
    def history(self) -> History | None:
        return self.work.history if self.work else None

    @property
    def labels(self) -> list[str]:
        """The classes that have rows, in declared order."""
        return [label for label, rows in self.work.dataset.class_counts.items() if rows] if self.work else []

    @property
    def shape(self) -> Shape | None:
        from imbexplorer.learning.inputs import shape_of

        return shape_of(self.work.dataset) if self.work else None

    @property
    def draft(self) -> Draft:
        return self.work.draft if self.work else self._blank_draft

    @property
    def results(self) -> Results | None:
        """The run on view. It may be unfinished, and belong to earlier data: see `stale_note`."""
        return self.work.results if self.work else None

    @property
    def stale_note(self) -> str:
        """A sentence to show beside the results if the data was edited after they were made; else empty."""
        return self.work.stale_note if self.work else ""

    @property
    def cell(self) -> Cell | None:
        """The selected cell; failing that the suggested one, the first that succeeded or the first."""
        if self.results is None:
            return None
        chosen = [cell for key in (self._selected, self._suggested) for cell in self.results.cells if cell.key == key]
        return next(iter((*chosen, *self.results.succeeded, *self.results.cells)), None)

    @property
    def unsaved(self) -> bool:
        return self.work is not None and self.work.differs_from(self.saved)

    def open(self, path: str | Path, **overrides: Any) -> None:
        """Open a data file or project, asking first about unsaved work. If it fails, what was open stays."""
        if Path(path).suffix.lower() == MODEL_SUFFIX:
            self.model_requested.emit(Path(path))
            return
        self.load(partial(Workspace.from_file, Path(path), **overrides), Path(path).name, recent=Path(path))

    def load(self, read: Callable[[], Workspace], name: str, *, recent: Path | None = None, tab: str = "") -> None:
        """Open what `read` returns, on `tab` or else where there is most to see."""
        if self.may_discard():
            self._opening.run(
                partial(_ready, read), partial(self._on_read, self.dataset, recent, tab), message=f"Opening {name}…"
            )

    def adopt(self, work: Workspace | None, *, saved: bool = True) -> None:
        """Put `work` in the place of what is open, without asking."""
        self._cancel_edits()
        self.work, self.saved = work, work if saved else None
        self._selected = self._suggested = None
        for signal in (self.opened, self.dataset_changed, self.draft_changed, self.results_changed):
            signal.emit()
        self.selection_changed.emit()
        self.work_changed.emit()

    def update(self, work: Workspace) -> None:
        """Go on with a changed copy of `self.work`."""
        before, cell, self.work = self.work, self.cell, work
        if before is None or work.history != before.history:
            self.dataset_changed.emit()
        if before is None or work.draft != before.draft:
            self.draft_changed.emit()
        if before is None or (work.runs, work.shown) != (before.runs, before.shown):
            self.results_changed.emit()
        if self.cell is not cell:
            self.selection_changed.emit()
        self.work_changed.emit()

    def apply_edit(self, spec: str, failed: Failed | None = None) -> None:
        """Apply an edit off the GUI thread, as one step of undo. Edits asked for meanwhile follow in order."""
        self._edits.append((spec, failed))
        if not self._editing.busy:
            self._apply_next_edit()

    def undo(self) -> None:
        if self.history is not None:
            self.go_to(self.history.position - (not self._editing.busy))

    def redo(self) -> None:
        if self.history is not None:
            self.go_to(self.history.position + 1)

    def go_to(self, position: int) -> None:
        """Undo or redo up to `history.states[position]`."""
        self._cancel_edits()
        if self.work is not None:
            self.update(self.work.with_history(self.work.history.at(position)))

    def change(self, **changes: Any) -> None:
        """Change fields or settings of the draft, such as `remedies=` or `positive=`."""
        if self.work is not None:
            self.update(replace(self.work, draft=self.draft.changed(**changes)))

    def add_remedy(self, spec: str) -> None:
        """Tick `spec` in the study's list, `draft.remedies.chosen`. Raises SpecError if it is not valid."""
        self.change(remedies=self.draft.remedies.adding(spec))
        self.log(f"Added {self.draft.remedies.title(spec)} to the study.")

    def remove_remedy(self, spec: str) -> None:
        self.change(remedies=self.draft.remedies.removing(spec))

    def select(self, key: CellKey) -> None:
        if key != self._selected:
            self._selected = key
            self.selection_changed.emit()

    def forget_selection(self) -> None:
        """So that a new run opens on the cell that its verdict recommends."""
        self._selected = self._suggested = None

    def suggest(self, key: CellKey) -> None:
        """The cell to show while the user has selected none."""
        before, self._suggested = self.cell, key
        if self.cell is not before:
            self.selection_changed.emit()

    def write(self, path: Path, write: Callable[[Path], object], then: Callable[[], object] = lambda: None) -> None:
        """Call `write(path)` off the GUI thread. The window does not close before it has ended."""

        def on_written(_: object) -> None:
            self.writes_under_way -= 1
            self.log(f"Saved {path}.")
            then()

        def on_failed(error: Exception) -> None:
            self.writes_under_way -= 1
            self.report_error(error)

        self.writes_under_way += 1
        run_once(self, partial(write, path), on_written, on_failed, f"Saving {path.name}…")

    def log(self, text: str) -> None:
        """Show `text` in the status bar, and keep it in the Log."""
        LOG.info("%s", text)
        self.log_lines.append(f"{time.strftime('%H:%M:%S')}  {text}")
        self.logged.emit(text)

    def report_error(self, error: BaseException) -> None:
        """Show an ImbexplorerError's message; anything else is a bug, and gets a dialog with the details."""
        if isinstance(error, ImbexplorerError):
            self.log(str(error))
        else:
            LOG.error("Unexpected error", exc_info=error)
            self.log(f"Unexpected error: {error!r}")
        self.failed.emit(error)

    def _on_read(self, given_up: Dataset | None, recent: Path | None, tab: str, work: Workspace) -> None:
        if self.dataset is not given_up and not self.may_discard():  # It was edited while the file was read.
            return
        if recent is not None:
            self.preferences.remember(recent)
            self.preferences.folders["open"] = str(recent.absolute().parent)
        self.tab_requested.emit(tab or ("Classify" if work.runs else "Preprocess"))
        self.adopt(work)
        self.log(f"Opened {work.name}: {len(work.dataset):,} rows, {len(work.dataset.attributes):,} attributes.")

    def _apply_next_edit(self) -> None:
        if self._edits and self.work is not None:
            spec, failed = self._edits.popleft()
            edit = partial(_edited, self.work.dataset, spec)
            self._editing.run(edit, self._on_edited, partial(self._on_edit_failed, failed), "Editing the data…")

    def _on_edited(self, outcome: tuple[Dataset, str]) -> None:
        dataset, description = outcome
        if self.work is not None and dataset is not self.work.dataset:
            self.update(self.work.with_history(self.work.history.adding(dataset)))
            self.log(description)
        if not self._editing.busy:
            self._apply_next_edit()

    def _on_edit_failed(self, failed: Failed | None, error: Exception) -> None:
        self._edits.clear()
        (failed or self.report_error)(error)

    def _cancel_edits(self) -> None:
        self._edits.clear()
        self._editing.cancel()


def _ready(read: Callable[[], Workspace]) -> Workspace:
    work = read()
    _fill_caches(work.dataset)
    return work


def _edited(dataset: Dataset, spec: str) -> tuple[Dataset, str]:
    from imbexplorer.data.edits.catalogue import apply_edit, describe_edit

    edited = apply_edit(dataset, spec)
    _fill_caches(edited)
    return edited, describe_edit(spec)


def _fill_caches(dataset: Dataset) -> None:
    """So that widgets can read these without working on the GUI thread."""
    _ = dataset.attributes, dataset.class_counts
