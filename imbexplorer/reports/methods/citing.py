"""Citing works in a text, and listing just those."""

from __future__ import annotations

from dataclasses import replace

from ...core.papers import BY_KEY
from ...core.references import Reference, in_order


class Citations:
    def __init__(self) -> None:
        self._cited: set[Reference] = set()

    def of(self, work: Reference | str) -> str:
        """Of a reference or its stored key: "Holm, 1979". Empty for no key, or one that this version lacks."""
        found = BY_KEY.get(work) if isinstance(work, str) else work
        if found is None:
            return ""
        self._cited.add(found)
        return found.citation

    def settled(self, text: str) -> str:
        """Without the letter after a year, where only one of the works that need it was cited."""
        for work in self._cited:
            text = text.replace(work.citation, self._as_listed(work).citation)
        return text

    @property
    def references(self) -> list[Reference]:
        return in_order(map(self._as_listed, self._cited))

    def _as_listed(self, work: Reference) -> Reference:
        alike = [other for other in self._cited if (other.authors, other.year) == (work.authors, work.year)]
        return work if len(alike) > 1 else replace(work, letter="")


def with_aside(text: str, *asides: str) -> str:
    """Brackets that end the text are shared: "SMOTE (k = 3; Chawla et al., 2002)"."""
    aside = "; ".join(filter(None, asides))
    if not aside:
        return text
    return f"{text[:-1]}; {aside})" if text.endswith(")") and " (" in text else f"{text} ({aside})"
