"""What a document is made of, whatever its format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core.references import Reference
from ..tables.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # In bold, before the text.
    warning: bool = False


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class TablePart:
    table: Table
    number: int
    label: str  # For cross-references; only letters, digits and hyphens.


@dataclass(frozen=True)
class FigurePart:
    figure: Figure  # At the size that it is printed at.
    caption: str
    number: int


Part = Heading | Paragraph | Reference | Code | TablePart | FigurePart


@dataclass(frozen=True)
class Document:
    title: str  # Empty for a table on its own.
    parts: Sequence[Part]
