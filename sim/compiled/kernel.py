"""The decorators that mark what is compiled: rules, and the kernels that Python calls.

With `NUMBA_BOUNDSCHECK=1`, all is compiled by numba's own compiler, which then checks every index.
"""

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial, update_wrapper
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.extending import overload
from numpy import void

from sim.compiled import internals
from sim.compiled.cache import CacheFolder, cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_LOADING, _PARSING = threading.RLock(), threading.Lock()
RULES: list[Callable[..., Any]] = []  # every rule, so that a GPU can compile them too


def _options(compiler: type) -> dict[str, Any]:
    """Without numba's runtime nothing can allocate, and no reference is counted."""
    options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    return options if numba.config.BOUNDSCHECK else options | {"pipeline_class": compiler}


def _compiled_by(compiler: type, function: _Function) -> _Function:
    RULES.append(function)
    overload(function, jit_options=_options(compiler), strict=False, target="cpu")(lambda *_, **__: function)
    return function


def rule(function: _Function) -> _Function:
    """Let kernels call this function. From Python it stays an ordinary function."""
    return _compiled_by(internals.RuleCompiler, function)


def hot_rule(function: _Function) -> _Function:
    """A rule on the path of every turn, which is always compiled into its caller."""
    return _compiled_by(internals.HotRuleCompiler, function)


def rare_rule(function: _Function) -> _Function:
    """A rule that few turns need, which is kept out of its callers so that their loops stay small."""
    return _compiled_by(internals.RareRuleCompiler, function)


def loop_rule(function: _Function) -> _Function:
    """A rule whose loops are long and regular enough to gain from vector instructions."""
    return _compiled_by(internals.LoopCompiler, function)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At its usual rate, the garbage collector would take a tenth of the time of compiling."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Kernel:
    """A decorator for the compiled functions that Python calls.

    A function that was made at run time is given a `name` of its own, as `module.name`. Machine code is found
    by that name, and is cached until the sources of that module change.
    """

    __qualname__: str

    def __init__(self, function: Callable[..., int], name: str = "") -> None:
        if name:
            function.__module__, _, function.__qualname__ = name.rpartition(".")
        update_wrapper(self, function)
        self.function = function
        self._dispatcher: Any = None
        self._entry: Any = None

    def __call__(self, *arguments: Any) -> int:
        return int(self._compiled(arguments)(*arguments))

    def bound(self, *arguments: Any) -> Callable[[], int]:
        """Return a call with these arguments that skips numba's check of their types, which is slow."""
        self._compiled(arguments)
        # numba reads only a record's `data`, which numpy would describe afresh for each call.
        passed = (
            SimpleNamespace(data=given.data) if isinstance(given, void) else given for given in arguments
        )
        return partial(self._entry, *passed)

    def address(self, *arguments: Any) -> int:
        """Return the address at which another kernel can call this one, with arguments of these types."""
        return internals.address_of(self._compiled(arguments))

    def __reduce__(self) -> str:
        """Send the kernel to workers by name, so that they find the cached code."""
        return self.__qualname__

    @property
    def is_compiled(self) -> bool:
        """Whether a call would find machine code, in this process or on disk."""
        if self._entry is not None:
            return True
        return self._folder is not None and self._folder.has_code

    @cached_property
    def _folder(self) -> CacheFolder | None:
        if numba.config.BOUNDSCHECK:  # Rules then keep their names, which differ from process to process.
            return None
        # Python 3.11 cannot parse in two threads at once. Its `cached_property` holds a lock too, so waiting
        # for `_LOADING` here could deadlock.
        with _PARSING:
            return cache_folder(self.function.__module__, self.function.__qualname__)

    def _compiled(self, arguments: Sequence[Any]) -> Any:
        """Of several processes that need it, one compiles it, and the others then find it in the cache."""
        with _LOADING:
            if self._entry is None:
                self._dispatcher = numba.njit(nogil=True, **_options(internals.KernelCompiler))(self.function)
                if folder := self._folder:
                    internals.keep_in(self._dispatcher, folder)
                with (
                    folder.locked() if folder and not folder.has_code else nullcontext(),
                    _collecting_seldom(),
                ):
                    self._entry = self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self._dispatcher
