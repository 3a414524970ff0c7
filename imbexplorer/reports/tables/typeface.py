"""How wide text is in print. STIX, which comes with Matplotlib, has the widths of Times."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

_MEASURED_SIZE = 100


def text_font(bold: bool) -> str:
    from matplotlib import get_data_path

    return str(Path(get_data_path(), "fonts", "ttf", "STIXGeneralBol.ttf" if bold else "STIXGeneral.ttf"))


@lru_cache(20_000)
def text_width(text: str, bold: bool = False) -> float:
    """At a size of one point."""
    return sum(_letter_width(letter, bold) for letter in text)


def wrapped(text: str, width: float, bold: bool = False) -> list[str]:
    """Lines of at most `width` at a size of one point. A word is broken only if it is longer than a line."""
    lines = [""]
    for word in text.split():
        joined = f"{lines[-1]} {word}".lstrip()
        if text_width(lines[-1], bold) + text_width(joined[len(lines[-1]) :], bold) <= width:
            lines[-1] = joined
            continue
        lines += [""] if lines[-1] else []
        for letter in word:
            if lines[-1] and text_width(lines[-1] + letter, bold) > width:
                lines.append("")
            lines[-1] += letter
    return lines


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

    font = FT2Font(text_font(bold))
    font.set_size(_MEASURED_SIZE, 72)
    return font
