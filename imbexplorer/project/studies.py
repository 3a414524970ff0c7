"""A study and its results in a project file."""

import math
import zipfile
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np
import pyarrow as pa

from ..core.archives import ArchiveReader, LimitError
from ..core.arrays import Array
from ..core.cautions import Caution
from ..core.entries import Capability
from ..core.naming import Name
from ..data.dataset import Dataset
from ..data.formats import MAX_CLASSES
from ..learning.tuned import TunedOption
from ..study.accounts import Account
from ..study.assembly import failed_cell
from ..study.methods import Method
from ..study.reading import Reader
from ..study.results import Cell, Holdout, Results
from ..study.study import SETTINGS, CellKey, Study
from .archive import BYTES_PER_ENTRY, read_table, write_table

_BYTES_PER_CELL_KEY = 200
_MOST_REPEATED_DATA_SETS = 100


def store_study(study: Study, datasets: list[Dataset]) -> dict[str, Any]:
    return {
        "datasets": [datasets.index(dataset) for dataset in study.datasets],
        "test": None if study.protocol.test is None else datasets.index(study.protocol.test),
        "remedies": list(map(store_method, study.remedy_methods.values())),
        "classifiers": list(map(store_method, study.classifier_methods.values())),
        "settings": study.settings,
        "names": study.names,
    }


def load_study(archive: ArchiveReader, entry: dict[str, Any], datasets: list[Dataset]) -> Study:
    sizes = [len(entry[key]) for key in ("datasets", "remedies", "classifiers")]
    archive.reserve(BYTES_PER_ENTRY * sum(sizes) + _BYTES_PER_CELL_KEY * math.prod(max(1, size) for size in sizes))
    if len(entry["datasets"]) > len(datasets) + _MOST_REPEATED_DATA_SETS:
        raise ValueError("a study repeats its data sets")
    remedies, classifiers = (
        {each["text"]: _load_method(each) for each in entry[k]} for k in ("remedies", "classifiers")
    )
    return Study.create(
        entry["settings"],
        None if entry["test"] is None else datasets[entry["test"]],
        datasets=tuple(datasets[number] for number in entry["datasets"]),
        remedies=tuple(remedies),
        classifiers=tuple(classifiers),
        remedy_methods=remedies,
        classifier_methods=classifiers,
        names={text: str(name) for text, name in dict(entry["names"]).items()},
    )


def store_method(method: Method) -> dict[str, Any]:
    return {
        "text": method.text,
        "title": method.title,
        "name": method.name,
        "capabilities": sorted(method.capabilities),
        "costs": method.costs,
        "steps": list(map(asdict, method.steps)),
        "without_amount": method.without_amount,
        "amount": method.amount,
    }


def _load_method(entry: dict[str, Any]) -> Method:
    return Method(
        entry["text"],
        entry["title"],
        Name(*map(str, entry["name"])),
        frozenset(map(Capability, entry["capabilities"])),
        tuple(entry["costs"]),
        tuple(map(Account.loaded, entry["steps"])),
        without_amount=entry["without_amount"],
        amount=entry["amount"],
    )


def store_results(archive: zipfile.ZipFile, folder: str, results: Results, datasets: list[Dataset]) -> dict[str, Any]:
    every_cell = [*results.cells, *(cell.leaky for cell in results.cells if cell.leaky)]
    holdouts = list(dict.fromkeys(cell.holdout.as_tested for cell in every_cell))

    def store_cell(name: str, cell: Cell) -> dict[str, Any]:
        entry = cell.key._asdict() | {"holdout": holdouts.index(cell.holdout.as_tested), "error": cell.error}
        if cell.error is not None:
            return entry
        scores = {f"score:{label}": cell.scores[..., label].ravel() for label in range(cell.scores.shape[-1])}
        return entry | {
            "table": write_table(archive, name, {"predicted": cell.predicted.ravel(), **scores}),
            "probabilities": cell.probabilities,
            "counts_before": cell.counts_before.tolist(),
            "counts_after": cell.counts_after.tolist(),
            "notes": cell.notes,
            "seconds": cell.seconds,
            "tuned": list(map(asdict, cell.tuned)),
            "leaky": cell.leaky and store_cell(f"{name}-leaky", cell.leaky),
        }

    return {
        "study": store_study(results.study, datasets),
        "versions": results.versions,
        "holdouts": [_store_holdout(archive, f"{folder}/holdout-{n}", holdout) for n, holdout in enumerate(holdouts)],
        "cells": [store_cell(f"{folder}/cell-{n}", cell) for n, cell in enumerate(results.cells)],
    }


def load_results(archive: ArchiveReader, entry: dict[str, Any], datasets: list[Dataset]) -> Results:
    holdouts = [_load_holdout(archive, holdout) for holdout in entry["holdouts"]]

    def load_cell(cell: dict[str, Any]) -> Cell:
        key, holdout = CellKey(cell["dataset"], cell["remedy"], cell["classifier"]), holdouts[cell["holdout"]]
        if cell["error"] is not None:
            return failed_cell(key, holdout, cell["error"])
        table, classes = read_table(archive, cell["table"]), len(holdout.labels)
        scores = np.column_stack([table[f"score:{label}"].to_numpy() for label in range(classes)])
        return Cell(
            *key,
            holdout,
            _codes(table, "predicted", classes).reshape(holdout.fold.shape),
            scores.reshape(*holdout.fold.shape, classes),
            cell["probabilities"],
            np.array(cell["counts_before"], np.int64).reshape(*holdout.train_sizes.shape, classes),
            np.array(cell["counts_after"], np.int64).reshape(*holdout.train_sizes.shape, classes),
            tuple(cell["notes"]),
            cell["seconds"],
            leaky=cell["leaky"] and load_cell(cell["leaky"]),
            tuned=tuple(map(_load_tuned, cell.get("tuned", ()))),
        )

    results = Results(load_study(archive, entry["study"], datasets), versions=entry["versions"])
    results = results.adding(Reader(results.study).read(map(load_cell, entry["cells"])))
    if len(results.cells) != len(entry["cells"]):
        raise ValueError("its results do not belong to its study")
    return results


def _store_holdout(archive: zipfile.ZipFile, name: str, holdout: Holdout) -> dict[str, Any]:
    columns = {"row": holdout.positions, "actual": holdout.actual, "weight": holdout.weights, "group": holdout.groups}
    columns |= {f"fold:{repeat}": fold for repeat, fold in enumerate(holdout.fold)}
    return {
        "table": write_table(archive, name, {key: values for key, values in columns.items() if values is not None}),
        "labels": holdout.labels,
        "positive": holdout.positive,
        "majority": holdout.majority,
        "train_sizes": holdout.train_sizes.tolist(),
        "costs": None if holdout.costs is None else holdout.costs.tolist(),
        "notes": holdout.notes,
        "cautions": list(map(asdict, holdout.cautions)),
    }


def _load_holdout(archive: ArchiveReader, entry: dict[str, Any]) -> Holdout:
    table, train_sizes = read_table(archive, entry["table"]), np.array(entry["train_sizes"], np.int64)
    repeats, folds = train_sizes.shape
    classes = range(len(entry["labels"]))
    if len(classes) > 2 * MAX_CLASSES:  # A test file may bring as many again.
        raise LimitError(f"it has {len(classes):,} classes; the limit is {MAX_CLASSES:,}.")
    if "group" in table.column_names:  # Sums by group take a place for every number up to the largest.
        archive.reserve(8 * int(table["group"].to_numpy().max()))
    return Holdout(
        labels=tuple(entry["labels"]),
        positive=classes.index(entry["positive"]),
        majority=classes.index(entry["majority"]),
        positions=table["row"].to_numpy(),
        actual=_codes(table, "actual", len(classes)),
        fold=np.array([_codes(table, f"fold:{repeat}", folds) for repeat in range(repeats)]),
        train_sizes=train_sizes,
        weights=table["weight"].to_numpy() if "weight" in table.column_names else None,
        groups=table["group"].to_numpy() if "group" in table.column_names else None,
        costs=None if entry["costs"] is None else np.array(entry["costs"], float),
        notes=tuple(entry["notes"]),
        cautions=tuple(map(_load_caution, entry["cautions"])),
    )


def _load_tuned(entry: dict[str, Any]) -> TunedOption:
    option = replace(TunedOption(**entry), tried=tuple(entry["tried"]), won=tuple(entry["won"]))
    option.check()
    return option


def _load_caution(entry: dict[str, Any]) -> Caution:
    if not all(isinstance(entry[field.name], field.type) for field in fields(Caution)):  # type: ignore[arg-type]
        raise ValueError("a caution is malformed")
    if entry["without"] not in (None, "test", *SETTINGS):
        raise ValueError("a caution names an unknown option")
    return Caution(**{field.name: entry[field.name] for field in fields(Caution)})


def _codes(table: pa.Table, column: str, limit: int) -> Array:
    codes: Array = table[column].to_numpy()
    if codes.dtype.kind != "i" or codes.min() < 0 or codes.max() >= limit:
        raise ValueError(f"column {column} is out of range")
    return codes
