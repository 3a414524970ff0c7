"""How wide text is in print. STIX, which comes with Matplotlib, has the widths of Times."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

_MEASURED_SIZE = 100
_STYLES = {"": "", "B": "Bol", "I": "Italic"}


def text_font(style: str) -> str:
    """The file of the plain, "B" or "I" style."""
    from matplotlib import get_data_path

    return str(Path(get_data_path(), "fonts", "ttf", f"STIXGeneral{_STYLES[style]}.ttf"))


@lru_cache(20_000)
def text_width(text: str, bold: bool = False) -> float:
    """At a size of one point."""
    return sum(_letter_width(letter, bold) for letter in text)


def wrapped(text: str, width: float, bold: bool = False) -> list[str]:
    """Lines of at most `width` at a size of one point. A word that is longer breaks after a mark, if it has one."""
    lines, used = [""], 0.0
    for word in text.split():
        space = " " if lines[-1] else ""
        for piece in _pieces(word, width, bold):
            length = text_width(space + piece, bold)
            if lines[-1] and used + length > width:
                lines.append(piece)
                used = text_width(piece, bold)
            else:
                lines[-1] += space + piece
                used += length
            space = ""
    return lines


def _at_marks(word: str) -> list[str]:
    return re.split(r"(?<=[-_/])(?=.)", word)


def _pieces(word: str, width: float, bold: bool) -> list[str]:
    if text_width(word, bold) <= width:
        return [word]
    return [each for piece in _at_marks(word) for each in ([piece] if text_width(piece, bold) <= width else piece)]


@cache
def _letter_width(letter: str, bold: bool) -> float:
    from matplotlib.ft2font import LoadFlags

    font = _font(bold)
    if not font.get_char_index(ord(letter)):
        return 1.0  # Another font draws it, as a rule no wider than a square.
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / _MEASURED_SIZE


@cache
def _font(bold: bool) -> FT2Font:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(text_font("B" if bold else ""))
    font.set_size(_MEASURED_SIZE, 72)
    return font
