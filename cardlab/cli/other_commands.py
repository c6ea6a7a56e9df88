"""The flags of the commands that run no experiment. The module `showing` does their work."""

from pathlib import Path
from typing import Annotated

import typer

from cardlab.cli.flags import (
    Changes,
    Format,
    Jobs,
    Lang,
    Players,
    ReplayFormat,
    Seats,
    Seed,
    Style,
)
from experiments import defaults
from sim.errors import InputError


def play(
    variant: Annotated[
        str | None,
        typer.Argument(
            metavar="[VARIANT|TRANSCRIPT]", help="A preset or a TOML file to play, or a saved game to watch."
        ),
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A[,B]",
            help="Who takes the other seats: a built-in player or a trained file. Of two, the first is your "
            f"partner.  [default: {defaults.PLAYER}]",
        ),
    ] = None,
    changes: Changes = None,
    port: Annotated[
        str | None,
        typer.Option(metavar="N", help=f"0 takes any.  [default: {defaults.PORT}, or any if that is taken]"),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    lang: Annotated[
        str | None, typer.Option(metavar="en|zh", help="The page's language.  [default: the browser's]")
    ] = None,
) -> None:
    """Play, watch and review games in the browser, and try other rules."""
    if variant is None and changes:
        raise InputError("--set needs a variant, as in `cardlab play guandan --set level=7`.")
    from cardlab.cli import playing

    playing.play(variant, changes, players or None, port, not no_browser, lang)


def replay(
    variant: Annotated[
        str, typer.Argument(metavar="VARIANT|TRANSCRIPT", help="A preset, a TOML file, or a saved game.")
    ],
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
    """Show one game of a run, or a saved game, move by move."""
    from cardlab.cli import running, showing
    from variants import files

    number, as_json = game if match is None else match, style != ReplayFormat.table
    if saved := showing.saved_game(variant, lang):
        if number is not None or players or lineup or changes or seed != str(defaults.SEED):
            raise InputError("A transcript holds its own game, so it takes only --format and --lang.")
        showing.replay_saved(saved, as_json, lang)
        return
    if (game is None) == (match is None):
        if files.is_meant(variant):
            running.variant_from(variant, changes)  # A missing file may have been meant as a transcript.
        raise InputError("Say which to replay with either --game or --match, as in --game 0.")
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
    from cardlab.cli import running, showing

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
    from cardlab.cli import showing

    showing.report(folder, out, jobs, lang)


def bench(style: Style = Format.table) -> None:
    """Measure speed."""
    from cardlab.cli import showing

    showing.bench(style)
