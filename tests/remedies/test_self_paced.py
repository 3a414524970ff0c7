import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from imbexplorer.remedies.self_paced import paced_sample
from support import synthetic


@pytest.mark.parametrize("pace", [0, 0.3, 1e9])
def test_each_bin_gives_rows_by_the_papers_formula(pace):
    levels = np.array([0.1, 0.4, 0.9])
    hardness = np.repeat(levels, [5000, 2000, 1000])
    places = paced_sample(hardness, 600, 20, pace, np.random.default_rng(0))
    shares = 1 / (levels + pace)
    assert len(set(places)) == 600
    assert np.unique(hardness[places], return_counts=True)[1] == pytest.approx(600 * shares / shares.sum(), abs=2)


def test_it_ranks_better_than_as_many_random_samples_where_the_imbalance_is_extreme(bench):
    data = synthetic((12000, 160), shift=1.8)

    def precision(remedy):
        actual, prediction = bench.predict(data, remedy, "tree:leaf=1", train=6000)
        return average_precision_score(actual, prediction.scores[:, 1])

    assert precision("self-paced") > precision("balanced-bagging") + 0.05
