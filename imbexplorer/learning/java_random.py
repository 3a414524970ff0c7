"""The shuffle that `java.util.Random` gives, so that a seed means the same rows here as in WEKA."""

import numpy as np

from ..core.arrays import Array

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, (1 << 48) - 1
_BATCH = 4096


def shuffled(n: int, seed: int) -> Array:
    """0..n-1 in the order of WEKA's Randomize."""
    order = list(range(n))
    for last, other in zip(range(n - 1, 0, -1), _next_ints(np.arange(n, 1, -1), seed), strict=True):
        order[last], order[other] = order[other], order[last]
    return np.array(order, dtype=np.intp)


def _next_ints(bounds: Array, seed: int) -> list[int]:
    """`nextInt(bound)` for each bound in turn."""
    # k steps of a linear generator are one multiplication and one addition; uint64 wraps harmlessly.
    factors = np.cumprod(np.full(_BATCH, _MULTIPLIER, np.uint64))
    offsets = (np.cumsum(factors) - factors + np.uint64(1)) * np.uint64(_INCREMENT)
    state = np.uint64((seed ^ _MULTIPLIER) & _MASK)
    drawn: list[int] = []
    while len(drawn) < len(bounds):
        bound = bounds[len(drawn) : len(drawn) + _BATCH]
        states = (factors[: len(bound)] * state + offsets[: len(bound)]) & np.uint64(_MASK)
        bits = (states >> np.uint64(17)).astype(np.int64)
        power_of_two = bound & (bound - 1) == 0
        values = np.where(power_of_two, (bound * bits) >> 31, bits % bound)
        redrawn = np.flatnonzero(~power_of_two & (bits - values + bound > 2**31))
        accepted = redrawn[0] if len(redrawn) else len(bound)
        drawn += values[:accepted].tolist()
        state = states[min(accepted, len(bound) - 1)]
    return drawn
