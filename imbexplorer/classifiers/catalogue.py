"""Every classifier, in the order that lists show them."""

from ..core.errors import SpecError
from ..core.specs import Catalogue, Spec
from .base import Classifier
from .bayes import NAIVE_BAYES, ZERO_R
from .boosting import ADABOOST, BOOSTED_TREES
from .forest import EXTRA_TREES, FOREST
from .knn import KNN
from .linear import LOGISTIC, SVM
from .mlp import MLP
from .one_class import ONE_CLASS
from .tree import TREE
from .weka import ibk, j48, logistic, naive_bayes, one_r, perceptron, smo, zero_r


def _check(spec: Spec[Classifier]) -> None:
    if len(spec.steps) > 1:
        raise SpecError(f"Classifiers do not chain: give '{spec.text}' as separate classifiers.")


CLASSIFIERS = Catalogue(
    "classifier",
    (
        KNN,
        MLP,
        NAIVE_BAYES,
        SVM,
        TREE,
        LOGISTIC,
        FOREST,
        EXTRA_TREES,
        BOOSTED_TREES,
        ADABOOST,
        ONE_CLASS,
        ZERO_R,
        ibk.IBK,
        naive_bayes.WEKA_NAIVE_BAYES,
        perceptron.MULTILAYER_PERCEPTRON,
        smo.SMO,
        j48.J48_ENTRY,
        logistic.LOGISTIC,
        one_r.ONE_R,
        zero_r.ZERO_R,
    ),
    check=_check,
)
