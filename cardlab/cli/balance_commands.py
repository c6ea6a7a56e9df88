"""The commands that weigh one set of rules against another. They are written as in `experiment_commands`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cardlab.cli.flags import (
    COUNT,
    Changes,
    Format,
    Games,
    Independent,
    Jobs,
    Lang,
    Lineup,
    Metrics,
    Name,
    Out,
    Precision,
    Restart,
    Scheduler,
    SearchGames,
    Seed,
    Style,
    TrainingGames,
)
from experiments import defaults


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
    from cardlab.cli import running
    from experiments import api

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
    from cardlab.cli import running
    from experiments import api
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
    from cardlab.cli import running
    from experiments import api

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
    from cardlab.cli import running
    from experiments import api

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
