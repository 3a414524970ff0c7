"""WEKA's ZeroR: the class shares, whatever the attributes say."""

from ...core.statements import Statement
from ..bayes import fit_zero_r
from .base import weka_classifier

ZERO_R = weka_classifier(
    "weka.classifiers.rules.ZeroR",
    title="WEKA's ZeroR",
    use_when="You want WEKA's baseline, which always predicts the largest class.",
    statement=Statement("always predicted the largest class of its training rows", encoded="no"),
    fit=fit_zero_r,
)
