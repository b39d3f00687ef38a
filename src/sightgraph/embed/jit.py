"""The compiler options that all kernels share."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    # Full fastmath would assume that NaN never occurs, and so hide a failed training.
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    # Kernels allocate nothing, so they can do without reference counts.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


class _QuickCache(FunctionCache):
    """Numba's own loads all its compiler first, which takes a fifth of a second. Our machine code needs none of it."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)  # type: ignore[no-untyped-call]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk where that is possible."""
    try:
        # Numba's cache watches only the kernel's own file, but it files entries by name.
        function.__qualname__ += f"_{_shared_source_checksum():08x}"
        compiled = njit(**_OPTIONS)(function)
        compiled._cache = _QuickCache(function)  # type: ignore[no-untyped-call]
        return cast(Function, compiled)
    except (OSError, RuntimeError):
        # Neither the package folder nor the user's cache folder can be written.
        return cast(Function, njit(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Compile a function that only kernels of the same file call."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, njit(**options)(function))


@cache
def _shared_source_checksum() -> int:
    here = Path(__file__)
    return zlib.crc32(here.read_bytes() + here.with_name("_simd.py").read_bytes())
