"""Study A with WEKA's five classifiers and two filters, here and in WEKA: the same work, with the same results."""

import json
import subprocess
from statistics import mean

import numpy as np

import imbexplorer as imb
from imbexplorer.data.dataset import Dataset
from imbexplorer.study.executors.machine import cores

from .measure import measure
from .peers import IMBX, Bench, Rows, cell_flags

COLUMNS = (
    *("Equal work", "Rows × attributes", "Ours", "WEKA", "Ratio", "Memory, ours / WEKA"),
    *("Mean accuracy, ours / WEKA", "Mean ROC AUC, ours / WEKA", "Equal confusion matrices"),
)
FILES = ("seismic-bumps.arff", "sick.arff", "polish_5year.arff")
# In the order of WekaPeer.java.
FILTERS = ("none", "SpreadSubsample -M 1", "SMOTE -P 200")
CLASSIFIERS = ("MultilayerPerceptron", "SMO", "IBk", "J48", "NaiveBayes")


def study_a(bench: Bench) -> Rows:
    if not bench.weka_study:
        return
    warm_up = imb.sample("course").source.path  # The loops are compiled once for each installation.
    subprocess.run([IMBX, "run", warm_up, *cell_flags(FILTERS, CLASSIFIERS)], check=True, capture_output=True)
    for source in bench.files or filter(None, map(bench.real, FILES)):
        data, path = _as_models_see(imb.load(source)), bench.scratch / "equal-work.arff"
        imb.save(data, path)
        we = measure(IMBX, "run", path, *cell_flags(FILTERS, CLASSIFIERS), "--split-related", "--json")
        weka = measure(*bench.weka_study, str(cores()), path)
        by_key = {(cell["remedy"], cell["classifier"]): cell for cell in json.loads(we.output)["results"]}
        ours = [by_key[line, classifier] for line in FILTERS for classifier in CLASSIFIERS]
        theirs, declared, minority = json.loads(weka.output), list(data.class_counts), ours[0]["minority"]
        places = [declared.index(label) for label in ours[0]["labels"]]
        matrices = (
            [np.array(cell["confusion"]) for cell in ours],
            [np.array(cell["confusion"])[np.ix_(places, places)] for cell in theirs],
        )
        areas = (
            [cell["per_class"][minority]["roc_auc"] for cell in ours],
            [cell["roc_auc"][declared.index(minority)] for cell in theirs],
        )
        unequal = [cell["classifier"] for cell, *pair in zip(ours, *matrices, strict=True) if not np.allclose(*pair)]
        culprits = f"; not all of {', '.join(dict.fromkeys(unequal))}" if unequal else ""
        yield (
            source.stem,
            f"{len(data.frame):,} × {len(data.attributes) - 1}",
            f"{we.seconds:.2f} s",
            f"{weka.seconds:.2f} s",
            f"{weka.seconds / we.seconds:.1f}x",
            f"{we.megabytes:,.0f} / {weka.megabytes:,.0f} MB",
            " / ".join(f"{mean(matrix.trace() / matrix.sum() for matrix in side):.4f}" for side in matrices),
            " / ".join(f"{mean(side):.4f}" for side in areas),
            f"{len(ours) - len(unequal)} of {len(ours)}{culprits}",
        )


def _as_models_see(data: Dataset) -> Dataset:
    """The used attributes and then the class, of the rows that have one."""
    names = [*(attribute.name for attribute in data.attributes if attribute.used), data.class_name]
    return Dataset(data.name, data.frame[names].dropna(subset=data.class_name).reset_index(drop=True), data.class_name)


JOBS = {"equal-work": study_a}
