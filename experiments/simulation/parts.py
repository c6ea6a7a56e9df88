"""The parts of a file of saved games, one for each chunk, as they wait in a folder to be joined."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from sim.writing import remove, write_whole

if TYPE_CHECKING:
    import polars as pl

_NAME = re.compile(r"(\d{13})-(\d+)-([0-9a-f]{16})\.parquet")  # the range of units, and a digest


@dataclass(frozen=True)
class Parts:
    folder: Path
    columns: Sequence[str]

    def write(self, units: range, table: "pl.DataFrame") -> None:
        table.write_parquet(buffer := io.BytesIO())
        data = buffer.getvalue()
        write_whole(self.folder / f"{units.start:013}-{units.stop}-{self._digest(data)}.parquet", data)

    def keep_whole(self, count: int) -> list[range]:
        """Keep only whole parts that hold the first `count` units once each, and return the gaps."""
        gaps, done = [], 0
        for path, units, digest in self._listed():
            if done <= units.start and units.stop <= count and self._is_whole(path, digest):
                gaps.append(range(done, units.start))
                done = units.stop
            else:
                remove(path)
        return [gap for gap in (*gaps, range(done, count)) if gap]

    def tables(self) -> Iterator["pl.DataFrame"]:
        import polars as pl

        # Given a path, polars would take any brackets for a pattern.
        return (pl.read_parquet(path.read_bytes()) for path, _, _ in self._listed())

    def _listed(self) -> Iterator[tuple[Path, range, str]]:
        for path in sorted(self.folder.glob("*.parquet")):
            if name := _NAME.fullmatch(path.name):
                yield path, range(int(name[1]), int(name[2])), name[3]

    def _digest(self, data: bytes) -> str:
        """It covers the columns wanted too, so that a part from a release with other columns is redone."""
        return sha256(" ".join(self.columns).encode() + data).hexdigest()[:16]

    def _is_whole(self, path: Path, digest: str) -> bool:
        try:
            return self._digest(path.read_bytes()) == digest
        except OSError:
            return False
