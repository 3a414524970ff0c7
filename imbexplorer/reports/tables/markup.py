"""Tables as Markdown, LaTeX and HTML. A user's text stays text in each."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from .table import Field, Table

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
    "…": r"\dots{}",
    "▲": r"$\bigtriangleup$",
    "▼": r"$\bigtriangledown$",
    "–": "--",
    "—": "---",
    "’": "'",
    "€": r"\texteuro{}",
}
_LATEX_LETTERS = "ßæÆøØœŒłŁı°µ£§"  # Beyond ASCII and accents, these work in every LaTeX set-up.
_LATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
LATEX_PREAMBLE = "% Needs \\usepackage{booktabs} and \\usepackage{graphicx}. Non-Latin text needs XeLaTeX.\n"


def one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|~$&#]", r"\\\g<0>", one_line(text).strip())
    return re.sub(r"^([-+])(?= )|^(\d+)([.)])(?= )", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", escaped)


def markdown_table(table: Table) -> str:
    def field_text(field: Field) -> str:
        text = markdown_text(field.full_text)
        return f"**{text}**" if field.bold and text else text

    lines = [
        [markdown_text(name) for name in table.columns],
        ["--:" if table.is_numeric(j) else ":--" for j in range(len(table.columns))],
        *([field_text(field) for field in row] for row in table.rows),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join([f"### {markdown_text(table.title)}", grid, *map(markdown_text, table.notes)]) + "\n"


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


def latex_table(table: Table, placement: str = "htbp") -> str:
    """A booktabs float, scaled down only if it is wider than the text. A long table is split into several."""
    most = 18 if any(field.detail for row in table.rows for field in row) else 36
    starts = range(0, max(len(table.rows), 1), most)
    return "\n".join(_latex_float(table, table.rows[start : start + most], start > 0, placement) for start in starts)


def _latex_float(table: Table, rows: Sequence[Sequence[Field]], continued: bool, placement: str) -> str:
    sides = ["r" if table.is_numeric(j) else "l" for j in range(len(table.columns))]

    def stacked(lines: Sequence[str], side: str, anchor: str) -> str:
        body = r" \\ ".join(lines)
        return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}" if len(lines) > 1 else body

    def heading(name: str, side: str) -> str:
        return stacked(
            [latex_text(part) for part in textwrap.wrap(name, 12, break_long_words=False, break_on_hyphens=False)],
            side,
            "b",
        )

    def field_text(field: Field, side: str) -> str:
        parts = [latex_text(part) for part in (*textwrap.wrap(field.text, 36), field.detail) if part]
        parts = parts if isinstance(field.value, str) else [re.sub(r"^-", "$-$", part) for part in parts]
        return stacked([rf"\textbf{{{part}}}" if field.bold else part for part in parts], side, "t")

    def line(fields: Sequence[str]) -> str:
        return " & ".join(fields) + r" \\"

    notes = " ".join(map(latex_text, table.notes))
    lines = [
        rf"\begin{{table}}[{placement}]",
        r"\centering",
        rf"\caption{{{latex_text(table.title)}{' (continued)' if continued else ''}}}",
        r"\smallskip\small\setlength{\tabcolsep}{4pt}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(sides)}}}",
        r"\toprule",
        line(list(map(heading, table.columns, sides))),
        r"\midrule",
        *(line(list(map(field_text, row, sides))) for row in rows),
        r"\bottomrule",
        r"\end{tabular}}",
        *([rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {notes}}}"] if notes else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


@cache
def templates() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("imbexplorer.reports", "templates")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def clipboard_html(table: Table) -> str:
    """Pastes as a table in Word and Excel."""
    return templates().get_template("clipboard.html").render(table=table)
