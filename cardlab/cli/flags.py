"""The arguments and flags that commands share."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from experiments import defaults
from sim.errors import InputError


class StrictCommand(TyperCommand):
    """A flag that takes a list may be repeated. Any other is refused, where typer would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        left = super().parse_args(ctx, list(args))
        _, _, given = self.make_parser(ctx).parse_args(args)
        for flag, times in Counter(given).items():
            if times > 1 and not flag.multiple:
                raise InputError(f"{flag.opts[0]} is given {times} times. Give it only once.")
        return left


class Format(StrEnum):
    table = "table"
    full = "full"
    csv = "csv"
    json = "json"
    markdown = "markdown"


class ReplayFormat(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"


COUNT = "Write it as 1000000, 1_000_000, 1e6 or 1M."
Name = Annotated[
    str, typer.Argument(metavar="VARIANT", help="A preset (`cardlab variants` lists them) or a TOML file.")
]
Changes = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Change an option. May be repeated.")
]
Metrics = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="NAME", help="Only this metric, in full. May be repeated."),
]
Players = Annotated[
    list[str] | None,
    typer.Option(
        metavar="A[,B]",
        help="random, greedy, planner, search[:EFFORT], learned or a trained FILE.npz, each perhaps with a "
        "restriction such as :no-bombs or a share of random moves such as :5%. "
        "Or your own, as in my_bot.py:MyBot. Two play each deal in every seating. May be repeated."
        f"  [default: {defaults.PLAYER}]",
    ),
]
Seats = Annotated[
    list[str] | None,
    typer.Option(
        "--lineup",
        metavar="A,B,C,D",
        help="In place of --players: a player for each seat. They move round the table for each deal.",
    ),
]
Seed = Annotated[str, typer.Option(metavar="N", help="The same seed always gives the same result.")]
Jobs = Annotated[str | None, typer.Option(metavar="N", help="Processes to use.  [default: one a core]")]
Style = Annotated[
    Format,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="How to print the result. table is one screen, and full is all.",
    ),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Also save a report, tables and plots here.")]
Lang = Annotated[str, typer.Option(metavar="en|zh", help="The language of tables, plots and the report.")]
Games = Annotated[
    str | None, typer.Option(metavar="N", help=f"Single games. {COUNT}  [default: {defaults.GAMES}]")
]
Precision = Annotated[
    str | None,
    typer.Option(metavar="E", help="In place of --games: play enough for a win rate within ±E, as in 0.001."),
]
Lineup = Annotated[
    list[str] | None,
    typer.Option(
        "--players",
        metavar="A,B,...",
        help=f"Each gets a scorecard of its own. May be repeated.  [default: {defaults.LINEUP}]",
    ),
]
TrainingGames = Annotated[
    str | None, typer.Option(metavar="N", help="Games for each of those trainings.  [default: as for train]")
]
SearchGames = Annotated[
    str | None,
    typer.Option(metavar="N", help=f"Games for search, which is slow.  [default: {defaults.SEARCH_GAMES}]"),
]
Independent = Annotated[
    bool, typer.Option("--independent", help="Give each variant its own seed, not the same deals.")
]
Event = Annotated[
    list[str] | None,
    typer.Option(
        metavar="EXPR", help='Your own question, as in "natural_bombs >= 2 AND wilds = 0". May be repeated.'
    ),
]
Given = Annotated[
    list[str] | None,
    typer.Option(metavar="EXPR", help="Count the event only where this holds. If repeated, all must hold."),
]
By = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Break it down by this column's values. May be repeated."),
]
SaveGames = Annotated[
    Path | None, typer.Option(metavar="FILE.parquet", help="Also save a row for each game.")
]
Restart = Annotated[bool, typer.Option("--restart", help="Discard the checkpoint in the output folder.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the dask cluster there.")]
Device = Annotated[str, typer.Option(metavar="cpu|cuda", help="Run on the processor or on a GPU.")]
