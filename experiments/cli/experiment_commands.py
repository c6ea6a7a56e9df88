"""The commands that run an experiment. Each passes its flags to the function of its name in `api`.

Heavy modules are imported only once the flags are parsed, so that `--help` is quick.
"""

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
    Restart,
    SaveGames,
    Scheduler,
    SearchGames,
    Seats,
    Seed,
    Style,
    TrainingGames,
)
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
    from experiments import api
    from experiments.cli import running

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
    from experiments import api
    from experiments.cli import running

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
        str, typer.Option(metavar="game|turn", help="What events and saved rows are about.")
    ] = "game",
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
    from experiments import api
    from experiments.cli import running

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
    retrain: Annotated[
        bool,
        typer.Option(
            "--retrain", help="Also train a player for each variant, and say which conclusions survive."
        ),
    ] = False,
    training_games: TrainingGames = None,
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
    from experiments import api
    from experiments.cli import running

    call = partial(
        api.compare,
        running.variants_from(variants, changes),
        games=games,
        precision=precision,
        players=players or defaults.LINEUP,
        search_games=search_games,
        independent=independent,
        retrain=retrain,
        training_games=training_games,
        metrics=metrics,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    running.run_and_show(call, style, out, lang, restart, jobs)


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
    from experiments import api
    from experiments.cli import running
    from variants.options import read_changes

    call = partial(
        api.sweep,
        running.variant_from(variant, changes),
        read_changes(vary, may_repeat=False),
        games=games,
        precision=precision,
        players=players or defaults.LINEUP,
        search_games=search_games,
        independent=independent,
        metrics=metrics,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    running.run_and_show(call, style, out, lang, restart, jobs)


def design(
    variant: Name,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="OPTION[=A,B,C]", help="An option's values, or else all that it allows. May be repeated."
        ),
    ],
    minimize: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE", help="A measure to make small, such as turns. May be repeated."),
    ] = None,
    maximize: Annotated[
        list[str] | None, typer.Option(metavar="MEASURE", help="A measure to make large. May be repeated.")
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EXPR", help='What must hold, as in "turns <= 1.05 * base_turns". May be repeated.'
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="VARIANT", help="The base to compare with.  [default: the unchanged variant]"),
    ] = None,
    budget: Annotated[
        str | None,
        typer.Option(metavar="N", help="Games to play in all.  [default: about three minutes' worth]"),
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A[,B...]",
            help=f"The first plays the search; the others check it.  [default: {defaults.DESIGN_PLAYERS}]",
        ),
    ] = None,
    retrain: Annotated[
        bool,
        typer.Option(
            "--retrain", help="Also train a player for each finalist, and say whose merit vanishes."
        ),
    ] = False,
    training_games: TrainingGames = None,
    changes: Changes = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    restart: Restart = False,
    scheduler: Scheduler = None,
) -> None:
    """Which values of some options best meet your aims and requirements?"""
    from experiments import api
    from experiments.cli import running

    call = partial(
        api.design,
        running.variant_from(variant, changes),
        vary,
        minimize=minimize,
        maximize=maximize,
        require=require,
        against=against,
        budget=budget,
        players=players or defaults.DESIGN_PLAYERS,
        retrain=retrain,
        training_games=training_games,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    running.run_and_show(call, style, out, lang, restart, jobs)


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
    from experiments import api
    from experiments.cli import running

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


def train(
    variant: Name,
    save: Annotated[Path, typer.Option(metavar="FILE.npz", help="Where to save the trained player.")],
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N", help=f"Games to learn from. {COUNT}  [default: under five minutes on two cores]"
        ),
    ] = None,
    start: Annotated[
        str, typer.Option(metavar="PLAYER", help="What it starts as: planner, learned or a trained file.")
    ] = defaults.PLAYER,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="PLAYER",
            help="Learn to beat this player, and say what it then does differently.  [default: self-play]",
        ),
    ] = None,
    changes: Changes = None,
    seed: Seed = str(defaults.SEED),
    jobs: Jobs = None,
    style: Style = Format.table,
    out: Out = None,
    lang: Lang = "en",
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard the checkpoint of a stopped training.")
    ] = False,
) -> None:
    """Teach a player a variant by self-play, or look for an exploit in its rules."""
    from experiments import api
    from experiments.cli import running

    call = partial(
        api.train,
        running.variant_from(variant, changes),
        save,
        games=games,
        start=start,
        against=against,
        restart=restart,
        seed=seed,
        jobs=jobs,
    )
    running.run_and_show(call, style, out, lang, False, jobs, keeps_own_checkpoint=True)
