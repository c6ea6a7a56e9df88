"""How rules are compiled, and how compiled code is kept from going stale.

numba's own cache notices edits only in the cached function's file. Here each kernel is cached in
a folder named by a hash of every project file that its module imports, however indirectly.
"""

import ast
import hashlib
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache, partial, update_wrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.extending import overload
from numpy import void
from platformdirs import user_cache_path

from sim.linking import HotRuleCompiler, KernelCompiler, LoopCompiler, RuleCompiler, keep_in

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without numba's runtime nothing can allocate, and no reference is counted.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_STARTED = time.time()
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
        folder = _cache_folder(self.function)
        return folder is not None and any(folder.glob("*.nbc"))

    def _ready(self, arguments: Sequence[Any]) -> Any:
        """Of several processes that need it, one compiles it, and the others then find it in the cache."""
        with _LOADING:
            if self._entry is None:
                folder = _cache_folder(self.function)
                usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
                try:
                    options = {"pipeline_class": KernelCompiler, "no_cfunc_wrapper": True, "nogil": True}
                    self._dispatcher = numba.njit(cache=bool(folder), **options, **_OPTIONS)(self.function)
                finally:
                    numba.config.CACHE_DIR = usual
                if folder:
                    keep_in(self._dispatcher, folder)
                with _alone_in(folder) if folder and not self.is_compiled else nullcontext():
                    self._entry = self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self._dispatcher


def _alone_in(folder: Path) -> Any:
    from filelock import FileLock

    return FileLock(folder / "lock")


def _cache_folder(function: Callable[..., int]) -> Path | None:
    """Where to cache a kernel, or None if that is impossible or unsafe."""
    sources = _sources(function.__module__)
    if any(_STARTED < path.stat().st_mtime <= time.time() for path in sources):
        return None  # Edited while running: the files may not be what this process imported.
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for path in sources:
        digest.update(path.name.encode() + path.read_bytes())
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
    return sorted(found, key=lambda path: path.parts[::-1])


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
