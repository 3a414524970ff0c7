"""Back-propagation, one row at a time, with a layer's units side by side in vector lanes.

Every sum runs in the order of its inputs, so the lanes change no result. A layer is padded to whole vectors with
units that nothing reads. `weights` and their last `changes` are flat, layer after layer:

- the first layer as (vectors of units, 1 + inputs, lanes), so that one pass updates it and feeds it the next row;
- each later layer as (units, lanes + padded inputs), with the threshold in the last lane of the first vector.

`signals` holds each layer's outputs in the shape of such a row, with 1 for the threshold; `errors` lies alike.
"""

import math
from collections.abc import Sequence

import numpy as np
from numba import types

from ...core.arrays import Array
from ...core.compiling import compiled, inlined
from ...core.lanes import LANES, Lanes, clip, load, load_one, low_bits_as_exponent, store, with_lane, zeros

_UPDATES_PER_CALL = 2e8  # Compiled code cannot be interrupted, so it returns about ten times a second.
_SATURATED = 45.0  # Beyond this the sigmoid is within 3e-20 of 0 or 1.
_ROUNDER = 1.5 * 2**52 + 1023  # Adding it leaves a whole number, with a float's exponent bias, in the last bits.
_LN2_HIGH = round(math.log(2) * 2**32) / 2**32  # Its multiples are exact.
_LN2_LOW = -4.2009150726810846e-11
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))
_FLAT, _WHOLE = types.float64[::1], types.intp[::1]


def train(layers: Sequence[Array], inputs: Array, y: Array, rates: Array, momentum: float, epochs: int) -> list[Array]:
    """The layers, each (1 + inputs, units) with the thresholds first, after passes over the rows in their order."""
    sizes = np.array([layer.shape[1] for layer in layers], np.intp)
    padded = -(-sizes // LANES) * LANES
    signal_starts = np.cumsum(LANES + padded) - padded
    lengths = np.append(len(layers[0]) * padded[0], sizes[1:] * (LANES + padded[:-1]))
    weight_starts = np.cumsum(lengths) - lengths
    first = np.arange(lengths[0]).reshape(-1, len(layers[0]), LANES).transpose(1, 0, 2).reshape(len(layers[0]), -1)
    places = [first[:, : sizes[0]]]
    for layer, start, length in zip(layers[1:], weight_starts[1:], lengths[1:], strict=True):
        by_unit = np.arange(start, start + length).reshape(layer.shape[1], -1)
        places.append(by_unit[:, LANES - 1 : LANES - 1 + len(layer)].T)

    weights, changes = _aligned_zeros(lengths.sum()), _aligned_zeros(lengths.sum())
    signals, errors = (_aligned_zeros(signal_starts[-1] + padded[-1]) for _ in range(2))
    signals[signal_starts - 1] = 1
    for layer, place in zip(layers, places, strict=True):
        weights[place] = layer
    rows = np.ascontiguousarray(np.column_stack([np.ones(len(inputs)), inputs]))
    examples = rows, y.astype(np.intp), rates.astype(float), np.eye(sizes[-1], padded[-1])
    state = sizes, weight_starts, signal_starts, weights, changes, signals, errors
    at_once = math.ceil(_UPDATES_PER_CALL / (len(rows) * len(weights)))
    for done in range(0, epochs, at_once):
        _run_epochs(*examples, momentum, min(at_once, epochs - done), *state)
    return [weights[place] for place in places]


def _aligned_zeros(size: int) -> Array:
    """No vector of it straddles two cache lines."""
    spare = np.zeros(size + LANES)
    return spare[-spare.ctypes.data // spare.itemsize % LANES :][:size]


@inlined
def sigmoid(sums: Lanes) -> Lanes:
    """exp(-x) is 2**k * exp(r) for a small r. Its series is summed as a tree, since the next step waits for it."""
    x = clip(sums, -_SATURATED, _SATURATED)
    rounded = _ROUNDER - x * (1 / math.log(2))
    minus_k = _ROUNDER - rounded
    r = (minus_k * _LN2_HIGH - x) + minus_k * _LN2_LOW
    r2, c = r * r, _TAYLOR
    r4 = r2 * r2
    low = (c[2] + c[3] * r) + (c[4] + c[5] * r) * r2
    middle = (c[6] + c[7] * r) + (c[8] + c[9] * r) * r2
    high = (c[10] + c[11] * r) + (c[12] + c[13] * r) * r2
    series = 1.0 + (r + (low * r2 + (middle + high * r4) * (r4 * r2)))
    return 1.0 / (1.0 + series * low_bits_as_exponent(rounded))


@inlined
def _adjusted(weights: Array, changes: Array, place: int, step: Lanes, momentum: float) -> Lanes:
    change = step + momentum * load(changes, place)
    weight = load(weights, place) + change
    store(changes, place, change)
    store(weights, place, weight)
    return weight


@inlined
def _before_sigmoid(error: Lanes, output: Lanes) -> Lanes:
    return error * (output * (1.0 - output))


@compiled(
    *(types.float64[:, ::1], _WHOLE, _FLAT, types.float64[:, ::1], types.float64, types.intp),
    *(_WHOLE, _WHOLE, _WHOLE, _FLAT, _FLAT, _FLAT, _FLAT),
)
def _run_epochs(
    rows: Array,
    y: Array,
    rates: Array,
    targets: Array,
    momentum: float,
    epochs: int,
    sizes: Array,
    weight_starts: Array,
    signal_starts: Array,
    weights: Array,
    changes: Array,
    signals: Array,
    errors: Array,
) -> None:
    width, last = rows.shape[1], len(sizes) - 1
    for units in range(0, sizes[0], LANES):
        sums = zeros()
        for column in range(width):
            sums = sums + load(weights, units * width + column * LANES) * load_one(rows, column)
        store(signals, LANES + units, sigmoid(sums))

    for _ in range(epochs):
        for row in range(len(rows)):
            rate = rates[row]
            for layer in range(1, last + 1):  # Forwards.
                below = signal_starts[layer - 1] - LANES
                span = signal_starts[layer] - LANES - below
                for units in range(0, sizes[layer], LANES):
                    sums = zeros()
                    for lane in range(min(LANES, sizes[layer] - units)):
                        start, total = weight_starts[layer] + (units + lane) * span, 0.0
                        for source in range(LANES - 1, LANES + sizes[layer - 1]):
                            total += load_one(weights, start + source) * load_one(signals, below + source)
                        sums = with_lane(sums, lane, total)
                    store(signals, signal_starts[layer] + units, sigmoid(sums))

            for units in range(0, sizes[last], LANES):
                output = load(signals, signal_starts[last] + units)
                error = load(targets, y[row] * targets.shape[1] + units) - output
                store(errors, signal_starts[last] + units, _before_sigmoid(error, output))

            for layer in range(last, 0, -1):  # Backwards, through the weights as they were.
                below = signal_starts[layer - 1] - LANES
                span = signal_starts[layer] - LANES - below
                for sources in range(0, span, LANES):
                    signal, error = load(signals, below + sources), zeros()
                    for unit in range(sizes[layer]):
                        place = weight_starts[layer] + unit * span + sources
                        unit_error = load_one(errors, signal_starts[layer] + unit)
                        error = error + unit_error * load(weights, place)
                        _adjusted(weights, changes, place, (rate * unit_error) * signal, momentum)
                    store(errors, below + sources, _before_sigmoid(error, signal))

            here, following = row * width, (row + 1) * width if row + 1 < len(rows) else 0
            for units in range(0, sizes[0], LANES):  # The first layer learns from this row and answers the next.
                pull, sums = rate * load(errors, LANES + units), zeros()
                for column in range(width):
                    step = pull * load_one(rows, here + column)
                    weight = _adjusted(weights, changes, units * width + column * LANES, step, momentum)
                    sums = sums + weight * load_one(rows, following + column)
                store(signals, LANES + units, sigmoid(sums))
