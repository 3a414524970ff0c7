"""`java.util.Random`, as its documentation defines it, so that a seed means the same here as in WEKA."""

import numpy as np

from ..core.arrays import Array

MULTIPLIER, INCREMENT, MASK = 0x5DEECE66D, 11, (1 << 48) - 1
_BATCH = 4096
_DOUBLE_BOUNDS = (1 << 26, 1 << 27)
# k steps of a linear generator are one multiplication and one addition; uint64 wraps harmlessly.
_FACTORS = np.cumprod(np.full(_BATCH, MULTIPLIER, np.uint64))
_OFFSETS = (np.cumsum(_FACTORS) - _FACTORS + np.uint64(1)) * np.uint64(INCREMENT)


class JavaRandom:
    """Draws many numbers at a time. Compiled loops draw one at a time from its `state`, with `java_loops`."""

    def __init__(self, seed: int) -> None:
        self.state = np.array([(seed ^ MULTIPLIER) & MASK], np.int64)

    def ints(self, bounds: Array) -> Array:
        """`nextInt(bound)` for each bound in turn."""
        drawn, done = np.empty(len(bounds), np.int64), 0
        while done < len(bounds):
            bound = bounds[done : done + _BATCH].astype(np.int64)
            states = (_FACTORS[: len(bound)] * self.state.astype(np.uint64) + _OFFSETS[: len(bound)]) & np.uint64(MASK)
            bits = (states >> np.uint64(17)).astype(np.int64)
            power_of_two = bound & (bound - 1) == 0
            values = np.where(power_of_two, (bound * bits) >> 31, bits % bound)
            redrawn = np.flatnonzero(~power_of_two & (bits - values + bound > 2**31))
            accepted = redrawn[0] if len(redrawn) else len(bound)
            drawn[done : done + accepted] = values[:accepted]
            done += accepted
            self.state[0] = states[min(accepted, len(bound) - 1)]
        return drawn

    def any_int(self) -> int:
        """`nextInt()`, which may be negative."""
        self.ints(np.array([1]))
        return int((self.state >> 16).astype(np.int32)[0])

    def doubles(self, n: int) -> Array:
        """`nextDouble()`, n times."""
        return _as_doubles(self.ints(np.tile(_DOUBLE_BOUNDS, n)))

    def ints_and_doubles(self, n: int, bound: int, doubles: int) -> tuple[Array, Array]:
        """n times in turn: `nextInt(bound)`, then `nextDouble()` so many times."""
        drawn = self.ints(np.tile([bound, *_DOUBLE_BOUNDS * doubles], n)).reshape(n, -1)
        return drawn[:, 0], _as_doubles(drawn[:, 1:])

    def shuffled(self, n: int, draws: int | None = None) -> Array:
        """0..n-1 in the order of WEKA's Randomize. It fills the places from the last, or only so many of them."""
        order, bounds = np.arange(n), np.arange(n, 1 if draws is None else n - draws, -1)
        swap(order, bounds - 1, self.ints(bounds))
        return order


def swap(values: Array, places: Array, others: Array) -> None:
    """Exchange each pair in turn. Python reads a memoryview much faster than an array."""
    view = values.data
    for place, other in zip(places.data, others.data, strict=True):
        view[place], view[other] = view[other], view[place]


def _as_doubles(halves: Array) -> Array:
    values: Array = ((halves[..., ::2] << 27) + halves[..., 1::2]) / (1 << 53)
    return values


def shuffled(n: int, seed: int) -> Array:
    return JavaRandom(seed).shuffled(n)
