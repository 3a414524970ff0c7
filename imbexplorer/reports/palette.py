"""Colours that colour-blind readers can tell apart, on light and dark backgrounds."""

# Okabe and Ito's set, then Paul Tol's muted one.
_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#B0413E"),
    *("#999933", "#AA4499", "#44AA99", "#CC6677", "#7766CC", "#DDCC77"),
)
NEUTRAL = "#A7ADB6"  # The baseline, and whatever is only background.
PLAIN = "#5F7896"  # Where colour tells nothing apart.
METRIC_COLOURS = {"recall": "#3D5A98", "precision": "#D2A273", "f1": "#7FA99B", "balanced_accuracy": "#9A7C94"}
_CLASSIFIERS = ("#2B8C9E", "#D1495B", "#7A9E2B", "#8F63B8", "#DB8F2E", "#4F6BED", "#C7589E", "#8A6F4D")
WARNING = "#D55E00"
_REMEDIES = ("#5A49B8", "#2FA58D", "#F08CA2", "#B8A11C", "#3FA7D6", "#A9683A", "#B455B6", "#6FA83C", "#F08A4B")


def class_colour(index: int) -> str:
    """By the label's place among the data set's classes that have rows."""
    return _COLOURS[index % len(_COLOURS)]


def remedy_colour(index: int) -> str:
    """For remedies alone, so that they are not taken for classes."""
    return _REMEDIES[index % len(_REMEDIES)]


def classifier_colour(index: int) -> str:
    """Where a figure tells classifiers apart, and not remedies."""
    return _CLASSIFIERS[index % len(_CLASSIFIERS)]
