import pickle

import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.classifiers.binning import BINS, _edges_below
from imbexplorer.pipeline import trained


def frame(rows):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 3)).round(2)
    return pd.DataFrame(x, columns=list("abc")).assign(y=np.where(x[:, 0] + rng.normal(size=rows) > 1, "yes", "no"))


@pytest.mark.parametrize("classifier", ["logistic", "forest:trees=5", "knn"])
def test_labelling_in_blocks_gives_the_answers_of_one_piece(classifier, monkeypatch):
    model, new = imb.train(frame(200), "none", classifier, folds=2), frame(21_000)
    whole = model.predict(new)
    monkeypatch.setattr(trained, "_BLOCK_ROWS", 4000)
    pd.testing.assert_frame_equal(model.predict(new), whole, rtol=1e-5)


def test_only_the_rows_to_explain_travel_to_the_worker():
    labelled = imb.train(frame(200), "none", "logistic", folds=2).trained.label(imb.load(frame(20_000)))
    assert len(pickle.dumps(labelled.explaining(10))) < labelled.matrix.numbers.nbytes / 10
    explained = labelled.with_reasons(4).with_reasons(10).by_risk().dataset.frame["reason 1"]
    assert explained[:10].tolist() == labelled.top(10).with_reasons().dataset.frame["reason 1"].tolist()
    assert explained.notna().sum() == 10


@pytest.mark.parametrize("count", [0, 1, 64, BINS - 1])
def test_bins_are_those_of_searchsorted(count):
    values = np.arange(-1, BINS + 1, 0.5, dtype=np.float32)[:, None].repeat(5, axis=1)
    table = np.full((5, BINS), np.inf)
    table[:, :count] = np.arange(count)
    assert np.array_equal(_edges_below(values, table), np.arange(count).searchsorted(values))
