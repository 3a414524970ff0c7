"""The catalogues with `auto` and other libraries' classes added, and specs for users' own objects."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from ..classifiers import catalogue as own_classifiers
from ..classifiers.base import Classifier
from ..core.entries import Shape
from ..core.errors import SpecError
from ..core.options import Option
from ..core.specs import Catalogue, Spec, Step
from ..core.statements import Statement, When
from ..learning.contracts import Context, FittedModel
from ..learning.rows import Rows
from ..remedies import catalogue as own_remedies
from ..remedies.base import Remedy, Values
from . import class_paths
from .auto import AUTO
from .class_paths import CLASSIFIER_PATHS, LIBRARIES, RANKING_PATHS, SAMPLER_PATHS
from .external import library_of, one_line_repr, parts
from .external_classifier import fit_external
from .external_sampler import sample_external

Maker = Callable[[Values], Any]  # Gives the library's object for an entry's option values.


@cache
def _classifier_at(path: str, arguments: tuple[str, ...]) -> Classifier:
    class_paths.check_path(path, CLASSIFIER_PATHS, "classifier")
    make = partial(class_paths.instance, path)
    return _classifier(make, **_path_fields(path, arguments), probabilities=path not in RANKING_PATHS)


@cache
def _sampler_at(path: str, arguments: tuple[str, ...]) -> Remedy:
    class_paths.check_path(path, SAMPLER_PATHS, "sampler")
    return _sampler(partial(class_paths.instance, path), **_path_fields(path, arguments))


def _check_step(step: Step[Any]) -> None:
    class_paths.check_arguments(step.entry.name, step.values)


CLASSIFIERS = own_classifiers.CLASSIFIERS.adding(AUTO).with_paths(CLASSIFIER_PATHS, _classifier_at, _check_step)
REMEDIES = own_remedies.REMEDIES.with_paths(SAMPLER_PATHS, _sampler_at, _check_step)


def classifier_spec(given: Any) -> Spec[Classifier]:
    """Of spec text, or of a scikit-learn classifier or pipeline."""
    if isinstance(given, str):
        return CLASSIFIERS.parse(given)
    estimator = _unfitted(given, "classifier")
    if not hasattr(estimator, "predict") or _kind(estimator) not in ("classifier", None):
        advice = " Give it among the remedies." if hasattr(estimator, "fit_resample") else ""
        raise SpecError(f"{one_line_repr(estimator)} is not a classifier.{advice}")
    probabilities = hasattr(estimator, "predict_proba")
    return _spec([_step(estimator, CLASSIFIERS, partial(_classifier, probabilities=probabilities))])


def remedy_spec(given: Any) -> Spec[Remedy]:
    """Of spec text, or of an imbalanced-learn sampler or a pipeline of samplers."""
    if isinstance(given, str):
        return REMEDIES.parse(given)
    whole = _unfitted(given, "remedy")
    samplers = [step for _, step in getattr(whole, "steps", [("", whole)]) if step not in (None, "passthrough")]
    if not samplers or not all(hasattr(sampler, "fit_resample") for sampler in samplers):
        advice = "Give it among the classifiers." if hasattr(whole, "predict") else "A remedy may only change rows."
        raise SpecError(f"{one_line_repr(whole)} is not a sampler or a pipeline of samplers. {advice}")
    return _spec([_step(sampler, REMEDIES, _sampler) for sampler in samplers])


def _unfitted(given: Any, noun: str) -> Any:
    """A copy, so that neither side sees what the other later does to it."""
    from sklearn.base import clone

    if isinstance(given, type):
        raise SpecError(f"Give an object, not the class: {given.__name__}().")
    if not hasattr(given, "get_params"):
        raise SpecError(
            f"A {noun} is spec text or an object with scikit-learn's get_params, not {type(given).__name__}."
        )
    try:
        copy = clone(given)
    except (TypeError, RuntimeError, AttributeError) as error:
        raise SpecError(f"{type(given).__name__} cannot be copied for each fold: {error}") from error
    if any(hasattr(part, "__sklearn_is_fitted__") and clone(part) is part for part in parts(copy)):
        raise SpecError(f"{type(given).__name__} holds a frozen model, which may have seen the test rows.")
    return copy


def _kind(estimator: Any) -> str | None:
    return estimator.__sklearn_tags__().estimator_type if hasattr(estimator, "__sklearn_tags__") else None


def _step(estimator: Any, catalogue: Catalogue[Any], entry_for: Callable[..., Any]) -> Step[Any]:
    """By class path where that says it all, so that commands and projects can repeat it."""
    if found := class_paths.as_path(estimator):
        path, arguments = found
        try:
            return catalogue.parse(f"{path}:{','.join(f'{name}={text}' for name, text in arguments.items())}").steps[0]
        except SpecError:
            pass  # Such as nested tuples, which spec text cannot hold.
    name = one_line_repr(estimator)
    statement = _statement("was supplied as a Python object", map(library_of, parts(estimator)))
    fields = {"name": name, "title": name, "family": "", "use_when": "", "statement": statement}
    return Step(entry_for(lambda values: estimator, **fields, python_object=True), {})


def _spec(steps: list[Step[Any]]) -> Spec[Any]:
    spec = Spec(tuple(steps), "")
    return replace(spec, text=spec.canonical)


def _path_fields(path: str, arguments: tuple[str, ...]) -> dict[str, Any]:
    library, name = LIBRARIES[path.partition(".")[0]], path.rpartition(".")[2]
    return {
        "name": path,
        "title": f"{name} of {library}",
        "short_title": name,
        "proper_name": True,
        "family": library,
        "statement": _statement(f"was {library}'s class of that name", [path.partition(".")[0]]),
        "use_when": f"You want {library}'s own {name}. Its arguments follow a colon, as name=value,name=value.",
        "options": tuple(Option(each, "literal", None, each, f"An argument of {name}.") for each in sorted(arguments)),
    }


def _statement(did: str, packages: Iterable[str]) -> Statement:
    settings = ("its default for every parameter not named", "any unset random seed derived from the study's")
    used = {*packages}
    used |= {"sklearn"} if "imblearn" in used else set()  # It is built on scikit-learn's estimators.
    return Statement(did, settings, tuple(name for package, name in LIBRARIES.items() if package in used), "either")


def _classifier(make: Maker, **fields: Any) -> Classifier:
    def fit(rows: Rows, context: Context, /, **values: Any) -> FittedModel:
        return fit_external(make(values), rows, context)

    stated = fields["statement"]
    keeps_missing = When("missing numbers left missing if it accepts them", data="missing")
    fields["statement"] = replace(stated, settings=(*stated.settings, keeps_missing))
    return Classifier(**fields, fit=fit, seconds=_seconds, load=partial(_versions, make))


def _sampler(make: Maker, **fields: Any) -> Remedy:
    def sample(rows: Rows, values: Values, context: Context) -> Rows:
        return sample_external(make(values), rows, context)

    return Remedy(**fields, sample=sample, seconds=_seconds, load=partial(_versions, make))


def _versions(make: Maker, values: Values) -> Mapping[str, str]:
    libraries = sorted({library_of(part) for part in parts(make(values))} & LIBRARIES.keys())
    return {LIBRARIES[library]: sys.modules[library].__version__ for library in libraries}


def _seconds(shape: Shape, values: Values) -> float:
    """The real time is unknown. This is enough to call for workers on large data, and too little to warn of."""
    return min(1.0, 0.05 + 2e-6 * shape.rows * shape.columns)
