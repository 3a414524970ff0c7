import numpy as np
import pytest

import imbexplorer as imb
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.preview import previews
from imbexplorer.remedies.catalogue import REMEDIES
from support import synthetic

SEVERAL, TWO = synthetic((90, 50, 25, 4)), synthetic((80, 25))
SAMPLERS = [remedy.name for remedy in REMEDIES if remedy.sample]


@pytest.mark.parametrize("dataset", [TWO, SEVERAL], ids=["two", "several"])
@pytest.mark.parametrize(
    "spec", [*SAMPLERS, "smote:percent=200", "smote+random-under:percent=50", "ga-smote:fitness=f1,generations=3"]
)
def test_no_sampler_depends_on_it(bench, dataset, spec):
    first, *others = (bench.sample(dataset, spec, positive=label) for label in dataset.class_counts)
    for other in others:
        assert np.array_equal(other.after.numbers, first.after.numbers)
        assert other.notes == first.notes


@pytest.mark.parametrize("dataset", [TWO, SEVERAL], ids=["two", "several"])
@pytest.mark.parametrize(
    "spec", ["calibrate:method=isotonic", "min-cost", "balanced-bagging", "balanced-forest:trees=5"]
)
def test_no_model_but_a_threshold_depends_on_it(bench, dataset, spec):
    first, *others = (bench.predict(dataset, spec, train=90, positive=label)[1] for label in dataset.class_counts)
    assert all(np.array_equal(other.scores, first.scores) for other in others)


def test_a_percentage_grows_the_same_named_class_in_every_fold_and_in_the_preview():
    dataset = synthetic((90, 31, 30))  # In some folds the two small classes are equal.
    (cell,) = imb.run(dataset, ["smote:percent=200"], ["naive-bayes"], positive="c0", jobs=1).cells
    assert (cell.counts_after == cell.counts_before * [1, 1, 3]).all()
    assert "The percentage was added to class 'c2' alone." in cell.notes
    (preview,) = previews(to_matrix(dataset), "smote:percent=200", Conditions(positive="c0"))
    assert preview.after.tolist() == [90, 31, 90]


def test_one_class_learns_the_large_class_whichever_is_of_interest(bench):
    first, second = (bench.predict(TWO, "none", "one-class", train=90, positive=label)[1] for label in ("c0", "c1"))
    assert np.array_equal(first.scores, second.scores)
