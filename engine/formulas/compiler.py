"""The only file that knows about numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

# Full fastmath would assume NaN away, and with it every diverging run.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}

# numba's disk cache notices edits only to a kernel's own file, so names carry a hash of the rest.
_HERE = Path(__file__).parent
_SOURCES = [*sorted(_HERE.glob("*.py")), _HERE.parent / "optimize" / "kernels.py"]
_EDITION = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def formula(function: F) -> F:
    """Leave a function as plain Python, and let kernels call it compiled."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def compiled_as(series: Callable[[float], float]) -> Callable[[F], F]:
    """Let kernels use `series` in place of a function of x, with its sums kept in order."""

    def register(function: F) -> F:
        options = {**_OPTIONS, "fastmath": {"contract"}, "forceinline": True}
        overload(function, jit_options=options, strict=False)(lambda x: series)
        return function

    return register


def kernel(function: F, *parts: str, allocates: bool = True) -> F:
    """Compile a function on first use. `parts` name the formulas that it closes over.

    It may call formulas from this folder and from its own file: edits to those are noticed.
    One that `allocates` no array runs faster, because its slices need no reference counts.
    """
    options = {**_OPTIONS, "nogil": True, "_nrt": allocates, "no_cfunc_wrapper": True}
    function.__qualname__ = "_".join([function.__name__, *parts, _EDITION])
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable, so compile in every process
        return cast(F, numba.njit(**options)(function))
    # The name says it all. numba would add a pickle of the closure, which varies between processes.
    compiled._cache._index_key = lambda signature, codegen: (signature, codegen.magic_tuple())
    return cast(F, compiled)


def prefetch(X: NDArray[Any], i: int) -> None:
    """Hint that row i is needed soon. Shuffled SGD on large data otherwise waits on memory."""


def _load_soon(_context: Any, _address: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        )
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(numba.intp), emit


def _compiled_prefetch(X: Any, i: Any) -> Any:
    load_soon = intrinsic(_load_soon)

    def each_cache_line(X: Any, i: Any) -> Any:
        for offset in range(0, min(X.strides[0] + 56, 2048), 64):
            load_soon(numba.intp(X.ctypes.data) + i * X.strides[0] + offset)

    return each_cache_line


overload(prefetch, jit_options={"forceinline": True})(_compiled_prefetch)
