"""How a study holds rows out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..core.errors import StudyError
from ..core.settings import Setting, check_settings

if TYPE_CHECKING:
    from ..data.dataset import Dataset


@dataclass(frozen=True)
class Protocol:
    """Cross-validation, unless `split` or `test` is set. With `time`, the folds or the split go by it."""

    folds: int = Setting("folds", "int", 10, "Folds", "Folds of the cross-validation.", 2, 10**6, scope="cv").field()
    repeats: int = Setting(
        "repeats",
        "int",
        1,
        "Repeats",
        "Times to cross-validate. Repeating with other folds can show smaller differences.",
        minimum=1,
        maximum=1000,
        scope="cv",
    ).field()
    split: float | None = Setting(
        "split",
        "float",
        None,
        "Percent to train on",
        "Train on this percentage of each class and test on the rest, in place of cross-validation.",
        minimum=0,
        maximum=100,
        open_bounds=True,
        scope="split",
    ).field()
    keep_order: bool = Setting(
        "keep_order",
        "bool",
        False,
        "Keep the file's order",
        "With a split, for data in time order: train on the first rows.",
        scope="split",
    ).field()
    time: str | None = Setting(
        "time",
        "text",
        None,
        "Time",
        "A date or number that says when each row happened. Models then learn from the past and are tested on what "
        "follows: each fold is a later window. They do not see the attribute itself.",
        metavar="NAME",
        attribute_kinds=("date", "numeric"),
        reported="Rows were ordered by {}, which no model saw. Every split, inner ones included, trained only on rows "
        "earlier than those it tested, and rows of equal time stayed together.",
        scope="fitting",
    ).field()
    test: Dataset | None = None  # As read; it gets the training data's edits when the study runs.

    @property
    def kind(self) -> Literal["cv", "split", "test"]:
        return "test" if self.test is not None else "cv" if self.split is None else "split"

    def __post_init__(self) -> None:
        check_settings(self)
        if self.split is not None and self.test is not None:
            raise StudyError("Choose a percentage split or a test file, not both.")
        if self.keep_order and self.split is None:
            raise StudyError("Keeping the file's order applies only to a percentage split.")
        if self.repeats > 1 and self.kind != "cv":
            raise StudyError("Repeats apply only to cross-validation.")
        if self.time is not None and self.repeats > 1:
            raise StudyError("Windows in time are the same every time, so they cannot be repeated.")
        if self.time is not None and self.keep_order:
            raise StudyError("A split goes by the time attribute or by the file's order, not both.")

    def __str__(self) -> str:
        if self.test is not None:
            return f"test file {self.test.name}"
        if self.split is not None:
            order = " in file order" if self.keep_order else "" if self.time is None else f" by {self.time}"
            return f"{self.split:g}/{100 - self.split:g} split{order}"
        if self.time is not None:
            return f"rolling windows by {self.time}"
        return f"{f'{self.repeats} × ' if self.repeats > 1 else ''}{self.folds}-fold cross-validation"
