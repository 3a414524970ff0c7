"""The names at the top and the side of tables: how they read, what they mean, and their keys for programs."""

from collections.abc import Iterable

from ...evaluation.measure import Measure
from ...study.results import classifier_key
from ...study.study import Study
from .table import Field

AVERAGE_TIPS = {
    "macro": "The mean over the classes, in which each class counts alike.",
    "weighted": "The mean over the classes, in which each row counts alike, so the largest class dominates.",
}


def method_field(study: Study, method: str | None, remark: str = "") -> Field:
    """A remedy or classifier: it reads as its name, and its value is its spec text."""
    return Field(classifier_key(method) + remark, study.name_of(method).title + remark, tip=_tip(study, method))


def method_tips(study: Study) -> dict[str, str]:
    return {study.name_of(each).title: _tip(study, each) for each in (*study.remedies, *study.classifiers, None)}


def method_keys(study: Study) -> dict[str, str]:
    return {study.name_of(each).title: classifier_key(each) for each in (*study.remedies, *study.classifiers, None)}


def measure_tips(measures: Iterable[Measure], minority: str) -> dict[str, str]:
    def whose(measure: Measure) -> str:
        if measure.average:
            return f" {AVERAGE_TIPS[measure.average]}"
        return f" Here the class is {measure.label or minority}." if measure.entry.per_class else ""

    return {measure.title(minority): measure.entry.help + whose(measure) for measure in measures}


def class_groups(measures: Iterable[Measure], minority: str) -> dict[str, tuple[str, str]]:
    """In print, the metrics of a class or an average stand under its name."""

    def whose(measure: Measure) -> str:
        return f"{measure.average.capitalize()} average" if measure.average else f"Class {measure.label or minority}"

    return {each.title(minority): (whose(each), each.entry.title) for each in measures if each.entry.per_class}


def _tip(study: Study, method: str | None) -> str:
    if method is None:
        return "For a remedy that brings its own learner, and so needs no classifier."
    known = study.remedy_methods.get(method) or study.classifier_methods[method]
    return f"{known.title}. In commands: {method}"
