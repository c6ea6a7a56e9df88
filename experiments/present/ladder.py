"""The ladder of players, as a table and a plot."""

from typing import TYPE_CHECKING

from experiments.present.sheets import Cell, Column, Sheet, plain_columns
from experiments.reproduction import Reproduction
from experiments.result import Result, Row, rows_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_METHOD = (
    "Each deal is played in every seating, and intervals are over deals. In Gandengyan one of the first "
    "player faces the second in every other seat."
)


def _first(result: Result, metric: str) -> Row | None:
    """The first player's figure."""
    return next(iter(rows_of(result, metric)), None)


def sheet(done: Reproduction) -> Sheet:
    columns = [
        *plain_columns("Game", "Player", "Against", "Deals"),
        Column("win_rate", "Wins", "The share of games that the player wins."),
        Column("even", "Even", "What that would be between equals."),
        Column("levels", "Levels", "Levels won a round, less those lost."),
        Column("payment", "Points", "Points won a game, less those paid."),
    ]
    lines: list[list[Cell]] = [
        [
            game,
            *result.run["players"].split(","),
            result.run["count"],
            _first(result, "player_win_rate"),
            f"{1 / result.run['seatings']:.0%}",
            _first(result, "player_levels"),
            _first(result, "player_payment"),
        ]
        for game, results in done.ladders.items()
        for result in results
    ]
    return Sheet("The ladder of players", columns, lines, [f"{_METHOD} Seed {done.seed}."])


def plot(done: Reproduction) -> "Figure":
    from experiments.present import style
    from experiments.present.plots import INTERVALS

    caption = f"{_METHOD} The number of deals is in brackets; seed {done.seed}. {INTERVALS}"
    figure, panels = style.new_figure(len(done.ladders), 2, [caption], (6.6, 3.9))
    for axes, (game, results) in zip(panels, done.ladders.items(), strict=True):
        by_points = "player_payment" in results[0].run["metrics"]
        rows = [
            rows_of(result, "player_payment" if by_points else "player_win_rate")[0] for result in results
        ]
        names = [f"{row.players} ({row.n:,})".replace(",", " v ", 1) for row in rows]
        box = axes.get_position()
        axes.set_position((box.x0 + 0.38 * box.width, box.y0, 0.62 * box.width, box.height))
        axes.errorbar(
            [r.estimate for r in rows],
            range(len(rows)),
            xerr=style.errors(rows),
            fmt="o",
            color=style.BLUE,
            capsize=2,
            markersize=4,
        )
        axes.axvline(
            0 if by_points else 1 / results[0].run["seatings"], color="black", linestyle="--", linewidth=1
        )
        axes.set_yticks(range(len(rows)), names, fontsize=8.5)
        axes.invert_yaxis()
        axes.set_title(game, loc="left", fontsize=11)
        measure = "Points a game for" if by_points else "Rounds won by"
        axes.set_xlabel(f"{measure} the first player (dashed: even)")
        if not by_points:
            axes.xaxis.set_major_formatter("{x:.0%}")
    return figure
