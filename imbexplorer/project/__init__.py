"""Project files: data, edits, study and results in one archive. The format is in docs/projects.md."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow

from ..core.errors import DataError, ImbexplorerError
from ..core.files import atomic_write
from ..core.version import __version__
from ..data.dataset import Dataset
from ..study.results import Results
from ..study.study import Study
from .archive import read_member
from .datasets import load_dataset, store_dataset
from .migrations import migrate
from .studies import load_results, load_study, store_results, store_study

FORMAT = "imbexplorer-project"
VERSION = 2
_MANIFEST = "project.json"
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


def save_project(project: Project, path: str | Path) -> None:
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
            "datasets": [store_dataset(archive, f"data/{n}", dataset) for n, dataset in enumerate(datasets)],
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
        archive.writestr(_MANIFEST, json.dumps(manifest, allow_nan=False), zipfile.ZIP_DEFLATED)


def open_project(path: str | Path) -> Project:
    try:
        stream = open(path, "rb")  # noqa: SIM115  An error here is about the path; a later one, about the content.
    except OSError as error:
        raise DataError(f"Cannot open {path}: {error.strerror}.") from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            manifest = json.loads(read_member(archive, _MANIFEST))
            if manifest["format"] != FORMAT:
                raise ValueError("it is another kind of archive")
            if manifest["version"] <= VERSION:
                migrate(manifest)
                datasets = [load_dataset(archive, entry, Path(path).absolute()) for entry in manifest["datasets"]]
                study = manifest["study"] and load_study(manifest["study"], datasets)
                results = manifest["results"] and load_results(archive, manifest["results"], datasets)
                others = tuple(load_results(archive, entry, datasets) for entry in manifest["other_results"])
                numbers = manifest["original"], manifest.get("test_file")
                original, test_file = (None if number is None else datasets[number] for number in numbers)
                return Project(datasets[0], study, results, dict(manifest["extra"]), others, original, test_file)
    except _SIGNS_OF_DAMAGE as error:
        raise DataError(f"{path} is damaged, or is not an imbexplorer project ({error}).") from error
    raise DataError(
        f"{path} was saved by a newer imbexplorer (project format {manifest['version']}; this one reads up to "
        f"{VERSION}). Upgrade to open it."
    )
