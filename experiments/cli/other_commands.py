"""The flags of the commands that run no experiment. The module `showing` does their work."""

from pathlib import Path
from typing import Annotated

import typer

from experiments import defaults
from experiments.cli.flags import (
    Changes,
    Format,
    Jobs,
    Lang,
    Name,
    Players,
    ReplayFormat,
    Seats,
    Seed,
    Style,
)
from sim.errors import InputError


def replay(
    variant: Name,
    game: Annotated[
        str | None, typer.Option(metavar="I", help="The game's number in its run, from 0.")
    ] = None,
    match: Annotated[str | None, typer.Option(metavar="I", help="A match's number instead.")] = None,
    players: Players = None,
    lineup: Seats = None,
    changes: Changes = None,
    seed: Seed = str(defaults.SEED),
    style: Annotated[
        ReplayFormat,
        typer.Option("--format", case_sensitive=False, help="json and jsonl are both JSON Lines."),
    ] = ReplayFormat.table,
    lang: Lang = "en",
) -> None:
    """Show one game of a run, move by move."""
    if (game is None) == (match is None):
        raise InputError("Say which to replay with either --game or --match, as in --game 0.")
    from experiments.cli import running, showing

    number, as_json = game if match is None else match, style != ReplayFormat.table
    showing.replay(
        running.variant_from(variant, changes),
        number,
        match is not None,
        players or None,
        lineup or None,
        seed,
        as_json,
        lang,
    )


def variants(
    variant: Annotated[
        str | None, typer.Argument(metavar="[VARIANT]", help="A preset or file to explain.")
    ] = None,
    toml: Annotated[
        bool, typer.Option("--toml", help="Print a commented variant file to start from.")
    ] = False,
    columns: Annotated[
        bool, typer.Option("--columns", help="List the columns that events may name.")
    ] = False,
    changes: Changes = None,
    style: Style = Format.table,
    lang: Lang = "en",
) -> None:
    """List the presets, or explain one's options, metrics and columns."""
    if variant is None and (changes or toml or columns):
        flag = "--toml" if toml else "--columns" if columns else "--set"
        raise InputError(f"{flag} needs a variant, as in `cardlab variants guandan --toml`.")
    from experiments.cli import running, showing

    named = None if variant is None else running.variant_from(variant, changes)
    showing.explain(named, "toml" if toml else style, columns, lang)


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder written by --out, or one JSON file of it.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write there, and leave the folder as it is.")
    ] = None,
    jobs: Jobs = None,
    lang: Lang = "en",
) -> None:
    """Redraw a saved result's report, tables and plots, without simulating."""
    from experiments.cli import showing

    showing.report(folder, out, jobs, lang)


def bench(style: Style = Format.table) -> None:
    """Measure speed."""
    from experiments.cli import showing

    showing.bench(style)
