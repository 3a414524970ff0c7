"""Data for tests: synthetic sets, and the real files where they are at hand."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbexplorer.data.dataset import Dataset
from imbexplorer.study.results import Cell, Holdout

ROOT = Path(__file__).parent.parent
REAL_DATA = ROOT.parent / "shared" / "data"


def real_file(name):
    if not (REAL_DATA / name).exists():
        pytest.skip("the folder of real data files is absent")
    return REAL_DATA / name


def synthetic(counts=(90, 30), *, numeric=4, nominal=0, shift=1.0, missing=0.0, seed=0, labels=None, name="synthetic"):
    """Shuffled Gaussian classes `shift` apart in each attribute; with shift=0 it is pure noise."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    columns = {f"x{j}": rng.normal(shift * y) for j in range(numeric)}
    for j in range(nominal):
        columns[f"n{j}"] = pd.Categorical.from_codes(np.digitize(rng.normal(shift * y), [0, 1]), ["a", "b", "c"])
    frame = pd.DataFrame(columns)
    frame = frame.mask(rng.random(frame.shape) < missing)
    frame["class"] = pd.Categorical.from_codes(y, labels or [f"c{label}" for label in range(len(counts))])
    return Dataset(name, frame, "class")


def scored(actual, predicted, scores, *, probabilities, weights=None, costs=None):
    """A cell that tested these rows in one fold."""
    labels, rows = tuple(f"c{label}" for label in range(scores.shape[1])), np.arange(len(actual))
    holdout = Holdout(labels, 1, 0, rows, actual, 0 * rows[None], np.array([[100]]), weights, costs=costs)
    counts = np.zeros((1, 1, len(labels)))
    return Cell("d", "none", "knn", holdout, predicted[None], scores[None], probabilities, counts, counts)
