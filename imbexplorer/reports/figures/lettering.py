"""Fitting text into the room that a figure has for it."""

import re

LETTER, LINE = 0.066, 0.135  # Inches across a usual letter, and down a line, of small type.


def short(text: str, width: int = 24, lines: int = 2) -> str:
    """A user's text wrapped to fit. If it is still too long its middle goes, since names often differ at the end."""
    text = "".join(letter if letter.isprintable() or letter == "\N{NO-BREAK SPACE}" else " " for letter in text)
    wrapped = _wrapped(text, width)
    if not wraps(text, width, lines):
        room = width * lines
        text = text if len(text) <= room else f"{text[: room // 2]}…{text[-(room - room // 2 - 1) :]}"
        wrapped = [text[start : start + width] for start in range(0, len(text), width)]
    return "\n".join(line.strip() for line in wrapped)


def wraps(text: str, width: int, lines: int) -> bool:
    """Whether it fits with every word whole."""
    wrapped = _wrapped(text, width)
    return len(wrapped) <= lines and all(len(line.rstrip()) <= width for line in wrapped)


def _wrapped(text: str, width: int) -> list[str]:
    wrapped = [""]
    for word in re.split(r"(?<= )|(?<=[:,+_])(?![ \d])|(?<=[a-z]-)", text):
        if wrapped[-1] and len(wrapped[-1] + word.rstrip()) > width:
            wrapped.append("")
        wrapped[-1] += word
    return wrapped


def letters(width: float) -> int:
    """Of small type in so many inches."""
    return max(int(width / LETTER), 1)


def inches(text: str) -> float:
    """Roughly, across small type."""
    return LETTER * max(map(len, text.split("\n")))


def height_of(text: str) -> float:
    return LINE * (text.count("\n") + 1)
