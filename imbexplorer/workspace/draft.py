"""A study in the making: what the Classify tab's controls hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from ..core.errors import StudyError
from ..core.options import Option
from ..core.settings import settings_of
from ..learning.preparation import Preparation
from ..pipeline.catalogues import CLASSIFIERS, REMEDIES
from ..pipeline.conditions import Conditions
from ..pipeline.weka_wrappers import unwrap
from ..study.methods import Method
from ..study.presets import Preset
from ..study.questions import attributes_for
from ..study.study import BASELINE, DEFAULT_CLASSIFIERS, SETTINGS, Study, declared_classes
from .choices import Choices

if TYPE_CHECKING:
    from ..data.dataset import Dataset
    from ..study.estimates import Slow

_METHOD = Option("method", "choice", "cv", "", "", choices=("cv", "split", "test"))
_FIRST_OFFERED = {name: setting.default for name, setting in SETTINGS.items()} | {"split": 66}


@dataclass(frozen=True)
class Draft:
    """Unlike a Study, it may be incomplete, and it keeps the settings of the test methods that are not in use."""

    remedies: Choices = field(default_factory=lambda: Choices(REMEDIES).only([BASELINE]))
    classifiers: Choices = field(default_factory=lambda: Choices(CLASSIFIERS).only(DEFAULT_CLASSIFIERS))
    method: Literal["cv", "split", "test"] = "cv"
    test: Dataset | None = None
    more_data: tuple[Dataset, ...] = ()  # Studied beside the open data set.
    settings: Mapping[str, Any] = field(default_factory=_FIRST_OFFERED.copy)
    names: Mapping[str, str] = field(default_factory=dict)  # The user's own for methods, by spec text.

    @classmethod
    def of(cls, study: Study) -> Draft:
        """The draft that would run `study` again, less the Python objects in it."""
        blank = cls()
        return blank.changed(
            remedies=blank.remedies.only(_nameable(study.remedy_methods)),
            classifiers=blank.classifiers.only(_nameable(study.classifier_methods)),
            method=study.protocol.kind,
            test=study.protocol.test,
            more_data=study.datasets[1:],
            names=study.names,
            **{name: value for name, value in study.settings.items() if value is not None},
        )

    def changed(self, **changes: Any) -> Draft:
        """With other values for fields or settings."""
        settings = {name: changes.pop(name, value) for name, value in self.settings.items()}
        return replace(self, **changes, settings=settings)

    def without(self, option: str) -> Draft:
        """With a setting back at its default or, for `test`, cross-validating."""
        return self.changed(method="cv") if option == "test" else self.changed(**{option: SETTINGS[option].default})

    def obstacle_to(self, setting: str) -> str:
        """Why a setting is not in use, if it is not."""
        if self.settings["time"] is not None and setting in ("repeats", "keep_order"):
            return "The rows are split by time."
        only_for = {"cv": "For cross-validation only.", "split": "For a percentage split only."}
        scope = SETTINGS[setting].scope
        return "" if scope == self.method else only_for.get(scope, "")

    @property
    def preparation(self) -> Preparation:
        return Preparation(**{each.name: self.settings[each.name] for each in settings_of(Preparation)})

    @property
    def conditions(self) -> Conditions:
        folds = SETTINGS["folds"].default if self.obstacle_to("folds") else self.settings["folds"]
        seed, positive, costs, split_related = (
            self.settings[n] for n in ("seed", "positive", "costs", "split_related")
        )
        return Conditions(seed, positive, self.preparation, folds, costs, split_related)

    def study(self, dataset: Dataset) -> Study:
        """Raises StudyError, saying what is still to do, if the draft is not complete."""
        if dataset.class_name is None:
            raise StudyError("Choose a class attribute on the Preprocess tab.")
        if self.method == "test" and self.test is None:
            raise StudyError("Choose the test file with Set….")
        return Study.create(
            {name: value for name, value in self.settings.items() if not self.obstacle_to(name)},
            self.test if self.method == "test" else None,
            datasets=(dataset, *self.more_data),
            remedies=self.remedies.chosen,
            classifiers=self.classifiers.chosen,
            names=self.names,
        )

    def with_preset(self, preset: Preset) -> Draft:
        """With just its methods ticked. The test options stay."""
        return self.changed(
            remedies=self.remedies.only(preset.remedies), classifiers=self.classifiers.only(preset.classifiers)
        )

    def with_line(self, line: str, dataset: Dataset) -> Draft:
        """With a pasted classifier ticked, and any remedy that its line holds. Raises SpecError if it is not valid."""
        pasted = unwrap(line, lambda: declared_classes((dataset, *self.more_data)))
        remedies = self.remedies.adding(pasted.after()) if pasted.steps else self.remedies
        return self.changed(remedies=remedies, classifiers=self.classifiers.adding(pasted.classifier))

    def quickened(self, slow: Sequence[Slow]) -> Draft:
        """With each slow part replaced by its fast alternative, or dropped if it has none."""
        return self.changed(
            remedies=self.remedies.swapping({p.spec: p.faster for p in slow if p.kind == "remedy"}),
            classifiers=self.classifiers.swapping({p.spec: p.faster for p in slow if p.kind == "classifier"}),
        )

    def suited_to(self, dataset: Dataset) -> Draft:
        """Without the class of interest or any other setting that names what `dataset` does not have."""
        labels = {label for label, rows in dataset.class_counts.items() if rows}
        positive, costs = self.settings["positive"], self.settings["costs"]
        costed = {label for actual, row in (costs or {}).items() for label in (actual, *row)}
        naming = (setting for setting in SETTINGS.values() if setting.attribute_kinds)
        gone = {each.name: None for each in naming if self.settings[each.name] not in attributes_for(each, dataset)}
        if "amount" in gone:
            gone["review_cost"] = None
        return self.changed(
            positive=positive if positive in labels else None, costs=costs if costed <= labels else None, **gone
        )

    def to_json(self) -> dict[str, Any]:
        """All but the data sets."""
        lists = {"remedies": self.remedies, "classifiers": self.classifiers}
        ticks = {name: {"listed": choices.listed, "chosen": choices.chosen} for name, choices in lists.items()}
        return {"method": self.method, **self.settings, **ticks, "names": self.names}

    def with_json(self, saved: Mapping[str, Any]) -> Draft:
        """Raises SpecError, or an error of a built-in type, if `saved` is not what `to_json` gives."""

        def choices(mine: Choices, theirs: Mapping[str, list[str]]) -> Choices:
            for spec in (*theirs["listed"], *theirs["chosen"]):
                mine.catalogue.expand(spec)
            return replace(mine.only(theirs["listed"]), ticked=frozenset(theirs["chosen"]))

        given = [option for option in (_METHOD, *SETTINGS.values()) if saved.get(option.name) is not None]
        return self.changed(
            **{option.name: option.checked(saved[option.name]) for option in given},
            remedies=choices(self.remedies, saved["remedies"]),
            classifiers=choices(self.classifiers, saved["classifiers"]),
            names={text: str(name) for text, name in saved.get("names", {}).items()},
        )


def _nameable(methods: Mapping[str, Method]) -> list[str]:
    return [text for text, method in methods.items() if not method.is_object]
