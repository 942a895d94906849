"""The decorators that turn annotated functions into machine code.

A function's annotations are its numba signature, so each is compiled once, on first use.
Compiled functions release the GIL, allocate nothing and check no bounds.
"""

import inspect
import threading
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Annotated, Any, cast, get_args, get_origin

import numba
import numpy as np
from filelock import FileLock
from numba import types

from gopher.jit.cache import kernel_folder
from gopher.jit.compiler import EntryCompiler, KernelCompiler

Int8s = Annotated[np.ndarray, types.int8[::1]]
Int16s = Annotated[np.ndarray, types.int16[::1]]
Int32s = Annotated[np.ndarray, types.int32[::1]]
Int64s = Annotated[np.ndarray, types.int64[::1]]
Float32s = Annotated[np.ndarray, types.float32[::1]]
Float64s = Annotated[np.ndarray, types.float64[::1]]

# Without numba's runtime (`_nrt`), passing an array costs no reference counting.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_CONFIGURING = threading.Lock()
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def new_record(dtype: np.dtype[Any]) -> Any:
    """A zeroed record. Kernels receive it by reference."""
    return np.zeros(1, dtype)[0]


def array_of(dtype: np.dtype[Any]) -> Any:
    """For annotating an array of records."""
    return numba.from_dtype(dtype)[::1]


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        layout = get_args(annotation)[1]
        return numba.from_dtype(layout) if isinstance(layout, np.dtype) else layout
    if get_origin(annotation) is tuple:
        return types.Tuple([_numba_type(item) for item in get_args(annotation)])
    if hasattr(annotation, "_fields"):
        fields = inspect.get_annotations(annotation).values()
        return types.NamedTuple([_numba_type(field) for field in fields], annotation)
    return _SCALARS[annotation]


def _signature(function: Callable[..., Any]) -> Any:
    *arguments, result = map(_numba_type, inspect.get_annotations(function).values())
    return result(*arguments)


class Kernel:
    """Machine code to compiled callers, and an ordinary function to Python."""

    def __init__(self, function: Callable[..., Any], inline: bool = False) -> None:
        update_wrapper(self, function)
        self.function = function
        self.inline = inline

    def __call__(self, *arguments: Any) -> Any:
        # Narrow numpy integers would overflow where compiled code has widened them.
        return self.function(*(int(a) if isinstance(a, np.integer) else a for a in arguments))

    @cached_property
    def _linkable(self) -> Any:
        return numba.njit(
            _signature(self.function),
            pipeline_class=KernelCompiler,
            no_cpython_wrapper=True,
            forceinline=self.inline,
            **_OPTIONS,
        )(self.function)

    @property
    def _numba_type_(self) -> Any:
        """numba asks for this on meeting the kernel in a function that it is compiling."""
        return numba.typeof(self._linkable)


class Entry(Kernel):
    """A kernel that Python calls as machine code, which is cached on disk."""

    # While another process fills the cache, entries not yet loaded run as plain Python.
    interpreting = threading.Event()

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.machine_code: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.machine_code is None:
            if self.interpreting.is_set() or numba.config.DISABLE_JIT:
                with np.errstate(over="ignore"):  # random number generators overflow on purpose
                    return super().__call__(*arguments)
            return self.build()(*arguments)
        return self.machine_code(*arguments)

    @cached_property
    def unchecked(self) -> Callable[..., Any]:
        """Trusts its arguments' types. Working out a tree's takes as long as a small network."""
        if numba.config.DISABLE_JIT:
            return self
        self.build()
        return next(iter(self._dispatcher.overloads.values())).entry_point

    @cached_property
    def _dispatcher(self) -> Any:
        # The setting is global and read at decoration: leave other numba users theirs.
        with _CONFIGURING:
            theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(kernel_folder())
            try:
                return numba.njit(
                    self.function, cache=True, pipeline_class=EntryCompiler, **_OPTIONS
                )
            finally:
                numba.config.CACHE_DIR = theirs

    def is_cached(self) -> bool:
        cache, codegen = self._dispatcher._cache, self._dispatcher.targetctx.codegen()
        key = cache._index_key(_signature(self.function), codegen)
        return key in cache._cache_file._load_index()

    def build(self) -> Callable[..., Any]:
        """Load the machine code, compiling it first unless some process already has."""
        if self.machine_code is None:
            with FileLock(kernel_folder() / f"{self.function.__name__}.lock"):
                if not self._dispatcher.signatures:
                    self._dispatcher.compile(_signature(self.function))
                    self._dispatcher.disable_compile()
            self.machine_code = self._dispatcher
        return self.machine_code


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that compiled code calls."""
    return cast(Function, Kernel(function))


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a kernel so hot that a call would cost as much as its work."""
    return cast(Function, Kernel(function, inline=True))


def entry[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a kernel that Python calls too."""
    return cast(Function, Entry(function))
