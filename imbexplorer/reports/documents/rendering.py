"""A document as one file. Each format's library loads only when it is asked for."""

from __future__ import annotations

import base64
import re

from ..tables.markup import templates
from .parts import Document, FigurePart

WITH_FIGURES = (".docx", ".pdf", ".html")
DOCUMENT_SUFFIXES = (*WITH_FIGURES, ".tex", ".md")
_BREAKS = re.compile(r"(?<=\S{8}[_/])(?=\S)")  # Where a long name may break, which browsers do not know.


def document_bytes(document: Document, suffix: str) -> bytes:
    match suffix:
        case ".docx":
            from .word import word_document

            return word_document(document)
        case ".pdf":
            from .pdf_report import pdf_document

            return pdf_document(document)
        case ".tex":
            from .latex import latex_document

            return latex_document(document).encode()
        case ".md":
            from .markdown import markdown_document

            return markdown_document(document).encode()
        case _:
            return _html(document).encode()


def _html(document: Document) -> str:
    from ..figures.style import figure_bytes
    from ..tables.layout import TEXT_WIDTH, panels

    def source(part: FigurePart) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(figure_bytes(part.figure, ".svg")).decode()

    page = templates().get_template("report.html")
    return page.render(
        document=document,
        kind=lambda part: type(part).__name__,
        source=source,
        pieces=_BREAKS.split,
        panels=panels,
        width=TEXT_WIDTH,
    )
