"""The steps that learn from data. They are chosen once and fitted inside each training fold."""

from dataclasses import dataclass

from ..core.options import Option

PREPARATION_OPTIONS = (
    Option(
        "impute",
        "choice",
        "mean",
        "Fill missing numbers with",
        "For models that cannot take missing values. Missing labels get the most frequent label.",
        choices=("mean", "median"),
    ),
    Option(
        "scale",
        "choice",
        "standard",
        "Scale numbers by",
        "standard divides by the standard deviation, range by maximum minus minimum, robust by the quartile range.",
        choices=("standard", "range", "robust"),
    ),
    Option(
        "select",
        "int",
        None,
        "Keep the best attributes",
        "Keep only this many attributes, ranked by information gain on the training rows.",
        minimum=1,
    ),
)


@dataclass(frozen=True)
class Preparation:
    impute: str = "mean"
    scale: str = "standard"
    select: int | None = None

    def __post_init__(self) -> None:
        for option in PREPARATION_OPTIONS:
            if (value := getattr(self, option.name)) is not None:
                object.__setattr__(self, option.name, option.parse(str(value)))
