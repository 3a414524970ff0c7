"""Everything that is open: the data with its history, the study's settings and the runs so far."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.archives import expansion_problem
from ..core.errors import DataError, ImbexplorerError
from ..core.files import same_file
from ..core.wording import listed
from ..data.formats import PROJECT_SUFFIX
from ..study.study import Study
from .draft import Draft
from .history import History, replay_size

if TYPE_CHECKING:
    from ..data.dataset import Dataset
    from ..data.samples import Sample
    from ..project import Project
    from ..study.results import Results


@dataclass(frozen=True)
class Run:
    """One press of Start."""

    results: Results
    started: datetime | None = None  # Not known for results that `imbx` saved.

    @property
    def heading(self) -> str:
        study = self.results.study
        return f"{listed(list(study.by_name), 2)}: {study.protocol}, seed {study.seed}"

    @property
    def title(self) -> str:
        study = self.results.study
        when = "Saved"
        if self.started:
            when = self.started.strftime("%H:%M" if self.started.date() == date.today() else "%d %b")
        method = str(study.protocol).replace("cross-validation", "CV")
        return f"{when}  {len(study.remedies)} × {len(study.classifiers)}, {method}"

    @property
    def description(self) -> str:
        study = self.results.study
        lists = {
            "Remedies": [study.name_of(text).title for text in study.remedies],
            "Classifiers": [study.name_of(text).title for text in study.classifiers],
            "Edits": list(study.datasets[0].edits),
        }
        return "\n".join([self.heading, *(f"{name}: {listed(specs, 8)}" for name, specs in lists.items() if specs)])

    def without_removed(self, current: Dataset) -> Run | None:
        """Less the attributes that have been removed since. None if its results rest on anything that was."""
        from ..data.removed import remains_of

        study = self.results.study
        then = study.datasets[0]
        if (remains := remains_of(then, current)) is then:
            return self
        grouped_by_content = not then.group_name and any(c.holdout.groups is not None for c in self.results.cells)
        if remains is None or grouped_by_content or not set(study.named_attributes.values()) <= set(remains.frame):
            return None
        return replace(
            self, results=replace(self.results, study=replace(study, datasets=(remains, *study.datasets[1:])))
        )

    def continues(self, earlier: Run) -> bool:
        """Whether this run holds every cell of `earlier`, on the same rows, so that it can take its place."""
        mine, theirs = self.results.study, earlier.results.study
        same_test = theirs.datasets == mine.datasets and mine == replace(
            theirs, remedies=mine.remedies, classifiers=mine.classifiers, questions=mine.questions
        )
        return same_test and {cell.key for cell in earlier.results.cells} <= {cell.key for cell in self.results.cells}


@dataclass(frozen=True)
class Workspace:
    """Immutable, so that it can be saved in the background while the user goes on."""

    history: History
    draft: Draft = field(default_factory=Draft)
    runs: tuple[Run, ...] = ()
    shown: int = -1  # The place in `runs` of the one on view.
    project_path: Path | None = None
    revision: str | None = None  # Of the file at `project_path`, when it was opened or last saved.

    @classmethod
    def from_file(cls, path: Path, **overrides: Any) -> Workspace:
        """Read a data file or a project."""
        if path.suffix.lower() == PROJECT_SUFFIX:
            return cls._from_project(path)
        from ..data.io.reading import read

        return cls(History((read(path, **overrides),)))

    @classmethod
    def from_files(cls, paths: Sequence[Path]) -> Workspace:
        first, *others = read_all(paths)
        return cls(History((first,)), Draft(more_data=tuple(others)))

    @classmethod
    def from_sample(cls, sample: Sample) -> Workspace:
        work = cls.from_file(sample.path)
        remedies = work.draft.remedies.only(sample.remedies)
        classifiers = work.draft.classifiers.only(sample.classifiers)
        return replace(work, draft=Draft(remedies, classifiers))

    @classmethod
    def _from_project(cls, path: Path) -> Workspace:
        from ..project import open_project

        project = open_project(path)
        draft = Draft() if project.study is None else Draft.of(project.study)
        if project.test_file is not None:
            draft = replace(draft, test=project.test_file)
        try:
            undone = [str(edit) for edit in project.extra.get("undone", ())]
            if "settings" in project.extra:
                draft = draft.with_json(project.extra["settings"])
            runs, shown = _runs_of(project)
        except (LookupError, TypeError, ValueError, AttributeError, ImbexplorerError) as error:
            raise DataError(f"{path} is damaged: its study settings cannot be read.") from error
        history = _history_of(project, undone, runs, path.stat().st_size)
        return cls(history, draft, runs, shown, path.absolute(), project.revision)

    def save(self, path: Path, *, keep_removed: bool = False, overwrite: bool = False) -> str:
        """Write a project file, and return its revision. Without `overwrite`, newer work in its own file is safe."""
        from ..project import save_project

        def check() -> None:
            if not overwrite and self.is_outdated(path):
                raise DataError(f"{path} has changed since you opened or saved it. Save your work under another name.")

        work = self if keep_removed else self.without_removed()
        return save_project(work.as_project(), path, keep_removed=keep_removed, last_check=check)

    def is_outdated(self, path: Path) -> bool:
        """Whether `path` is this work's project, and something else has been saved there since."""
        from ..project.revisions import differs_on_disk

        is_own = self.project_path is not None and same_file(path, self.project_path)
        return is_own and differs_on_disk(path, self.revision)

    def without_removed(self) -> Workspace:
        """Without the steps of Undo and Redo, and the runs, that hold what has been removed from the data."""
        from ..data.edits.catalogue import quoted_values
        from ..data.edits.lineage import steps_of
        from ..data.removed import remains_of

        states, position = self.history.states, self.history.position
        first = 0 if remains_of(states[0], self.dataset) is states[0] else position
        redo = takewhile(lambda state: not any(map(quoted_values, steps_of(state.edits[-1:]))), states[position + 1 :])
        history = History((*states[first : position + 1], *redo), position - first)
        remains = {place: run.without_removed(self.dataset) for place, run in enumerate(self.runs)}
        runs = {place: run for place, run in remains.items() if run is not None}
        shown = list(runs).index(self.shown) if self.shown in runs else len(runs) - 1
        return replace(self, history=history, runs=tuple(runs.values()), shown=shown)

    def as_project(self) -> Project:
        from ..project import Project

        try:
            study = self.draft.study(self.dataset)
        except ImbexplorerError:  # An unfinished study still has data sets to keep.
            study = Study((self.dataset, *self.draft.more_data))
        started = [run.started and run.started.isoformat() for run in self.runs]
        extra = {
            "settings": self.draft.to_json(),
            "started": started,
            "shown": self.shown,
            "undone": self.history.undone,
        }
        others = tuple(run.results for place, run in enumerate(self.runs) if place != self.shown)
        original = self.history.states[0] if self.history.can_undo else None
        return Project(self.dataset, study, self.results, extra, others, original, self.draft.test)

    @property
    def dataset(self) -> Dataset:
        return self.history.current

    @property
    def results(self) -> Results | None:
        return self.runs[self.shown].results if self.runs else None

    @property
    def name(self) -> str:
        """The open file's name."""
        source = self.dataset.source
        path = self.project_path or (source.path if source else None)
        return path.name if path else self.dataset.name

    def with_history(self, history: History) -> Workspace:
        return replace(self, history=history, draft=self.draft.suited_to(history.current))

    def with_more_data(self, datasets: Sequence[Dataset]) -> Workspace:
        """Files that are in the study already are not added again."""
        new = tuple(each for each in datasets if not (each.source and self.is_source(each.source.path)))
        return replace(self, draft=replace(self.draft, more_data=self.draft.more_data + new))

    def starting(self, run: Run) -> Workspace:
        return replace(self, runs=(*self.runs, run), shown=len(self.runs))

    def with_progress(self, results: Results) -> Workspace:
        return replace(self, runs=(*self.runs[:-1], replace(self.runs[-1], results=results)))

    def finishing(self) -> Workspace:
        """The last run stays if it has a result, in the place of the runs that it continues."""
        *earlier, last = self.runs
        return self._keeping(
            [run for run in earlier if not last.continues(run)] + [last] if last.results.cells else earlier
        )

    def replacing_results(self, old: Results, new: Results) -> Workspace:
        return replace(self, runs=tuple(replace(run, results=new) if run.results is old else run for run in self.runs))

    def renaming(self, names: Mapping[str, str]) -> Workspace:
        """With the user's names for methods of the run on view, there and in the runs to come."""
        runs = list(self.runs)
        results = runs[self.shown].results.renamed(names)
        runs[self.shown] = replace(runs[self.shown], results=results)
        taken = results.study.names
        kept = {
            text: name for text, name in self.draft.names.items() if text not in names and name not in taken.values()
        }
        return replace(self, runs=tuple(runs), draft=replace(self.draft, names=kept | dict(taken)))

    @property
    def set_up_differs(self) -> bool:
        """Whether Start would now give other results than those on view."""
        if self.results is None:
            return False
        try:
            return self.draft.study(self.dataset) != self.results.study
        except ImbexplorerError:
            return False

    def without_run(self, place: int) -> Workspace:
        return self._keeping([*self.runs[:place], *self.runs[place + 1 :]])

    def differs_from(self, saved: Workspace | None) -> bool:
        """Whether closing would lose edits or results. Ticks and numbers alone count only in a project."""
        if saved is None or self.dataset is not saved.dataset:
            return True
        if any(run not in saved.runs for run in self.runs):
            return True
        return self.project_path is not None and self.draft != saved.draft

    def is_source(self, path: Path) -> bool:
        """Whether any of the open data was read from `path`."""
        datasets = (self.dataset, self.draft.test, *self.draft.more_data)
        sources = [dataset.source.path for dataset in datasets if dataset is not None and dataset.source]
        return any(same_file(source, path) for source in sources)

    @property
    def stale_note(self) -> str:
        """Which data the results on view belong to, if that is no longer the open data."""
        if self.results is None:
            return ""
        then, now = self.results.study.datasets[0], self.dataset
        if then is now or (then.edits, then.source, then.frame.shape) == (now.edits, now.source, now.frame.shape):
            return ""
        from ..data.edits.catalogue import describe_edit

        state = f"after “{describe_edit(then.edits[-1])}”" if then.edits else "as it was opened"
        size = f"{len(then):,} rows, {len(then.attributes):,} attributes, class {then.class_name}"
        return f"These results belong to {then.name} {state} ({size}). The data has been changed since."

    def _keeping(self, runs: list[Run]) -> Workspace:
        on_view = self.runs[self.shown]
        shown = next((place for place, run in enumerate(runs) if run is on_view), len(runs) - 1)
        return replace(self, runs=tuple(runs), shown=shown)


def _history_of(project: Project, undone: list[str], runs: Sequence[Run], file_size: int) -> History:
    """All the edits are one step of Undo if repeating them would take more memory than a file of this size may."""
    original, last = project.original, project.dataset
    with suppress(ImbexplorerError):
        size = replay_size(last, undone)
        size += 0 if original is None else replay_size(original, last.edits[len(original.edits) : -1])
        if not expansion_problem(file_size, size):
            studied = [run.results.study.datasets[0] for run in runs]
            return History.replayed(original, last, studied).with_undone(undone)
    return History((last,)) if original is None or original is last else History((original, last), 1)


def _runs_of(project: Project) -> tuple[tuple[Run, ...], int]:
    """In the order in which they ran, and the place of the one on view."""
    results = list(project.other_results)
    shown = range(len(results) + 1)[project.extra.get("shown", -1)] if project.results else len(results) - 1
    if project.results:
        results.insert(shown, project.results)
    started = [text and datetime.fromisoformat(text) for text in project.extra.get("started", [None] * len(results))]
    return tuple(Run(*pair) for pair in zip(results, started, strict=True)), shown


def read_all(paths: Sequence[Path]) -> list[Dataset]:
    """Data sets for one study, from files and the data files in folders. Each must have a class."""
    from ..data.io.reading import data_files, read

    datasets = [read(file) for path in paths for file in (data_files(path) if path.is_dir() else [path])]
    if not datasets:
        raise DataError(f"There are no data files in {paths[0]}.")
    for dataset in datasets:
        if dataset.class_name is None:
            raise DataError(f"{dataset.name} has no class attribute. Open it alone, choose one, and save it as ARFF.")
    return datasets
