"""A study: data sets x remedies x classifiers, and its settings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core.entries import Capability
from ..core.errors import StudyError
from ..core.naming import Name, tuned_name
from ..core.options import suggestion
from ..core.settings import Setting, check_settings, settings_of
from ..core.wording import distinct_names
from ..learning.costs import Costs
from ..learning.preparation import Preparation
from ..pipeline.catalogues import CLASSIFIERS, REMEDIES
from ..pipeline.conditions import Conditions
from ..pipeline.pipeline import Pipeline
from ..pipeline.weka_wrappers import is_wrapper, unwrap
from ..scoring.metrics import METRICS, ScoreMetric
from .methods import Method, distinctly_named, methods_named
from .protocol import Protocol
from .questions import Questions, check_attribute

if TYPE_CHECKING:
    from ..data.dataset import Dataset

BASELINE = "none"
DEFAULT_CLASSIFIERS = ("knn", "mlp", "naive-bayes", "svm", "tree")
OWN_LEARNER = Name("Own learner", "its own learner")


class CellKey(NamedTuple):
    dataset: str
    remedy: str
    classifier: str | None  # None if the remedy brings its own learner.


@dataclass(frozen=True)
class Study:
    """Remedies and classifiers are spec texts; lists in them are expanded on creation.

    Folds are grouped where a data set has a group attribute, or rows that are found to belong together.
    """

    datasets: tuple[Dataset, ...]
    remedies: tuple[str, ...] = (BASELINE,)
    classifiers: tuple[str, ...] = DEFAULT_CLASSIFIERS
    protocol: Protocol = field(default_factory=Protocol)
    preparation: Preparation = field(default_factory=Preparation)
    questions: Questions = field(default_factory=Questions)
    seed: int = Setting(
        "seed",
        "int",
        1,
        "Seed",
        "The same seed gives the same folds and the same results.",
        minimum=0,
        maximum=2**31 - 1,
        scope="fitting",
    ).field()
    positive: str | None = Setting(
        "positive",
        "label",
        None,
        "Class of interest",
        "The class whose recall and precision lead. If not set, the smallest that has a row for every fold. If set "
        "among several classes, the verdict goes by it.",
        scope="fitting",
    ).field()
    costs: Costs | None = Setting(
        "costs",
        "costs",
        None,
        "Costs",
        "The cost of each error: actual class, then predicted class. The verdict then goes by cost.",
        scope="fitting",
    ).field()
    split_related: bool = Setting(
        "split_related",
        "bool",
        False,
        "Let copies and a person's rows fall into different folds",
        "Let copied rows, and the rows of what seems to be one person or case, fall into different folds, as WEKA "
        "does. The scores are then marked as optimistic.",
        scope="fitting",
    ).field()
    tune: bool = Setting(
        "tune",
        "bool",
        False,
        "Tune",
        "Choose each classifier's main options within the training rows, except those that you have set. It takes "
        "10 to 40 times as long.",
        scope="fitting",
    ).field()
    tune_by: str | None = Setting(
        "tune_by",
        "choice",
        None,
        "Tune by",
        "The metric by which tuned options are chosen. If not set, the one that the verdict goes by or, with a "
        "budget, average precision.",
        choices=tuple(
            name
            for name, metric in METRICS.items()
            if not (metric.needs_budget or (isinstance(metric, ScoreMetric) and metric.needs_probabilities))
        ),
        automatic="as the verdict",
        scope="fitting",
    ).field()
    leak_check: bool = Setting(
        "leak_check",
        "bool",
        False,
        "Leak check",
        "Also resample before the split, as many papers do, to see how far that flatters.",
        scope="testing",
        changes_scores=False,
    ).field()
    t_test: bool = Setting(
        "t_test",
        "bool",
        False,
        "Use WEKA's corrected t-test",
        "Compare remedies by the corrected t-test on the folds, as WEKA's Experimenter does. On small data it misses "
        "most real gains.",
        scope="cv",
        changes_scores=False,
    ).field()
    vouch: bool = Setting(
        "vouch",
        "bool",
        False,
        "Vouch for the data",
        "Give a verdict although an attribute seems to give the class away, or the rows look resampled: you know that "
        "they are sound. The results stay marked.",
        scope="testing",
        changes_scores=False,
        reported="The data was declared sound, against any sign of a leaked class or of earlier resampling.",
    ).field()
    # By text. Given for what no text can name, such as a user's own estimator; the rest are filled in.
    remedy_methods: Mapping[str, Method] = field(default_factory=dict, compare=False, repr=False)
    classifier_methods: Mapping[str, Method] = field(default_factory=dict, compare=False, repr=False)
    names: Mapping[str, str] = field(default_factory=dict, compare=False)  # The user's own for methods, by text.
    _names: Mapping[str, Name] = field(init=False, compare=False, repr=False)

    @classmethod
    def create(cls, settings: Mapping[str, Any], test: Dataset | None = None, **fields: Any) -> Study:
        """From settings by name, as flags, keywords and project files give them. An absent one takes its default."""
        if unknown := sorted(settings.keys() - SETTINGS.keys()):
            raise StudyError(f"There is no setting '{unknown[0]}'. {suggestion(unknown[0], SETTINGS)}")

        def given(holder: type) -> dict[str, Any]:
            return {each.name: settings[each.name] for each in settings_of(holder) if each.name in settings}

        protocol, preparation = Protocol(**given(Protocol), test=test), Preparation(**given(Preparation))
        questions = Questions(**given(Questions))
        return cls(**fields, protocol=protocol, preparation=preparation, questions=questions, **given(cls))

    def __post_init__(self) -> None:
        check_settings(self)
        if any(map(is_wrapper, self.classifiers)):
            self._unwrap_classifiers()
        remedies = methods_named(self.remedies, REMEDIES, self.remedy_methods)
        classifiers = methods_named(self.classifiers, CLASSIFIERS, self.classifier_methods)
        vars(self).update(remedies=tuple(remedies), remedy_methods=remedies)
        vars(self).update(classifiers=tuple(classifiers), classifier_methods=classifiers)
        tuned = {
            text: replace(each, name=tuned_name(each.name)) for text, each in classifiers.items() if self._tunes(each)
        }
        methods = remedies | classifiers | tuned
        vars(self).update(names={text: name for text, name in self.names.items() if text in methods})
        vars(self).update(_names=distinctly_named(methods, self.names))
        if not self.datasets:
            raise StudyError("Open a data set first.")
        if not self.remedies:
            raise StudyError("Choose at least one remedy; 'none' is the baseline.")
        if not self.classifiers and not all(map(self._brings_learner, self.remedies)):
            raise StudyError("Choose at least one classifier.")
        if self.tune_by and METRICS[self.tune_by].needs_costs and not self.user_costs:
            raise StudyError("Tuning by cost needs costs. Give some, or tune by another metric.")
        if self.protocol.test is not None and len(self.datasets) > 1:
            raise StudyError("A test file belongs to one data set, but the study has several.")
        for setting, name in self.named_attributes.items():
            for dataset in self.datasets:
                check_attribute(SETTINGS[setting], name, dataset)

    def _unwrap_classifiers(self) -> None:
        """A WEKA line that holds a remedy gives its classifier, and its remedy after each of the study's."""
        lines = [unwrap(text, lambda: declared_classes(self.datasets)) for text in self.classifiers]
        if any(method.is_object for method in self.remedy_methods.values()):
            raise StudyError("Beside Python objects, give the remedy and the classifier of WEKA's line apart.")
        remedies = [line.after(remedy) if line.steps else remedy for line in lines for remedy in self.remedies]
        remedies.sort(key=lambda remedy: remedy not in self.remedies)
        vars(self).update(remedies=tuple(remedies), classifiers=tuple(line.classifier for line in lines))

    @property
    def settings(self) -> dict[str, Any]:
        holders = self.protocol, self.preparation, self.questions, self
        return {each.name: getattr(holder, each.name) for holder in holders for each in settings_of(holder)}

    @property
    def named_attributes(self) -> dict[str, str]:
        """By the setting that names each."""
        return {n: value for n, value in self.settings.items() if SETTINGS[n].attribute_kinds and value is not None}

    @property
    def conditions(self) -> Conditions:
        return Conditions(
            self.seed,
            self.positive,
            self.preparation,
            self.protocol.folds,
            self.costs,
            self.split_related,
            self.tune_by or (None if self.questions.budget is None else "average_precision"),
            self.user_costs,
            self.protocol.time,
        )

    def name_of(self, method: str | None) -> Name:
        """Of a remedy or classifier, by its text. None stands for a remedy's own learner."""
        return OWN_LEARNER if method is None else self._names[method]

    def renamed(self, names: Mapping[str, str]) -> Study:
        """With the user's names for methods, by text. An empty name gives a method its own back."""
        known = (*self.remedies, *self.classifiers)
        if unknown := [text for text in names if text not in known]:
            raise StudyError(f"The study has no '{unknown[0]}' to rename. {suggestion(unknown[0], known)}")
        return replace(self, names={text: name for text, name in {**self.names, **names}.items() if name.strip()})

    def pipeline(self, key: CellKey) -> Pipeline:
        remedy = self.remedy_methods[key.remedy].resolved(REMEDIES)
        if key.classifier is None:
            return Pipeline(self.preparation, remedy.steps)
        classifier = self.classifier_methods[key.classifier].resolved(CLASSIFIERS).steps[0]
        return Pipeline(self.preparation, remedy.steps, classifier.tuning(classifier.search_space if self.tune else {}))

    def capabilities(self, key: CellKey) -> frozenset[Capability]:
        own = frozenset() if key.classifier is None else self.classifier_methods[key.classifier].capabilities
        return own | self.remedy_methods[key.remedy].capabilities

    @cached_property
    def by_name(self) -> dict[str, Dataset]:
        """The data sets under the names that results use; equal names are numbered."""
        return dict(zip(distinct_names([dataset.name for dataset in self.datasets]), self.datasets, strict=True))

    @cached_property
    def cells(self) -> tuple[CellKey, ...]:
        return tuple(
            CellKey(dataset, remedy, classifier)
            for dataset in self.by_name
            for remedy in self.remedies
            for classifier in ((None,) if self._brings_learner(remedy) else self.classifiers)
        )

    @cached_property
    def baseline(self) -> str | None:
        """The remedy that does nothing, as it was typed."""
        return next((text for text, method in self.remedy_methods.items() if not method.capabilities), None)

    @cached_property
    def user_costs(self) -> Costs | None:
        """The costs to judge by: the study's, else those that all its remedies with costs agree on."""
        given = [costs for method in self.remedy_methods.values() for costs in method.costs]
        return self.costs or (given[0] if given and all(costs == given[0] for costs in given) else None)

    def _tunes(self, classifier: Method) -> bool:
        """Whether the setting `tune` adds to what the classifier's spec says."""
        return self.tune and Capability.TUNABLE in classifier.capabilities

    def _brings_learner(self, remedy: str) -> bool:
        return Capability.OWN_LEARNER in self.remedy_methods[remedy].capabilities


def declared_classes(datasets: Sequence[Dataset]) -> list[str]:
    orders = {tuple(dataset.class_counts) for dataset in datasets}
    if len(orders) != 1:
        raise StudyError("WEKA's cost matrix goes by the order of the classes, so all data sets must declare the same.")
    return list(orders.pop())


SETTINGS = {each.name: each for holder in (Protocol, Preparation, Study, Questions) for each in settings_of(holder)}
