"""Ready-made studies, for the Presets menu."""

from dataclasses import dataclass

from ..study.study import BASELINE, DEFAULT_CLASSIFIERS
from .draft import Draft


@dataclass(frozen=True)
class Preset:
    title: str
    help: str
    remedies: tuple[str, ...]
    classifiers: tuple[str, ...]

    def applied_to(self, draft: Draft) -> Draft:
        """With just these ticked. The test options stay."""
        return draft.changed(
            remedies=draft.remedies.only(self.remedies), classifiers=draft.classifiers.only(self.classifiers)
        )


PRESETS = (
    Preset(
        "Five classifiers, with spread subsample and SMOTE",
        "The study of many papers on students at risk: no remedy, spread subsample 1:1 and SMOTE 200%.",
        (BASELINE, "spread:ratio=1", "smote:percent=200"),
        DEFAULT_CLASSIFIERS,
    ),
    Preset(
        "Two classifiers, with four samplers",
        "The usual study of fraud: logistic regression and a random forest, with under- and oversampling.",
        (BASELINE, "random-under", "nearmiss", "smote", "adasyn"),
        ("logistic", "forest"),
    ),
)
