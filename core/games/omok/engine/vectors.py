"""Short vectors for compiled code, which become the processor's SIMD instructions.

Left to itself the compiler guards each short loop with overlap checks that cost more than the
loop. A vector here is a value: `load` one from a record's array, combine it with `+ - * |`, and
`store` it. Floats are added in a fixed order, so every machine gets the same bits.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from core.workers.jit import helper

BLOCK = 64
"""A row of a table is one vector. A flat array is read in blocks of this many lanes."""

PART = 32
"""Vectors are split and multiplied in parts of this many lanes."""

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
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
    vector, index = _row_of(array), context.cast(builder, arguments[1], row, types.intp)
    first = builder.gep(data, [builder.mul(index, index.type(vector.width))])
    return builder.bitcast(first, vector.llvm.as_pointer())


def _shuffle(builder: Any, value: Any, lanes: Sequence[int], other: Any = None) -> Any:
    picks = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(value, value if other is None else other, picks)


def _parts(builder: Any, value: Any) -> list[Any]:
    starts = range(0, value.type.count, PART)
    return [_shuffle(builder, value, range(start, start + PART)) for start in starts]


def _pair_sums(builder: Any, left: Any, right: Any) -> Any:
    """The products of 16-bit lanes, added two by two in 32 bits: one instruction does that."""
    wide = ir.VectorType(_INT32, left.type.count)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(*(_shuffle(builder, products, range(n, wide.count, 2)) for n in (0, 1)))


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
    ((operator.mul, operator.imul), "mul", "fmul"),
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


@helper
def add_to(array: Any, row: Any, vector: Any) -> None:
    store(array, row, load(array, row) + vector)


@_builtin
def as_floats(_: Any, vector: Any) -> Any:
    floats = Vector(types.float32, vector.width)
    return floats(vector), lambda _, builder, __, given: _convert(builder, given[0], vector, floats)


@_builtin
def as_word(_: Any, vector: Any) -> Any:
    """Four 16-bit lanes as one integer."""
    return types.int64(vector), lambda _, builder, __, given: builder.bitcast(*given, _INT64)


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
def front(_: Any, vector: Any) -> Any:
    """All but the last part."""
    kept, lanes = Vector(vector.lane, vector.width - PART), range(vector.width - PART)
    return kept(vector), lambda _, builder, __, given: _shuffle(builder, given[0], lanes)


@_builtin
def back(_: Any, vector: Any) -> Any:
    """The last part."""
    kept = Vector(vector.lane, PART)
    return kept(vector), lambda _, builder, __, given: _parts(builder, *given)[-1]


@_builtin
def join(_: Any, front: Any, back: Any) -> Any:
    whole = Vector(front.lane, front.width + back.width)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        as_wide = _shuffle(builder, arguments[1], [n % back.width for n in range(front.width)])
        return _shuffle(builder, arguments[0], range(whole.width), as_wide)

    return whole(front, back), generate


@_builtin
def pair_products(_: Any, weights: Any, inputs: Any, pair: Any) -> Any:
    """[a, b, c, d, ...] and a pair x, y from `inputs` give [ax + by, cx + dy, ...].

    They are 16-bit integers, and the sums have 32 bits.
    """
    sums = Vector(types.int32, weights.width // 2)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(inputs)(context, builder, arguments[1]).data
        index = context.cast(builder, arguments[2], pair, types.intp)
        both = builder.load(builder.gep(builder.bitcast(data, _INT32.as_pointer()), [index]))
        repeated = builder.bitcast(_spread(context, builder, both, types.int32, sums), weights.llvm)
        return _pair_sums(builder, arguments[0], repeated)

    return sums(weights, inputs, pair), generate


@_builtin
def dot(_: Any, left: Any, right: Any) -> Any:
    """The sum of the products, of floats or of 16-bit integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        multiply = builder.fmul if left.is_float else partial(_pair_sums, builder)
        add = builder.fadd if left.is_float else builder.add
        products = map(multiply, *(_parts(builder, value) for value in arguments))
        return _fold(builder, reduce(add, products), add)

    return (left.lane if left.is_float else types.int32)(left, right), generate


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
def rows_differing(_: Any, array: Any, other: Any, block: Any) -> Any:
    """A word with one bit for each row in a block of two arrays, set if they differ there."""
    rows = ir.VectorType(ir.IntType(array.dtype.bitwidth * array.shape[-1]), BLOCK)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index, blocks = context.cast(builder, arguments[2], block, types.intp), []
        for each in arguments[:2]:
            data = context.make_array(array)(context, builder, each).data
            address = builder.gep(builder.bitcast(data, rows.as_pointer()), [index])
            blocks.append(builder.load(address, align=1))
        return builder.bitcast(builder.icmp_unsigned("!=", *blocks), ir.IntType(BLOCK))

    return types.int64(array, other, block), generate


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
