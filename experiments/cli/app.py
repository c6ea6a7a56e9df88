"""The command line: arguments only. Heavy modules are imported after they are parsed."""

import atexit
import gc
import os
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from experiments import defaults
from experiments.cli.flags import (
    COUNT,
    By,
    Changes,
    Device,
    Event,
    Format,
    Games,
    Given,
    Independent,
    Jobs,
    Lang,
    Lineup,
    Metrics,
    Name,
    Out,
    Players,
    Precision,
    ReplayFormat,
    Restart,
    SaveGames,
    Scheduler,
    SearchGames,
    Seed,
    StrictCommand,
    Style,
)
from sim.errors import GameError, InputError, RunError
from sim.execution import interrupts
from sim.execution.workers import ASIDE

app = typer.Typer(
    help="Card-game rules in numbers: Guandan (掼蛋), UNO-Guandan and Gandengyan (干瞪眼).",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
command = partial(app.command, cls=StrictCommand)


@command()
def reproduce(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save the report, tables and plots.")
    ] = Path("results"),
    quick: Annotated[bool, typer.Option("--quick", help="Small samples, for a first look.")] = False,
    full: Annotated[
        bool,
        typer.Option(
            "--full", help="Larger samples, the ladder of players and the games compared, as in figures/."
        ),
    ] = False,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    lang: Lang = "en",
    restart: Restart = False,
    scheduler: Scheduler = None,
) -> None:
    """The paper's tables and claims, bomb frequencies and each game's distributions."""
    if quick and full:
        raise InputError("Give --quick or --full, not both.")
    from experiments.cli import commands

    commands.reproduce(
        "quick" if quick else "full" if full else "standard",
        commands.RunOptions(seed, jobs, style, out, lang, restart, scheduler),
    )


@command()
def odds(
    variant: Name,
    deals: Annotated[str, typer.Option(metavar="N", help=f"Deals to simulate. {COUNT}")] = str(
        defaults.DEALS
    ),
    event: Event = None,
    given: Given = None,
    by: By = None,
    save_games: SaveGames = None,
    changes: Changes = None,
    metrics: Metrics = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    restart: Restart = False,
    scheduler: Scheduler = None,
    device: Device = "cpu",
) -> None:
    """What dealt hands hold: exact and simulated, side by side."""
    from experiments import api
    from experiments.cli import commands

    wish = api.Wish(metrics, event, given, by, save_games)
    answer = api.asking_odds(commands.variant_from(variant, changes), deals, wish)
    commands.give(answer, commands.RunOptions(seed, jobs, style, out, lang, restart, scheduler, device))


@command()
def simulate(
    variant: Name,
    games: Games = None,
    matches: Annotated[str | None, typer.Option(metavar="N", help="Whole matches instead.")] = None,
    precision: Precision = None,
    players: Players = None,
    event: Event = None,
    given: Given = None,
    by: By = None,
    save_games: SaveGames = None,
    changes: Changes = None,
    metrics: Metrics = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    restart: Restart = False,
    scheduler: Scheduler = None,
    device: Device = "cpu",
) -> None:
    """What happens when scripted players play."""
    from experiments import api
    from experiments.cli import commands

    wish = api.Wish(metrics, event, given, by, save_games)
    answer = api.asking_play(
        commands.variant_from(variant, changes), games, matches, precision, players or defaults.PLAYER, wish
    )
    commands.give(answer, commands.RunOptions(seed, jobs, style, out, lang, restart, scheduler, device))


@command()
def compare(
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="VARIANT...", help='Presets or TOML files, perhaps with changes: "guandan wilds=false".'
        ),
    ],
    games: Games = None,
    precision: Precision = None,
    players: Lineup = None,
    search_games: SearchGames = None,
    independent: Independent = False,
    changes: Changes = None,
    metrics: Metrics = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    restart: Restart = False,
    scheduler: Scheduler = None,
) -> None:
    """Is each variant fairer, swingier, longer or more skilful than the first?"""
    from experiments import api, questions
    from experiments.cli import commands

    experiment = questions.comparison(
        commands.variants_from(variants, changes),
        games,
        players or defaults.LINEUP,
        metrics,
        search_games,
        independent,
    )
    commands.give(
        api.asking_comparison(experiment, games, precision),
        commands.RunOptions(seed, jobs, style, out, lang, restart, scheduler),
    )


@command()
def sweep(
    variant: Name,
    vary: Annotated[
        list[str], typer.Option(metavar="OPTION=A,B,C", help="An option's values. Give one or two.")
    ],
    games: Games = None,
    precision: Precision = None,
    players: Lineup = None,
    search_games: SearchGames = None,
    independent: Independent = False,
    changes: Changes = None,
    metrics: Metrics = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    restart: Restart = False,
    scheduler: Scheduler = None,
) -> None:
    """The same scorecard, across the values of one or two options."""
    from experiments import api, questions
    from experiments.cli import commands
    from variants.options import read_changes

    base, values = commands.variant_from(variant, changes), read_changes(vary, may_repeat=False)
    experiment = questions.sweeping(
        base, values, games, players or defaults.LINEUP, metrics, search_games, independent
    )
    commands.give(
        api.asking_comparison(experiment, games, precision),
        commands.RunOptions(seed, jobs, style, out, lang, restart, scheduler),
    )


@command()
def hand(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARDS", help='As in "♠34567 红桃2 KKK 大王". This is seat 0.')
    ],
    variant: Annotated[
        str, typer.Option(metavar="V", help="A preset or a TOML file.")
    ] = defaults.HAND_VARIANT,
    to_beat: Annotated[str | None, typer.Option(metavar="CARDS", help="The play on the table.")] = None,
    others: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HANDS",
            help='An endgame: the next seats, as in "KK 9 / ?4 / out". ?4 is four unknown cards.',
        ),
    ] = None,
    turn: Annotated[str | None, typer.Option(metavar="SEAT", help="Whose turn it is.  [default: 0]")] = None,
    maker: Annotated[
        str | None,
        typer.Option(metavar="SEAT", help="Who made the play to beat.  [default: the seat before]"),
    ] = None,
    played: Annotated[
        list[str] | None, typer.Option(metavar="CARDS", help="Cards known to be gone. May be repeated.")
    ] = None,
    banned: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLOURS", help="UNO-Guandan: as in red,blue:2, with turns left. May be repeated."
        ),
    ] = None,
    demand: Annotated[
        str | None, typer.Option(metavar="COLOUR", help="UNO-Guandan: a reverse's demand.")
    ] = None,
    direction: Annotated[int, typer.Option(metavar="1|-1", help="UNO-Guandan: the order of play.")] = 1,
    wild_rank: Annotated[str | None, typer.Option(metavar="RANK", help="Gandengyan: the wild rank.")] = None,
    stock: Annotated[str | None, typer.Option(metavar="N", help="Gandengyan: cards left to draw.")] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N", help=f"Times to play it out, for each move.  [default: {defaults.HAND_GAMES}]"
        ),
    ] = None,
    players: Annotated[
        list[str] | None, typer.Option(metavar="A", help=f"Who plays it out.  [default: {defaults.PLAYER}]")
    ] = None,
    changes: Changes = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    scheduler: Scheduler = None,
) -> None:
    """A hand's plays, bombs, best split and chances, or each move's chance in an endgame."""
    from experiments.advice import situation
    from experiments.cli import commands

    table = {"to_beat": to_beat, "turn": turn, "maker": maker, "played": played, "direction": direction}
    extras = {"banned": banned, "demand": demand, "wild_rank": wild_rank, "stock": stock}
    advice = situation.advice(
        cards,
        commands.variant_from(variant, changes),
        others or (),
        games,
        players or defaults.PLAYER,
        **table,
        **extras,
    )
    commands.give(advice.give, commands.RunOptions(seed, jobs, style, out, lang, scheduler=scheduler))


@command()
def replay(
    variant: Name,
    game: Annotated[
        str | None, typer.Option(metavar="I", help="The game's number in its run, from 0.")
    ] = None,
    match: Annotated[str | None, typer.Option(metavar="I", help="A match's number instead.")] = None,
    players: Players = None,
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
    from experiments.cli import commands

    number, as_json = game if match is None else match, style != ReplayFormat.table
    commands.replay(
        commands.variant_from(variant, changes),
        number,
        match is not None,
        players or defaults.PLAYER,
        seed,
        as_json,
        lang,
    )


@command()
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
    from experiments.cli import commands

    named = None if variant is None else commands.variant_from(variant, changes)
    commands.explain(named, "toml" if toml else style, columns, lang)


@command()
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
    from experiments.cli import commands

    commands.report(folder, out, jobs, lang)


@command()
def bench(style: Style = Format.table) -> None:
    """Measure speed."""
    from experiments.cli import commands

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
    # Imports make many objects and no garbage, and at the end none of them is worth collecting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with interrupts.between_imports():
            status = app(sys.argv[1:] or ["--help"], prog_name="cardlab", standalone_mode=False)
    except KeyboardInterrupt:
        status = 130
    except (InputError, GameError, RunError, OSError) as error:
        print(f"cardlab: {error}", file=sys.stderr)
        status = 2 if isinstance(error, InputError) else 1
    except typer.TyperException as error:
        print(f"cardlab: {error.format_message()}", file=sys.stderr)
        status = 2
    interrupts.let_exit()
    if any(thread.name == ASIDE for thread in threading.enumerate()):
        # A call was abandoned in compiled code, under which an orderly exit could crash.
        sys.stdout.flush()
        os._exit(status or 0)
    sys.exit(status or 0)
