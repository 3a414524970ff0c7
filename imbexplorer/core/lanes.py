"""Eight float64 numbers that compiled loops work on at once, where numba would not vectorise by itself.

Each lane gets plain IEEE arithmetic, never fused or reordered, so results do not depend on the processor's vector
width. Places in arrays are not checked. After changing this file, touch those that use it, to renew their cache.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types

LANES = 8
Lanes = Any  # They exist only inside compiled code, where +, -, * and / work on them and on a plain number.

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)
_numba: Any = extending  # It has no annotations.
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = _numba.intrinsic


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
_numba.register_model(_LanesType)(lambda manager, kind: _numba.models.PrimitiveModel(manager, kind, _VECTOR))


def _address(kind: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of the place that the second argument gives in the first, a contiguous array."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), kind.as_pointer())


def _widened(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@_intrinsic
def load(typing: Any, array: Any, place: Any) -> Any:
    return _LANES(array, types.intp), lambda *call: call[1].load(_address(_VECTOR, *call), align=8)


@_intrinsic
def load_one(typing: Any, array: Any, place: Any) -> Any:
    """`array.flat[place]`, without the test for a negative place."""
    return types.float64(array, types.intp), lambda *call: call[1].load(_address(_VECTOR.element, *call))


@_intrinsic
def store(typing: Any, array: Any, place: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(_VECTOR, context, builder, signature, arguments), align=8)

    return types.void(array, types.intp, _LANES), emit


@_intrinsic
def zeros(typing: Any) -> Any:
    return _LANES(), lambda *call: _VECTOR(None)


@_intrinsic
def with_lane(typing: Any, values: Any, lane: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, lane, value = arguments
        return builder.insert_element(values, value, lane)

    return _LANES(_LANES, types.intp, types.float64), emit


@_intrinsic
def clip(typing: Any, values: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, low, high = (_widened(builder, each) for each in arguments)
        values = builder.select(builder.fcmp_ordered("<", values, low), low, values)
        return builder.select(builder.fcmp_ordered(">", values, high), high, values)

    return _LANES(_LANES, types.float64, types.float64), emit


@_intrinsic
def zero_where_below(typing: Any, values: Any, tested: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, tested, limit = (_widened(builder, each) for each in arguments)
        return builder.select(builder.fcmp_ordered("<", tested, limit), _VECTOR(None), values)

    return _LANES(_LANES, _LANES, types.float64), emit


@_intrinsic
def look_up(typing: Any, table: Any, values: Any) -> Any:
    """The entries of a table of 64 that the last six bits of each value choose."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places, found = builder.and_(builder.bitcast(arguments[1], _BITS), _BITS([63] * LANES)), _VECTOR(None)
        for lane in map(ir.IntType(32), range(LANES)):
            entry = arguments[0], builder.extract_element(places, lane)
            address = _address(_VECTOR.element, context, builder, signature, entry)
            found = builder.insert_element(found, builder.load(address), lane)
        return found

    return _LANES(table, _LANES), emit


@_intrinsic
def bits_as_exponent(typing: Any, values: Any) -> Any:
    """2 ** (k - 1023), where k is the whole number in the bits before the last six of each value."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = builder.lshr(builder.bitcast(arguments[0], _BITS), _BITS([6] * LANES))
        return builder.bitcast(builder.shl(whole, _BITS([52] * LANES)), _VECTOR)

    return _LANES(_LANES), emit


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*(_widened(builder, each) for each in arguments))

    def typing(context: Any) -> Any:
        return lambda left, right: _LANES if (left, right) in pairs else None

    pairs = (_LANES, _LANES), (_LANES, types.float64), (types.float64, _LANES)
    _numba.type_callable(operation)(typing)
    for pair in pairs:
        _numba.lower_builtin(operation, *pair)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
