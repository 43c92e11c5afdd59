"""Numba, with types kept and the cache in the right place. Only engines import this."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from core.workers.compiled import CachedKernel, folder_for
from core.workers.thinking import Control

Function = TypeVar("Function", bound=Callable[..., Any])
StopFlag = NDArray[np.uint8]
STOP_FLAG = numba.uint8[::1]


def kernel(signature: Any, **options: Any) -> Callable[[Function], Function]:
    """A function that Python calls, or that calls itself. Compiled on import, and cached."""

    def compile_now(function: Function) -> Function:
        folder = folder_for(function.__module__.partition(".engine")[0])
        numba.config.CACHE_DIR = str(folder)
        cached = CachedKernel(folder, f"{Path(inspect.getfile(function)).stem}.{function.__name__}")
        if not cached.is_sound():
            cached.forget()
        build = partial(numba.njit, signature, nogil=True, error_model="numpy", **options)
        try:
            compiled = build(cache=True)(function)
        except (OSError, RuntimeError):  # The disk is full, or the folder has gone.
            return cast(Function, build()(function))
        if compiled.stats.cache_misses:
            cached.seal()
        return cast(Function, compiled)

    return compile_now


def helper(function: Function) -> Function:
    """A function that only kernels call. It is compiled into them, so a warm start skips it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(nogil=True, error_model="numpy", **options)(function))


def stop_flag(control: Control) -> StopFlag:
    return np.frombuffer(control.flag, dtype=np.uint8)


def _read_flag(typing_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        # The optimizer would hoist a plain read out of the loop that polls it.
        byte = builder.load_atomic(data, "monotonic", 1)
        return builder.icmp_unsigned("!=", byte, byte.type(0))

    return numba.boolean(flag), generate


is_stopped = cast(Callable[[StopFlag], bool], intrinsic(_read_flag))
