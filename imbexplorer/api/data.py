"""Loading, describing, resampling and saving data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from ..core.errors import DataError
from ..core.options import suggestion
from ..core.outputs import Output
from ..data.dataset import Dataset
from ..data.formats import PROJECT_SUFFIX, UnreadableFile
from ..data.given_frames import as_given, extended_index, frame_of, is_pair, remembering
from ..data.io.reading import data_files, from_frame, read, read_with
from ..data.numerals import label_text
from ..data.roles import check_default_class

Data: TypeAlias = "Dataset | ResampledData | pd.DataFrame | tuple[Any, Any] | str | os.PathLike[str]"
Specs: TypeAlias = "str | Iterable[str]"


@dataclass(frozen=True, eq=False)
class ResampledData:
    """A data set whose `frame` has the index and types of the DataFrame that it was made from."""

    frame: pd.DataFrame
    rows: Dataset

    @property
    def class_name(self) -> str | None:
        return self.rows.class_name

    @property
    def class_counts(self) -> dict[str, int]:
        return self.rows.class_counts

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Resampling:
    dataset: ResampledData
    before: dict[str, int]  # Rows per class.
    after: dict[str, int]
    notes: tuple[str, ...]


def load(data: Data, *, class_name: str | None = None, edits: Specs = (), **overrides: Any) -> Dataset:
    """Read a data set, and edit it.

    Parameters
    ----------
    data : path, DataFrame, (X, y) or data set
        A data file or project; a DataFrame; or features and labels as arrays or pandas objects.
    class_name : str, optional
        The attribute to predict. By default it is guessed.
    edits : str or list of str
        Edit specs, applied in order; `imbx list edits` shows them.
    **overrides
        Corrections to the reader's guesses, such as separator, decimal, header, missing, nominal, dates and sheet.

    Returns
    -------
    A data set, with `frame`, `class_name` and `class_counts`.

    Examples
    --------
    >>> students = imb.load("grades.csv", edits=["drop:names=[G1,G2]", "cut:name=G3,at=10"])
    """
    from ..data.edits.catalogue import apply_edit, choose_class

    dataset = as_read = _dataset(data, overrides)
    if class_name is not None and (edits := listed_specs(edits)):
        try:
            dataset = choose_class(dataset, str(class_name))
        except UnreadableFile:
            raise
        except DataError:
            pass  # Some edits depend on the class, and some are what makes it.
    for edit in listed_specs(edits):
        dataset = apply_edit(dataset, edit)
    if class_name is not None:
        return choose_class(dataset, str(class_name))
    if is_data_file(data):
        check_default_class(as_read, dataset)
    return dataset


def _dataset(data: Data, overrides: dict[str, Any]) -> Dataset:
    if isinstance(data, Dataset | ResampledData):
        return data if isinstance(data, Dataset) else data.rows
    if isinstance(data, pd.DataFrame):
        return remembering(from_frame(data), data)
    if is_pair(data):
        frame = frame_of(*data)
        classes = frame.astype({frame.columns[-1]: "category"})  # Given as labels, they are classes however many.
        return remembering(from_frame(classes, class_name=frame.columns[-1]), frame)
    if not isinstance(data, str | os.PathLike):
        raise DataError(f"Expected a path, a DataFrame or a pair (X, y), not {type(data).__name__}.")
    if is_project(data):
        from ..project import open_project

        return open_project(Path(data)).dataset
    return read_with(Path(data), overrides, like={})


def sample(name: str) -> Dataset:
    """One of the data sets that come with imbexplorer.

    Parameters
    ----------
    name : "course", "fraud", "credit" or "glass"
        The first two are synthetic.

    Examples
    --------
    >>> imb.sample("course").class_counts
    """
    from ..data.samples import SAMPLES

    paths = {each.name: each.path for each in SAMPLES}
    if name not in paths:
        raise DataError(f"There is no sample '{name}'. {suggestion(name, paths)}")
    return read(paths[name])


def info(data: Data, *, class_name: str | None = None) -> dict[str, Any]:
    """Rows, class counts, attributes and findings, as `imbx info --json` gives them.

    Parameters
    ----------
    data, class_name
        As for `load`.

    Examples
    --------
    >>> imb.info("students.csv")["findings"]
    """
    from ..data.profile.health import describe_with_findings

    return describe_with_findings(load(data, class_name=class_name))


def save(data: Data, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a data set.

    Parameters
    ----------
    data
        As for `load`.
    path : path
        Its suffix picks the format: .arff, .csv, .tsv, .xlsx or .parquet.
    overwrite : bool
        Without it, only what `save` wrote there before is replaced, and never the file that the data came from.

    Examples
    --------
    >>> imb.save(imb.load("students.csv", edits="drop-duplicates"), "clean.arff")
    """
    from ..data.io.writing import write

    dataset = load(data)
    Output(Path(path), "data", dataset.files, overwrite).write(partial(write, dataset))


def resample(
    data: Data,
    remedy: Any,
    *,
    class_name: str | None = None,
    positive: Any = None,
    seed: int = 1,
    shuffle: bool = False,
    provenance: bool = False,
) -> Resampling:
    """Resample all rows. Do not evaluate on the outcome: `run` resamples inside each training fold instead.

    Parameters
    ----------
    data, class_name
        As for `load`.
    remedy : str or sampler
        A spec, such as "smote:percent=200", or an imbalanced-learn sampler.
    positive : label, optional
        The class of interest. It does not change the rows: to grow a class of your choice, write "smote:class=LABEL".
    seed : int
        The same seed gives the same rows.
    shuffle : bool
        Put the rows in random order.
    provenance : bool
        Add columns with each row's origin and parents.

    Returns
    -------
    An object with `dataset`, the rows per class `before` and `after`, and `notes`. In `dataset.frame`, real rows and
    their copies keep a DataFrame's index labels, and columns keep their types.

    Examples
    --------
    >>> balanced = imb.resample(frame, "smote").dataset.frame
    """
    from ..learning.threads import compute
    from ..pipeline import resampling

    dataset, label = load(data, class_name=class_name), label_of(positive)
    done = compute(
        partial(resampling.resample, dataset, remedy, seed=seed, positive=label, shuffle=shuffle, provenance=provenance)
    )
    rows = done.dataset
    if rows.given is not None:
        rows = replace(rows, given=replace(rows.given, index=extended_index(rows.given.index, done.positions)))
    return Resampling(ResampledData(as_given(rows), rows), done.before, done.after, done.notes)


def is_project(data: object) -> bool:
    return isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == PROJECT_SUFFIX


def is_data_file(data: object) -> bool:
    return isinstance(data, str | os.PathLike) and not is_project(data)


def each_data_set(data: Data | Sequence[Data]) -> list[Data]:
    """A folder stands for the data files in it."""
    found: list[Data] = []
    for each in data if isinstance(data, list | tuple) and not is_pair(data) else [data]:
        if not (isinstance(each, str | os.PathLike) and Path(each).is_dir()):
            found.append(each)
        elif files := data_files(Path(each)):
            found += files
        else:
            raise DataError(f"There are no data files in the folder {each}.")
    return found


def listed_specs(specs: Specs) -> tuple[str, ...]:
    return (specs,) if isinstance(specs, str) else tuple(specs)


def label_of(value: object) -> str | None:
    """A class given as a number or boolean, as its label."""
    return None if value is None else label_text(value)
