"""What limits a result. It is stored with the result, and shown wherever that is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caution:
    text: str  # Names the cause, and says what to do.
    mark: str  # The same in a few words, for titles and figures.
    optimistic: bool = False  # Scores are too good.
    meaningless: bool = False  # Scores say nothing about which remedy helps.
    fix: str | None = None  # An edit's spec.
    without: str | None = None  # Or else the study's option to leave out, by its keyword.
    fix_title: str = ""
    suspected: bool = False  # Sound data can look like this too, so the user may vouch for it.

    def __str__(self) -> str:
        return f"Caution: {self.text}"


def sentence(mark: str) -> str:
    return f"{mark[0].upper()}{mark[1:]}." if mark else ""


class CautionWarning(UserWarning):
    """How a caution reaches a Python program."""


RESAMPLED = Caution(
    "This data was saved after resampling, so its test rows are not untouched real rows, and the scores are "
    "optimistic. Use the original rows, and let the study resample inside the folds.",
    "optimistic: resampled before the split",
    optimistic=True,
    meaningless=True,
)
LEAK_CHECK = Caution(
    "Leaky: resampled before splitting, so these scores are not honest.",
    "optimistic and leaky: resampled before the split",
    optimistic=True,
    meaningless=True,
)
