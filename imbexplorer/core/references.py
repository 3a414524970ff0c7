"""A published work: how it is cited, how it stands in a reference list, and its BibTeX."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .wording import listed

_OTHERS = "others"  # BibTeX's last author, where the list is too long to give.
_VENUE_FIELDS = {
    "article": "journal",
    "inproceedings": "booktitle",
    "incollection": "booktitle",
    "book": "publisher",
    "techreport": "institution",
    "phdthesis": "school",
}
_ACCENTS = {"\u0301": "'", "\u0302": "^", "\u0308": '"', "\u030c": "v"}


@dataclass(frozen=True)
class Reference:
    """`kind` is BibTeX's. The `venue` is the journal, proceedings or collection, else the publisher or institution."""

    kind: Literal["article", "inproceedings", "incollection", "book", "techreport", "phdthesis"]
    authors: str  # "Cover, T. M.; Hart, P. E."
    year: int
    title: str
    venue: str
    volume: str = ""  # Or a report's number.
    pages: str = ""  # "21-27"
    publisher: str = ""  # Of a collection.
    letter: str = ""  # Tells apart the works of the same authors in one year.

    @property
    def key(self) -> str:
        word = next(each for each in re.findall(r"[a-z0-9]+", _plain(self.title)) if each not in ("a", "an", "the"))
        return f"{re.sub('[^a-z]', '', _plain(self._surnames[0]))}{self.year}{word}"

    @property
    def citation(self) -> str:
        """Without brackets: "Cover and Hart, 1967"."""
        names = self._surnames
        return f"{' and '.join(names) if len(names) <= 2 else f'{names[0]} et al.'}, {self.year}{self.letter}"

    @property
    def text(self) -> str:
        return "".join(self.parts)

    @property
    def parts(self) -> tuple[str, str, str]:
        """Its entry in a reference list. The middle part is set in italics."""
        *first, last = names = self.authors.split("; ")
        authors = f"{', '.join(first)} et al." if last == _OTHERS else listed(names, len(names))
        start, pages = f"{authors} ({self.year}{self.letter}). ", self.pages.replace("-", "–")
        if self.kind == "article":
            return f"{start}{self.title}. ", self.venue, _ending(self.volume, pages)
        if self.kind in ("inproceedings", "incollection"):
            return (
                f"{start}{self.title}. In ",
                self.venue,
                _ending(self.volume, pages and f"pp. {pages}", self.publisher),
            )
        form = {"techreport": f"Technical Report {self.volume}, ", "phdthesis": "PhD thesis, "}.get(self.kind, "")
        return start, self.title, f". {form}{self.venue}."

    @property
    def bibtex(self) -> str:
        fields = {
            "author": self.authors.replace("; ", " and "),
            "title": f"{{{self.title}}}",  # Or a style would turn SMOTE into Smote.
            _VENUE_FIELDS[self.kind]: self.venue.replace("&", r"\&"),
            "number" if self.kind == "techreport" else "volume": self.volume.replace("–", "--"),
            "pages": self.pages.replace("-", "--"),
            "year": str(self.year),
        } | ({"publisher": self.publisher} if self.publisher else {})
        lines = [f"  {name} = {{{_with_tex_accents(value)}}},\n" for name, value in fields.items() if value]
        return f"@{self.kind}{{{self.key},\n{''.join(lines)}}}\n"

    @property
    def _surnames(self) -> list[str]:
        return [name.partition(",")[0] for name in self.authors.split("; ")]


def in_order(references: Iterable[Reference]) -> list[Reference]:
    return sorted(set(references), key=lambda each: _plain(each.text))


def bibtex(references: Iterable[Reference]) -> str:
    return "\n".join(each.bibtex for each in references)


def _ending(*details: str) -> str:
    return "".join(f", {each}" for each in details if each) + "."


def _plain(text: str) -> str:
    return unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode().lower()


def _with_tex_accents(text: str) -> str:
    """BibTeX itself reads only ASCII."""
    marked = unicodedata.normalize("NFD", text)
    return re.sub(f"(.)([{''.join(_ACCENTS)}])", lambda found: f"{{\\{_ACCENTS[found[2]]}{{{found[1]}}}}}", marked)
