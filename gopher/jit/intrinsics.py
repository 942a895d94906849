"""Processor instructions that numba does not offer: atomics, bit scans and block copies.

Each function's Python body says what it does, and runs when a kernel is interpreted.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable


def _instruction[Function: Callable[..., Any]](
    result: Callable[..., Any], emit: Callable[..., Any]
) -> Callable[[Function], Function]:
    """Compile calls of the decorated function with `emit`; `result` gives their type."""

    def register(function: Function) -> Function:
        type_callable(function)(lambda context: result)
        lower_builtin(function, types.VarArg(types.Any))(emit)
        return function

    return register


def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """For arguments (array, index, values...): the element's address, and the values cast to it."""
    array_type, index_type, *value_types = signature.args
    array = context.make_array(array_type)(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], index_type, types.intp)
    values = [
        context.cast(builder, value, value_type, array_type.dtype)
        for value, value_type in zip(arguments[2:], value_types, strict=True)
    ]
    return [builder.gep(array.data, [index]), *values]


def _emit_add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    operation = "fadd" if isinstance(signature.return_type, types.Float) else "add"
    address, amount = _element(context, builder, signature, arguments)
    return builder.atomic_rmw(operation, address, amount, "monotonic")


@_instruction(lambda array, index, amount: array.dtype, _emit_add)
def atomic_add(array: np.ndarray, index: int, amount: float) -> Any:
    """Add to an element and return its old value, losing no other thread's addition."""
    old = array[index]
    array[index] += amount
    return old


def _emit_swap(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, expected, new = _element(context, builder, signature, arguments)
    return builder.extract_value(builder.cmpxchg(address, expected, new, "acq_rel", "acquire"), 1)


@_instruction(lambda array, index, expected, new: types.boolean, _emit_swap)
def compare_and_swap(array: np.ndarray, index: int, expected: int, new: int) -> bool:
    """Replace an element if it is `expected`. Whoever `acquire`s `new` sees all earlier writes."""
    if array[index] != expected:
        return False
    array[index] = new
    return True


def _emit_acquire(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (address,) = _element(context, builder, signature, arguments)
    return builder.load_atomic(address, "acquire", signature.return_type.bitwidth // 8)


@_instruction(lambda array, index: array.dtype, _emit_acquire)
def acquire(array: np.ndarray, index: int) -> int:
    """Read an element that another thread publishes."""
    return int(array[index])


def _emit_lowest_bit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], cgutils.true_bit)


@_instruction(lambda bits: bits, _emit_lowest_bit)
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. There must be one."""
    return (int(bits) & -int(bits)).bit_length() - 1


def _emit_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memcpy(builder, arguments[0], arguments[1], size, 1)
    return context.get_dummy_value()


@_instruction(lambda target, source: types.none if target == source else None, _emit_copy)
def copy_record(target: Any, source: Any) -> None:
    """Overwrite one record with another of its kind."""
    for name in source.dtype.names:
        target[name] = source[name]


def _emit_move(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, target, source, count = arguments
    data = context.make_array(signature.args[0])(context, builder, array).data
    cgutils.raw_memmove(builder, builder.gep(data, [target]), builder.gep(data, [source]), count, 1)
    return context.get_dummy_value()


@_instruction(lambda data, target, source, count: types.none, _emit_move)
def move_bytes(data: np.ndarray, target: int, source: int, count: int) -> None:
    """Copy one stretch of a byte array over another, which it may overlap."""
    data[target : target + count] = data[source : source + count]
