"""Making a study and running it."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.cautions import CautionWarning
from ..core.errors import StudyError
from ..data.dataset import Dataset
from ..data.default_class import class_doubt
from ..pipeline.catalogues import classifier_spec, remedy_spec
from ..study.methods import with_objects
from ..study.study import BASELINE, DEFAULT_CLASSIFIERS, Study
from .data import Data, each_data_set, is_data_file, is_project, label_of, load
from .keywords import takes_settings

if TYPE_CHECKING:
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
