"""How rules are compiled, and how compiled code is kept from going stale.

numba's own cache notices edits only in the cached function's file. Here each kernel is cached in
a folder named by a hash of every project file that its module imports, however indirectly.
"""

import ast
import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial, update_wrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable
from numpy import void
from platformdirs import user_cache_path

from sim.linking import HotRuleCompiler, KernelCompiler, RuleCompiler

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without numba's runtime nothing can allocate, and no reference is counted.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_STARTED = time.time()


def rule(function: _Function) -> _Function:
    """Let kernels call this function. From Python it stays an ordinary function."""
    return cast(_Function, register_jitable(pipeline_class=RuleCompiler, **_OPTIONS)(function))


def hot_rule(function: _Function) -> _Function:
    """A rule on the path of every turn, which is always compiled into its caller."""
    return cast(_Function, register_jitable(pipeline_class=HotRuleCompiler, **_OPTIONS)(function))


class Kernel:
    """A decorator for the compiled functions that Python calls."""

    __qualname__: str

    def __init__(self, function: Callable[..., int]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._dispatcher: Any = None
        self._entry: Any = None

    def __call__(self, *arguments: Any) -> int:
        return int(self._load()(*arguments))

    def bound(self, *arguments: Any) -> Callable[[], int]:
        """A call with these arguments, without numba's look at their types: most of a short call's time."""
        if self._entry is None:
            self._entry = self._load().compile(tuple(map(numba.typeof, arguments)))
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
        if self._dispatcher is not None and self._dispatcher.signatures:
            return True
        folder = _cache_folder(self._function)
        return folder is not None and any(folder.glob("*/*.nbc"))

    def _load(self) -> Any:
        if self._dispatcher is None:
            folder = _cache_folder(self._function)
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                decorate = numba.njit(
                    cache=folder is not None, pipeline_class=KernelCompiler, no_cfunc_wrapper=True, **_OPTIONS
                )
                self._dispatcher = decorate(self._function)
            finally:
                numba.config.CACHE_DIR = usual
        return self._dispatcher


def _cache_folder(function: Callable[..., int]) -> Path | None:
    """Where to cache a kernel, or None if that is impossible or unsafe."""
    sources = _sources(function.__module__)
    if any(_STARTED < path.stat().st_mtime <= time.time() for path in sources):
        return None  # Edited while running: the files may not be what this process imported.
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for path in sources:
        digest.update(bytes(path) + path.read_bytes())
    root = Path(os.environ.get("CARDLAB_CACHE") or user_cache_path("cardlab"))
    folder = root.absolute() / f"{function.__module__}.{function.__name__}-{digest.hexdigest()[:20]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _sources(module: str) -> list[Path]:
    """The files of a module and of all that it imports from `sim` and from its own package."""
    packages = {"sim", module.partition(".")[0]}
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        file = getattr(sys.modules.get(name), "__file__", None)
        if name.partition(".")[0] in packages and file and Path(file) not in found:
            found.add(Path(file))
            waiting += _imports(Path(file))
    return sorted(found)


@cache
def _imports(path: Path) -> list[str]:
    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield str(node.module)
            yield from (f"{node.module}.{alias.name}" for alias in node.names)

    # Compiled code sees only a module's globals, so imports inside functions cannot affect it.
    return [name for node in ast.parse(path.read_bytes()).body for name in names(node)]
