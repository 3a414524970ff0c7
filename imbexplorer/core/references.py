"""A published work: how it is cited, how it stands in a reference list, and its BibTeX."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .wording import listed


@dataclass(frozen=True)
class Reference:
    """`kind` is BibTeX's. The `venue` is the journal, proceedings or collection, else the publisher or institution."""

    kind: Literal["article", "inproceedings", "incollection", "book", "techreport", "phdthesis", "misc"]
    authors: str  # "Cover, T. M.; Hart, P. E."
    year: int
    title: str
    venue: str
    volume: str = ""
    pages: str = ""  # "21-27"
    letter: str = ""  # Tells apart the works of the same authors in one year.

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def parts(self) -> tuple[str, str, str]:
        """Its entry in a reference list. The middle part is set in italics."""
        names = self.authors.split("; ")
        start = f"{listed(names, len(names))} ({self.year}{self.letter}). "
        return f"{start}{self.title}. ", self.venue, "."


def in_order(references: Iterable[Reference]) -> list[Reference]:
    return sorted(set(references), key=lambda each: each.text.casefold())
