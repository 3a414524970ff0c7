"""No shortcut for large data may act as a remedy."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score

from imbexplorer.classifiers.base import learner, sampled
from imbexplorer.classifiers.binning import Binning
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.classifiers.forest import fit_forest
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.pipeline.conditions import Conditions
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@cache
def large():
    """30,000 training rows and 90,000 test rows, 2% of them positive."""
    rows = Conditions().rows(to_matrix(synthetic((117_600, 2400), numeric=3, shift=1.5)))
    return rows.take(slice(30_000)), rows.take(slice(30_000, None))


def new_context():
    return Conditions().context(to_matrix(synthetic()))


def risks(spec, context):
    train, test = large()
    return learner(*CLASSIFIERS.parse(spec).steps)(train, context).predict(test).scores[:, 1]


def test_the_forest_has_the_risks_and_recall_of_scikit_learns():
    """Means over seeds, since one forest's average precision varies by about 0.003."""
    (train, test), context = large(), new_context()

    def summary(forests):
        recall = np.mean([each[test.y == 1] > 0.5 for each in forests])
        return recall, np.mean([average_precision_score(test.y, each) for each in forests])

    ours = [risks("forest", replace(context, path=(seed,))) for seed in range(1, 6)]
    peers = (RandomForestClassifier(random_state=seed).fit(train.view, train.y) for seed in range(2))
    recall, precision = summary([peer.predict_proba(test.view)[:, 1] for peer in peers])
    assert np.mean(ours) == pytest.approx(test.y.mean(), rel=0.1)
    assert summary(ours) == (pytest.approx(recall, abs=0.04), pytest.approx(precision, abs=0.01))
    assert not context.notes


@pytest.mark.parametrize("spec", ["forest:trees=30,", "tree:", "mlp:", "boosted-trees:trees=30,"])
def test_a_sample_keeps_the_mean_risk_and_is_reported(spec):
    context = new_context()
    assert risks(f"{spec}sample=5000", context).mean() == pytest.approx(large()[0].y.mean(), rel=0.15)
    assert "option sample" in context.notes[0]


def test_no_classifier_samples_unless_asked():
    defaults = [option.default for entry in CLASSIFIERS for option in entry.options if option.name == "sample"]
    assert len(defaults) >= 6 and set(defaults) == {None}


def test_a_sample_shrinks_every_class_alike_and_loses_none():
    rows = Conditions().rows(to_matrix(synthetic((1000, 200, 2))))
    sample = sampled(rows, 100, new_context())
    assert (sample.counts.tolist(), sample.weights) == ([100, 20, 1], None)
    assert sampled(rows, 1000, new_context()) is rows


@pytest.mark.parametrize("balanced", [False, True])
def test_the_remedies_forests_draw_from_whole_classes(balanced):
    """On noise, a tree grown until pure has leaves in proportion to its rows."""
    leaves = []
    for size in (5000, 20_000):
        rows = Conditions().rows(to_matrix(synthetic((size, size), shift=0)))
        forest = fit_forest(rows, new_context(), trees=1, depth=None, leaf=1, features=None, balanced=balanced)
        leaves.append(len(forest.trees[0].splits))
    assert leaves[1] / leaves[0] == pytest.approx(4, rel=0.15)


def test_bins_keep_apart_values_that_their_sample_of_a_large_class_misses():
    dataset = synthetic((40_000, 40_000), numeric=1)
    second = (dataset.frame.groupby("class").cumcount() == 1).to_numpy()
    frame = dataset.frame.assign(flag=1.0 * second, kind=pd.Categorical.from_codes(1 * second, ["usual", "rare"]))
    rows = Conditions().rows(to_matrix(replace(dataset, frame=frame)))
    assert np.array_equal(Binning.fit(rows).of(rows)[1:], [second, second])
