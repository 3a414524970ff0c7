"""A study in the making: what the Classify tab's controls hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from ..classifiers.catalogue import CLASSIFIERS
from ..core.errors import StudyError
from ..core.options import COSTS, Option
from ..learning.costs import Costs
from ..learning.preparation import Preparation
from ..remedies.catalogue import REMEDIES
from ..study.study import BASELINE, DEFAULT_CLASSIFIERS, Protocol, Study
from .choices import Choices

if TYPE_CHECKING:
    from ..data.dataset import Dataset


_SAVED = (  # The plain fields, with the values that a project file may give them.
    Option("method", "choice", None, "", "", choices=("cv", "split", "test")),
    Option("folds", "int", None, "", "", 2),
    Option("repeats", "int", None, "", "", 1, 1000),
    Option("split", "float", None, "", "", 0, 100),
    Option("keep_order", "bool", None, "", ""),
    Option("seed", "int", None, "", "", 0, 2**31 - 1),
    Option("positive", "label", None, "", ""),
    Option("leak_check", "bool", None, "", ""),
    COSTS,
)


@dataclass(frozen=True)
class Settings:
    """Unlike a Study, it may be incomplete, and it keeps the numbers of the test methods that are not in use."""

    remedies: Choices = field(default_factory=lambda: Choices(REMEDIES).only([BASELINE]))
    classifiers: Choices = field(default_factory=lambda: Choices(CLASSIFIERS).only(DEFAULT_CLASSIFIERS))
    method: Literal["cv", "split", "test"] = "cv"
    folds: int = 10
    repeats: int = 1
    split: float = 66
    keep_order: bool = False
    test: Dataset | None = None
    more_data: tuple[Dataset, ...] = ()  # Studied beside the open data set.
    seed: int = 1
    positive: str | None = None  # None picks the class of interest by the usual rule.
    preparation: Preparation = field(default_factory=Preparation)
    leak_check: bool = False
    costs: Costs | None = None

    @classmethod
    def of(cls, study: Study) -> Settings:
        """The settings that would run `study` again."""
        blank, protocol = cls(), study.protocol
        return cls(
            remedies=blank.remedies.only(study.remedies),
            classifiers=blank.classifiers.only(study.classifiers),
            method=protocol.kind,
            folds=protocol.folds,
            repeats=protocol.repeats,
            split=protocol.split or blank.split,
            keep_order=protocol.keep_order,
            test=protocol.test,
            more_data=study.datasets[1:],
            seed=study.seed,
            positive=study.positive,
            preparation=study.preparation,
            leak_check=study.leak_check,
            costs=study.costs,
        )

    @property
    def folds_in_use(self) -> int:
        """What decides whether a class is too small to be the class of interest."""
        return self.folds if self.method == "cv" else Protocol().folds

    def study(self, dataset: Dataset) -> Study:
        """Raises StudyError, saying what is still to do, if the settings are not complete."""
        if dataset.class_name is None:
            raise StudyError("Choose a class attribute on the Preprocess tab.")
        return Study(
            (dataset, *self.more_data),
            self.remedies.chosen,
            self.classifiers.chosen,
            self._protocol(),
            self.seed,
            self.positive,
            self.preparation,
            self.leak_check,
            self.costs,
        )

    def suited_to(self, dataset: Dataset) -> Settings:
        """Without the class of interest or costs if they name labels that `dataset` does not have."""
        labels = {label for label, rows in dataset.class_counts.items() if rows}
        costed = {label for actual, row in (self.costs or {}).items() for label in (actual, *row)}
        return replace(
            self,
            positive=self.positive if self.positive in labels else None,
            costs=self.costs if costed <= labels else None,
        )

    def to_json(self) -> dict[str, Any]:
        """All but the data sets."""
        lists = {"remedies": self.remedies, "classifiers": self.classifiers}
        return (
            {option.name: getattr(self, option.name) for option in _SAVED}
            | {name: {"listed": choices.listed, "chosen": choices.chosen} for name, choices in lists.items()}
            | {"preparation": asdict(self.preparation)}
        )

    def with_json(self, saved: Mapping[str, Any]) -> Settings:
        """Raises SpecError, or an error of a built-in type, if `saved` is not what `to_json` gives."""

        def choices(mine: Choices, theirs: Mapping[str, list[str]]) -> Choices:
            for spec in (*theirs["listed"], *theirs["chosen"]):
                mine.catalogue.expand(spec)
            return replace(mine.only(theirs["listed"]), ticked=frozenset(theirs["chosen"]))

        return replace(
            self,
            **{o.name: o.parse(o.format(saved[o.name])) for o in _SAVED if saved[o.name] is not None},
            remedies=choices(self.remedies, saved["remedies"]),
            classifiers=choices(self.classifiers, saved["classifiers"]),
            preparation=Preparation(**saved["preparation"]),
        )

    def _protocol(self) -> Protocol:
        if self.method == "cv":
            return Protocol(self.folds, self.repeats)
        if self.method == "split":
            return Protocol(split=self.split, keep_order=self.keep_order)
        if self.test is None:
            raise StudyError("Choose the test file with Set….")
        return Protocol(test=self.test)
