"""The decorators that mark what is compiled: rules, and the kernels that Python calls."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial, update_wrapper
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.extending import overload
from numpy import void

from sim.compiled.cache import CacheFolder, cache_folder
from sim.compiled.linking import HotRuleCompiler, KernelCompiler, LoopCompiler, RuleCompiler, keep_in

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without numba's runtime nothing can allocate, and no reference is counted.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_LOADING = threading.Lock()
RULES: list[Callable[..., Any]] = []  # for other targets than the processor


def _compiled_by(compiler: type, function: _Function) -> _Function:
    RULES.append(function)
    options = {"pipeline_class": compiler, **_OPTIONS}
    overload(function, jit_options=options, strict=False, target="cpu")(lambda *_, **__: function)
    return function


def rule(function: _Function) -> _Function:
    """Let kernels call this function. From Python it stays an ordinary function."""
    return _compiled_by(RuleCompiler, function)


def hot_rule(function: _Function) -> _Function:
    """A rule on the path of every turn, which is always compiled into its caller."""
    return _compiled_by(HotRuleCompiler, function)


def loop_rule(function: _Function) -> _Function:
    """A rule whose loops are long and regular enough to gain from vector instructions."""
    return _compiled_by(LoopCompiler, function)


class Kernel:
    """A decorator for the compiled functions that Python calls."""

    __qualname__: str

    def __init__(self, function: Callable[..., int]) -> None:
        update_wrapper(self, function)
        self.function = function
        self._dispatcher: Any = None
        self._entry: Any = None

    def __call__(self, *arguments: Any) -> int:
        return int(self._ready(arguments)(*arguments))

    def bound(self, *arguments: Any) -> Callable[[], int]:
        """A call with these arguments, without numba's look at their types: most of a short call's time."""
        self._ready(arguments)
        # numba reads only a record's `data`, which numpy would describe afresh for each call.
        passed = (
            SimpleNamespace(data=given.data) if isinstance(given, void) else given for given in arguments
        )
        return partial(self._entry, *passed)

    def __reduce__(self) -> str:
        """Travel to workers by name, so that they find the cached code."""
        return self.__qualname__

    @property
    def is_compiled(self) -> bool:
        """Whether a call would find machine code, in this process or on disk."""
        if self._entry is not None:
            return True
        folder = self._cache_folder()
        return folder is not None and folder.has_code

    def _cache_folder(self) -> CacheFolder | None:
        return cache_folder(self.function.__module__, self.function.__name__)

    def _ready(self, arguments: Sequence[Any]) -> Any:
        """Of several processes that need it, one compiles it, and the others then find it in the cache."""
        with _LOADING:
            if self._entry is None:
                options = {"pipeline_class": KernelCompiler, "no_cfunc_wrapper": True, "nogil": True}
                self._dispatcher = numba.njit(**options, **_OPTIONS)(self.function)
                folder = self._cache_folder()
                if folder:
                    keep_in(self._dispatcher, folder)
                with folder.locked() if folder and not folder.has_code else nullcontext():
                    self._entry = self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self._dispatcher
