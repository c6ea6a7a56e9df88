"""What is recorded of each round of Guandan, and the metrics made from it."""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.cards.plays import NOTHING, Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.dealt import Dealt
from sim.engine.dynamics import Dynamics
from sim.engine.job import Job
from sim.stats.metrics import Metric, RowHeader, Scale, categories, distribution, family, figure
from variants.guandan.rules import step
from variants.guandan.rules.match import Match
from variants.guandan.rules.params import SEATS, GameRules, team_of
from variants.guandan.rules.plays import (
    BOMB,
    JOKER_BOMB,
    KIND_NAMES,
    KINDS,
    LARGEST_BOMB,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
)
from variants.guandan.rules.round import (
    FINISH_NAMES,
    PARTNER_SECOND,
    PublicState,
    State,
    finish_of,
    winner_of,
)
from variants.guandan.rules.tribute import TRIBUTE_NAMES
from variants.outcomes import count_metric, leader_win_rate, repeat_win_rate

SIDE_NAMES: Final = ("0+2", "1+3")


class RoundRow(Record):
    header: RowHeader
    dealt: Annotated[list[Dealt], SEATS]
    dynamics: Dynamics
    leader: int
    first_out: int
    winner: int
    leader_won: int
    finish: int
    one_sided: int
    turns: int
    plays: int
    tricks: int
    plays_by_kind: Annotated[list[int], KINDS]
    bombs_played: int
    bombs_by_size: Annotated[list[int], LARGEST_BOMB + 1]
    levels: Annotated[list[int], SEATS]  # each seat's payoff
    player_won: Annotated[list[int], 2]
    player_levels: Annotated[list[int], 2]  # won, or lost to the other
    # In matches:
    rematch: int  # whether a round came before
    repeated: int  # and its winners won again
    tribute_due: int
    tribute: int
    tribute_refused: int
    ends_match: int
    match_length: int
    player_won_match: Annotated[list[int], 2]


@rule
def player_at(seat: int, seating: int) -> int:
    """Which of the job's two players sits here. They swap teams in the second seating."""
    return team_of(seat + seating)


@hot_rule
def count_play(row: RoundRow, shape: Shape, table: PublicState) -> None:
    """Count a play that is about to be made."""
    row.plays += 1
    row.tricks += table.top.kind == NOTHING
    row.plays_by_kind[shape.kind] += 1
    row.bombs_by_size[shape.size] += shape.kind == BOMB


@rule
def count_result(row: RoundRow, state: State, match: Match, job: Job, game: GameRules) -> None:
    table = state.table
    row.first_out, row.winner, row.finish = table.order[0], winner_of(table), finish_of(table)
    for kind in range(BOMB, KINDS):
        row.bombs_played += row.plays_by_kind[kind]
    row.one_sided = row.finish == PARTNER_SECOND
    row.leader_won, row.turns = team_of(row.leader) == row.winner, table.turns
    for seat in range(SEATS):
        row.levels[seat] = row.player_levels[player_at(seat, job.seating)] = step.payoff(state, seat, game)
    player = player_at(row.first_out, job.seating)
    row.player_won[player] = 1
    if match.is_won:
        row.ends_match, row.match_length = 1, job.round_number + 1
        row.player_won_match[player] = 1


def round_metrics(c: RoundRow, players: Sequence[str]) -> list[Metric]:
    """The metrics of any run, given the row's columns."""
    one = c.header.one
    bombs = {str(size): c.bombs_by_size[size] for size in range(SMALLEST_BOMB, LARGEST_BOMB + 1)}
    bombs |= {KIND_NAMES[kind]: c.plays_by_kind[kind] for kind in (STRAIGHT_FLUSH, JOKER_BOMB)}
    by_kind = {name: (c.plays_by_kind[kind], one) for kind, name in enumerate(KIND_NAMES)}
    by_size = {name: (column, one) for name, column in bombs.items()}
    seats = [str(seat) for seat in range(SEATS)]
    return [
        *_by_player("player_win_rate", "Rounds won by each player", players, c.player_won, one),
        *_by_player("player_levels", "Net levels won a round", players, c.player_levels, one, "signed"),
        leader_win_rate(c, has_teams=True),
        categories("side_win_rate", "Rounds won by each side", "Seats", c.winner, one, SIDE_NAMES),
        categories(
            "seat_win_rate", "Rounds in which each seat is first out", "Seat", c.first_out, one, seats
        ),
        categories("finish", "Places of the winning side", "Finish", c.finish, one, FINISH_NAMES),
        count_metric("turns", c, "round", top=500),
        count_metric("plays", c, "round", top=108),
        count_metric("tricks", c, "round", top=108),
        family("plays_by_kind", "Plays a round, by kind", "Kind of play", by_kind, "count"),
        count_metric("bombs_played", c, "round", top=27),
        family("bombs_played_by_size", "Bombs played a round, by size", "Bomb", by_size, "count"),
    ]


def match_metrics(c: RoundRow, players: Sequence[str], tribute: bool) -> list[Metric]:
    ends, due = c.ends_match, c.tribute_due
    metrics = [
        *_by_player("player_match_win_rate", "Matches won by each player", players, c.player_won_match, ends),
        categories("match_win_rate", "Matches won by each side", "Seats", c.winner, ends, SIDE_NAMES),
        distribution("match_length", "Rounds in a match", "Rounds", c.match_length, ends, 1000),
        repeat_win_rate(c),
    ]
    if tribute:
        metrics += [
            categories("tribute", "Tribute after the first round", "Tribute", c.tribute, due, TRIBUTE_NAMES),
            figure("tribute_refusal_rate", "Tributes refused", c.tribute_refused, due),
        ]
    return metrics


def _by_player(
    name: str, title: str, players: Sequence[str], wins: Sequence[int], per: int, scale: Scale = "share"
) -> list[Metric]:
    ratios = {player: (column, per) for player, column in zip(players, wins, strict=False)}
    return [family(name, title, "Player", ratios, scale)] if len(players) > 1 else []
