"""Which column is the class when neither the file nor the user says, and which others it could be."""

from typing import NamedTuple

import numpy as np

from .dataset import Dataset
from .formats import MAX_NUMERIC_CLASSES, shown, shown_list
from .roles import class_candidates, words_of

MOST_OFFERED = 3

_OUTCOMES = (
    "outcome result churn churned fraud fraudulent survived diagnosis died death dead deceased mortality attrition "
    "exited readmitted defaulted bankrupt bankruptcy dropout passed failed failure approved converted spam malignant "
    "anomaly defective relapse recurrence ergebnis resultado résultat resultat esito wynik klasse clase classe"
)
# As often an input as an outcome.
_PERHAPS_OUTCOMES = "y default status response event stroke disease type species category grade group decision"
_INPUTS = "sex gender male female married smoker smoking region country city"
_REMARKS = "remark remarks comment comments note notes bemerkung bemerkungen kommentar commentaire observaciones"
_FILLERS = {"is", "has", "was", "flag", "final", "yn", "event", "status", "label", "binary"}
_MOST_SEARCHED = 200  # Columns. In a wider table, only those at either end are judged by their values.


class ClassGuess(NamedTuple):
    name: str | None
    others: tuple[str, ...] = ()  # Empty where the class is plain.


class _Columns:
    """The columns that could be the class, from the last to the first."""

    def __init__(self, dataset: Dataset) -> None:
        self._frame, self.rows = dataset.frame, len(dataset)
        self.kinds = {each.name: each.kind for each in reversed(dataset.attributes) if each.role == "feature"}
        self.names = list(self.kinds)
        self._labels: dict[str, int] = {}

    def labels(self, name: str) -> int:
        """0 for a column that is unlikely to be the class."""
        if name not in self._labels:
            self._labels[name] = self._count_labels(name)
        return self._labels[name]

    def named(self, words: str) -> list[str]:
        return [name for name in self.names if _is_named(name, words) and self.labels(name)]

    def with_labels(self) -> list[str]:
        """Those with two values first."""
        searched = self.names if len(self.names) <= _MOST_SEARCHED else [*self.names[:5], *self.names[-5:]]
        found = [name for name in searched if self.labels(name) and not _is_named(name, _INPUTS)]
        return sorted(found, key=lambda name: self.labels(name) > 2)

    def is_aside(self, name: str) -> bool:
        """Remarks, dates, and columns that are mostly empty."""
        is_sparse = 2 * self._frame[name].count() < self.rows and not _is_named(name, _OUTCOMES)
        return is_sparse or _is_named(name, _REMARKS) or self.kinds[name] in ("string", "date")

    def stands_apart(self, name: str) -> bool:
        """Whether all the others have the same values, as votes or pixels do, and this one has its own."""
        if not self.labels(name) or len(self.names) < 3 or not all(map(self.labels, self.names[:2])):
            return False
        own, *others = (set(self._frame[each].dropna().unique()) for each in (name, *self.names[:-1][:8]))
        return all(values == others[0] != own for values in others)

    def _count_labels(self, name: str) -> int:
        column, kind = self._frame[name], self.kinds[name]
        if kind in ("string", "date"):
            return 0
        if kind == "numeric" and len(np.unique(column.to_numpy()[:30])) > MAX_NUMERIC_CLASSES + 1:  # And NaN.
            return 0
        distinct = int(column.nunique())
        too_many = kind == "numeric" and distinct > MAX_NUMERIC_CLASSES
        return 0 if too_many or distinct < 2 or 2 * column.count() < len(column) else distinct


def guess_class(dataset: Dataset, last_by_custom: bool) -> ClassGuess:
    """`last_by_custom` is for ARFF, whose class is expected last."""
    columns = _Columns(dataset)
    if not columns.names:
        return ClassGuess(None)
    last = next((name for name in columns.names if not columns.is_aside(name)), columns.names[0])
    if columns.kinds[last] == "numeric" and columns.rows <= MAX_NUMERIC_CLASSES:  # Any numbers would pass for labels.
        last = columns.names[0]
    ranked = _by_name(columns, last, last_by_custom)
    if not ranked:
        ranked, end = _by_values(columns, last), columns.names[0]
        if columns.kinds[end] in ("nominal", "numeric") and not _is_named(end, _REMARKS):
            ranked.append(end)  # A mostly empty column may be a class that few rows have.
    first, *others = dict.fromkeys(ranked)
    return ClassGuess(None if columns.kinds[first] == "string" else first, tuple(others[:MOST_OFFERED]))


def _by_name(columns: _Columns, last: str, last_by_custom: bool) -> list[str]:
    """The likeliest first; nothing if no name tells."""
    named = class_candidates(columns.names[::-1])
    named = [name for name in named if not last_by_custom or columns.labels(name) or name == last]
    is_outcome = _is_named(last, _OUTCOMES)
    if named:
        if last in named or not columns.labels(last):
            return [last if last_by_custom and last in named else named[0]]
        if is_outcome and (last_by_custom or columns.labels(last) < columns.labels(named[0])):
            return [last, named[0]]  # As on the Titanic: Class, Sex, Age, Survived.
        return [named[0], last] if last_by_custom or is_outcome else named[:1]
    if is_outcome or words_of(last) == ["y"]:
        return [last]
    if not (outcomes := columns.named(_OUTCOMES)):
        return []
    return [last, *outcomes] if last_by_custom and columns.labels(last) else [*outcomes, last]


def _by_values(columns: _Columns, last: str) -> list[str]:
    """The last column, unless it cannot be a class and one other stands out. It is always among the candidates."""
    labels, first = columns.labels(last), columns.names[-1]
    if labels and _is_named(last, _PERHAPS_OUTCOMES):
        return [last]
    hinted = [name for name in columns.named(_PERHAPS_OUTCOMES) if columns.labels(name) == 2]
    if labels == 2 and not _is_named(last, _INPUTS):
        return [last, *hinted, *([first] if columns.stands_apart(first) else [])]
    possible = columns.with_labels()
    two_valued = [name for name in possible if columns.labels(name) == 2]
    if labels and _is_named(last, _INPUTS):
        lone = two_valued if len(two_valued) == 1 and columns.kinds[two_valued[0]] == "numeric" else []
        return [*(hinted or lone), last, *_few(two_valued)]
    if labels and columns.kinds[last] == "nominal":
        flags = [name for name in two_valued if columns.kinds[name] == "numeric"]
        return [last, *hinted, *(flags if len(flags) == 1 else []), *([first] if columns.stands_apart(first) else [])]
    if labels:
        return [*hinted, last, *_few(two_valued)]
    lone = two_valued if len(two_valued) == 1 else possible if possible == [first] else []
    chosen = hinted or lone
    return [*chosen, *two_valued, last] if chosen and columns.rows > MAX_NUMERIC_CLASSES else [last, *_few(two_valued)]


def _few(names: list[str]) -> list[str]:
    """Of many alike, none is a better candidate than the rest."""
    return names if len(names) <= MOST_OFFERED else []


def other_classes(dataset: Dataset) -> list[str]:
    """The attributes that could be the class, while that is unset or only a guess."""
    return [name for name in dataset.class_rivals if name in dataset.frame and name != dataset.class_name]


def class_doubt(dataset: Dataset) -> str:
    """A sentence, or nothing where the class is plain or was chosen."""
    if not (others := other_classes(dataset)):
        return ""
    if dataset.class_name is None:
        return f"Candidates for the class: {shown_list(others)}."
    return f"The class {shown(dataset.class_name)} is a guess. Other candidates: {shown_list(others)}."


def _is_named(name: str, words: str) -> bool:
    own = words_of(name)
    own = [word for word in own if word not in _FILLERS] or own[-1:]
    return len(own) == 1 and f" {own[0]} " in f" {words} "
