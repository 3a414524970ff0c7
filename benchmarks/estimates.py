"""The estimates before Start, over the time that one fold takes on one core."""

from itertools import product

import imbexplorer as imb
from imbexplorer.api.studies import make_study
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.study.estimates import estimate_seconds

from .features import SHAPES, data
from .peers import Bench, Rows

COLUMNS = ("Estimate / seconds taken, one fold", *SHAPES)
_FOLDS = 10
_LEAST_COUNTED = 1 / _FOLDS  # A study of it takes over a second.
_LONGEST = 3  # Estimated seconds. What should take longer is timed on a half of the rows, a quarter, and so on.


def _estimated_and_taken(remedy: str, classifier: str, shape: str) -> tuple[float, float, int]:
    """Also gives the part of the rows that was used: 1 for all, 2 for half."""
    rows, part = data(shape), 1
    while (estimate := estimate_seconds(make_study(rows, remedy, classifier, split=90))) > _LONGEST:
        if len(rows) < 1000:
            return estimate, 0, part
        part *= 2
        rows = imb.load(data(shape).frame.iloc[::part])
    (cell,) = imb.run(rows, remedy, classifier, split=90, jobs=1).cells
    return estimate, 0 if cell.error else cell.seconds, part


def estimates(bench: Bench) -> Rows:
    classifiers = (*(entry.name for entry in CLASSIFIERS), "svm:kernel=rbf")
    remedies = [entry.name for entry in REMEDIES if entry.name != "none"]
    ratios = []
    for remedy, classifier in (*product(["none"], classifiers), *product(remedies, ["naive-bayes"])):
        imb.run(data(next(iter(SHAPES))), remedy, classifier, split=20, jobs=1)  # Loads and compiles what it needs.
        fields = []
        for shape in SHAPES:
            estimate, taken, part = _estimated_and_taken(remedy, classifier, shape)
            ratios += [estimate / taken] if taken > _LEAST_COUNTED else []
            fields.append(f"{estimate:.2f} / {taken:.2f}{f' (1/{part})' if part > 1 else ''}" if taken else "–")
        yield classifier if remedy == "none" else remedy, *fields
    within = sum(0.5 <= ratio <= 2 for ratio in ratios)
    yield f"Within 2x: {within} of the {len(ratios)} that take over {_LEAST_COUNTED} s", *[""] * len(SHAPES)


JOBS = {"estimates": estimates}
