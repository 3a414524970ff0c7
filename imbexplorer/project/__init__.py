"""Project files: data, edits, study and results in one archive. The format is in docs/projects.md."""

from __future__ import annotations

import json
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow

from ..core.archives import ArchiveFormat, ArchiveReader
from ..core.errors import ImbexplorerError
from ..core.files import atomic_write
from ..core.specs import MAX_EXPANSION
from ..core.version import __version__
from ..data.dataset import Dataset
from ..study.results import Results
from ..study.study import Study
from .archive import BYTES_PER_ENTRY
from .datasets import load_dataset, store_dataset
from .migrations import migrate
from .revisions import revision_of
from .sharing import shareable
from .studies import load_results, load_study, store_results, store_study

FORMAT = "imbexplorer-project"
VERSION = 2
_MANIFEST = "project.json"
_BYTES_PER_LETTER = 100
_SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, pyarrow.ArrowException),
    *(ImbexplorerError, LookupError, ValueError, TypeError, AttributeError, OverflowError),
)


@dataclass(frozen=True)
class Project:
    dataset: Dataset  # The data as it stands now. Results may belong to an earlier state, kept in their study.
    study: Study | None = None
    results: Results | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)  # JSON values: the window's choices.
    other_results: tuple[Results, ...] = ()  # The runs that were not on view.
    original: Dataset | None = None  # The data before its edits, so that they can still be undone.
    test_file: Dataset | None = None  # The one chosen in the window, even while another test method is in use.
    revision: str | None = None  # Of the file that it was opened from.


def save_project(
    project: Project,
    path: str | Path,
    *,
    keep_removed: bool = False,
    keep_paths: bool = False,
    last_check: Callable[[], object] = lambda: None,
) -> str:
    """Returns the new file's revision. `last_check` may raise, just before an old file is replaced."""
    if not keep_removed:
        project = shareable(project)
    folder = None if keep_paths else Path(os.path.abspath(path)).parent
    runs = [results for results in (project.results, *project.other_results) if results]
    studies = [study for study in (project.study, *(results.study for results in runs)) if study]
    named = [dataset for study in studies for dataset in (*study.datasets, study.protocol.test) if dataset is not None]
    named += [dataset for dataset in (project.original, project.test_file) if dataset is not None]
    datasets = list(dict.fromkeys([project.dataset, *named]))
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": __version__,
            "datasets": [store_dataset(archive, f"data/{n}", dataset, folder) for n, dataset in enumerate(datasets)],
            "study": project.study and store_study(project.study, datasets),
            "results": project.results and store_results(archive, "results", project.results, datasets),
            "other_results": [
                store_results(archive, f"results-{n}", results, datasets)
                for n, results in enumerate(project.other_results)
            ],
            "original": None if project.original is None else datasets.index(project.original),
            "test_file": None if project.test_file is None else datasets.index(project.test_file),
            "extra": dict(project.extra),
        }
        # Not compressed, so that no project that we write is past the limit for an archive.
        archive.writestr(_MANIFEST, json.dumps(manifest, allow_nan=False))
        last_check()
    return revision_of(archive)


def open_project(path: str | Path) -> Project:
    def load(archive: ArchiveReader, manifest: dict[str, Any]) -> Project:
        _reserve_for_specs(archive, manifest)
        migrate(manifest)
        datasets = [load_dataset(archive, entry, Path(path).absolute()) for entry in manifest["datasets"]]
        study = manifest["study"] and load_study(archive, manifest["study"], datasets)
        results = manifest["results"] and load_results(archive, manifest["results"], datasets)
        others = tuple(load_results(archive, entry, datasets) for entry in manifest["other_results"])
        numbers = manifest["original"], manifest.get("test_file")
        original, test_file = (None if number is None else datasets[number] for number in numbers)
        extra, revision = dict(manifest["extra"]), revision_of(archive.zip_file)
        return Project(datasets[0], study, results, extra, others, original, test_file, revision)

    return ArchiveFormat("project", FORMAT, VERSION, _MANIFEST, _SIGNS_OF_DAMAGE).read(path, load)


def _reserve_for_specs(archive: ArchiveReader, manifest: dict[str, Any]) -> None:
    """For the texts that opening parses. A list in one stands for many settings, and parsing is slow."""
    runs = [run for run in (manifest["results"], *manifest["other_results"]) if run]
    studies = [study for study in (manifest["study"], *(run["study"] for run in runs)) if study]
    ticks = manifest["extra"].get("settings", {})
    lists = [each["edits"] for each in manifest["datasets"]] + [manifest["extra"].get("undone", ())]
    for key in ("remedies", "classifiers"):
        lists += [study[key] for study in studies]
        lists += ticks[key].values() if isinstance(ticks.get(key), dict) else ()
    for text in (text for texts in lists for text in texts if isinstance(text, str)):
        settings = min(MAX_EXPANSION, math.prod(part.count(",") + 1 for part in text.split("[")[1:]))
        archive.reserve(settings * BYTES_PER_ENTRY + _BYTES_PER_LETTER * len(text))
