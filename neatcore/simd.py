"""Short vectors of doubles in the processor's registers, for kernels.

The compiler vectorises long loops by itself. These serve where the work is only a few numbers
wide. A vector takes arithmetic and comparisons like a number, and gives each of its places exactly
what a number would get, so one function can serve both.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 4
"""The doubles in one register."""
WIDE = 2 * WIDTH
"""In a long chain of operations, one register would leave the processor waiting for results."""


class Vector(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Vector({dtype}, {width})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        place = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(place, kind.width))


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """`definition` takes Numba's typing context and the arguments' types. It returns a signature,
    and a function that writes the LLVM code. Kernels call it with the arguments alone.
    """
    return intrinsic(prefer_literal=True)(definition)


def _widest(dtype: Any, *kinds: Any) -> Any:
    """A vector of `dtype` if any of `kinds` is a vector, and else `dtype` itself."""
    return next((Vector(dtype, kind.width) for kind in kinds if isinstance(kind, Vector)), dtype)


def _as(wanted: Any, value: Any, kind: Any, context: Any, builder: Any) -> Any:
    """Convert a value. A number fills every place of a vector."""
    if isinstance(kind, Vector) or not isinstance(wanted, Vector):
        return context.cast(builder, value, kind, wanted)
    number = context.cast(builder, value, kind, wanted.dtype)
    vector = builder.insert_element(context.get_constant_null(wanted), number, ir.IntType(32)(0))
    firsts = ir.VectorType(ir.IntType(32), wanted.width)([0] * wanted.width)
    return builder.shuffle_vector(vector, vector, firsts)


def _operator(symbol: Any, result: Any, emit: Callable[..., Any]) -> None:
    @type_callable(symbol)
    def result_type(_: Any) -> Callable[[Any, Any], Vector | None]:
        def typer(left: Any, right: Any) -> Vector | None:
            found = _widest(result, left, right)
            return found if isinstance(found, Vector) else None

        return typer

    @lower_builtin(symbol, Vector, Vector)
    @lower_builtin(symbol, Vector, types.Number)
    @lower_builtin(symbol, types.Number, Vector)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        both = _widest(types.float64, *signature.args)
        given = zip(values, signature.args, strict=True)
        return emit(builder, *(_as(both, *each, context, builder) for each in given))


_operator(operator.add, types.float64, ir.IRBuilder.fadd)
_operator(operator.sub, types.float64, ir.IRBuilder.fsub)
_operator(operator.mul, types.float64, ir.IRBuilder.fmul)
_operator(operator.truediv, types.float64, ir.IRBuilder.fdiv)
_operator(operator.eq, types.boolean, lambda builder, a, b: builder.fcmp_ordered("==", a, b))
_operator(operator.lt, types.boolean, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_operator(operator.gt, types.boolean, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_operator(operator.le, types.boolean, lambda builder, a, b: builder.fcmp_ordered("<=", a, b))


@_intrinsic
def where(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, place by place and without a branch."""
    result = _widest(types.float64, condition, yes, no)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        choices = zip(values[1:], (yes, no), strict=True)
        return builder.select(values[0], *(_as(result, *one, context, builder) for one in choices))

    return result(condition, yes, no), generate


@_intrinsic
def as_exponent(_: Any, number: Any) -> Any:
    """The double whose exponent field is the lowest bits of `number`."""
    whole = _widest(types.int64, number)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], context.get_value_type(whole))
        mantissa = _as(whole, ir.IntType(64)(52), types.int64, context, builder)
        return builder.bitcast(builder.shl(bits, mantissa), values[0].type)

    return number(number), generate


@_intrinsic
def filled(_: Any, number: Any, width: Any) -> Any:
    """A vector with `number` in every place. Here and in `load`, the width is a constant."""
    vector = Vector(types.float64, width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as(vector, values[0], number, context, builder)

    return vector(number, width), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [at])


def _pointer(context: Any, builder: Any, kind: Any, array: Any, at: Any, vector: Vector) -> Any:
    first = _address(context, builder, kind, array, at)
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


@_intrinsic
def load(_: Any, array: Any, at: Any, width: Any) -> Any:
    """`array.flat[at : at + width]` of a contiguous array. Nothing checks the bounds."""
    vector = Vector(types.float64, width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _pointer(context, builder, array, values[0], values[1], vector)
        return builder.load(pointer, align=8)

    return vector(array, types.intp, width), generate


@_intrinsic
def gather(_: Any, array: Any, indices: Any, at: Any) -> Any:
    """`array[indices.flat[at : at + WIDTH]]`, for unsigned indices."""
    vector, whole = Vector(types.float64, WIDTH), ir.IntType(64)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        found = context.get_constant_null(vector)
        first = _address(context, builder, indices, values[1], values[2])
        for place in map(whole, range(WIDTH)):
            index = builder.zext(builder.load(builder.gep(first, [place])), whole)
            number = builder.load(_address(context, builder, array, values[0], index))
            found = builder.insert_element(found, number, place)
        return found

    return vector(array, indices, types.intp), generate


@_intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _pointer(context, builder, array, values[0], values[1], vector)
        builder.store(values[2], pointer, align=8)

    return types.void(array, types.intp, vector), generate
