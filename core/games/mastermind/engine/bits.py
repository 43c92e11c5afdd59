"""Two 32-bit operations. Numba would widen them to 64, which halves a vectorized loop's speed."""

from collections.abc import Callable
from typing import Any, cast

from numba import int64, uint8, uint32
from numba.extending import intrinsic


def _bit(typing_context: Any, number: Any, first: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.get_value_type(uint32)
        place = builder.sub(builder.zext(arguments[0], word), builder.trunc(arguments[1], word))
        inside = builder.icmp_unsigned("<", place, word(word.width))
        return builder.select(inside, builder.shl(word(1), place), word(0))

    return uint32(uint8, int64), generate


def _count(typing_context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), context.get_value_type(uint8))

    return uint8(bits), generate


bit_for = cast(Callable[[int, int], int], intrinsic(_bit))
"""Bit `number - first` of a word, or 0 if the word has no such bit."""
bit_count = cast(Callable[[int], int], intrinsic(_count))
