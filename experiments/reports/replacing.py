"""Puts results in a folder that may hold earlier ones, and files of the user's own.

What an earlier result wrote is known from its JSON file, so nothing else is ever removed. Each search has its
variant files in its own folder. The latest search also has a copy of them at the top.
"""

import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path

from experiments.core import storage
from experiments.core.estimates import Estimates
from experiments.core.folder import OutputFolder
from experiments.render.i18n import LANGUAGES, tr, use_language
from experiments.reports import saving
from experiments.reports.pages import page_of
from sim import writing
from sim.errors import InputError

_BEST = "best.toml"


def save_run(result: Estimates, folder: OutputFolder, jobs: int) -> Path:
    """Save a new result, and return the place of its report."""
    return _save({None: result}, folder, jobs, is_in_place=False)[0]


def redraw(results: Mapping[Path, Estimates], folder: OutputFolder, jobs: int) -> list[Path]:
    """Save again the results of some files, which are all in one folder."""
    source = next(iter(results)).parent
    best = (source / _BEST).read_bytes() if (source / _BEST).is_file() else b""

    def lateness(path: Path) -> tuple[bool, float]:
        """A variant file names its search. Without one, the search that was saved last is the latest."""
        return f"# {results[path].run.get('repeat')}\n".encode() in best, path.stat().st_mtime

    in_order = {path: results[path] for path in sorted(results, key=lateness)}
    return sorted(_save(dict(in_order.items()), folder, jobs, is_in_place=source.samefile(folder.out)))


def _save(
    results: Mapping[Path | None, Estimates], folder: OutputFolder, jobs: int, *, is_in_place: bool
) -> list[Path]:
    out, reports = folder.out, []
    searches = [result for result in results.values() if result.run.get("command") == "design"]
    unchanged = set(_unchanged_variant_files(out)) if searches else set()
    stale: set[Path] = set()
    with folder.staged() as stage:
        for path, result in results.items():
            with storage.errors_as_damage(path) if path else nullcontext():
                reports.append(out / saving.save_result(result, stage, jobs))
            stale |= set() if is_in_place else _earlier_files(out, saving.stem_of(result))
        if searches and not (is_in_place and (out / _BEST).exists()):
            stale |= {file for file in unchanged if file.parent == out}
            for file in (stage / saving.stem_of(searches[-1])).glob("*.toml"):
                shutil.copy(file, stage)
        for file in list(stage.rglob("*.toml")):
            if (theirs := out / file.relative_to(stage)).is_file() and theirs not in unchanged:
                file.unlink() if is_in_place else _set_aside(theirs, file.parent)
        written = {str(out / file.relative_to(stage)).casefold() for file in stage.rglob("*")}
    gone = (file for file in stale if file.suffix != ".toml" or file in unchanged)
    _remove((file for file in gone if str(file).casefold() not in written), out)
    return reports


def _earlier_files(out: Path, stem: str) -> set[Path]:
    """Return the files of the result that has this name now, if there is one that can be read."""
    path = out / f"{stem}.json"
    with suppress(InputError), storage.errors_as_damage(path):
        files = {out / name for name in saving.files_of(storage.read_estimates(path), stem)}
        return {file for file in files if file.is_file() and file.resolve().is_relative_to(out.resolve())}
    return set()


def _unchanged_variant_files(out: Path) -> Iterator[Path]:
    """Yield the variant files that are still just as some search of this folder writes them."""
    for path, language in ((path, each) for path in out.glob("design-*.json") for each in LANGUAGES):
        with suppress(InputError), storage.errors_as_damage(path), use_language(language):
            texts = page_of(storage.read_estimates(path)).files
            places = (
                (place / name, text) for name, text in texts.items() for place in (out, out / path.stem)
            )
            yield from [
                file for file, text in places if file.is_file() and file.read_bytes() == text.encode()
            ]


def _set_aside(file: Path, stage: Path) -> None:
    """Keep a variant file of the user's own under another name, since a search needs this one."""
    names = (file.with_stem(f"{file.stem}-kept-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    shutil.copy2(file, stage / kept.name)
    print(tr("Your own {file} is kept as {kept}.", file=file, kept=kept.name), file=sys.stderr)


def _remove(files: Iterable[Path], out: Path) -> None:
    for file in files:
        writing.remove(file)
        for folder in file.relative_to(out).parents[:-1]:
            with suppress(OSError):  # It goes only if it is empty.
                (out / folder).rmdir()
