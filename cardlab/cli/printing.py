"""Sends what a command prints to standard output or, with `--write`, to a file."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path

from cardlab.cli.commands import Printing
from experiments.core.estimates import Estimates
from experiments.render import terminal
from experiments.render.document import Document, ReportTable
from experiments.render.i18n import read_language
from experiments.render.markup import csv_text
from experiments.reports.pages import page_of
from sim import writing
from sim.errors import InputError, RunError

_BY_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "json", ".md": "markdown", ".toml": "toml"}


class Printer:
    """Checks the flags as it is made, so that a wrong one is refused before any work."""

    def __init__(self, asked: Printing) -> None:
        self.language, self._file = read_language(asked.lang), asked.write and _read_file(asked.write)
        usual = _BY_SUFFIX.get(self._file.suffix.lower(), "full") if self._file else "table"
        self.style, self._shown = asked.style or usual, list[str]()

    @contextmanager
    def printing(self) -> Iterator[None]:
        """A file is UTF-8 under any shell. What cannot be written to it is printed, and so is not lost."""
        if self._file is None:
            yield
            return
        with redirect_stdout(StringIO()) as printed:
            yield
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            writing.write_whole(self._file, printed.getvalue().encode())
        except (RunError, OSError):
            sys.stdout.write(printed.getvalue())
            raise

    def document(self, document: Document) -> None:
        """CSV can hold only the first table."""
        if self.style == "csv":
            sys.stdout.write(csv_text(document.all_tables[0].frame(), for_spreadsheets=bool(self._file)))
        else:
            terminal.show(document, self.style)

    def ahead(self, tables: Sequence[ReportTable]) -> None:
        """Print the tables of a result's screen that are known before the run. `result` prints the rest."""
        if self.style == "table" and self._file is None:
            terminal.show_tables(tables)
            self._shown = [table.title for table in tables]

    def result(self, result: Estimates, *, has_report: bool) -> None:
        if self.style == "json":
            sys.stdout.write(result.to_json())
        elif self.style == "csv":
            sys.stdout.write(csv_text(result.table, for_spreadsheets=bool(self._file)))
        elif self.style == "table":
            brief = page_of(result).brief
            rest = [table for table in brief.tables if table.title not in self._shown]
            terminal.show_screen(replace(brief, tables=rest), offers_report=not has_report)
        else:
            self.document(page_of(result).whole)


def _read_file(given: Path) -> Path:
    """Output is replaced, as by a shell's `>`. Rules, players and bots are a user's work, and are not."""
    path = writing.read_target(
        given, "may hold your own work", lambda path: path.suffix.lower() not in (".toml", ".npz", ".py")
    )
    if any(folder.is_file() for folder in path.parents):
        raise InputError(f"Cannot write '{path}': it is inside a file.")
    return path
