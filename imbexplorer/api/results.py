"""Reading, drawing and saving a study's results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.errors import StudyError
from ..core.outputs import Output
from ..core.specs import Spec
from ..data.dataset import files_of
from ..pipeline.catalogues import classifier_spec, remedy_spec
from .data import is_project, label_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..reports.documents.contents import Contents
    from ..study.results import Results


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


def write_results(results: Results, path: Path, contents: Contents | None = None) -> None:
    if is_project(path):
        from ..project import Project, save_project

        save_project(Project(results.study.datasets[0], results.study, results), path)
    else:
        from ..reports import export as exporting

        exporting.export(results, path, contents)
