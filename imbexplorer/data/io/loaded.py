"""What a format's reader hands back, and the description that our writers store beside the rows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..arrow import Floats
from ..dataset import Dataset, Kind, Role
from ..labels import loose_name


@dataclass(frozen=True)
class ReadSettings:
    """The user's overrides. `like` is how a training file was understood; it settles what this file leaves open."""

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    dates: str | None = None
    sheet: str | None = None
    keep_case: bool = False
    escapes: bool = True  # Whether an apostrophe may protect text, as in the CSV we write.
    like: Mapping[str, Any] = field(default_factory=dict)

    @property
    def expected_kinds(self) -> Mapping[str, Kind]:
        return self.like.get("kinds", {})  # type: ignore[no-any-return]

    def taught(self, name: str) -> Mapping[str, Any]:
        """The `unit` of a training file's column, or the `last_year` of its two-digit years."""
        columns = self.like.get("columns", {})
        loosely = (facts for other, facts in columns.items() if loose_name(other) == loose_name(name))
        return columns.get(name) or next(loosely, {})


@dataclass
class Loaded:
    columns: dict[str, Any]
    weights: Floats | None = None
    relation: str = ""
    class_name: str | None = None  # Declared in the file.
    roles: dict[str, Role] = field(default_factory=dict)
    already_resampled: bool = False
    saved_by_us: bool = False  # Then class and roles are as the user left them, and none is guessed.
    unnamed: set[str] = field(default_factory=set)  # Columns whose names we made up.
    notes: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    understood: dict[str, Any] = field(default_factory=dict)
    as_written: dict[str, Any] = field(default_factory=dict)

    def record_na(self, name: str, **facts: Any) -> None:
        """Keep what `class_labels.na_record` gives."""
        self.understood.setdefault("na", {}).setdefault(name, {"column": name}).update(facts)

    def teach(self, name: str, **facts: Any) -> None:
        """Keep what `ReadSettings.taught` gives."""
        self.understood.setdefault("columns", {}).setdefault(name, {}).update(facts)

    def restore(self, description: Mapping[str, Any]) -> None:
        """Take over a stored description, as far as it still fits the columns."""
        if not description:
            return
        roles, class_name = description.get("roles"), description.get("class")
        if isinstance(roles, dict):
            self.roles = {
                n: role for n, role in roles.items() if n in self.columns and role in ("id", "group", "words")
            }
        if isinstance(class_name, str) and class_name in self.columns:
            self.class_name = class_name
        self.saved_by_us = self.class_name == class_name
        self.relation = self.relation or str(description.get("relation", ""))
        self.already_resampled = description.get("resampled") is True


def description_of(dataset: Dataset) -> dict[str, Any]:
    return {
        "class": dataset.class_name,
        "roles": dict(dataset.roles),
        "relation": dataset.relation,
        "resampled": dataset.already_resampled,
    }


def parse_description(text: str | bytes) -> dict[str, Any]:
    """Empty where there is none or it was damaged: the rows can be read without it."""
    try:
        description = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return description if isinstance(description, dict) else {}
