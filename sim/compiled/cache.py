"""Where compiled kernels are kept, and how they are kept from going stale.

numba's own cache notices edits only in the cached function's file. Here each kernel has a folder that is
named by a hash of the processor, and of every source file that the kernel's module imports, however
indirectly. Installed libraries count only through Python's and numba's versions.
"""

import ast
import hashlib
import os
import pickle
import re
import site
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from platformdirs import user_cache_path

_OWN_PACKAGES = ("sim", "variants")
_STARTED = time.time()
_DIGEST_BYTES = hashlib.sha256().digest_size
_FOLDER = re.compile(r"[\w.]+-[0-9a-f]{20}")
_DAY = 24 * 3600
_DAYS_UNUSED, _DAYS_REPLACED = 30, 1


class CacheFolder:
    """One kernel's machine code. Each file begins with a checksum, and a damaged file counts as missing."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def has_code(self) -> bool:
        return any(_intact(file) for file in self.path.glob("*.nbc"))

    def load(self, key: object) -> Any:
        """Return what numba saved under this key, or None."""
        with suppress(OSError):
            os.utime(self.path)  # A folder's date is that of its last use.
        data = _intact(self._file(key))
        return None if data is None else pickle.loads(data)

    def save(self, key: object, data: bytes) -> None:
        """Save what numba compiled. If that fails the run goes on, and the next one compiles again."""
        with suppress(OSError):
            self.path.mkdir(parents=True, exist_ok=True)
            self._file(key).write_bytes(hashlib.sha256(data).digest() + data)
        prune(self.path.parent)

    def _file(self, key: object) -> Path:
        return self.path / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make other processes wait. Where the file system has no locks, each compiles for itself."""
        from filelock import FileLock

        with ExitStack() as stack:
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(self.path / "_lock"))
            yield


def prune(root: Path) -> None:
    """Delete the kernels that have not been used for a month, or for a day if they have a newer version."""
    with suppress(OSError):  # Another process may be pruning too.
        used = {path: path.stat().st_mtime for path in root.iterdir() if _FOLDER.fullmatch(path.name)}
        newer = set()
        for path in sorted(used, key=used.__getitem__, reverse=True):
            kernel = path.name.rpartition("-")[0]
            if time.time() - used[path] > _DAY * (_DAYS_REPLACED if kernel in newer else _DAYS_UNUSED):
                with suppress(OSError):  # Anything that is not ours stays, with its folder.
                    for file in (*path.glob("*.nbc"), *path.glob("*_lock")):
                        file.unlink()
                    path.rmdir()
            newer.add(kernel)


def _intact(file: Path) -> bytes | None:
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return data if hashlib.sha256(data).digest() == checksum else None


def cache_folder(module: str, name: str) -> CacheFolder | None:
    """Return the folder for a module's kernel, or None if caching it would be unsafe."""
    digest = _digest(module)
    return CacheFolder(cache_root() / f"{module}.{name}-{digest}") if digest else None


@cache
def _digest(module: str) -> str | None:
    sources = _sources(module)
    if not sources or any(_STARTED < path.stat().st_mtime <= time.time() for path in sources):
        return None  # A file that was edited during the run may not be what this process imported.
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {_target()}".encode())
    for path in sources:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:20]


def cache_root() -> Path:
    return Path(os.environ.get("CARDLAB_CACHE") or user_cache_path("cardlab")).absolute()


@cache
def _target() -> str:
    """Describe the processor, and those of numba's settings that change the machine code."""
    host = (
        binding.get_process_triple(),
        binding.get_host_cpu_name(),
        binding.get_host_cpu_features().flatten(),
    )
    settings = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT")
    return repr([*host, *(getattr(numba.config, setting) for setting in settings)])


def _sources(module: str) -> list[Path]:
    """List the files of a module and of all that it imports, but for installed libraries."""
    packages = {*_OWN_PACKAGES, module.partition(".")[0]}
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        loaded = sys.modules.get(name)
        file = Path(getattr(loaded, "__file__", None) or "")
        if file.suffix != ".py" or file in found:
            continue
        if name.partition(".")[0] in packages or not _is_library(file):
            found.add(file)
            waiting += _imports(file, getattr(loaded, "__package__", None) or "")
    return sorted(found, key=lambda path: path.parts[::-1])


@cache
def _is_library(file: Path) -> bool:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return any(file.is_relative_to(folder) for folder in folders)


@cache
def _imports(file: Path, package: str) -> list[str]:
    def names(node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                with suppress(ImportError):
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    yield from [module, *(f"{module}.{alias.name}" for alias in node.names)]
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                pass
            # Compiled code sees only a module's globals, so imports inside functions cannot affect it.
            case ast.Module() | ast.If() | ast.Try() | ast.ExceptHandler() | ast.With():
                for child in ast.iter_child_nodes(node):
                    yield from names(child)

    return list(names(ast.parse(file.read_bytes())))
