"""Each sampler beside imbalanced-learn's, at equal work: python -m benchmarks.samplers [--scale 5] [NAME ...]

Both get the same scaled float32 rows, one thread, and the same amounts, neighbours, clusters, folds and trees.
"""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from imblearn import combine
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier

from imbexplorer.learning.preparation import Preparation
from imbexplorer.learning.rows import Rows
from imbexplorer.learning.threads import one_thread
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.pipeline import Pipeline
from imbexplorer.remedies.catalogue import REMEDIES

from . import synthetic
from .processor import least_seconds, prepared, side_by_side

_KMEANS = partial(KMeans, n_init=1, max_iter=20)
KMEANS_SMOTE = "kmeans-smote:clusters=50,share=0.02"
PEERS: dict[str, Callable[[], Any]] = {
    "random-over": over.RandomOverSampler,
    "rose": partial(over.RandomOverSampler, shrinkage=1),
    "smote": over.SMOTE,
    "adasyn": over.ADASYN,
    "borderline-smote": over.BorderlineSMOTE,
    "svm-smote": over.SVMSMOTE,
    KMEANS_SMOTE: lambda: over.KMeansSMOTE(k_neighbors=5, kmeans_estimator=_KMEANS(50), cluster_balance_threshold=0.02),
    "random-under": under.RandomUnderSampler,
    "nearmiss": under.NearMiss,
    "nearmiss:version=2": partial(under.NearMiss, version=2),
    "nearmiss:version=3": partial(under.NearMiss, version=3),
    "cluster-centroids": lambda: under.ClusterCentroids(estimator=_KMEANS()),
    "instance-hardness": lambda: under.InstanceHardnessThreshold(estimator=RandomForestClassifier(30)),
    "tomek": under.TomekLinks,
    "enn": under.EditedNearestNeighbours,
    "repeated-enn": under.RepeatedEditedNearestNeighbours,
    "all-knn": under.AllKNN,
    "condensed-nn": under.CondensedNearestNeighbour,
    "one-sided": under.OneSidedSelection,
    "neighbourhood-cleaning": under.NeighbourhoodCleaningRule,
    "smote-tomek": combine.SMOTETomek,
    "smote-enn": combine.SMOTEENN,
}
DATA: dict[str, Callable[[float], pd.DataFrame]] = {
    "fraud": lambda scale: synthetic.fraud(0.04 * scale),
    "insurance": lambda scale: synthetic.insurance(0.008 * scale),
    "9 to 1": lambda scale: synthetic.shaped(int(6000 * scale), 30),
}
_MOST_ROWS = {"condensed-nn": 800}  # The peer refits for every row that it keeps.
_REPEAT_SECONDS = 0.1


def compared(spec: str, rows: Rows) -> str:
    pipeline = Pipeline(Preparation(), REMEDIES.parse(spec).steps)
    context, view = Conditions().context(rows.source), rows.view
    # A fresh copy has no view yet, so ours pays for the one-hot coding that the peer is given.
    ours = least_seconds(lambda: pipeline.resample(replace(rows), context), _REPEAT_SECONDS)
    try:
        return side_by_side(ours, least_seconds(lambda: PEERS[spec]().fit_resample(view, rows.y), _REPEAT_SECONDS))
    except (RuntimeError, ValueError):
        return f"{ours:.3f} s; the peer fails"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these remedies")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    options = parser.parse_args()
    sets = {name: prepared(make(options.scale)) for name, make in DATA.items()}
    headings = [f"{name}, {len(rows):,} × {rows.encoding.width}" for name, rows in sets.items()]
    print(f"| Ours / imbalanced-learn | {' | '.join(headings)} |\n|{' --- |' * (1 + len(headings))}")
    with one_thread(), warnings.catch_warnings(action="ignore"):
        for spec in PEERS:
            if not options.names or spec.partition(":")[0] in options.names:
                fields = [compared(spec, rows.take(slice(_MOST_ROWS.get(spec)))) for rows in sets.values()]
                print(f"| `{spec}` | {' | '.join(fields)} |", flush=True)


if __name__ == "__main__":
    main()
