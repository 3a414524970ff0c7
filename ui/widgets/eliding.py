"""Shortens a name so that it still differs from the names around it."""

from collections.abc import Sequence
from os.path import commonprefix

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

_Mode = Qt.TextElideMode
_NEIGHBOURS = 20  # On each side: about those in view.
_SHARED_START = 5  # Letters, from which on two names are easily confused.


def elided_apart(font: QFontMetrics, names: Sequence[str], place: int, width: int) -> str:
    """`names[place]` without its middle or, if others would then read alike, without the start that they share."""
    name = names[place]
    if font.horizontalAdvance(name) <= width:
        return name
    near = names[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
    alike = [each for each in near if each.startswith(name[:_SHARED_START])]
    shared = commonprefix(alike)  # noqa: RUF071 - these are names, not paths.
    words = max(map(shared.rfind, " _.-")) + 1
    for start, mode in (
        (0, _Mode.ElideMiddle),
        (words, _Mode.ElideMiddle),
        (words, _Mode.ElideRight),
        (len(shared), _Mode.ElideRight),
    ):
        texts = {each: font.elidedText(f"…{each[start:]}" if start else each, mode, width) for each in alike}
        if len(set(texts.values())) == len(texts):
            return texts[name]
    return font.elidedText(name, _Mode.ElideMiddle, width)
