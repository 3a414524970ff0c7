"""From a study to a list to act on, in seconds through Python, `imbx` and the window; and labelling a million rows.

Python's times start with the data in memory, and the window's with it open. Those of `imbx` are of the whole process.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import pandas as pd

import imbexplorer as imb
from imbexplorer.evaluation.verdict import verdicts
from imbexplorer.reports.tables.answers import answer_tables
from imbexplorer.study.results import Results

from . import synthetic, window
from .measure import once
from .peers import IMBX, Bench, Rows, cell_flags

T = TypeVar("T")

COLUMNS = ("Step", "Rows", "Python", "imbx", "Window", *window.COLUMNS[2:])
MILLION_COLUMNS = ("Saved model", "Opening it", "A million rows in Python", "imbx predict, CSV to CSV")
STUDIES = {  # The later steps use the last one's results.
    "auto, on half of the rows": (("none",), ("auto",), {"split": 50}),
    "Tuned logistic, on half of the rows": (("none",), ("logistic:c=tune[10,0.1,1000]",), {"split": 50}),
    "Five windows of time": (("none", "random-under"), ("logistic",), {"time": "Time", "folds": 5}),
    "Five folds, with intervals and verdict": (("none", "random-under"), ("logistic",), {"folds": 5}),
}
QUESTIONS = {"budget": "1%", "prevalence": "0.1%", "amount": "Amount", "by": "Region"}
_MODELS = ("logistic", "forest", "j48", "auto")


def _timed(work: Callable[[], T]) -> tuple[str, T]:
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        value = work()
    return f"{time.perf_counter() - started:.2f}", value


def _imbx(*words: object) -> str:
    return f"{once((IMBX, *map(str, words))).seconds:.2f}"


def _flags(settings: dict) -> list[str]:
    return [f"--{name}={value}" for name, value in settings.items()]


def _read(make: Callable[[], Results]) -> Results:
    results = make()
    verdicts(results)
    list(answer_tables(results))
    return results


def _in_python_and_imbx(path: Path, folder: Path) -> Iterator[tuple[str, str, str]]:
    data, project, saved = imb.load(path), folder / "study.imbx", folder / "model.imbm"
    for name, (remedies, classifiers, settings) in STUDIES.items():
        seconds, results = _timed(partial(_read, partial(imb.run, data, remedies, classifiers, **settings)))
        yield name, seconds, _imbx("run", path, *cell_flags(remedies, classifiers), *_flags(settings))
    imb.export(results, project)
    seconds, results = _timed(partial(_read, partial(imb.ask, results, **QUESTIONS)))
    asking = "run", project, *_flags(QUESTIONS)
    yield "Budget, amount, prevalence and subgroups", seconds, _imbx(*asking)
    report = folder / "report.docx"
    yield "Word report", _timed(partial(imb.export, results, report))[0], _imbx(*asking, "-o", report)
    seconds, _ = _timed(lambda: imb.train(results, "none", "logistic").save(saved))
    yield "Train and save a model", seconds, _imbx("train", project, "-c", "logistic", "-o", saved)
    seconds, model = _timed(partial(imb.load_model, saved))
    yield "Open the model", seconds, _imbx("show", saved)
    seconds, _ = _timed(partial(model.predict, path, explain=True, top=1000))
    labelling = "predict", saved, path, "-o"
    top = _imbx(*labelling, folder / "top.csv", "--explain", "--top", 1000)
    yield "Label, with reasons for the top 1,000", seconds, top
    sheet = folder / "list.pdf"
    yield "List to print", _timed(partial(model.save_list, data, sheet))[0], _imbx(*labelling, sheet)


def _files(bench: Bench) -> Iterator[tuple[int, Path]]:
    """The fraud data with a region, and a sample of it."""
    frame = synthetic.fraud()
    frame.insert(1, "Region", pd.qcut(frame["V28"], 4, labels=["north", "east", "south", "west"]))
    small = pd.concat([frame[frame["Class"] == label].sample(n, random_state=0) for label, n in ((0, 900), (1, 100))])
    for rows in (small.sort_index(), frame):
        imb.save(rows, path := bench.scratch / f"synthetic-regions-{len(rows)}.csv")
        yield len(rows), path


def workflow(bench: Bench) -> Rows:
    for rows, path in _files(bench):
        folders = [bench.scratch / f"{way}-{rows}" for way in ("window", "scripts")]
        for folder in folders:
            folder.mkdir()
        clicked = {step: rest for step, *rest in window.tour("workflow", path, folders[0])}
        for step, *seconds in _in_python_and_imbx(path, folders[1]):
            yield step, f"{rows:,}", *seconds, *clicked[step]


def million(bench: Bench) -> Rows:
    """The models are trained on a fifth of the fraud data."""
    training, new = synthetic.fraud(0.2), synthetic.fraud(3.52, seed=1).head(1_000_000).drop(columns="Class")
    new_file, saved = bench.scratch / "synthetic-million.csv", bench.scratch / "million.imbm"
    imb.save(new, new_file)
    for classifier in _MODELS:
        results = imb.run(training, "none", classifier, split=20)
        _timed(lambda results=results, name=classifier: imb.train(results, "none", name).save(saved))
        opening, model = _timed(partial(imb.load_model, saved))
        in_python, _ = _timed(partial(model.predict, new))
        yield classifier, opening, in_python, _imbx("predict", saved, new_file, "-o", bench.scratch / "labelled.csv")
