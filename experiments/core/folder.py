"""An output folder. One run holds it at a time, and writes its files all together or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sim import writing

PRIVATE = ".checkpoints"
_INDEX = "README.md"


class OutputFolder(NamedTuple):
    out: Path
    private: Path  # for checkpoints, and for files on their way

    def refuse_foreign_index(self) -> None:
        """The report of `reproduce` has a README.md, which must not replace one of the user's own."""
        writing.read_target(
            self.out / _INDEX, "cardlab did not write", lambda path: b"(result.json)" in path.read_bytes()
        )

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """Give a folder to write in, whose files move to `out` if the block ends well."""
        with writing.staged(self.out, self.private) as new:
            yield new
            if (new / _INDEX).exists():
                self.refuse_foreign_index()


@contextmanager
def locked_folder(out: Path) -> Iterator[OutputFolder]:
    out = Path(os.path.expanduser(out))
    with writing.locked(out / PRIVATE, out):
        yield OutputFolder(out, out / PRIVATE)
