"""The commands that measure given rules. Each passes its flags to the function of its name in `api`.

Heavy modules are imported only once the flags are parsed, so that `--help` is quick.
"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cardlab.cli.flags import (
    COUNT,
    By,
    Changes,
    Device,
    Event,
    Format,
    Games,
    Given,
    Jobs,
    Lang,
    Metrics,
    Name,
    Out,
    Players,
    Precision,
    Restart,
    SaveGames,
    Scheduler,
    Seats,
    Seed,
    Style,
)
from experiments import defaults
from sim.errors import InputError


def reproduce(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save the report, tables and plots.")
    ] = Path("results"),
    quick: Annotated[bool, typer.Option("--quick", help="Small samples, for a first look.")] = False,
    full: Annotated[
        bool,
        typer.Option(
            "--full",
            help="Larger samples, the ladder, retrained players and the games compared, as in figures/.",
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
    from cardlab.cli import running
    from experiments import api

    running.refuse_foreign_index(out)
    call = partial(
        api.reproduce,
        "quick" if quick else "full" if full else "standard",
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    running.run_and_show(call, style, out, lang, restart, jobs)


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
    from cardlab.cli import running
    from experiments import api

    call = partial(
        api.odds,
        running.variant_from(variant, changes),
        deals,
        event=event,
        given=given,
        by=by,
        save_games=save_games,
        metrics=metrics,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        device=device,
    )
    running.run_and_show(call, style, out, lang, restart, jobs, device)


def simulate(
    variant: Name,
    games: Games = None,
    matches: Annotated[str | None, typer.Option(metavar="N", help="Whole matches instead.")] = None,
    precision: Precision = None,
    players: Players = None,
    lineup: Seats = None,
    per: Annotated[
        str | None, typer.Option(metavar="game|turn|match", help="What events and saved rows are about.")
    ] = None,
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
    """What happens in play."""
    from cardlab.cli import running
    from experiments import api

    call = partial(
        api.simulate,
        running.variant_from(variant, changes),
        games,
        matches=matches,
        precision=precision,
        players=players or None,
        lineup=lineup or None,
        per=per,
        event=event,
        given=given,
        by=by,
        save_games=save_games,
        metrics=metrics,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        device=device,
    )
    running.run_and_show(call, style, out, lang, restart, jobs, device)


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
            metavar="BANS",
            help="UNO-Guandan: colours or kinds, as in red,pair:2, with turns left. May be repeated.",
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
    restart: Restart = False,
    scheduler: Scheduler = None,
) -> None:
    """A hand's plays, bombs, best split and chances, or each move's chance in an endgame."""
    from cardlab.cli import running
    from experiments import api

    call = partial(
        api.hand,
        cards,
        running.variant_from(variant, changes),
        others=others or (),
        games=games,
        players=players or defaults.PLAYER,
        to_beat=to_beat,
        turn=turn,
        maker=maker,
        played=played,
        direction=direction,
        banned=banned,
        demand=demand,
        wild_rank=wild_rank,
        stock=stock,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    running.run_and_show(call, style, out, lang, restart, jobs)
