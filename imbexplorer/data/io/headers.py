"""Headers that a program marks as its own: Orange's, and those of survey tools."""

import re
from dataclasses import dataclass, field

from ..dataset import Kind
from ..formats import WEIGHT_COLUMN

Row = list[str]

_ORANGE_TYPES: dict[str, Kind | None] = {
    **dict.fromkeys(("d", "discrete"), "nominal"),
    **dict.fromkeys(("c", "continuous"), "numeric"),
    **dict.fromkeys(("s", "string", "text"), "string"),
    **dict.fromkeys(("t", "time", ""), None),  # Left to the values.
}
_ORANGE_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|.+=.*")
_ORANGE_PREFIX = re.compile(r"(?:([cmi]?)([CDST])|([cmi]))#(.+)")
_SURVEY_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")
_SURVEY_ANSWER_TYPES = {"Response", "Open-Ended Response"}


@dataclass
class Layout:
    titles: Row | None  # The header's cells.
    header_row: int  # From 1; 0 without one.
    first_row: int  # Of the data, from 0.
    width: int
    notes: list[str] = field(default_factory=list)
    # What the header declares, by title.
    kinds: dict[str, Kind] = field(default_factory=dict)
    class_title: str | None = None
    unused: list[str] = field(default_factory=list)


def marked_header(head: list[Row], width: int) -> Layout | None:
    if len(head) < 2 or len(head[0]) != width:
        return None
    return _orange_rows(head, width) or _orange_prefixes(head[0]) or _qualtrics(head, width) or _survey_monkey(head)


def _orange_rows(head: list[Row], width: int) -> Layout | None:
    """Names, then types, then flags."""

    def are_types(row: Row) -> bool:
        return all(cell in _ORANGE_TYPES or " " in cell for cell in row)  # Labels may stand for the type.

    if len(head) < 4 or not are_types(head[1]):
        return None
    types, flags = ((row + [""] * width)[:width] for row in head[1:3])
    words = [word for cell in flags for word in re.split(r"(?<!\\) +", cell) if word]
    has_keyword = any(cell and cell in _ORANGE_TYPES for cell in types)
    if not all(map(_ORANGE_FLAG.fullmatch, words)):
        return None
    if "class" not in words and (not has_keyword or all(flags) or all(map(are_types, head[3:]))):
        return None
    layout = Layout([], 1, 3, width, ["Rows 2 and 3 were read as Orange's types and roles."])
    for title, kind, flag in zip(head[0], types, flags, strict=True):
        _declare(layout, title, _ORANGE_TYPES.get(kind, "nominal"), {w[0] for w in flag.split() if "=" not in w})
    return layout


def _orange_prefixes(titles: Row) -> Layout | None:
    """One row, as in `cD#result`."""
    found = [_ORANGE_PREFIX.fullmatch(title) for title in titles]
    if 2 * sum(map(bool, found)) < len(found) and not any(each and each[1] for each in found):
        return None
    layout = Layout([], 1, 1, len(titles))
    for title, each in zip(titles, found, strict=True):
        flag, kind, lone_flag, name = each.groups("") if each else ("", "", "", title)
        _declare(layout, name, _ORANGE_TYPES[kind.lower()], {flag, lone_flag})
    return layout


def _declare(layout: Layout, title: str, kind: Kind | None, flags: set[str]) -> None:
    assert layout.titles is not None
    title = WEIGHT_COLUMN if "w" in flags else " ".join(title.split())
    layout.titles.append(title)
    if kind:
        layout.kinds[title] = kind
    if "c" in flags and layout.class_title is None:
        layout.class_title = title
    elif flags & {"c", "m", "i"}:
        layout.unused.append(title)


def _qualtrics(head: list[Row], width: int) -> Layout | None:
    """Names, then questions, then import IDs."""
    for n, row in enumerate(head[1:3], 2):
        if row and all(map(_SURVEY_IMPORT_ID.match, filter(None, row))) and any(row):
            return Layout(head[0], 1, n, width, [f"The header has {n} rows, as a survey's. The first gave the names."])
    return None


def _survey_monkey(head: list[Row]) -> Layout | None:
    """Questions, then the type of answer or, over several columns, the choices."""
    if len(head[1]) != len(head[0]) or not _SURVEY_ANSWER_TYPES.intersection(head[1]):
        return None
    if any(_SURVEY_ANSWER_TYPES.intersection(row) for row in head[2:]) or ("" not in head[1] and len(head) < 20):
        return None
    if any(cell[:1].isdigit() and title for title, cell in zip(head[0], head[1], strict=True)):
        return None
    titles, question = [], ""
    for title, choice in zip(head[0], head[1], strict=True):
        question = title or question
        titles.append(f"{question}: {choice}" if choice and choice not in _SURVEY_ANSWER_TYPES else question)
    return Layout(titles, 1, 2, len(titles), ["The header has 2 rows, as a survey's. Both gave the names."])
