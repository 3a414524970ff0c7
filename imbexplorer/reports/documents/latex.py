"""A document as LaTeX. Each table is a labelled booktabs float of plain cells, which can be lifted out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...core.references import Reference
from ..tables.layout import PADDING, TEXT_WIDTH, Box, Panel, page_room, panels
from ..tables.markup import latex_text
from .parts import Code, Document, Heading, Paragraph, TablePart

_NEEDS = "% Tables need \\usepackage{array,booktabs}. Non-Latin text needs XeLaTeX.\n"
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{array,booktabs,float,parskip}
\begin{document}
\sloppy\raggedbottom"""
_ARTICLE_WIDTH = 343.0  # Of the text in LaTeX's own classes, where a table on its own may be put.
_STRETCH = 1.16  # Computer Modern beside Times.
_SIZES = {9: r"\small", 8: r"\footnotesize"}
_RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
_SHORT_NOTE, _LONGEST_NOTES_IN_FLOAT = 80, 1200  # Letters. A short one is centred, like its table.


def latex_document(document: Document) -> str:
    """Without a title, only its tables, for `\\input`."""
    if not document.title:
        tables = (part for part in document.parts if isinstance(part, TablePart))
        return _NEEDS + "\n".join(line for part in tables for line in _table(part, _ARTICLE_WIDTH, "htbp"))
    return _NEEDS + "\n".join([_PREAMBLE, *_body(document), "\\end{document}\n"])


def _body(document: Document) -> Iterator[str]:
    yield f"{{\\LARGE\\bfseries\\raggedright {_text(document.title)}\\par}}\n"
    for part in document.parts:
        match part:
            case Heading():
                yield f"\\{'sub' * (part.level - 1)}section*{{{_text(part.text)}}}\n"
            case Paragraph():
                yield (f"\\textbf{{{_prose(part.lead)}}} " if part.lead else "") + f"{_prose(part.text)}\n"
            case Reference():
                yield "\\hangindent=2em {}\\emph{{{}}}{}\n".format(*map(_text, part.parts))
            case Code():
                for line in part.text.splitlines():
                    yield f"\\begin{{flushleft}}\\small\\ttfamily {_text(line)}\\end{{flushleft}}\n"
            case TablePart():
                yield from _table(part, TEXT_WIDTH, "H")


def _table(part: TablePart, width: float, placement: str) -> Iterator[str]:
    pieces = panels(part.table, width, page_room(part.table), _STRETCH)
    notes = " ".join(map(_prose, part.table.notes))
    inside = len(notes) <= _LONGEST_NOTES_IN_FLOAT  # A float cannot run on to the next page.
    for panel in pieces:
        yield rf"\begin{{table}}[{placement}]"
        yield r"\centering"
        if panel is pieces[0]:
            yield rf"\caption{{{_text(part.table.title)}}}\label{{tab:{part.label}}}"
        else:
            yield rf"\tablename~\ref{{tab:{part.label}}} (continued)\par"
        yield rf"\smallskip{_SIZES[panel.size]}\setlength{{\tabcolsep}}{{{PADDING}pt}}"
        yield from _tabular(panel)
        if notes and inside and panel is pieces[-1]:
            block = notes if len(notes) < _SHORT_NOTE else rf"\parbox{{\linewidth}}{{{notes}}}"
            yield rf"\par\smallskip\footnotesize {block}"
        yield "\\end{table}\n"
    if not inside:
        yield f"{{\\footnotesize {notes}\\par}}\n"


def _tabular(panel: Panel) -> Iterator[str]:
    def paragraphs(side: str, width: float) -> str:
        return rf">{{{_RAGGED[side]}\arraybackslash}}p{{{width - 2 * PADDING:.0f}pt}}"

    def line(boxes: Sequence[Box]) -> str:
        if (band := boxes[0]).is_band:
            side = paragraphs("left", sum(panel.widths)) if len(band.lines) > 1 else "l"
            return rf"\multicolumn{{{band.span}}}{{{side}}}{{\itshape {_box(band)}}} \\"
        return " & ".join(map(_box, boxes)) + r" \\"

    def wraps(j: int) -> bool:
        return any(len(row[j].lines) > 1 for row in (panel.headings, *panel.rows) if not row[0].is_band)

    columns = (paragraphs(side, panel.widths[j]) if wraps(j) else side[0] for j, side in enumerate(panel.sides))
    yield rf"\begin{{tabular}}{{{''.join(columns)}}}"
    yield r"\toprule"
    if panel.groups:
        spans, rules, j = [], [], 0
        for box in panel.groups:
            side = paragraphs("center", sum(panel.widths[j : j + box.span])) if len(box.lines) > 1 else "c"
            spans.append(rf"\multicolumn{{{box.span}}}{{{side}}}{{{_box(box)}}}" if box.parts[0] else "")
            rules.append(rf"\cmidrule(lr){{{j + 1}-{j + box.span}}}" if box.parts[0] else "")
            j += box.span
        yield " & ".join(spans) + r" \\"
        yield "".join(rules)
    yield line(panel.headings)
    yield r"\midrule"
    tall = any(len(box.parts) > 1 for row in panel.rows for box in row)
    for row in panel.rows:
        if row is not panel.rows[0] and (tall or row[0].is_band):
            yield r"\addlinespace[2pt]"
        yield line(row)
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _box(box: Box) -> str:
    parts = map(
        latex_text, box.lines if box.breaks_words else box.parts
    )  # LaTeX would not break a word that is too long.
    return r"\par ".join(rf"\textbf{{{part}}}" if box.bold and not place else part for place, part in enumerate(parts))


def _prose(text: str) -> str:
    """LaTeX would close a quotation with its opening mark."""
    return _text(re.sub(r"(?<![^\s(])'(?=\S)", "‘", text))


def _text(text: str) -> str:
    """Running text, in which a long name can break after a mark."""
    pieces = re.split(r"(?<=\S{15}[_/,:=])(?=[^\W\d]\S{4})", text)
    return r"\allowbreak{}".join(map(latex_text, pieces))
