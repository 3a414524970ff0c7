"""Running a study, and reading and saving its results."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.cautions import CautionWarning
from ..core.errors import StudyError
from ..core.outputs import Output
from ..core.specs import Spec
from ..data.dataset import Dataset, files_of
from ..data.default_class import class_doubt
from ..pipeline.catalogues import classifier_spec, remedy_spec
from ..study.methods import with_objects
from ..study.study import BASELINE, DEFAULT_CLASSIFIERS, Study
from .data import Data, each_data_set, is_data_file, is_project, label_of, load
from .keywords import takes_settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..reports.documents.contents import Contents
    from ..study.results import Results


@takes_settings()
def run(
    data: Data | Sequence[Data],
    remedies: Any = None,
    classifiers: Any = None,
    *,
    class_name: str | None = None,
    test: Data | None = None,
    group: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    **settings: Any,
) -> Results:
    """Evaluate every remedy with every classifier, on the same folds.

    Parameters
    ----------
    data : path, DataFrame, (X, y), data set, or a list of these
        A folder stands for its data files. A project given alone is rerun as it was saved.
    remedies : spec, sampler or a list of these, default "none"
        Specs such as "smote:percent=[100,200]", or imbalanced-learn samplers. Name "none" too, for a verdict.
    classifiers : spec, classifier or a list of these, default knn, mlp, naive-bayes, svm and tree
        Specs such as "forest:trees=300", or scikit-learn classifiers and pipelines, which are copied and never fitted.
    class_name : str, optional
        The attribute to predict. By default it is guessed.
    test : path, DataFrame or (X, y), optional
        Test on these rows, in place of cross-validation.
    group : str, optional
        Keep rows with the same value of this attribute on one side of every split.
    jobs : int, optional
        Worker processes. By default it follows the cores and the free memory.
    cluster : str, optional
        The address of a trusted dask.distributed scheduler.
    **settings

    Returns
    -------
    Results, for `scores`, `verdict`, `figure`, `export` and `train`. A notebook shows them as the verdict and a table.
    What limits them is in their `cautions`, and each of those is also a `CautionWarning`.

    Examples
    --------
    >>> results = imb.run("students.csv", ["none", "smote"], ["logistic", "tree"], repeats=3)
    >>> print(imb.verdict(results))
    """
    from ..reports.notebook import ShownResults
    from ..study.runner import run_study

    given = remedies, classifiers, class_name, test, group
    if is_project(data) and not settings and all(each is None for each in given):
        study = saved_study(Path(str(data)))
    else:
        study = make_study(data, remedies, classifiers, class_name=class_name, test=test, group=group, **settings)
    for dataset in study.datasets:
        if dataset.class_name and (doubt := class_doubt(dataset)):
            warnings.warn(f"{dataset.name}: {doubt} Choose with class_name=NAME.", CautionWarning, stacklevel=2)
    results = run_study(study, jobs=jobs, cluster=cluster)
    for caution in results.cautions:
        fix = f" {caution.fix_title}: imb.load(data, edits={caution.fix!r})" if caution.fix else ""
        warnings.warn(caution.text + fix, CautionWarning, stacklevel=2)
    return ShownResults.of(results)


def scores(results: Results) -> pd.DataFrame:
    """Every metric of every cell.

    Parameters
    ----------
    results
        From `run` or `open_results`.

    Returns
    -------
    A DataFrame with one row for each remedy and classifier.

    Examples
    --------
    >>> imb.scores(results).sort_values("Balanced accuracy")
    """
    from ..reports.tables.summary import summary_table

    return summary_table(results, full=True).frame()


def tuned(results: Results) -> pd.DataFrame:
    """Which values won where options were tuned, and how often.

    Parameters
    ----------
    results
        From `run` or `open_results`.

    Returns
    -------
    A DataFrame with one row for each tuned option of each cell. A cell's own `tuned` has the value of every fold.

    Examples
    --------
    >>> imb.tuned(imb.run("students.csv", "none", ["knn", "tree"], tune=True))
    """
    from ..reports.tables.tuning import tuning_table

    return tuning_table(results).frame()


def verdict(results: Results) -> str | None:
    """Whether any remedy beat doing nothing, in plain words.

    Parameters
    ----------
    results
        From `run` or `open_results`.

    Returns
    -------
    Text, or None without a `none` cell to compare with.

    Examples
    --------
    >>> print(imb.verdict(results))
    """
    from ..evaluation.verdict import verdicts

    return "\n\n".join(each.text for each in verdicts(results)) or None


def methods(results: Results) -> str:
    """The methods text: what ran, with which settings, and the works that it cites.

    Parameters
    ----------
    results
        From `run` or `open_results`.

    Returns
    -------
    Paragraphs and a reference list, as plain text. For BibTeX, `export` to a name that ends in .bib.

    Examples
    --------
    >>> print(imb.methods(results))
    """
    from ..reports.documents.methods import methods_text

    return methods_text(results)


def figure(
    results: Results,
    name: str = "bars",
    *,
    metric: str | None = None,
    label: Any = None,
    dataset: str | None = None,
    remedy: Any = None,
    classifier: Any = None,
    x: str | None = None,
    y: str | None = None,
    size: int = 4,
    depth: int = 3,
    misclassified: bool = False,
    synthetic: bool = False,
    columns: int | None = None,
) -> Figure:
    """One of the figures of the window's Visualize tab.

    Parameters
    ----------
    results
        From `run` or `open_results`.
    name : str
        Such as bars, heat, trade, roc, pr, calibration, confusion or importance. A wrong name lists them all.
    metric : str, optional
        For figures of one metric. By default, the one that the verdict goes by.
    label : label, "macro" or "weighted", optional
        Whose curve or per-class metric. By default, the class of interest's.
    dataset : str, optional
        By default, the first.
    remedy, classifier : optional
        As given to `run`. They pick the curves to draw; a figure of one cell shows the best that they leave.
    x, y : str, optional
        The attributes of `scatter`.
    size, depth : int
        How many attributes `matrix` shows, and how many levels `tree`.
    misclassified, synthetic : bool
        Add the cell's mistakes or its remedy's new rows to `scatter`, `matrix` or `projection`.
    columns : 1 or 2, optional
        Lay it out for print, 84 or 159 mm wide and without a title.

    Returns
    -------
    A Matplotlib figure, which a notebook shows and `savefig` saves. Its `caption` explains it.

    Examples
    --------
    >>> imb.figure(results, "pr", classifier="logistic").savefig("curves.pdf")
    """
    from ..reports.figures.chosen import figure_named
    from ..reports.figures.style import LIGHT, print_theme

    remedy, classifier = cell_texts(results, remedy, classifier)
    drawing = {"x": x, "y": y, "size": size, "depth": depth, "misclassified": misclassified, "synthetic": synthetic}
    return figure_named(
        results,
        name,
        LIGHT if columns is None else print_theme(columns),
        metric=metric,
        label=label_of(label),
        dataset=dataset,
        remedy=remedy,
        classifier=classifier,
        **drawing,
    )


def export(
    results: Results,
    path: str | Path,
    *,
    tables: str | Sequence[str] | None = None,
    metrics: str | Sequence[str] | None = None,
    figures: str | Sequence[str] | None = None,
    text: str | Sequence[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Save a report, tables, a figure or a project.

    Parameters
    ----------
    results
        From `run` or `open_results`.
    path : path
        Its suffix picks the format, such as .docx, .pdf, .html, .xlsx, .csv, .tex, .json or .png; .imbx is a project.
    tables, figures : list of str, "all" or "none"
        What a report or workbook holds, such as ``["scores", "confusions"]`` and ``["bars", "roc"]``.
    metrics : list of str
        What those show, such as ``["f1", "f1:macro", "recall:pass"]``.
    text : list of str, "all" or "none"
        Any of "verdict", "methods" and "command".
    overwrite : bool
        Without it, only results exported there before are replaced, and never one of the study's own files.

    Examples
    --------
    >>> imb.export(results, "report.html")
    >>> imb.export(results, "table.docx", tables="scores", metrics="recall", figures="none", text="none")
    """
    from ..reports.documents.contents import Contents

    contents = Contents.parse(results.study, tables, metrics, figures, text)
    inputs = files_of(*results.study.datasets, results.study.protocol.test)
    Output(Path(path), "results", inputs, overwrite).write(partial(write_results, results, contents=contents))


def export_figures(
    results: Results, folder: str | Path, *, format: str = "png", columns: int = 2, overwrite: bool = False
) -> list[Path]:
    """Save every figure that the results allow, ready for print, with their captions in captions.txt.

    Parameters
    ----------
    results
        From `run` or `open_results`.
    folder : path
        It is made if it does not exist.
    format : "png", "svg" or "pdf"
    columns : 1 or 2
        84 or 159 mm wide. A figure that cannot be read in one column takes two.
    overwrite : bool
        Without it, only figures saved there before are replaced.

    Returns
    -------
    The paths of the figures.

    Examples
    --------
    >>> paths = imb.export_figures(results, "figures", format="pdf", columns=1)
    """
    from ..reports.figures.folder import FigureFolder

    return FigureFolder(Path(folder), format, columns, overwrite).write(results)


def open_results(path: str | Path) -> Results:
    """The results in a project, without recomputing them.

    Parameters
    ----------
    path : path
        A .imbx file.

    Examples
    --------
    >>> results = imb.open_results("study.imbx")
    """
    from ..project import open_project
    from ..reports.notebook import ShownResults

    if (results := open_project(path).results) is None:
        raise StudyError(f"{path} holds no results yet.")
    return ShownResults.of(results)


def make_study(
    data: Data | Sequence[Data],
    remedies: Any = None,
    classifiers: Any = None,
    *,
    class_name: str | None = None,
    test: Data | None = None,
    group: str | None = None,
    **settings: Any,
) -> Study:
    from ..data.edits.catalogue import set_role

    datasets = [load(each, class_name=class_name) for each in each_data_set(data)]
    if group is not None:
        datasets = [set_role(dataset, [group], "group") for dataset in datasets]
    remedies, remedy_methods = with_objects(BASELINE if remedies is None else remedies, remedy_spec)
    classifiers = DEFAULT_CLASSIFIERS if classifiers is None else classifiers
    classifiers, classifier_methods = with_objects(classifiers, classifier_spec)
    return Study.create(
        _with_labels(settings),
        None if test is None or not datasets else _test_file(test, datasets[0]),
        datasets=tuple(datasets),
        remedies=remedies,
        classifiers=classifiers,
        remedy_methods=remedy_methods,
        classifier_methods=classifier_methods,
    )


def cell_texts(results: Results, remedy: Any, classifier: Any) -> tuple[Any, Any]:
    """What the results call a remedy and a classifier that may be objects."""

    def text_of(given: Any, spec_of: Callable[[Any], Spec[Any]], known: Sequence[str]) -> Any:
        if isinstance(given, str | None):
            return given
        if f"{(text := spec_of(given).text)} (2)" in known:
            raise StudyError(f"Several objects of this study print as {text}. Name one as `scores` shows it.")
        return text

    study = results.study
    return text_of(remedy, remedy_spec, study.remedies), text_of(classifier, classifier_spec, study.classifiers)


def saved_study(path: Path) -> Study:
    """The study behind a project's results, or else the one that was set up in it."""
    from ..project import open_project

    project = open_project(path)
    if (study := project.results.study if project.results else project.study) is None:
        raise StudyError(f"{path} holds no study yet. Name remedies or classifiers to run on its data.")
    # What the project says of each method was true of the version that ran it.
    remedies, classifiers = (
        {text: each for text, each in known.items() if each.is_object}
        for known in (study.remedy_methods, study.classifier_methods)
    )
    return replace(study, remedy_methods=remedies, classifier_methods=classifiers)


def write_results(results: Results, path: Path, contents: Contents | None = None) -> None:
    if is_project(path):
        from ..project import Project, save_project

        save_project(Project(results.study.datasets[0], results.study, results), path)
    else:
        from ..reports import export as exporting

        exporting.export(results, path, contents)


def _test_file(data: Data, train: Dataset) -> Dataset:
    from ..data.matching import read_like

    return read_like(Path(str(data)), train) if is_data_file(data) else load(data)


def _with_labels(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Classes may be given as the numbers or booleans that they are in the data."""

    def by_label(value: Any) -> Any:
        return {label_of(key): by_label(item) for key, item in value.items()} if isinstance(value, Mapping) else value

    return {name: by_label(value) for name, value in settings.items()} | {
        "positive": label_of(settings.get("positive"))
    }
