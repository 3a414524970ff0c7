"""What a remedy, a classifier or an edit declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from .errors import SpecError
from .options import Option, suggestion
from .references import Reference
from .statements import Statement, When
from .weka_lines import WekaClass

TUNE = Option("tune", "bool", False, "Tune", "Choose the main options that you leave unset, within the training rows.")


class Shape(NamedTuple):
    """The size of a training set, for estimates. `columns` counts the one-hot view."""

    rows: int
    columns: int
    classes: int
    minority_rows: int
    dummies: int = 0  # Of the columns, those that one-hot coding adds.
    rare_labels: int = 0  # Those that get no column, except in WEKA's classifiers.

    @property
    def attributes(self) -> int:
        return self.columns - self.dummies

    @property
    def weka_columns(self) -> int:
        return self.columns + self.rare_labels

    @property
    def costly_columns(self) -> int:
        """For work that skips zeros, such as a tree's split: a dummy counts for a part of a column."""
        return self.attributes + self.dummies // 7


class Capability(StrEnum):
    """What an entry does or offers. Results store these, so nothing needs to know an entry by name."""

    RESAMPLES = "resamples"
    REWEIGHS = "reweighs"
    WRAPS = "wraps"
    OWN_LEARNER = "own-learner"
    PROBABILITIES = "probabilities"
    SINGLE_TREE = "single-tree"
    TUNABLE = "tunable"  # It has a search space of its own that it does not yet use.
    TUNED = "tuned"
    PYTHON_OBJECT = "python-object"
    RAW_VALUES = "raw-values"


def _negligible(shape: Shape, values: Mapping[str, Any]) -> float:
    return 2e-9 * shape.rows * shape.attributes


@dataclass(frozen=True, kw_only=True, eq=False)
class Entry:
    """What remedies and classifiers both declare."""

    name: str
    title: str
    family: str
    use_when: str
    short_title: str = ""  # For tables and sentences, where `title` is too long.
    proper_name: bool = False  # It keeps its capital in the middle of a sentence, as Tomek does.
    source: Reference | None = None
    statement: Statement = field(default_factory=Statement)  # What the methods text says that it did.
    departures: tuple[str | When, ...] = ()  # Sentences on how it differs from its source, or from WEKA.
    options: tuple[Option, ...] = ()
    exclusive: tuple[str, ...] = ()  # Options of which at most one may be set.
    seconds: Callable[[Shape, Mapping[str, Any]], float] = _negligible  # One fit on one core, roughly.
    faster: str = ""  # A spec to offer where this entry would be slow.
    # Imports the other libraries that it needs and gives their versions, or raises a SpecError.
    load: Callable[[Mapping[str, Any]], Mapping[str, str]] = lambda values: {}
    modules: tuple[str, ...] = ()  # Slow to load or to compile, so workers import them ahead of the first fit.
    python_object: bool = False  # A user's own, which no spec text can make again.
    raw_values: bool = False  # It learns from `Rows.raw_in_order`, so scaling and imputing do not reach it.
    conflict: Callable[[Mapping[str, Any]], str] = lambda values: ""  # Why these values do not go together, if so.
    weka: WekaClass | None = None  # With it, the entry is written as WEKA's option line.
    # The values that `tune` tries for each option, given the others. The first wins a tie.
    search_space: Callable[[Mapping[str, Any]], Mapping[str, tuple[Any, ...]]] | None = None

    @property
    def capabilities(self) -> frozenset[Capability]:
        return frozenset()

    @property
    def paper(self) -> str:
        return self.source.text if self.source else ""

    @property
    def departure(self) -> str:
        return " ".join(map(str, self.departures))

    @property
    def settable(self) -> tuple[Option, ...]:
        """What a spec or form may set."""
        return (TUNE, *self.options) if self.search_space else self.options

    def option(self, name: str) -> Option:
        for option in self.settable:
            if option.name == name:
                return option
        raise SpecError(f"{self.name} has no option '{name}'. {suggestion(name, (o.name for o in self.settable))}")
