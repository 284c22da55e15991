"""The compiler options, in one place.

Python allocates and kernels only fill in. That lets them run without Numba's reference counting,
which would otherwise cost two atomic operations for each array in each call.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numba

from neatcore.kernel_cache import cache_folder

_COMMON = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    folder = cache_folder()
    config: Any = numba.config
    # Numba reads this as it decorates; other Numba code in the process keeps its own folder.
    theirs, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=bool(folder), nogil=True, fastmath=False, **_COMMON)(function)
    finally:
        config.CACHE_DIR = theirs


def frequent[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that is called at least once a generation, and always with the same types.

    Only the first call's types are looked up. For named tuples, that takes longer than many a
    kernel's work.
    """
    dispatcher: Any = kernel(function)
    compiled = None

    @wraps(dispatcher, updated=())
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        compiled = compiled or dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(Function, call)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _internal(function, fastmath=False)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper for the inside of a hot loop, which a call would keep from vectorising."""
    return _internal(function, fastmath=False, forceinline=True)


def expanded[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper that returns a slice, which needs reference counts unless it is pasted in."""
    return _internal(function, fastmath=False, inline="always")


def vectorised[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper whose loops may reorder sums and fuse multiplications to use vector units."""
    return _internal(function, fastmath={"reassoc", "contract", "nsz"})


def _internal[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    return numba.njit(no_cpython_wrapper=True, **_COMMON, **options)(function)


def _multiply_add(a: Any, b: Any, c: Any) -> Any:
    return a * b + c


fma = _internal(_multiply_add, fastmath={"contract"}, forceinline=True)
"""a * b + c, fused where the processor can, and alike in vector and scalar code."""
