"""What is recorded of each game of Gandengyan, and the metrics made from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Final

from sim.bits import bit_count, has_bit, lowest_bit
from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import MAX_KINDS, NOTHING, Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.dealt import Dealt
from sim.engine.dynamics import Dynamics
from sim.job import Job
from sim.stats.metrics import Metric, RowHeader, Scale, distribution, family, figure
from variants.gandengyan.rules.decks import DECK_SIZE, decks_of
from variants.gandengyan.rules.match import Match, match_winners
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.payments import payment, silent_losers, winners_of
from variants.gandengyan.rules.plays import BOMB, BOMB_KINDS, JOKER_BOMB, LARGEST_BOMB, allows
from variants.gandengyan.rules.round import BLOCKED, PublicState, State, side_of
from variants.outcomes import MatchTotals, count_metric, count_total, leader_win_rate, repeat_win_rate

_SHARES: Final = 60  # of a match, which any number of tied seats can split
_TOP_POINTS: Final = 2000


class Side(Record):
    """A seat, or all the seats of one player. Partners that are all one player's count as one seat."""

    seats: int
    won: int
    points: int
    match_won: int  # in shares
    match_shares: int


class GameRow(Record):
    header: RowHeader
    dealt: Annotated[list[Dealt], MAX_SEATS]
    dynamics: Dynamics
    leader: int
    winner: int  # the seat that went out, or -1 if blocked
    winning_side: int
    turns: int
    plays: int
    tricks: int
    plays_by_kind: Annotated[list[int], MAX_KINDS]
    bombs_played: int
    bombs_by_size: Annotated[list[int], LARGEST_BOMB + 1]
    blocked: int
    decided: int
    leader_won: int
    first_player_won: int
    spring: int
    winnings: int  # of each winner
    losers: int
    losses: int  # of all losers
    lost: Annotated[list[int], MAX_SEATS]
    paid: Annotated[list[int], MAX_SEATS]
    by_seat: Annotated[list[Side], MAX_SEATS]
    by_player: Annotated[list[Side], MAX_SEATS]
    rematch: int  # whether this game of a match and the one before both had a winner
    repeated: int  # and it was the same
    ends_match: int
    match_turns: int
    match_total: int
    match_tied: int
    totals: MatchTotals


@hot_rule
def count_play(row: GameRow, shape: Shape, table: PublicState) -> None:
    """Count a play that is about to be made."""
    row.plays += 1
    row.tricks += table.top.kind == NOTHING
    row.plays_by_kind[shape.kind] += 1
    if shape.kind == BOMB:
        row.bombs_by_size[shape.size] += 1


@rule
def count_result(row: GameRow, state: State, job: Job, rules: Rules) -> None:
    table = state.table
    row.turns, row.bombs_played = table.turns, table.bombs
    row.blocked, row.decided = table.winner == BLOCKED, table.winner != BLOCKED
    row.leader, row.winner, row.winning_side = table.dealer, max(table.winner, -1), -1
    winners, team = winners_of(table, rules), 0
    if row.decided:
        row.leader_won, row.spring = table.winner == table.dealer, silent_losers(table, rules) != 0
        row.winning_side, team = side_of(table, table.winner, rules), bit_count(winners)
        for seat in range(rules.seats):
            row.lost[seat] = not has_bit(winners, seat)
            paid = payment(state, seat, rules) * row.lost[seat]
            row.paid[seat], row.winnings = paid * team, row.winnings + paid
        row.losers, row.losses = rules.seats - team, row.winnings * team
    for seat in range(rules.seats):
        won, own, players = has_bit(winners, seat), row.by_seat[seat], row.by_player[job.seated[seat]]
        own.seats, own.won, own.points = 1, won, row.winnings if won else -row.paid[seat]
        players.points += own.points
        if not (rules.dealer_alone and job.swaps and players.seats):
            players.seats, players.won = players.seats + 1, players.won + won
    row.first_player_won = row.by_player[0].won > 0


@rule
def count_match(row: GameRow, match: Match, job: Job, rules: Rules) -> None:
    winners = match_winners(match, rules)
    row.ends_match, row.match_turns = 1, match.turns
    row.match_total, row.match_tied = match.totals[lowest_bit(winners)], bit_count(winners) > 1
    for seat in range(rules.seats):
        count_total(row.totals, job, seat, rules.seats, match.totals[seat])
        for side in (row.by_seat[seat], row.by_player[job.seated[seat]]):
            side.match_shares += _SHARES
            side.match_won += has_bit(winners, seat) * _SHARES // bit_count(winners)


def play_metrics(
    c: GameRow, players: Sequence[str], matches: bool, rules: Rules, kinds: Sequence[str]
) -> list[Metric]:
    sides = [("seat", [str(seat) for seat in range(rules.seats)], c.by_seat)]
    if len(players) > 1:
        sides.insert(0, ("player", list(players), c.by_player))

    def by_side(name: str, title: str, column: str, per: str, scale: Scale = "share") -> list[Metric]:
        return [
            family(
                f"{who}_{name}",
                f"{title}, by {who}",
                who.title(),
                {key: (getattr(of[i], column), getattr(of[i], per)) for i, key in enumerate(keys)},
                scale,
            )
            for who, keys, of in sides
        ]

    metrics = []
    if matches:
        ends = c.ends_match
        metrics += [
            *by_side("match_win_rate", "Matches won, ties shared", "match_won", "match_shares"),
            repeat_win_rate(c),
            figure("match_tie_rate", "Matches with a shared win", c.match_tied, ends),
            distribution(
                "match_turns", "Turns in a match", "Turns", c.match_turns, ends, 3000 * decks_of(rules)
            ),
            distribution(
                "match_total", "The match winner's total", "Points", c.match_total, ends, 5000, sparse=True
            ),
        ]
    metrics += by_side("win_rate", "Games won", "won", "seats")
    payments = by_side("payment", "Points won a game", "points", "seats", "signed")
    metrics += [replace(metric, sizes=(c.winnings, c.decided)) for metric in payments]
    return metrics + _game_metrics(c, rules, kinds)


def _game_metrics(c: GameRow, rules: Rules, names: Sequence[str]) -> list[Metric]:
    one = c.header.one
    kinds = {name: (c.plays_by_kind[kind], one) for kind, name in enumerate(names) if allows(rules, kind)}
    paid = [(c.paid[seat], c.lost[seat]) for seat in range(rules.seats)]
    metrics = [
        leader_win_rate(c, has_teams=False),
        figure("blocked_rate", "Games blocked, with no winner", c.blocked, one),
        figure("spring_rate", "Games with a spring", c.spring, one),
        count_metric("turns", c, "game", top=400 * decks_of(rules)),
        count_metric("plays", c, "game", top=DECK_SIZE * decks_of(rules)),
        count_metric("tricks", c, "game", top=DECK_SIZE * decks_of(rules)),
        family("plays_by_kind", "Plays a game, by kind", "Kind of play", kinds, "count"),
        distribution(
            "payment",
            "What a loser pays",
            "Points",
            c.losses,
            c.losers,
            _TOP_POINTS,
            parts=paid,
            sparse=True,
        ),
        distribution(
            "winnings", "What the winner is paid", "Points", c.winnings, c.decided, _TOP_POINTS, sparse=True
        ),
    ]
    if rules.in_play & BOMB_KINDS:
        of_rank = range(rules.smallest_bomb, (rules.largest_bomb + 1) * allows(rules, BOMB))
        sizes = {str(size): (c.bombs_by_size[size], one) for size in of_rank}
        if allows(rules, JOKER_BOMB):
            sizes[names[JOKER_BOMB]] = c.plays_by_kind[JOKER_BOMB], one
        metrics += [
            count_metric("bombs_played", c, "game", top=18 * decks_of(rules)),
            family("bombs_played_by_size", "Bombs played a game, by size", "Bomb", sizes, "count"),
        ]
    return metrics
