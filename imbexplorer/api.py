"""The functions behind `import imbexplorer`. The command line calls the same ones."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from .core.errors import DataError, StudyError
from .core.options import suggestion
from .core.outputs import Output
from .data.dataset import Dataset, files_of
from .data.formats import PROJECT_SUFFIX
from .data.io.reading import data_files, from_frame, read

if TYPE_CHECKING:
    from .pipeline.resampling import Resampled
    from .study.results import Results
    from .study.study import Study

# Each function imports what only it needs, which keeps `imbx info` quick.
Data: TypeAlias = "Dataset | pd.DataFrame | str | os.PathLike[str]"
Specs: TypeAlias = "str | Iterable[str]"


def load(data: Data, *, class_name: str | None = None, edits: Specs = (), **overrides: Any) -> Dataset:
    """A data set from a file, a project or a DataFrame, after `edits`. `overrides` correct the reader."""
    from .data.edits.catalogue import apply_edit, choose_class

    if isinstance(data, Dataset):
        dataset = data
    elif isinstance(data, pd.DataFrame):
        dataset = from_frame(data)
    elif not isinstance(data, str | os.PathLike):
        raise DataError(f"Expected a path, a DataFrame or a Dataset, not {type(data).__name__}.")
    elif is_project(data):
        from .project import open_project

        dataset = open_project(Path(data)).dataset
    else:
        dataset = read(Path(data), **overrides)
    if class_name is not None and (edits := _listed(edits)):
        with suppress(DataError):  # Some edits depend on the class, and some are what makes it.
            dataset = choose_class(dataset, str(class_name))
    for edit in _listed(edits):
        dataset = apply_edit(dataset, edit)
    return dataset if class_name is None else choose_class(dataset, str(class_name))


def sample(name: str) -> Dataset:
    """One of the data sets that come with imbexplorer: course, fraud, credit or glass."""
    from .data.samples import SAMPLES

    paths = {each.name: each.path for each in SAMPLES}
    if name not in paths:
        raise DataError(f"There is no sample '{name}'. {suggestion(name, paths)}")
    return read(paths[name])


def info(data: Data, *, class_name: str | None = None) -> dict[str, Any]:
    """Rows, class counts and attributes, as `imbx info --json` gives them."""
    from .data.profile.summary import describe

    return describe(load(data, class_name=class_name))


def save(data: Data, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a data set in the format that the suffix names.

    Without `overwrite` it replaces only what `save` wrote there before, and never the file that the data came from.
    """
    from .data.io.writing import write

    dataset = load(data)
    Output(Path(path), "data", dataset.files, overwrite).write(partial(write, dataset))


def resample(
    data: Data,
    remedy: str,
    *,
    class_name: str | None = None,
    positive: str | None = None,
    seed: int = 1,
    shuffle: bool = False,
    provenance: bool = False,
) -> Resampled:
    """Resample all rows. Do not evaluate on the outcome: `run` resamples inside each training fold instead."""
    from .pipeline import resampling

    dataset, label = load(data, class_name=class_name), _label(positive)
    return resampling.resample(dataset, remedy, seed=seed, positive=label, shuffle=shuffle, provenance=provenance)


def make_study(
    data: Data | Sequence[Data],
    remedies: Specs | None = None,
    classifiers: Specs | None = None,
    *,
    class_name: str | None = None,
    test: Data | None = None,
    group: str | None = None,
    **settings: Any,
) -> Study:
    from .data.edits.catalogue import set_role
    from .study.study import BASELINE, DEFAULT_CLASSIFIERS, Study

    datasets = [load(each, class_name=class_name) for each in each_data_set(data)]
    if group is not None:
        datasets = [set_role(dataset, [group], "group") for dataset in datasets]
    return Study.create(
        settings,
        None if test is None or not datasets else _like(test, datasets[0]),
        datasets=tuple(datasets),
        remedies=(BASELINE,) if remedies is None else _listed(remedies),
        classifiers=DEFAULT_CLASSIFIERS if classifiers is None else _listed(classifiers),
    )


def run(
    data: Data | Sequence[Data],
    remedies: Specs | None = None,
    classifiers: Specs | None = None,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    **settings: Any,
) -> Results:
    """Evaluate every remedy with every classifier, or rerun a project.

    Settings: class_name, positive, folds, repeats, seed, split, keep_order, test, group, leak_check, costs, impute,
    scale and select, as for `imbx run`.
    """
    from .study.runner import run_study

    if is_project(data) and remedies is None and classifiers is None and not settings:
        study = saved_study(Path(str(data)))
    else:
        study = make_study(data, remedies, classifiers, **settings)
    return run_study(study, jobs=jobs, cluster=cluster)


def scores(results: Results) -> pd.DataFrame:
    """One row per cell, with every metric."""
    from .reports.tables.summary import summary_table

    return summary_table(results, full=True).frame()


def verdict(results: Results) -> str | None:
    """Whether any remedy beat doing nothing, in plain words. None without a `none` cell to compare with."""
    from .evaluation.verdict import verdicts

    return "\n\n".join(each.text for each in verdicts(results)) or None


def export(results: Results, path: str | Path, *, overwrite: bool = False) -> None:
    """Save a report, tables, a figure or a project; the suffix picks which.

    Without `overwrite` it replaces only results exported there before, and never one of the study's own files.
    """
    inputs = files_of(*results.study.datasets, results.study.protocol.test)
    Output(Path(path), "results", inputs, overwrite).write(partial(write_results, results))


def write_results(results: Results, path: Path) -> None:
    if is_project(path):
        from .project import Project, save_project

        save_project(Project(results.study.datasets[0], results.study, results), path)
    else:
        from .reports import export as exporting

        exporting.export(results, path)


def open_results(path: str | Path) -> Results:
    """The results in a project file, without recomputing them."""
    from .project import open_project

    if (results := open_project(path).results) is None:
        raise StudyError(f"{path} holds no results yet.")
    return results


def predict(train: Data, new: Data, remedy: str, classifier: str | None = None, **settings: Any) -> pd.DataFrame:
    """Train on all of `train`; return `new` with the predicted label and a score for each class."""
    return labelled(make_study(train, remedy, classifier or (), **settings), new).frame


def labelled(study: Study, new: Data) -> Dataset:
    from .study import prediction

    if len(study.cells) > 1:
        raise StudyError(f"Predicting takes one data set, remedy and classifier, but these make {len(study.cells)}.")
    return prediction.predict(study, study.cells[0], _like(new, study.datasets[0]))


def saved_study(path: Path) -> Study:
    """The study behind a project's results, or else the one that was set up in it."""
    from .project import open_project

    project = open_project(path)
    if (study := project.results.study if project.results else project.study) is None:
        raise StudyError(f"{path} holds no study yet. Name remedies or classifiers to run on its data.")
    return study


def is_project(data: object) -> bool:
    return isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == PROJECT_SUFFIX


def each_data_set(data: Data | Sequence[Data]) -> list[Data]:
    """A folder stands for the data files in it."""
    found: list[Data] = []
    for each in data if isinstance(data, list | tuple) else [data]:
        if not (isinstance(each, str | os.PathLike) and Path(each).is_dir()):
            found.append(each)
        elif files := data_files(Path(each)):
            found += files
        else:
            raise DataError(f"There are no data files in the folder {each}.")
    return found


def _like(data: Data, train: Dataset) -> Dataset:
    from .data.matching import read_like

    return read_like(Path(data), train) if isinstance(data, str | os.PathLike) and not is_project(data) else load(data)


def _listed(specs: Specs) -> tuple[str, ...]:
    return (specs,) if isinstance(specs, str) else tuple(specs)


def _label(value: object) -> str | None:
    return None if value is None else str(value)
