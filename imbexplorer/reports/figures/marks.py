"""What tells series apart in black and white: hatching, markers and dashes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

_HATCHES = ("", "/////", "....", "xxxx", "\\\\\\\\\\", "++++", "oo")
_MARKERS = "o^sDvPX<>p*h"
_DASHES = ("-", "--", ":", "-.", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)), (0, (1, 3)))
_CLEAR_STEP = 20  # In lightness, between greys that still differ on a poor printer.


def lightness(colour: str) -> float:
    """CIE L*: 0 is black and 100 white."""
    rgb = np.array(to_rgb(colour))
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return float(116 * np.cbrt(max(linear @ (0.2126, 0.7152, 0.0722), 0.008856)) - 16)


def hatches(colours: Sequence[str]) -> list[str]:
    """For each colour, the plainest hatching that no earlier one of a like grey has."""
    greys, chosen = list(map(lightness, colours)), list[str]()
    for grey in greys:
        taken = [hatch for hatch, other in zip(chosen, greys, strict=False) if abs(grey - other) < _CLEAR_STEP]
        chosen.append(min(_HATCHES, key=taken.count))
    return chosen


def marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]


def dashes(index: int) -> Any:
    return _DASHES[index % len(_DASHES)]
