"""The metrics that games have in common, each defined once.

`at` is `column_numbers` of a game's row, which has the fields that the metric names.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from sim.cards.dealer import MAX_SEATS
from sim.compiled import rule
from sim.compiled.records import Record
from sim.job import Job
from sim.players.lineup import numbers_by_seat
from sim.players.spec import Player, player_keys
from sim.stats.metrics import Metric, distribution, family, figure, quantiles, signed_distribution

# What a game calls the play of one deal.
Noun = Literal["game", "round"]

# For each count: the title of its axis, and its own title in a game and in a round.
_COUNTS = {
    "turns": ("Turns", "Turns in a game, passes included", "Turns in a round, passes included"),
    "plays": ("Plays", "Plays in a game", "Plays in a round"),
    "tricks": ("Tricks", "Tricks in a game", "Tricks in a round"),
    "bombs_played": ("Bombs", "Bombs played in a game", "Bombs played in a round"),
}


def count_metric(name: str, at: Any, noun: Noun, top: int) -> Metric:
    """Describe the distribution of turns, plays, tricks or bombs played, with a bin for each up to `top`."""
    axis, in_game, in_round = _COUNTS[name]
    title = in_game if noun == "game" else in_round
    return distribution(name, title, axis, getattr(at, name), at.header.one, top)


def leader_win_rate(at: Any, has_teams: bool) -> Metric:
    title = "Rounds won by the first leader's side" if has_teams else "Games won by the dealer, who leads"
    return figure("leader_win_rate", title, at.leader_won, at.header.one)


def repeat_win_rate(at: Any) -> Metric:
    return figure("repeat_win_rate", "The last winner wins again", at.repeated, at.rematch)


class MatchTotals(Record):
    """Each seat's total for a match. Only the row of its last round has them."""

    seats: int
    of_all: int
    by_seat: Annotated[list[int], MAX_SEATS]
    by_first_seat: Annotated[list[int], MAX_SEATS]  # by where the seat's player sat in the first seating
    by_player: Annotated[list[int], MAX_SEATS]
    player_seats: Annotated[list[int], MAX_SEATS]


@rule
def count_total(totals: MatchTotals, job: Job, seat: int, seats: int, total: int) -> None:
    totals.seats += 1
    totals.of_all += total
    totals.by_seat[seat] = totals.by_first_seat[(seat + seats - job.seating % seats) % seats] = total
    totals.by_player[job.seated[seat]] += total
    totals.player_seats[job.seated[seat]] += 1


def total_metrics(at: Any, players: Sequence[Player], title: str, axis: str) -> list[Metric]:
    """Describe the means, the distribution and the quantiles of the seats' totals for a match."""
    totals, seats = at.totals, range(len(numbers_by_seat(players)))

    def sample(name: str, column: int, per: int, parts: Sequence[int]) -> Metric:
        sources = [(part, at.ends_match) for part in parts]
        return signed_distribution(name, title, axis, column, per, sources)

    def by(who: str, key_axis: str, samples: dict[str, Metric]) -> list[Metric]:
        means = {key: each.ratios[None] for key, each in samples.items()}
        return [
            family(f"{who}_total", f"{title}, by {who}", who.title(), means, "signed"),
            quantiles(f"{who}_total_quantiles", f"{title}: quantiles by {who}", key_axis, samples),
        ]

    of_any = sample("total", totals.of_all, totals.seats, [totals.by_seat[seat] for seat in seats])
    of_seats = {
        str(seat): sample(f"seat {seat}", totals.by_seat[seat], at.ends_match, [totals.by_seat[seat]])
        for seat in seats
    }
    of_players = {
        key: sample(
            f"player {number}",
            totals.by_player[number],
            totals.player_seats[number],
            [totals.by_first_seat[seat] for seat in players[number].seats],
        )
        for number, key in enumerate(player_keys(players))
    }
    return [
        *(by("player", "Player, quantile", of_players) if len(players) > 1 else []),
        of_any,
        quantiles("total_quantiles", f"{title}: quantiles", "Quantile", {"": of_any}),
        *by("seat", "Seat, quantile", of_seats),
    ]
