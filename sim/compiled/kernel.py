"""The decorators that mark what is compiled: rules, and the kernels that Python calls."""

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial, update_wrapper
from inspect import signature
from itertools import chain, product
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.extending import overload
from numpy import void

from sim.compiled.cache import CacheFolder, cache_folder
from sim.compiled.features import EVERY_FEATURE, Features
from sim.compiled.linking import (
    HotRuleCompiler,
    KernelCompiler,
    LoopCompiler,
    RareRuleCompiler,
    RuleCompiler,
    keep_in,
)
from sim.compiled.passes import as_argument

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without numba's runtime nothing can allocate, and no reference is counted.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_LOADING = threading.RLock()
RULES: list[Callable[..., Any]] = []  # every rule, so that a GPU can compile them too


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


def rare_rule(function: _Function) -> _Function:
    """A rule that few turns need, which is kept out of its callers so that their loops stay small."""
    return _compiled_by(RareRuleCompiler, function)


def loop_rule(function: _Function) -> _Function:
    """A rule whose loops are long and regular enough to gain from vector instructions."""
    return _compiled_by(LoopCompiler, function)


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

    If the function's last parameter is `features`, the caller leaves that out. The kernel itself then has
    every feature, and `built_for` gives builds of it that have fewer.
    """

    __qualname__: str

    def __init__(self, function: Callable[..., int], features: Features = EVERY_FEATURE) -> None:
        update_wrapper(self, function)
        self.function = function
        self.features = features if "features" in signature(function).parameters else None
        self._builds = {features: self}
        self._dispatcher: Any = None
        self._entry: Any = None

    def __call__(self, *arguments: Any) -> int:
        arguments = self._completed(arguments)
        return int(self._compiled(arguments)(*arguments))

    def bound(self, *arguments: Any) -> Callable[[], int]:
        """Return a call with these arguments that skips numba's check of their types, which is slow."""
        arguments = self._completed(arguments)
        self._compiled(arguments)
        # numba reads only a record's `data`, which numpy would describe afresh for each call.
        passed = (
            SimpleNamespace(data=given.data) if isinstance(given, void) else given for given in arguments
        )
        return partial(self._entry, *passed)

    def with_only(self, features: Features) -> "Kernel":
        """Return the build that has exactly these features."""
        if self.features is not None and features not in self._builds:
            self._builds[features] = Kernel(self.function, features)
        return self._builds.get(features, self)

    def built_for(self, needed: Features) -> "Kernel":
        """Return a build with these features. It may have more, if that one is compiled already."""
        if self.features is None:
            return self
        choices = product((False, True), repeat=len(needed))
        fitting = [self.with_only(each) for each in map(Features._make, choices) if each.can_replace(needed)]
        loaded = (build for build in fitting if build._entry is not None)
        on_disk = (build for build in fitting if build.is_compiled)
        return next(chain(loaded, on_disk), self.with_only(needed))

    def can_replace(self, other: "Kernel") -> bool:
        """Say whether this is another build of the same kernel that does all that `other` does."""
        if self is other or self.function is not other.function or not (self.features and other.features):
            return False
        return self.features.can_replace(other.features)

    def __reduce__(self) -> str:
        """Send the kernel to workers by name, so that they find the cached code."""
        return self.__qualname__

    @property
    def is_compiled(self) -> bool:
        """Whether a call would find machine code, in this process or on disk."""
        if self._entry is not None:
            return True
        folder = self._cache_folder()
        return folder is not None and folder.has_code

    def _completed(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        return arguments if self.features is None else (*arguments, as_argument(self.features))

    def _cache_folder(self) -> CacheFolder | None:
        build = "+".join(self.features.names) if self.features else ""
        with _LOADING:  # It parses source files, which Python 3.11 cannot do in two threads at once.
            return cache_folder(self.function.__module__, self.function.__name__, build)

    def _compiled(self, arguments: Sequence[Any]) -> Any:
        """Of several processes that need it, one compiles it, and the others then find it in the cache."""
        with _LOADING:
            if self._entry is None:
                options = {"pipeline_class": KernelCompiler, "nogil": True}
                self._dispatcher = numba.njit(**options, **_OPTIONS)(self.function)
                folder = self._cache_folder()
                if folder:
                    keep_in(self._dispatcher, folder)
                with (
                    folder.locked() if folder and not folder.has_code else nullcontext(),
                    _collecting_seldom(),
                ):
                    self._entry = self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self._dispatcher
