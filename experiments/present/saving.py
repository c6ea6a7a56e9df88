"""A result as files."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from experiments.present import result_sheets
from experiments.present.sheets import Document, markdown
from experiments.result import Result
from sim.runner import in_parallel

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

# Where to save, without a suffix, and a function of no arguments that draws it.
Drawing = tuple[Path, Callable[[], "Figure"]]
_LONGEST_NAME = 80


def stem_of(result: Result) -> str:
    """A file name that keeps the results of different variants, questions and players apart."""
    run = result.run
    parts = [*run["variant"].split(), run["unit"], *([run["players"]] if run["players"] else [])]
    stem = "-".join(parts).replace(",", "+").replace(":", "_")
    return (
        stem
        if len(stem) <= _LONGEST_NAME
        else f"{stem[:_LONGEST_NAME]}-{sha256(stem.encode()).hexdigest()[:8]}"
    )


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def save_tables(path: Path, frame: "pl.DataFrame", document: Document) -> None:
    write_text(Path(f"{path}.csv"), frame.write_csv())
    write_text(Path(f"{path}.md"), markdown(document))


def _draw(path: Path, draw: Callable[[], Any]) -> None:
    from experiments.present.style import save

    save(draw(), path)


def save_plots(drawings: Iterable[Drawing], jobs: int) -> None:
    calls = list(drawings)
    list(in_parallel(_draw, iter(calls), jobs if len(calls) > 4 else 1))


def save_result(result: Result, folder: Path, jobs: int) -> None:
    """Tables, and a plot of each metric that has several values; of plain figures only if there is none."""
    path, metrics = folder / stem_of(result), result.run["metrics"]
    write_text(Path(f"{path}.json"), result.to_json())
    save_tables(path, result.table, result_sheets.document(result))
    plotted = [name for name, about in metrics.items() if about["form"] != "figure"] or list(metrics)
    bare = replace(result)  # without its cached table, which workers have no need of
    save_plots(((path / name, partial(bare.plot, name)) for name in plotted), jobs)
