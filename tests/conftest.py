import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import settings

from imbexplorer.core.folders import HOME_VARIABLE
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.results import Cell, Holdout, Results
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from support import synthetic

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

AWKWARD = [
    "building windows, float processed",
    "建筑窗户",
    "$x_1$ & <b>50%</b> #1",
    "=1+1",
    "Стекло | ñ",
    "_a\\b ~^{ [c]*",
]


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(HOME_VARIABLE, str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def course():
    data = synthetic((115, 36), nominal=1, shift=0.6, missing=0.02, labels=["high", "low"], name="course")
    return run_study(
        Study((data,), ("none", "spread:ratio=1", "smote:percent=200"), ("naive-bayes", "svm", "tree")), jobs=1
    )


@pytest.fixture(scope="session")
def awkward():
    """Six classes whose labels are markup, with a leak check."""
    data = synthetic((60, 30, 20, 14, 9, 3), nominal=1, labels=AWKWARD, name="=cmd|$a$ <i>")
    study = Study((data,), ("none", "smote:percent=[100,200]"), ("naive-bayes", "tree"), Protocol(5), leak_check=True)
    return run_study(study, jobs=1)


@pytest.fixture(scope="session")
def several():
    data = tuple(synthetic((100, 12), shift=0.5, seed=seed, name=f"set {seed}") for seed in range(6))
    return run_study(Study(data, ("none", "random-under", "class-weight"), ("logistic",), Protocol(3)), jobs=1)


@pytest.fixture(scope="session")
def optimistic():
    data = replace(synthetic((80, 30)), already_resampled=True)
    return run_study(Study((data,), ("none", "smote"), ("tree",), Protocol(split=66)), jobs=1)


@pytest.fixture
def made_up():
    """`made_up(actual, {(remedy, classifier): score of class 1})`: results without a run, cut at one half."""

    def build(actual, scores, folds=10, **holdout_fields):
        order = np.argsort(np.argsort(actual, kind="stable"))
        sizes = np.full((1, folds), len(actual) * (folds - 1) // folds or len(actual))
        holdout = Holdout(
            ("no", "yes"), 1, 0, np.arange(len(actual)), actual, (order % folds)[None], sizes, **holdout_fields
        )
        counts = np.ones((1, folds, 2), int)
        cells = [
            Cell(
                "synthetic", *names, holdout, (s >= 0.5).astype(int)[None], np.c_[1 - s, s][None], True, counts, counts
            )
            for names, s in scores.items()
        ]
        remedies, classifiers = (tuple(dict.fromkeys(names)) for names in zip(*scores, strict=True))
        study = Study((synthetic(),), remedies, tuple(c for c in classifiers if c is not None))
        if holdout.costs is not None:
            (_, false_alarm), (miss, _) = holdout.costs.tolist()
            study = replace(study, costs={"no": {"yes": false_alarm}, "yes": {"no": miss}})
        return Results(study).adding(cells)

    return build
