"""Single draws from `JavaRandom(seed).state`, an int64 array of one, for compiled loops in any file.

Java fixes these formulas, so the caches of the loops that inline them cannot go stale.
"""

from ..core.arrays import Array
from ..core.compiling import inlined
from .java_random import INCREMENT, MASK, MULTIPLIER


@inlined
def _next_bits(state: Array, bits: int) -> int:
    state[0] = (state[0] * MULTIPLIER + INCREMENT) & MASK
    value: int = state[0] >> (48 - bits)
    return value


@inlined
def next_int(state: Array, bound: int) -> int:
    bits: int = _next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * bits) >> 31
    while bits - bits % bound + bound > 1 << 31:
        bits = _next_bits(state, 31)
    return bits % bound


@inlined
def next_double(state: Array) -> float:
    high: int = _next_bits(state, 26)
    low: int = _next_bits(state, 27)
    return ((high << 27) + low) / (1 << 53)
