"""Short vectors for compiled code, which become the processor's SIMD instructions.

Left to itself the compiler guards each short loop with overlap checks that cost more than the
loop. A vector here is a value: `load` one from a record's array, combine it with `+ - * |`, and
`store` it. Floats are added in a fixed order, so every machine gets the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

BLOCK = 64
"""A row of a table is one vector. A flat array is read in blocks of this many lanes."""

_INT32 = ir.IntType(32)
_builtin: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lane: Any, width: int) -> None:
        self.lane, self.width = lane, width
        self.is_float = isinstance(lane, types.Float)
        self.llvm = ir.VectorType(
            ir.FloatType() if self.is_float else ir.IntType(lane.bitwidth), width
        )
        super().__init__(f"Vector({lane}, {width})")


register_model(Vector)(
    type(
        "VectorModel",
        (models.PrimitiveModel,),
        {"__init__": lambda self, dmm, of: models.PrimitiveModel.__init__(self, dmm, of, of.llvm)},
    )
)


def _row_of(array: Any) -> Vector:
    return Vector(array.dtype, array.shape[-1] if array.ndim > 1 else BLOCK)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, row = signature.args[:2]
    data = context.make_array(array)(context, builder, arguments[0]).data
    rows = builder.bitcast(data, _row_of(array).llvm.as_pointer())
    return builder.gep(rows, [context.cast(builder, arguments[1], row, types.intp)])


def _shuffle(builder: Any, value: Any, lanes: list[int]) -> Any:
    picks = ir.Constant(ir.VectorType(_INT32, len(lanes)), lanes)
    return builder.shuffle_vector(value, value, picks)


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    """`value` as a vector: a number is repeated in every lane."""
    if isinstance(kind, Vector):
        return value
    lane = context.cast(builder, value, kind, vector.lane)
    first = builder.insert_element(ir.Constant(vector.llvm, None), lane, _INT32(0))
    return _shuffle(builder, first, [0] * vector.width)


def _convert(builder: Any, value: Any, source: Vector, target: Vector) -> Any:
    if source == target:
        return value
    if source.is_float:
        return builder.fptosi(value, target.llvm)
    return (builder.sitofp if target.is_float else builder.sext)(value, target.llvm)


def _compare(builder: Any, vector: Vector, relation: str, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if vector.is_float else builder.icmp_signed)(relation, left, right)


def _fold(builder: Any, value: Any, combine: Any) -> Any:
    while (width := value.type.count) > 1:
        lanes = list(range(width))
        low, high = lanes[: width // 2], lanes[width // 2 :]
        value = combine(_shuffle(builder, value, low), _shuffle(builder, value, high))
    return builder.extract_element(value, _INT32(0))


def _define_operator(symbol: Any, on_integers: str, on_floats: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, other = signature.args
        right = _spread(context, builder, arguments[1], other, vector)
        return getattr(builder, on_floats if vector.is_float else on_integers)(arguments[0], right)

    type_callable(symbol)(lambda _: lambda left, right: left if isinstance(left, Vector) else None)
    lower_builtin(symbol, Vector, Vector)(generate)
    lower_builtin(symbol, Vector, types.Number)(generate)


for _symbols, _on_integers, _on_floats in (
    ((operator.add, operator.iadd), "add", "fadd"),
    ((operator.sub, operator.isub), "sub", "fsub"),
    ((operator.mul,), "mul", "fmul"),
    ((operator.or_, operator.ior), "or_", ""),
):
    for _symbol in _symbols:
        _define_operator(_symbol, _on_integers, _on_floats)


@_builtin
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of `array`. Rows are counted straight through all the axes but the last."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return _row_of(array)(array, row), generate


@_builtin
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """Write a row: a vector, converted to the array's type, or one number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _row_of(array)
        lanes = _spread(context, builder, arguments[2], value, target)
        lanes = _convert(builder, lanes, value if isinstance(value, Vector) else target, target)
        builder.store(lanes, _address(context, builder, signature, arguments), align=1)

    return types.void(array, row, value), generate


@_builtin
def as_floats(_: Any, vector: Any) -> Any:
    floats = Vector(types.float32, vector.width)
    return floats(vector), lambda _, builder, __, given: _convert(builder, given[0], vector, floats)


@_builtin
def clip(_: Any, vector: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = arguments[0]
        for relation, bound, kind in ((">", arguments[1], low), ("<", arguments[2], high)):
            limit = _spread(context, builder, bound, kind, vector)
            value = builder.select(_compare(builder, vector, relation, value, limit), value, limit)
        return value

    return vector(vector, low, high), generate


@_builtin
def where_unclipped(_: Any, vector: Any, clipped: Any, high: Any) -> Any:
    """`vector` in the lanes where `clipped` lies strictly between 0 and `high`, else 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero = ir.Constant(vector.llvm, None)
        limit = _spread(context, builder, arguments[2], high, vector)
        above = _compare(builder, vector, ">", arguments[1], zero)
        below = _compare(builder, vector, "<", arguments[1], limit)
        return builder.select(builder.and_(above, below), arguments[0], zero)

    return vector(vector, clipped, high), generate


@_builtin
def dot(_: Any, left: Any, right: Any) -> Any:
    """The sum of the products. Integers are widened to 32 bits first."""
    wide = left if left.is_float else Vector(types.int32, left.width)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second = (_convert(builder, value, left, wide) for value in arguments)
        if left.is_float:
            return _fold(builder, builder.fmul(first, second), builder.fadd)
        name = f"llvm.vector.reduce.add.v{left.width}i32"
        add_up = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_INT32, [wide.llvm]), name
        )
        return builder.call(add_up, [builder.mul(first, second)])

    return wide.lane(left, right), generate


@_builtin
def union(_: Any, vector: Any) -> Any:
    """The bits that are set in any lane."""
    return vector.lane(vector), lambda _, builder, __, given: _fold(builder, given[0], builder.or_)


@_builtin
def lanes_with(_: Any, block: Any, bits: Any) -> Any:
    """A word with one bit for each lane of `block`, set if that lane has any of `bits`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shared = builder.and_(arguments[0], _spread(context, builder, arguments[1], bits, block))
        found = builder.icmp_unsigned("!=", shared, ir.Constant(block.llvm, None))
        return builder.bitcast(found, ir.IntType(BLOCK))

    return types.int64(block, bits), generate


@_builtin
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that isn't 0."""
    return word(word), lambda _, builder, __, given: builder.cttz(given[0], cgutils.true_bit)


@_builtin
def prefetch(_: Any, address: Any) -> Any:
    """Start fetching from an address in memory, to be read a little later."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        for_reading, keep_close, is_data = _INT32(0), _INT32(3), _INT32(1)
        builder.call(fetch, [pointer, for_reading, keep_close, is_data])

    return types.void(address), generate
