"""The command line: arguments only. Heavy modules are imported after they are parsed."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from experiments import defaults
from sim.errors import GameError, InputError

app = typer.Typer(
    help="Card-game rules in numbers: Guandan (掼蛋), UNO-Guandan and Gandengyan (干瞪眼).",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


class ReplayFormat(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"


_COUNT = "Write it as 1000000, 1_000_000, 1e6 or 1M."
Name = Annotated[str, typer.Argument(metavar="VARIANT", help="A preset; `cardlab variants` lists them.")]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Change an option. May be repeated.")
]
Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="NAME", help="Only this metric, in full. May be repeated."),
]
Players = Annotated[
    str,
    typer.Option(
        metavar="A[,B]",
        help="random, greedy, planner or search[:EFFORT], each perhaps with a restriction such as :no-bombs. "
        "Two play each deal in every seating.",
    ),
]
Seed = Annotated[str, typer.Option(metavar="N", help="The same seed always gives the same result.")]
Jobs = Annotated[str | None, typer.Option(metavar="N", help="Processes to use.  [default: one a core]")]
Style = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Also save tables and plots here.")]


@app.command()
def reproduce(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to save tables and plots.")] = Path(
        "results"
    ),
    quick: Annotated[bool, typer.Option("--quick", help="Small samples, for a first look.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Larger samples and the ladder of players, as in figures/.")
    ] = False,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
) -> None:
    """The paper's tables, bomb frequencies and each game's distributions."""
    if quick and full:
        raise InputError("Give --quick or --full, not both.")
    from experiments import commands

    commands.reproduce("quick" if quick else "full" if full else "standard", seed, jobs, style, out)


@app.command()
def odds(
    variant: Name,
    deals: Annotated[str, typer.Option(metavar="N", help=f"Deals to simulate. {_COUNT}")] = str(
        defaults.DEALS
    ),
    changes: Changes = None,
    metrics: Metrics = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
) -> None:
    """What dealt hands hold: exact and simulated, side by side."""
    from experiments import commands, questions

    study = questions.deal_study(commands.variant_from(variant, changes), deals)
    commands.answer(study, metrics, seed, jobs, style, out)


@app.command()
def simulate(
    variant: Name,
    games: Annotated[
        str | None, typer.Option(metavar="N", help=f"Single games. {_COUNT}  [default: {defaults.GAMES}]")
    ] = None,
    matches: Annotated[str | None, typer.Option(metavar="N", help="Whole matches instead.")] = None,
    players: Players = defaults.PLAYER,
    changes: Changes = None,
    metrics: Metrics = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
) -> None:
    """What happens when scripted players play."""
    from experiments import commands, questions

    study = questions.play_study(commands.variant_from(variant, changes), games, matches, players)
    commands.answer(study, metrics, seed, jobs, style, out)


@app.command()
def replay(
    variant: Name,
    game: Annotated[
        str | None, typer.Option(metavar="I", help="The game's number in its run, from 0.")
    ] = None,
    match: Annotated[str | None, typer.Option(metavar="I", help="A match's number instead.")] = None,
    players: Players = defaults.PLAYER,
    changes: Changes = None,
    seed: Seed = str(defaults.SEED),
    style: Annotated[
        ReplayFormat,
        typer.Option("--format", case_sensitive=False, help="json and jsonl are both JSON Lines."),
    ] = ReplayFormat.table,
) -> None:
    """Show one game of a run, move by move."""
    if (game is None) == (match is None):
        raise InputError("Say which to replay with either --game or --match, as in --game 0.")
    from experiments import commands

    number, as_json = game if match is None else match, style != ReplayFormat.table
    commands.replay(
        commands.variant_from(variant, changes), number, match is not None, players, seed, as_json
    )


@app.command()
def variants(
    variant: Annotated[str | None, typer.Argument(metavar="[VARIANT]", help="A preset to explain.")] = None,
    changes: Changes = None,
    style: Style = Format.table,
) -> None:
    """List the presets, or explain one's options and metrics."""
    if changes and variant is None:
        raise InputError("--set needs a variant to change.")
    from experiments import commands

    commands.explain(None if variant is None else commands.variant_from(variant, changes), style)


@app.command()
def bench(style: Style = Format.table) -> None:
    """Measure speed on one core."""
    from experiments import commands

    commands.bench(style)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"cardlab {version('cardlab')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # Exact counting multiplies small matrices, where threads only get in the workers' way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="cardlab", standalone_mode=False)
    except (InputError, GameError, OSError) as error:
        print(f"cardlab: {error}", file=sys.stderr)
        status = 2 if isinstance(error, InputError) else 1
    except typer.TyperException as error:
        print(f"cardlab: {error.format_message()}", file=sys.stderr)
        status = 2
    sys.exit(status or 0)
