"""Every feature of the model, in seconds on one core, on data of six shapes."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import imbexplorer as imb
from imbexplorer.api.studies import make_study
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.profile.health import findings
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.reports.export import EXPORT_SUFFIXES, save_predictions
from imbexplorer.reports.figures.gallery import VIEWS
from imbexplorer.reports.figures.style import LIGHT, figure_bytes
from imbexplorer.reports.figures.view import Selection
from imbexplorer.study.estimates import estimate_seconds
from imbexplorer.study.results import Results

from .peers import Bench, Rows
from .synthetic import shaped

SHAPES = {
    "small: 1,000 × 20": partial(shaped, 1000, 16, levels=(2, 3, 5, 8)),
    "large: 200,000 × 24": partial(shaped, 200_000, 20, levels=(2, 3, 5, 8)),
    "wide: 1,000 × 5,000": partial(shaped, 1000, 5000),
    "sparse: 5,000 × 1,000": partial(shaped, 5000, 1000, density=0.01),
    "50 classes: 10,000 × 20": partial(shaped, 10_000, 20, classes=50),
    "5,000 labels: 20,000 × 12": partial(shaped, 20_000, 10, levels=(5000, 500)),
}
COLUMNS = ("Feature", *SHAPES)
EDITS = (
    *("drop:names=x0", "rename:name=x0,to=first", "retype:names=x1,to=string", "cut:name=x0,at=0.01"),
    *("one-vs-rest:name=class,label=c1", "missing:names=class,values=c1", "drop-duplicates", "randomize", "subsample"),
    *("filter:name=class,value=c0", "set-cell:row=1,name=x0,value=1"),
)
_TOO_SLOW = 15  # Estimated seconds beyond which the estimate is shown instead.


class Estimated(Exception):
    pass


@cache
def data(shape: str) -> Dataset:
    return imb.load(SHAPES[shape]())


@cache
def results(shape: str) -> Results:
    return imb.run(
        data(shape), ["none", "random-under:percent=[30,60]"], ["naive-bayes", "tree:depth=4,sample=1000"], folds=3
    )


def row(name: str, feature: Callable[[str], object]) -> tuple[str, ...]:
    return name, *(_seconds(feature, shape) for shape in SHAPES)


def _seconds(feature: Callable[[str], object], shape: str) -> str:
    data(shape)
    started = time.perf_counter()
    try:
        feature(shape)
    except Estimated as estimate:
        return f"est. {estimate}"
    return f"{time.perf_counter() - started:.2f}"


def files(bench: Bench) -> Rows:
    for suffix in (".arff", ".csv", ".csv.gz", ".parquet", ".xlsx"):
        paths = {shape: bench.scratch / f"{number}{suffix}" for number, shape in enumerate(SHAPES)}
        yield row(f"Save {suffix}", lambda shape, paths=paths: imb.save(data(shape), paths[shape]))
        yield row(f"Open {suffix}", lambda shape, paths=paths: imb.load(paths[shape]))
    yield row("Describe and check", lambda shape: (imb.info(data(shape)), findings(data(shape))))
    for edit in EDITS:
        yield row(f"Edit {edit.partition(':')[0]}", lambda shape, edit=edit: imb.load(data(shape), edits=edit))


def _one_split(remedy: str, classifier: str, shape: str) -> None:
    if (seconds := estimate_seconds(make_study(data(shape), remedy, classifier, split=90))) > _TOO_SLOW:
        raise Estimated(round(seconds))
    (cell,) = imb.run(data(shape), remedy, classifier, split=90, jobs=1).cells
    assert cell.error is None, cell.error


def remedies(bench: Bench) -> Rows:
    for entry in REMEDIES:
        yield row(f"{entry.name}, one fold", partial(_one_split, entry.name, "naive-bayes"))
    yield row("Resample with smote", lambda shape: imb.resample(data(shape), "smote"))


def classifiers(bench: Bench) -> Rows:
    for spec in (*(entry.name for entry in CLASSIFIERS), "svm:kernel=rbf"):
        yield row(f"{spec}, one fold", partial(_one_split, "none", spec))
    yield row("Predict", lambda shape: imb.predict(data(shape), data(shape), "none", "naive-bayes"))


def _draw(name: str, shape: str) -> None:
    view, cells = VIEWS[name], results(shape).cells
    chosen = Selection(data(shape), results(shape), cells[-1], runs=cells, x="x0", y="x1")
    if fit := view.fit(chosen):
        chosen = replace(chosen, fitted=fit(results(shape).study, cells[-1].key))
    figure_bytes(view.build(chosen, LIGHT), ".png", dpi=100)


def outputs(bench: Bench) -> Iterator[tuple[str, ...]]:
    yield row("A study of six cells", results)
    for name, view in VIEWS.items():
        if not view.lacks(results(next(iter(SHAPES)))):
            yield row(f"Figure: {view.title}", partial(_draw, name))
    paths = {shape: bench.scratch / f"out{number}.csv" for number, shape in enumerate(SHAPES)}
    for suffix in (*EXPORT_SUFFIXES, ".imbx"):
        yield row(f"Export {suffix}", lambda shape, to=suffix: imb.export(results(shape), paths[shape].with_suffix(to)))
    yield row("Open .imbx", lambda shape: imb.open_results(paths[shape].with_suffix(".imbx")))
    yield row("Export predictions", lambda shape: save_predictions(results(shape), paths[shape]))


JOBS = {"files": files, "remedies": remedies, "classifiers": classifiers, "outputs": outputs}
