"""A tick-list of remedies or classifiers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..classifiers.base import Classifier
from ..classifiers.weka.base import FAMILY as WEKA
from ..core.naming import merged_title
from ..core.specs import Catalogue


@dataclass(frozen=True)
class Choices:
    """Specs in the order shown. Every entry of the catalogue is listed; the user's own settings join them."""

    catalogue: Catalogue[Any]
    listed: tuple[str, ...] = ()
    ticked: frozenset[str] = frozenset()

    @property
    def chosen(self) -> tuple[str, ...]:
        return tuple(spec for spec in self.listed if spec in self.ticked)

    @property
    def modules(self) -> list[str]:
        """What the ticked entries are slow to load."""
        entries = (entry for spec in self.chosen for entry, _ in self.catalogue.fields(spec))
        return [module for entry in entries for module in entry.modules]

    @property
    def groups(self) -> dict[str, list[str]]:
        """The listed specs by heading. WEKA's classifiers stand apart, after the others, which have no heading."""
        groups: dict[str, list[str]] = {"": []}
        for spec in self.listed:
            entry = self.catalogue.fields(spec)[0][0]
            groups.setdefault(WEKA if isinstance(entry, Classifier) and entry.weka else "", []).append(spec)
        return groups

    def only(self, specs: Iterable[str]) -> Choices:
        """Just these ticked, at the top."""
        chosen = tuple(specs)
        return self._listing((*chosen, *self.listed), frozenset(chosen))

    def ticking(self, spec: str, ticked: bool) -> Choices:
        return replace(self, ticked=self.ticked | {spec} if ticked else self.ticked - {spec})

    def adding(self, spec: str) -> Choices:
        """Ticked, after the others that are. Raises SpecError if `spec` is not valid."""
        return self.only((*self.chosen, self._as_listed(spec)))

    def replacing(self, old: str, new: str) -> Choices:
        """`new` ticked in the place of `old`."""
        new = self._as_listed(new)
        stays = () if self.is_custom(old) else (old,)
        listed = (each for spec in self.listed for each in ((new, *stays) if spec == old else (spec,)))
        return self._listing(listed, self.ticked - {old} | {new})

    def swapping(self, others: Mapping[str, str]) -> Choices:
        """With `others[spec]` in the place of each such spec, also inside a list of values; empty text drops it."""
        chosen = []
        for text in self.chosen:
            specs = [spec.text for spec in self.catalogue.expand(text)]
            chosen += [others.get(spec, spec) for spec in specs] if others.keys() & specs else [text]
        return self.only(self._as_listed(spec) for spec in chosen if spec)

    def removing(self, spec: str) -> Choices:
        """Unticked, and gone from the list unless it is a plain entry of the catalogue."""
        if not self.is_custom(spec):
            return self.ticking(spec, False)
        return self._listing((other for other in self.listed if other != spec), self.ticked - {spec})

    def is_custom(self, spec: str) -> bool:
        return all(entry.name != spec for entry in self.catalogue)

    def title(self, spec: str) -> str:
        """Such as "SMOTE 200% + Tomek links". A plain entry has its full title."""
        return merged_title(self.catalogue.expand(spec)) if self.is_custom(spec) else self.catalogue[spec].title

    def _as_listed(self, spec: str) -> str:
        """The same settings are listed once, however they are spelt."""
        meaning = self._meaning(spec)
        return next((known for known in self.listed if self._meaning(known) == meaning), spec.strip())

    def _meaning(self, spec: str) -> list[str]:
        return [expanded.canonical for expanded in self.catalogue.expand(spec)]

    def _listing(self, first: Iterable[str], ticked: frozenset[str]) -> Choices:
        listed = dict.fromkeys((*first, *(entry.name for entry in self.catalogue)))
        return replace(self, listed=tuple(listed), ticked=ticked)
