"""Back-propagation, one row at a time, with a layer's units side by side in vector lanes.

Every sum runs in the order of its inputs, so the lanes change no result. A layer is padded to whole vectors with
units that nothing reads. `weights` and their last `changes` are flat, layer after layer:

- the first layer as (vectors of units, 1 + inputs, lanes), so that one pass updates it and feeds it the next row;
- each later layer as (units, lanes + padded inputs), with the threshold in the last lane of the first vector.

`signals` holds each layer's outputs in the shape of such a row, with 1 for the threshold; `errors` lies alike.
"""

import math
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext

import numpy as np
from numba import types

from ...core.arrays import Array
from ...core.compiling import compiled, inlined
from ...core.lanes import (
    LANES,
    Lanes,
    bits_as_exponent,
    clip,
    load,
    load_one,
    look_up,
    store,
    with_lane,
    zero_where_below,
    zeros,
)

_UPDATES_PER_CALL = 2e8  # Compiled code cannot be interrupted, so it returns about ten times a second.
_SATURATED = 45.0  # Beyond this WEKA's sigmoid is 0 or 1.
_ROUNDER = 1.5 * 2**52 + 1023 * 64  # Adding it leaves a whole number, with a float's exponent bias, in the last bits.
_STEPS_PER_UNIT, _STEP, _STEP_REST = 92.33248261689366, 0.010830424696223417, 2.572804622327669e-14  # Of ln 2 / 64.
_SERIES = 0.4999999999999999, 0.16666666666523347, 0.04166666666952449, 0.008333368243348653, 0.001388874731341548
with localcontext(Context(prec=40)):  # 2 ** (j / 64), rounded down, and the share that this leaves out.
    _EXACT = (Decimal(2) ** (Decimal(1) / 64)) ** np.arange(64, dtype=object)
    _POWERS = (_EXACT * 2**52 // 1).astype(float) / 2**52
    _POWER_RESTS = (_EXACT / [*map(Decimal, _POWERS)] - 1).astype(float)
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
def _exp(x: Lanes) -> Lanes:
    """Java's Math.exp on x86-64, to the last bit: hundreds of epochs can magnify one bit into other predictions.

    It is the table method of Tang (1989), with the constants and the order of sums of Intel's library.
    """
    rounded = x * _STEPS_PER_UNIT + _ROUNDER
    steps = rounded - _ROUNDER
    r = x - steps * _STEP - steps * _STEP_REST
    r2, (c2, c3, c4, c5, c6) = r * r, _SERIES
    r3 = r * r2
    series = r + look_up(_POWER_RESTS, rounded) + r3 * r2 * (c5 + c6 * r) + r3 * (c3 + c4 * r) + r2 * c2
    power = look_up(_POWERS, rounded) * bits_as_exponent(rounded)
    return series * power + power


@inlined
def sigmoid(sums: Lanes) -> Lanes:
    return zero_where_below(1.0 / (1.0 + _exp(0.0 - clip(sums, -_SATURATED, _SATURATED))), sums, -_SATURATED)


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
