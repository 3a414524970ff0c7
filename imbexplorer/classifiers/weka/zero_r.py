"""WEKA's ZeroR: the class shares, whatever the attributes say."""

from ..bayes import fit_zero_r
from .base import weka_classifier

ZERO_R = weka_classifier(
    "weka.classifiers.rules.ZeroR",
    title="WEKA's ZeroR",
    use_when="You want WEKA's baseline, which always predicts the largest class.",
    fit=fit_zero_r,
)
