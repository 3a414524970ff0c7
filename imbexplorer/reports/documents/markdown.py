"""A document as Markdown, without its figures."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...core.references import Reference
from ..tables.markup import markdown_text
from ..tables.table import Field, Table
from .parts import Code, Document, Heading, Paragraph, TablePart


def markdown_document(document: Document) -> str:
    return "\n\n".join(_blocks(document)) + "\n"


def _blocks(document: Document) -> Iterator[str]:
    if document.title:
        yield f"# {markdown_text(document.title)}"
    for part in document.parts:
        match part:
            case Heading():
                yield f"{'#' * (part.level + 1)} {markdown_text(part.text)}"
            case Paragraph():
                lead = f"**{markdown_text(part.lead)}** " if part.lead else ""
                yield ("> " if part.warning else "") + lead + markdown_text(part.text)
            case Reference():
                yield markdown_text(part.text)
            case Code():
                yield "\n".join(f"    {line}" for line in re.split(r"\r\n?|\n", part.text))
            case TablePart():
                yield f"**Table {part.number}.** {markdown_text(part.table.title)}"
                yield _grid(part.table)
                yield from map(markdown_text, part.table.notes)


def _grid(table: Table) -> str:
    def field_text(field: Field) -> str:
        text = markdown_text(field.full_text)
        return f"**{text}**" if field.bold and text else text

    lines = [
        [markdown_text(name) for name in table.columns],
        ["--:" if numeric else ":--" for numeric in table.numeric_columns],
        *([field_text(field) for field in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
