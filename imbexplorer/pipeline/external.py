"""What classifiers and samplers of other libraries share: a fresh copy for each fit, class labels, and failures."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.errors import ImbexplorerError, StudyError
from ..core.wording import counted
from ..learning.contracts import Context
from ..learning.rows import Rows

# Left to themselves they take every core, print as they go, and write files. Each value is set unless the user set
# one of the names for it.
_QUIET: dict[str, dict[tuple[str, ...], Any]] = {
    "xgboost": {("n_jobs", "nthread"): 1},
    "lightgbm": {("n_jobs", "num_threads"): 1, ("verbose", "verbosity"): -1},
    "catboost": {
        ("thread_count",): 1,
        ("verbose", "silent", "logging_level"): False,
        ("allow_writing_files", "train_dir"): False,
    },
}


def parts(estimator: Any) -> list[Any]:
    """The estimator and all those inside it."""
    inside = estimator.get_params(deep=True).values()
    return [estimator, *(each for each in inside if hasattr(each, "get_params") and not isinstance(each, type))]


def library_of(part: Any) -> str:
    """The package of its class or, for a user's subclass of a booster, of the booster."""
    packages = [cls.__module__.partition(".")[0] for cls in type(part).__mro__]
    return next((package for package in packages if package in _QUIET), packages[0])


def one_line_repr(estimator: Any) -> str:
    """Without memory addresses, which would change the random stream from run to run."""
    from sklearn import config_context
    from sklearn.pipeline import Pipeline

    name = type(estimator).__name__
    if isinstance(estimator, Pipeline):
        return f"{name}({', '.join(one_line_repr(step) for _, step in estimator.steps)})"
    if library_of(estimator) == "xgboost":  # It prints its unset parameters, and cuts off the ones that are set.
        given = estimator.get_params(deep=False).items()
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in given if value is not None)})"
    with config_context(print_changed_only=True):
        return " ".join(re.sub(r" at 0x[0-9a-fA-F]+", "", repr(estimator)).split())


def fresh_copy(estimator: Any, context: Context) -> Any:
    """An unfitted copy in which every seed that was not set comes from the study's stream."""
    from sklearn.base import clone

    copy = clone(estimator)
    for part in parts(copy):
        given, library = part.get_params(deep=False), library_of(part)
        wanted = dict(_QUIET.get(library, {}))
        if "random_state" in given or library == "catboost":
            wanted["random_state", "random_seed", "seed"] = context.random_state()
        if unset := {names[0]: value for names, value in wanted.items() if all(given.get(n) is None for n in names)}:
            part.set_params(**unset)
        splitter: Any = given.get("cv")
        if getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True):
            splitter.random_state = context.random_state()
    return copy


def class_values(labels: tuple[str, ...]) -> Array:
    """The labels as the user's own `y` would hold them, so that `class_weight={1: 5}` names the right class."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels):
        return np.array([int(label) for label in labels])
    if set(labels) == {"False", "True"}:
        return np.array([label == "True" for label in labels])
    return np.array(labels, dtype=object)


def class_numbers(rows: Rows, last: int | None = None) -> Array:
    """For libraries that need 0, 1, 2…: the classes with rows in sorted order, with the class `last` at their end."""
    values = class_values(rows.labels)
    return np.argsort(sorted(range(len(values)), key=lambda j: (not rows.counts[j], j == last, values[j])))


def class_indices(found: Any, values: Array) -> Array:
    """The places in `values` of the labels that a library gave back."""
    distinct, inverse = np.unique(np.ravel(found), return_inverse=True)
    place = {value: index for index, value in enumerate(values.tolist())}
    if unknown := [value for value in distinct.tolist() if value not in place]:
        raise ValueError(f"It gave the class {unknown[0]!r}, which is not in the data.")
    indices: Array = np.array([place[value] for value in distinct.tolist()], np.int32)[inverse]
    return indices


@contextmanager
def failures_named(estimator: Any, training: Rows | None = None) -> Iterator[None]:
    """A library's own message, after the name of the class that raised it."""
    try:
        yield
    except (ImbexplorerError, MemoryError):
        raise
    except Exception as error:
        message = f"{type(estimator).__name__} failed: {' '.join(str(error).split())[:400].rstrip('.') or repr(error)}."
        if training is not None and "n_neighbors <=" in message:
            label = min(np.flatnonzero(training.counts), key=training.counts.__getitem__)
            size = counted(int(training.counts[label]), "training row")
            message += f" Class '{training.labels[label]}' has only {size}; ask for fewer neighbours."
        raise StudyError(message) from error
