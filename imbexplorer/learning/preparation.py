"""The steps that learn from data. They are chosen once and fitted inside each training fold."""

from dataclasses import dataclass

from ..core.settings import Setting, check_settings
from .state import stored


@stored("preparation")
@dataclass(frozen=True)
class Preparation:
    impute: str = Setting(
        "impute",
        "choice",
        "mean",
        "Fill missing numbers with",
        "For models that cannot take missing values. Missing labels get the most frequent label.",
        choices=("mean", "median"),
        scope="fitting",
    ).field()
    scale: str = Setting(
        "scale",
        "choice",
        "standard",
        "Scale numbers by",
        "standard divides by the standard deviation, range by maximum minus minimum, robust by the quartile range.",
        choices=("standard", "range", "robust"),
        scope="fitting",
    ).field()
    select: int | None = Setting(
        "select",
        "int",
        None,
        "Keep the best attributes",
        "Keep only this many attributes, ranked by information gain on the training rows.",
        minimum=1,
        automatic="all",
        scope="fitting",
    ).field()
    vocabulary: int = Setting(
        "vocabulary",
        "int",
        1000,
        "Most words of a text",
        "Of each text attribute that is used as words, keep this many: those in most training rows.",
        minimum=1,
        maximum=20_000,
        scope="fitting",
    ).field()

    def __post_init__(self) -> None:
        check_settings(self)
