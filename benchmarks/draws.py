"""Small samples of large real files, each studied as a user would, with the truth taken from the remaining rows."""

import pickle
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

import imbexplorer as imb
from imbexplorer.data.dataset import Dataset
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.results import Results
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import DEFAULT_CLASSIFIERS, Study

REMEDIES = ("none", "spread:ratio=1", "smote:percent=200")
_MINORITY_SHARE = 36 / 151
_MOST_TRUTH_ROWS = 1500  # Of each class.

Kind = Literal["two classes", "three classes", "grouped", "noise"]


@dataclass(frozen=True)
class Draw:
    studied: Results  # 3 x 10-fold cross-validation of the sample.
    truth: Results | None  # Trained on the whole sample, and tested on other rows. On noise, nothing truly gains.


def draw(
    data: Dataset,
    kind: Kind,
    rows: int,
    number: int,
    classifiers: tuple[str, ...] = DEFAULT_CLASSIFIERS,
    cache_folder: Path | None = None,
) -> Draw:
    name = f"{data.name} {kind} {rows} {number}"
    sample, rest = _sample(data, kind, rows, np.random.default_rng(zlib.crc32(name.encode())))
    studies = [Study((sample,), REMEDIES, classifiers, Protocol(repeats=3))]
    if kind != "noise":
        studies.append(Study((sample,), REMEDIES, classifiers, Protocol(test=rest)))
    kept = cache_folder and cache_folder / f"{name}.pickle"
    if kept and kept.exists():
        cells = pickle.loads(kept.read_bytes())
    else:
        cells = [run_study(study, jobs=1).cells for study in studies]
        if kept:
            kept.write_bytes(pickle.dumps(cells))
    studied, *truth = map(Results, studies, cells)
    return Draw(studied, truth[0] if truth else None)


@cache
def real_file(path: Path, kind: Kind) -> Dataset:
    """A file of three classes gives two by leaving out its smallest."""
    data = imb.load(path)
    frame = data.frame[[each.name for each in data.attributes if each.used or each.role == "class"]]
    if kind != "three classes":
        classes = frame[data.class_name]
        frame = frame[classes.isin(classes.value_counts().index[:2])].reset_index(drop=True)
        frame[data.class_name] = frame[data.class_name].cat.remove_unused_categories()
    return Dataset(data.name, frame, data.class_name)


def _sample(data: Dataset, kind: Kind, rows: int, rng: np.random.Generator) -> tuple[Dataset, Dataset]:
    classes = data.frame[data.class_name]
    shares = classes.value_counts(normalize=True, ascending=True)
    if kind != "three classes":
        shares[:] = _MINORITY_SHARE, 1 - _MINORITY_SHARE
    drawn, left = [], []
    for label, share in shares.items():
        members, size = rng.permutation(np.flatnonzero(classes == label)), round(share * rows)
        drawn += list(members[:size])
        left += list(members[size:][:_MOST_TRUTH_ROWS])
    sample, rest = (data.frame.iloc[places].reset_index(drop=True) for places in (rng.permutation(drawn), left))
    if kind == "noise":
        sample[data.class_name] = sample[data.class_name].array[rng.permutation(len(sample))]
    if kind == "grouped":
        grouped = replace(data, frame=_with_visits(sample, rng), roles={"person": "group"})
        return grouped, replace(data, frame=rest.assign(person=-1.0 - np.arange(len(rest))))
    return replace(data, frame=sample), replace(data, frame=rest)


def _with_visits(people: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """One to five rows for each person, whose numbers differ by a tenth of their SD."""
    person = np.repeat(np.arange(len(people)), rng.integers(1, 6, len(people)))
    visits = people.iloc[person].reset_index(drop=True)
    for name in visits.select_dtypes("number"):
        visits[name] += rng.normal(0, 0.1 * people[name].std(), len(visits))
    return visits.assign(person=person.astype(float))
