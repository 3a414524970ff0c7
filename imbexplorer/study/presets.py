"""Ready-made studies, for the window and `imbx run --preset`."""

from dataclasses import dataclass

from .study import BASELINE, DEFAULT_CLASSIFIERS


@dataclass(frozen=True)
class Preset:
    title: str
    help: str
    remedies: tuple[str, ...]
    classifiers: tuple[str, ...]


PRESETS = {
    "five": Preset(
        "Five classifiers, with spread subsample and SMOTE",
        "The study of many papers on students at risk: no remedy, spread subsample 1:1 and SMOTE 200%.",
        (BASELINE, "spread:ratio=1", "smote:percent=200"),
        DEFAULT_CLASSIFIERS,
    ),
    "weka": Preset(
        "WEKA's five classifiers, with SpreadSubsample and SMOTE",
        "The same study with WEKA's own IBk, MultilayerPerceptron, NaiveBayes, SMO, J48 and filters.",
        (BASELINE, "SpreadSubsample -M 1", "SMOTE -P 200"),
        ("IBk", "MultilayerPerceptron", "NaiveBayes", "SMO", "J48"),
    ),
    "fraud": Preset(
        "Two classifiers, with four samplers",
        "The usual study of fraud: logistic regression and a random forest, with under- and oversampling.",
        (BASELINE, "random-under", "nearmiss", "smote", "adasyn"),
        ("logistic", "forest"),
    ),
}
