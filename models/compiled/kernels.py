"""The decorators that compile a function with numba."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import TypeVar, cast

import numba

from rifflelab.models.compiled.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])
_IMPORT = re.compile(r"^from (rifflelab\S*) import (\([^)]*|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile it, and keep the result. Kernels check no bounds, so their callers validate first."""
    # numba watches only a kernel's own file, but it files the result under the kernel's name.
    function.__qualname__ += f"_{_digest(function.__module__)[:12]}"
    compiled = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # no folder is writable, so compile on every run
        # Where `cache=True` would put numba's own.
        compiled._cache = KernelCache(function)  # type: ignore[attr-defined, no-untyped-call]
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A piece of a kernel, compiled into each one that calls it."""
    return cast(Function, numba.njit(nogil=True, forceinline=True)(function))


@cache
def _digest(module: str) -> str:
    """Of a module's source, and of all of ours that it imports, however indirectly."""
    source = inspect.getsource(sys.modules[module])
    for origin, names in _IMPORT.findall(source):
        imported = [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
        source += "".join(_digest(each) for each in imported if each in sys.modules)
    return sha256(source.encode()).hexdigest()
