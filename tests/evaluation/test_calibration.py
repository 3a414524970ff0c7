"""The benchmark of verdicts, in small: samples of a large synthetic file, with the truth from its other rows."""

import numpy as np

from benchmarks.draws import draw
from benchmarks.verdicts import tally
from support import synthetic

QUICK = ("knn", "logistic", "naive-bayes")


def test_at_151_rows_real_gains_are_found_and_never_denied():
    data = synthetic((1200, 600), shift=0.6)
    counts = tally([draw(data, "two classes", 151, number, QUICK) for number in range(16)])
    assert len(counts.found) >= 8 and np.mean(counts.found) >= 0.4 and not any(counts.denied)
    assert np.mean(counts.covered) >= 0.9 and np.mean(counts.score_covered) >= 0.9
