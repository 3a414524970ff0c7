"""Which attribute is the class, and which only identify rows."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.errors import DataError
from .class_labels import settled_class
from .conversion import converted
from .dataset import Dataset, Role, kind_of
from .formats import MAX_CLASSES, MAX_NUMERIC_CLASSES, shown
from .prose import is_prose

_CLASS_WORDS = ("class", "target", "label")
_FEWEST_COUNTED = 10  # Rows. Fewer may count up by chance.
_ID_WORDS = {"id", "ids", "uid", "uuid", "guid", "identifier", "index", "idx", "key", "serial", "rowid", "rownames"}
_NUMBERED = r"(row|record|case|serial|sample|instance|customer|account|patient|student|roll|invoice|order|s|sl|sr)"
_ID_NAME = re.compile(
    rf"({_NUMBERED} ?)?(no|nr|num|number)|row|#|unnamed \d+|(\w+ )?code number|"
    r"(user|customer|cust|client|patient|student|employee|member|passenger|record|sample|order|transaction|case)id"
)
# The trail that WEKA's filters leave in an ARFF relation, and the ending that we give it.
_RESAMPLED = re.compile(
    r"filters\.supervised\.instance\.(Resample|SpreadSubsample|SMOTE)"
    r"|filters\.unsupervised\.instance\.Resample(?!\S*-no-rep)|-resampled($|-weka\.)"
)


class NeedsCut(DataError):
    """A numeric attribute with too many values was chosen as the class."""


def shows_resampling(relation: str) -> bool:
    return _RESAMPLED.search(relation) is not None


def words_of(name: str) -> list[str]:
    """`customerID` and `Customer_id` both give customer and id."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def named_like_id(name: str) -> bool:
    words = words_of(name)
    if len(words) > 1 and words[-1] in ("index", "idx", "key"):  # A price index or a musical key is a measurement.
        return bool(re.fullmatch(_NUMBERED, words[0]))
    return bool(words and (words[-1] in _ID_WORDS or words[0] == "id" or _ID_NAME.fullmatch(" ".join(words))))


def named_like_code(name: str) -> bool:
    return named_like_id(name) or any(word in name.lower() for word in ("zip", "code", "postal", "phone", "plz"))


def named_like_class(name: str) -> bool:
    return not set(words_of(name)).isdisjoint(_CLASS_WORDS)


def nearly_all_distinct(distinct: int, present: int) -> bool:
    return present >= 20 and distinct >= 0.9 * present


def guess_identifiers(frame: pd.DataFrame, unnamed: Collection[str], from_file: bool) -> dict[str, Role]:
    # Beside the class alone, a counter is all there is to learn from.
    may_count = len(frame) >= _FEWEST_COUNTED and frame.shape[1] > 2
    return {
        name: "id"
        for place, (name, column) in enumerate(frame.items())
        if _identifies(column, name, name in unnamed) or (may_count and _counts_rows(column, place == 0, from_file))
    }


def _counts_rows(column: pd.Series, is_first: bool, from_file: bool) -> bool:
    """1, 2, 3 under any name. A file's may start elsewhere and, as its first column, have gaps or be shuffled."""
    values = column.values
    if values.dtype.kind != "f" or values[0] % 1 or not (is_first or values[2] - values[0] == 2):
        return False
    if not from_file:
        return bool((values == np.arange(1, len(values) + 1)).all())
    if 1800 <= values[0] <= 2100 and 1800 <= values[-1] <= 2100:  # Years.
        return False
    steps = np.diff(values)
    if values[0] in (0, 1) and (steps == 1).all():
        return True
    if len(values) < 2 * _FEWEST_COUNTED:
        return False
    if not is_first:
        return bool((steps == 1).all())
    has_gaps = (steps >= 1).all() and (steps == 1).mean() >= 0.75
    return bool(has_gaps or (values.min() in (0, 1) and (np.diff(np.sort(values)) == 1).all()))


def _identifies(column: pd.Series, name: str, unnamed: bool) -> bool:
    kind = kind_of(column.dtype)
    if kind == "date" or len(column) < 3 or is_prose(column):
        return False
    if kind == "numeric":
        if not (unnamed or named_like_id(name)):
            return False
        values = column.to_numpy()
        if not (values == np.floor(values)).all():
            return False
        steps = np.diff(np.sort(values))
        return bool((steps == 1).all() if name.startswith("column ") and unnamed else (steps > 0).all())
    if kind == "nominal" and len(column.cat.categories) < min(len(column), 18):
        return False
    distinct, present = column.nunique(), int(column.count())
    return nearly_all_distinct(distinct, present) or (distinct == len(column) and named_like_id(name))


def class_candidates(names: list[str]) -> list[str]:
    """The columns that are named like a class, in order of preference."""
    words = {name: words_of(name) for name in reversed(names)}
    exact = [name for word in _CLASS_WORDS for name in words if words[name] == [word]]
    plural = [name for name in words if words[name] in (["classes"], ["targets"], ["labels"], ["outcome"])]
    # `class_label` and `target variable` say what they are; `travel class` and `class size` do not.
    filler = {*_CLASS_WORDS, "variable", "var", "value", "true", "is", "y", "att", "attribute", "binary", "output"}
    compound = [name for name in words if set(words[name]) <= filler and set(words[name]) & set(_CLASS_WORDS)]
    return list(dict.fromkeys([*exact, *compound, *plural]))


def without_class(dataset: Dataset) -> Dataset:
    """The former class goes back to what it was before it was chosen, unless it has been edited since."""
    frame = dataset.frame
    if dataset.class_name is not None and dataset.class_conversion is not None:
        chosen, before = dataset.class_conversion
        if frame[dataset.class_name].equals(chosen):
            frame = with_column(frame, dataset.class_name, before)
    return replace(dataset, frame=frame, class_name=None, class_conversion=None, class_rivals=())


def with_class(dataset: Dataset, name: str) -> Dataset:
    dataset.attribute(name)
    if name == dataset.class_name:
        return replace(dataset, class_rivals=()) if dataset.class_rivals else dataset
    dataset = without_class(dataset)
    before = dataset.frame[name]
    if reason := why_not_class(before):
        raise (NeedsCut if kind_of(before.dtype) == "numeric" and before.count() else DataError)(reason)
    chosen, notes = settled_class(converted(before, "nominal"), dataset)
    return replace(
        dataset,
        frame=with_column(dataset.frame, name, chosen),
        class_name=name,
        roles={other: role for other, role in dataset.roles.items() if other != name},
        notes=tuple(dict.fromkeys([*dataset.notes, *notes])),
        class_conversion=None if chosen is before else (chosen, before),
    )


def why_not_class(column: pd.Series) -> str:
    """Empty if the column can be the class."""
    kind, name = kind_of(column.dtype), shown(column.name)
    if kind == "date":
        return f"{name} holds dates, so it cannot be the class. Choose another attribute."
    distinct = column.nunique()
    if kind == "numeric" and distinct > MAX_NUMERIC_CLASSES:
        return (
            f"{name} is numeric with {distinct:,} values, too many for a class. "
            "Cut it at a threshold (--cut), make it nominal (--retype), or choose another attribute."
        )
    if distinct > MAX_CLASSES:
        return f"{name} has {distinct:,} labels; the limit for a class is {MAX_CLASSES:,}. Choose another attribute."
    return f"{name} has no values, so it cannot be the class." if kind != "nominal" and not distinct else ""


def check_default_class(as_read: Dataset, edited: Dataset) -> None:
    """Raise the question that kept a file's default class from being chosen, unless another has taken its place."""
    name = as_read.source.understood.get("class") if as_read.source and as_read.class_name is None else None
    if name is not None and name in edited.frame and edited.class_name in (None, name):
        with_class(as_read, name)


def with_column(frame: pd.DataFrame, name: str, column: pd.Series) -> pd.DataFrame:
    changed = frame.copy(deep=False)
    changed[name] = column
    return changed
