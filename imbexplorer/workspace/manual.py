"""The manual in docs/, for the window: its contents, its pages as HTML, and a search of their sections."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..core.entries import Entry

FOLDER = Path(str(files("imbexplorer.resources"))).parent / "docs"  # Beside it in the repository and once installed.
CONTENTS = "README.md"

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARK = "\x01"  # Around each matched word.
# A heading that is the query comes first. Otherwise headings count most, and the page in plain words has a lead.
# The gallery's captions use terms without explaining them, so they lag.
_SELECT = """
    SELECT rowid, highlight(manual, 2, :mark, :mark) || ' ' || highlight(manual, 3, :mark, :mark) FROM manual(:terms)
    ORDER BY lower(heading) != :query, bm25(manual, 0, 3, 12, 1)
        * iif(address LIKE 'reading-results.md%', 1.6, iif(address LIKE 'gallery.md%', 0.6, 1))
    LIMIT 30
"""


class Section(NamedTuple):
    address: str  # As in a link: metrics.md#the-verdict
    page_title: str
    heading: str
    text: str


class Hit(NamedTuple):
    section: Section
    words: frozenset[str]  # As the section spells them: "exported" for "export".


def contents() -> dict[str, dict[str, str]]:
    """For each heading of the contents page, the files in the first column of its table, with their titles."""
    groups: dict[str, dict[str, str]] = {}
    for before, token in pairwise(_tokens(CONTENTS)):
        if before.type == "heading_open":
            pages = groups[_text(token)] = {}
        elif before.type == "td_open" and token.children and token.children[0].type == "link_open":
            pages[str(token.children[0].attrs["href"])] = _text(token)
    return {heading: pages for heading, pages in groups.items() if pages}


def page_html(name: str) -> str:
    return str(_MARKDOWN.renderer.render(_tokens(name), _MARKDOWN.options, {}))


def sections(name: str) -> Iterator[Section]:
    tokens = _tokens(name)
    starts = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
    for start, end in pairwise([*starts, len(tokens)]):
        text = " ".join(map(_text, tokens[start + 2 : end]))
        yield Section(f"{name}#{tokens[start].attrs['id']}", _text(tokens[1]), _text(tokens[start + 1]), text)


def search(query: str) -> list[Hit]:
    """The sections with every word, or else with any, best first. A word matches its other forms and its beginning."""
    terms = [f'"{term}"*' for term in re.findall(r"\w+(?:[-.']\w+)*", query)]
    if not terms:
        return []
    found = [section for pages in contents().values() for name in pages for section in sections(name)]
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE manual USING fts5(address UNINDEXED, title, heading, text, tokenize=porter)"
        )
        index.executemany("INSERT INTO manual VALUES (?, ?, ?, ?)", found)
        given = {"query": query.strip().lower(), "mark": _MARK}
        rows = (
            index.execute(_SELECT, given | {"terms": " AND ".join(terms)}).fetchall()
            or index.execute(_SELECT, given | {"terms": " OR ".join(terms)}).fetchall()
        )
    hits = [Hit(found[number - 1], frozenset(marked.split(_MARK)[1::2])) for number, marked in rows]
    as_typed = {word + plural for word in query.lower().split() for plural in ("", "s")}  # Holm before Holmes.
    return sorted(hits, key=lambda hit: as_typed.isdisjoint(" ".join(hit.words).lower().split()))


def entry_heading(entry: Entry) -> str:
    return f"WEKA's {entry.name}" if entry.weka else entry.name


def entry_address(entry: Entry) -> str:
    """Where a remedy or classifier is described. Only another library's class has a dot in its name."""
    if "." in entry.name:
        return "command-line.md#classes-of-other-libraries"
    return f"catalogue.md#{anchor(entry_heading(entry))}"


def anchor(heading: str) -> str:
    """As GitHub makes it, so that one link works there and in the window."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@cache
def _tokens(name: str) -> list[Token]:
    tokens = _MARKDOWN.parse((FOLDER / name).read_text("utf-8"))
    seen: Counter[str] = Counter()
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            plain = anchor(_text(following))
            token.attrs["id"] = f"{plain}-{seen[plain]}" if seen[plain] else plain
            seen[plain] += 1
        elif token.type == "fence":
            token.content = token.content.rstrip("\n")  # Qt would draw the last line break.
    return tokens


def _text(token: Token) -> str:
    if token.children is None:
        return token.content
    return "".join(" " if child.type == "softbreak" else child.content for child in token.children)
