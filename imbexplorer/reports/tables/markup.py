"""A user's text in Markdown, LaTeX and HTML, where it stays text."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from .table import Table

if TYPE_CHECKING:
    from jinja2 import Environment

_LATEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "≠": r"$\neq$",
    "√": r"$\surd$",
    "→": r"$\rightarrow$",
    "†": r"\dag{}",
    "…": r"\dots{}",
    "▲": r"$\bigtriangleup$",
    "▼": r"$\bigtriangledown$",
    "−": "$-$",
    "“": "``",
    "”": "''",
    "‘": "`",
    "–": "--",
    "—": "---",
    "’": "'",
    "€": r"\texteuro{}",
}
_LATEX_LETTERS = "ßæÆøØœŒłŁı°µ£§"  # Beyond ASCII and accents, these work in every LaTeX set-up.
_LATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|~$&#]", r"\\\g<0>", one_line(text).strip())
    return re.sub(r"^([-+])(?= )|^(\d+)([.)])(?= )", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", escaped)


def latex_text(text: str) -> str:
    unjoined = re.sub(r"-(?=-)", "-\0", unicodedata.normalize("NFC", one_line(text)))  # Two hyphens are no dash.
    return "".join(map(_latex_letter, unjoined)).replace("\0", "{}")


def _latex_letter(letter: str) -> str:
    if letter in _LATEX or letter.isascii() or letter in _LATEX_LETTERS:
        return _LATEX.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and len(accents) == 1 and accents[0] in _LATEX_ACCENTS and ord(letter) < 0x180:
        return letter
    # pdfLaTeX stops at other scripts, so it gets a question mark; XeLaTeX and LuaLaTeX get the letter.
    return rf"\ifdefined\Umathcode {letter}\else?\fi{{}}"


@cache
def templates() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("imbexplorer.reports", "templates")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def clipboard_html(table: Table) -> str:
    """Pastes as a table in Word and Excel."""
    return templates().get_template("clipboard.html").render(table=table)
