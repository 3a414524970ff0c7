"""The data sets on which WEKA's answers are recorded, and the fixtures that hold them (see tools/record_weka.py).

A fixture maps "DATA | FILTERS | CLASSIFIER" to an answer under 10-fold cross-validation with seed 1:

    confusion   the cells that are not 0, as [actual, predicted, weight], by declared class
    predicted   every row's class, packed
    truth       the true class's mean share of the scores of the classes that have rows
    model       if asked for: the model of all rows, as WEKA prints it
    error       in place of these, if WEKA refuses

Without a classifier, the answer is the filtered file's class `counts` and a `digest` of its rows. Two keys are edited
by hand: `agreement` is the least share of equal predictions, and `exceptions` maps a case to why it differs.
"""

import base64
import hashlib
import json
import os
import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import imbexplorer as imb
from imbexplorer.data.dataset import Dataset
from support import ROOT, real_file, synthetic

FIXTURES = ROOT / "tests" / "fixtures" / "weka"
EXAMPLES = Path(os.environ.get("WEKA_EXAMPLES", "/usr/share/doc/weka/examples"))
# All of WEKA's samples that have a nominal class, but for the Reuters ones, whose only attribute is text.
SAMPLES = (
    *("breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass", "ionosphere", "iris", "iris.2D", "labor"),
    *("segment-challenge", "segment-test", "soybean", "supermarket", "unbalanced", "vote"),
    *("weather.nominal", "weather.numeric"),
)
REAL = {
    "adult": "adult-test.csv",
    "bank": "bank-additional.csv",
    "creditcard": "creditcard_492fraud_2000normal.csv",
    "dropout": "dropout_academic_success.csv",
    "hypothyroid": "hypothyroid.arff",
    "kidney": "chronic_kidney_disease.arff",
    "polish": "polish_5year.arff",
    "seismic": "seismic-bumps.arff",
    "sick": "sick.arff",
    "student": "student-por.csv",
    "telco": "Telco-Customer-Churn.csv",
    "thoracic": "ThoraricSurgery.arff",
    "tic": "ticdata2000.txt",
}
SYNTHETIC = ("synthetic", "synthetic+weights")  # These need no file, so their cases never skip.
QUICK = (*SYNTHETIC, "labor", "glass", "breast-cancer")  # The others are tested only if WEKA_ALL is set.


def sample_path(name):
    if not (EXAMPLES / f"{name}.arff").exists():
        pytest.skip("set WEKA_EXAMPLES to the folder of WEKA's sample data")
    return EXAMPLES / f"{name}.arff"


@cache
def dataset(name):
    """The used attributes, then the class.

    NAME+weights has row weights, and NAME+unlabelled lacks some classes.
    """
    name, _, variant = name.partition("+")
    if name == "synthetic":
        data = synthetic((70, 0, 18, 35), numeric=3, nominal=2, missing=0.08)
        data = replace(data, frame=data.frame.round({"x0": 0, "x1": 1})[["n0", "x0", "x1", "n1", "x2", "class"]])
    elif name in SAMPLES:
        data = imb.load(sample_path(name))
    else:
        data = imb.load(real_file(REAL[name]), edits=["cut:name=G3,at=10"] if name == "student" else [])
    frame = data.frame[[*(a.name for a in data.attributes if a.used), data.class_name]].copy()
    turn = np.arange(len(frame))
    if variant == "unlabelled":
        frame[data.class_name] = frame[data.class_name].mask(turn % 9 == 4)
    return Dataset(name, frame, data.class_name, weights=0.5 + turn * 7 % 11 / 4 if variant == "weights" else None)


def key_of(data, filters, classifier):
    return f"{data} | {filters} | {classifier}"


def read_fixture(name):
    return json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))


def cases(fixture):
    """For `parametrize`: the data set's name, the filters, the classifier and WEKA's answer."""
    for key, answer in fixture["answers"].items():
        data, filters, classifier = key.split(" | ")
        if "error" not in answer and (data.partition("+")[0] in QUICK or os.environ.get("WEKA_ALL")):
            cause = fixture["exceptions"].get(key)
            marks = [pytest.mark.xfail(reason=cause, strict=True)] if cause else []
            yield pytest.param(data, filters, classifier, answer, id=key, marks=marks)


def true_share(scores, actual):
    return (scores[np.arange(len(actual)), actual] / np.maximum(scores.sum(axis=1), 1e-300)).mean()


def pack(classes):
    return base64.b64encode(zlib.compress(np.asarray(classes, np.int8).tobytes(), 9)).decode()


def unpack(text):
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), np.int8)


def digest(rows, weights):
    """Of every bit of the values in the file's order, with labels as their numbers, and of the weights to 9 places."""
    table = np.column_stack([rows, np.round(weights, 9)]) + 0.0
    return hashlib.sha256(np.where(np.isnan(table), np.inf, table).astype("<f8").tobytes()).hexdigest()[:16]
