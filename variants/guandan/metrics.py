"""What is recorded of each round of Guandan, and the metrics made from it."""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.cards import RANKS
from sim.cards.dealer import MAX_SEATS
from sim.cards.notation import RANK_NAMES
from sim.cards.plays import MAX_KINDS, NOTHING, Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.dealt import Dealt
from sim.engine.dynamics import Dynamics
from sim.job import Job
from sim.players.lineup import seatings_of
from sim.players.spec import Player, player_keys
from sim.stats.metrics import Histogram, Metric, RowHeader, Scale, categories, distribution, family, figure
from variants.guandan.rules import step
from variants.guandan.rules.match import DRAW, Match, match_winner
from variants.guandan.rules.params import SWEEP, TEAMS, GameRules, PlayRules, team_of
from variants.guandan.rules.plays import (
    BOMB,
    JOKER_BOMB,
    LARGEST_BOMB,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    largest_bomb,
)
from variants.guandan.rules.round import PublicState, State, finish_names, finish_of, winner_of
from variants.guandan.rules.tribute import tribute_names
from variants.outcomes import (
    MatchTotals,
    count_metric,
    count_total,
    leader_win_rate,
    repeat_win_rate,
    total_metrics,
)

_LONGEST_LIMIT: Final = 20  # rounds, of the limits under which each match is also scored


class RoundRow(Record):
    header: RowHeader
    dealt: Annotated[list[Dealt], MAX_SEATS]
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
    plays_by_kind: Annotated[list[int], MAX_KINDS]
    bombs_played: int
    bombs_by_size: Annotated[list[int], LARGEST_BOMB + 1]
    levels: Annotated[list[int], MAX_SEATS]  # each seat's payoff
    player_seats: Annotated[list[int], MAX_SEATS]  # those that are counted: see `_counted_seats`
    player_won: Annotated[list[int], MAX_SEATS]
    player_levels: Annotated[list[int], MAX_SEATS]  # won, or lost to the other team
    # In matches:
    rematch: int  # whether a round came before
    repeated: int  # and its winners won again
    tribute_due: int
    tribute: int
    tribute_refused: int
    ends_match: int
    match_length: int
    match_winner: int
    match_drawn: int
    player_won_match: Annotated[list[int], MAX_SEATS]
    levels_before: Annotated[list[int], TEAMS]
    levels_after: Annotated[list[int], TEAMS]
    totals: MatchTotals  # how many levels each seat's team ends above the other
    won_if_limited: Annotated[
        list[int], _LONGEST_LIMIT
    ]  # by the first player, with a limit of 1, 2... rounds


@rule
def _counted_seats(job: Job) -> int:
    """Return how many seats count for their players. Where partners are alike, one stands for its team."""
    return TEAMS if job.seatings <= TEAMS else job.seats


@hot_rule
def count_play(row: RoundRow, shape: Shape, table: PublicState) -> None:
    """Count a play that is about to be made."""
    row.plays += 1
    row.tricks += table.top.kind == NOTHING
    row.plays_by_kind[shape.kind] += 1
    row.bombs_by_size[min(shape.size, LARGEST_BOMB)] += shape.kind == BOMB


@rule
def count_result(row: RoundRow, state: State, job: Job, game: GameRules) -> None:
    table = state.table
    row.first_out, row.winner, row.finish = table.order[0], winner_of(table), finish_of(table)
    for kind in range(BOMB, JOKER_BOMB + 1):
        row.bombs_played += row.plays_by_kind[kind]
    row.one_sided = row.finish == SWEEP
    row.leader_won, row.turns = team_of(row.leader) == row.winner, table.turns
    for seat in range(table.seats):
        row.levels[seat] = step.payoff(state, seat, game)
    for seat in range(_counted_seats(job)):
        player = job.seated[seat]
        row.player_seats[player] += 1
        row.player_won[player] += team_of(seat) == row.winner
        row.player_levels[player] += row.levels[seat]


@rule
def count_standings(row: RoundRow, match: Match, job: Job) -> None:
    """Record where a match stands after a round, and its result if it is over."""
    winner = match_winner(match)
    for team in range(TEAMS):
        row.levels_after[team] = match.levels[team]
    if winner != DRAW and job.seated[winner] == 0:
        # A match that is over would have ended in the same way under any longer limit.
        last = _LONGEST_LIMIT if match.is_over else min(match.rounds, _LONGEST_LIMIT)
        for limit in range(match.rounds, last + 1):
            row.won_if_limited[limit - 1] = 1
    if not match.is_over:
        return
    row.ends_match, row.match_length = 1, match.rounds
    row.match_winner, row.match_drawn = winner, winner == DRAW
    for seat in range(job.seats):
        count_total(
            row.totals, job, seat, job.seats, match.levels[team_of(seat)] - match.levels[team_of(seat + 1)]
        )
    for seat in range(_counted_seats(job)):
        row.player_won_match[job.seated[seat]] += team_of(seat) == winner


def _side_names(seats: int) -> list[str]:
    return ["+".join(map(str, range(team, seats, TEAMS))) for team in range(TEAMS)]


def round_metrics(
    c: RoundRow, players: Sequence[Player], play: PlayRules, kind_names: Sequence[str]
) -> list[Metric]:
    """The metrics of any run, given the row's columns."""
    one, cards = c.header.one, 54 * play.decks
    bombs = {str(size): c.bombs_by_size[size] for size in range(SMALLEST_BOMB, largest_bomb(play) + 1)}
    bombs |= {kind_names[kind]: c.plays_by_kind[kind] for kind in (STRAIGHT_FLUSH, JOKER_BOMB)}
    by_kind = {  # A name such as plain_triple only holds the number of a row whose shape was changed.
        name: (c.plays_by_kind[kind], one)
        for kind, name in enumerate(kind_names)
        if play.in_play >> kind & 1 or not name.startswith("plain_")
    }
    by_size = {name: (column, one) for name, column in bombs.items()}
    seats = [str(seat) for seat in range(play.seats)]
    per = _seats_held(players, one, c.player_seats)
    return [
        *_by_player("player_win_rate", "Rounds won by each player", players, c.player_won, per),
        *_by_player("player_levels", "Net levels won a round", players, c.player_levels, per, "signed"),
        leader_win_rate(c, has_teams=True),
        categories(
            "side_win_rate", "Rounds won by each side", "Seats", c.winner, one, _side_names(play.seats)
        ),
        categories(
            "seat_win_rate", "Rounds in which each seat is first out", "Seat", c.first_out, one, seats
        ),
        categories("finish", "Places of the winning side", "Finish", c.finish, one, finish_names(play.seats)),
        count_metric("turns", c, "round", top=500 * (play.decks - 1)),
        count_metric("plays", c, "round", top=cards),
        count_metric("tricks", c, "round", top=cards),
        family("plays_by_kind", "Plays a round, by kind", "Kind of play", by_kind, "count"),
        count_metric("bombs_played", c, "round", top=cards // SMALLEST_BOMB),
        family("bombs_played_by_size", "Bombs played a round, by size", "Bomb", by_size, "count"),
    ]


def match_metrics(
    c: RoundRow, players: Sequence[Player], seats: int, tribute: bool, limit: int
) -> list[Metric]:
    """The metrics of matches, which can be drawn if they have a limit of rounds."""
    ends, due = c.ends_match, c.tribute_due
    per, sides = (
        _seats_held(players, ends, c.totals.player_seats),
        [*_side_names(seats), *(["draw"] if limit else [])],
    )
    metrics = [
        *_by_player("player_match_win_rate", "Matches won by each player", players, c.player_won_match, per),
        categories("match_win_rate", "Matches won by each side", "Seats", c.match_winner, ends, sides),
        *([figure("match_draw_rate", "Matches drawn", c.match_drawn, ends)] if limit else []),
        distribution("match_length", "Rounds in a match", "Rounds", c.match_length, ends, 1000),
        repeat_win_rate(c),
    ]
    if tribute:
        metrics += [
            categories(
                "tribute", "Tribute after the first round", "Tribute", c.tribute, due, tribute_names(seats)
            ),
            figure("tribute_refusal_rate", "Tributes refused", c.tribute_refused, due),
        ]
    return metrics


def standing_metrics(c: RoundRow, players: Sequence[Player], seats: int, limit: int) -> list[Metric]:
    """The metrics of the levels that the teams reach in a match."""
    ends = c.ends_match
    by_seat = [(c.levels_after[team_of(seat)], ends) for seat in range(seats)]
    levels = Histogram(by_seat, c.totals.seats, RANK_NAMES[:RANKS])
    title = "A team's level at the end of a match"
    metrics = [
        *total_metrics(c, players, "Levels ahead at the end of a match", "Levels"),
        Metric("final_level", title, "categories", "share", "Level", histogram=levels),
    ]
    if seatings_of(players) == TEAMS:
        wins = {str(n): (won, ends) for n, won in enumerate(c.won_if_limited[: limit or None], 1)}
        title = "Matches won by the first player, if they end after so many rounds"
        metrics.append(family("match_win_rate_by_rounds", title, "Rounds", wins))
    return metrics


def _seats_held(players: Sequence[Player], one: int, by_player: Sequence[int]) -> Sequence[int]:
    """Return the columns that hold how many seats count for each player."""
    return [one] * TEAMS if seatings_of(players) <= TEAMS else by_player


def _by_player(
    name: str,
    title: str,
    players: Sequence[Player],
    wins: Sequence[int],
    per: Sequence[int],
    scale: Scale = "share",
) -> list[Metric]:
    ratios = {key: (wins[number], per[number]) for number, key in enumerate(player_keys(players))}
    return [family(name, title, "Player", ratios, scale)] if len(players) > 1 else []
