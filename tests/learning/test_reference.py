"""Searches that folds share must find exactly what a full search of the fold finds."""

import numpy as np
import pytest

import imbexplorer as imb
from imbexplorer.learning import reference
from support import synthetic


def coarse(frame):
    return frame.round(0)  # Many ties and copies.


def skewed(frame):
    return frame.assign(x0=np.exp(frame["x0"]), x1=frame["x1"] + 1e7)


def with_gaps(frame):
    return frame.assign(x0=frame["x0"].mask(frame.index % 50 == 0))


@pytest.mark.parametrize(("change", "shares"), [(coarse, True), (skewed, True), (with_gaps, False)])
def test_shared_searches_change_no_score(change, shares, monkeypatch):
    frame = change(synthetic((3000, 150), numeric=6, shift=0.7).frame)
    remedies = ["nearmiss", "adasyn", "borderline-smote"]
    apart = imb.run(frame, remedies, "logistic", jobs=1, split_related=True)
    found, original = [], reference._reference_for
    monkeypatch.setattr(reference, "_WORTH_PAIRS", 0)
    monkeypatch.setattr(reference, "_reference_for", lambda *given: found.append(original(*given)) or found[-1])
    shared = imb.run(frame, remedies, "logistic", jobs=1, split_related=True)
    assert any(found) == shares
    assert all(np.array_equal(a.scores, b.scores) for a, b in zip(apart.cells, shared.cells, strict=True))
