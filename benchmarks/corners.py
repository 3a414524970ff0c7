"""The slowest features beside their peers, at equal work: python -m benchmarks.corners [--scale 10] [NAME ...]

Processor seconds on one thread. Both sides get the same scaled rows and the same settings.
"""

import argparse
import io
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from imbexplorer.classifiers.base import learner
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.data.io.xlsx import write_xlsx
from imbexplorer.learning.threads import one_thread
from imbexplorer.pipeline.conditions import Conditions

from . import samplers
from .processor import least_seconds, prepared, side_by_side
from .synthetic import shaped

SHAPES: dict[str, Callable[[int], pd.DataFrame]] = {
    "mixed": lambda rows: shaped(rows, 20, levels=(2, 3, 5, 8)),
    "wide": lambda rows: shaped(rows, 5 * rows),
    "sparse": lambda rows: shaped(rows, 1000, density=0.01),
    "10 classes": lambda rows: shaped(rows, 20, classes=10),
}
LEARNERS: dict[str, Callable[[], Any]] = {
    "tree": partial(DecisionTreeClassifier, criterion="entropy", min_samples_leaf=5),
    "forest:trees=20": partial(RandomForestClassifier, 20),
    "boosted-trees": partial(
        HistGradientBoostingClassifier, max_leaf_nodes=15, max_bins=128, l2_regularization=1, early_stopping=False
    ),
    "logistic": partial(LogisticRegression, C=10),
}
CORNERS = (  # What is timed, the shape, and its rows.
    ("workbook", "mixed", 10_000),
    ("enn", "mixed", 20_000),
    ("repeated-enn", "mixed", 20_000),
    ("all-knn", "mixed", 20_000),
    ("neighbourhood-cleaning", "mixed", 20_000),
    ("smote-enn", "mixed", 20_000),
    ("svm-smote", "mixed", 8000),
    (samplers.KMEANS_SMOTE, "mixed", 20_000),
    ("tree", "mixed", 50_000),
    ("tree", "wide", 500),
    ("tree", "sparse", 3000),
    ("forest:trees=20", "mixed", 20_000),
    ("boosted-trees", "mixed", 50_000),
    ("boosted-trees", "wide", 300),
    ("boosted-trees", "sparse", 3000),
    ("boosted-trees", "10 classes", 5000),
    ("logistic", "wide", 1000),
)


@cache
def _frame(shape: str, rows: int) -> pd.DataFrame:
    return SHAPES[shape](rows)


def _compared(name: str, frame: pd.DataFrame) -> str:
    if name == "workbook":
        ours = least_seconds(lambda: write_xlsx({"data": frame}, io.BytesIO()))
        return side_by_side(ours, least_seconds(lambda: frame.to_excel(io.BytesIO(), engine="xlsxwriter", index=False)))
    rows = prepared(frame)
    if name in samplers.PEERS:
        return samplers.compared(name, rows)
    learn, view = learner(*CLASSIFIERS.parse(name).steps), rows.view
    learn(rows, Conditions().context(rows.source))  # Loads the compiled loops.
    ours = least_seconds(lambda: learn(replace(rows), Conditions().context(rows.source)))
    return side_by_side(ours, least_seconds(lambda: LEARNERS[name]().fit(view, rows.y)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these features")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    options = parser.parse_args()
    print("| Feature | Data | Ours / peer |\n|---|---|---|")
    with one_thread(), warnings.catch_warnings(action="ignore"):
        for name, shape, rows in CORNERS:
            if not options.names or name.partition(":")[0] in options.names:
                frame = _frame(shape, int(rows * options.scale))
                data = f"{shape}, {len(frame):,} × {frame.shape[1] - 1:,}"
                print(f"| `{name}` | {data} | {_compared(name, frame)} |", flush=True)


if __name__ == "__main__":
    main()
