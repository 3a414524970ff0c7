"""Colours that colour-blind readers can tell apart, on light and dark backgrounds."""

# Okabe and Ito's set, then Paul Tol's muted one.
_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#999933", "#AA4499", "#44AA99", "#CC6677", "#7766CC", "#DDCC77"),
)
NEUTRAL = "#8C929B"  # The baseline, and whatever is only background.
WARNING = "#D55E00"
_SERIES = ("#6F5BD0", "#1FA088", "#E0607E", "#B8A11C", "#3FA7D6", "#A9683A", "#B455B6", "#6FA83C", "#F08A4B")


def class_colour(index: int) -> str:
    """By the label's place among the data set's classes that have rows."""
    return _COLOURS[index % len(_COLOURS)]


def series_colour(index: int) -> str:
    """For remedies and runs, so that they are not taken for classes."""
    return _SERIES[index % len(_SERIES)]
