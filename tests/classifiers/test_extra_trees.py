import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from imbexplorer.classifiers.base import learner
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.pipeline.conditions import Conditions
from support import synthetic


@pytest.mark.parametrize("leaf", [1, 4])
def test_extra_trees_score_as_scikit_learns_do_and_unlike_a_forest(leaf):
    matrix = to_matrix(synthetic((300, 100), nominal=1))
    rows = Conditions().rows(matrix)
    train, test = rows.take(slice(200)), rows.take(slice(200, None))
    theirs = ExtraTreesClassifier(800, min_samples_leaf=leaf, random_state=0).fit(train.view, train.y)

    def distance(name):
        learn = learner(*CLASSIFIERS.parse(f"{name}:trees=800,leaf={leaf}").steps)
        scores = learn(train, Conditions().context(matrix)).predict(test).scores
        return np.abs(scores - theirs.predict_proba(test.view)).mean()

    assert distance("extra-trees") < min(0.02, distance("forest") / 2)
