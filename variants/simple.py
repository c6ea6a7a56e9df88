"""The short way to add a game. This module deals, seats the players and records the results.

`docs/new-game.md` is the guide.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Final, TypeVar

from sim.analysis.columns import base_card_columns, count_columns, duel_column, outcome_columns
from sim.analysis.schema import Schema
from sim.cards import ONE_DECK, Cards, card_numbers, distinct
from sim.cards.dealer import MAX_SEATS, Dealer, add_cards, dealt_cards, shuffle
from sim.compiled import Kernel, rule
from sim.compiled.records import Record, column_numbers
from sim.engine.dealt import Dealt, keep_hand
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.job import Job, advance, choice_key, choice_keys, job_key
from sim.minds import Mind, init_player
from sim.players.lineup import seatings_of
from sim.players.spec import Player, chunk_for, player_keys
from sim.rng import DEAL
from sim.stats.metrics import Metric, RowHeader, distribution, family
from variants.base import Variant
from variants.options import Options
from variants.outcomes import count_metric, leader_win_rate

NOBODY: Final = -1
MAX_COUNTS: Final = 16

_O = TypeVar("_O", bound=Options)


class Table(Record):
    """The state of one game."""

    hands: Annotated[list[int], MAX_SEATS]  # cards, a bit each
    minds: Annotated[list[Mind], MAX_SEATS]
    dealer: Dealer  # whose deck goes on, after the hands, as the stock


class Row(Record):
    """What is recorded about one game."""

    header: RowHeader
    dealt: Annotated[list[Dealt], MAX_SEATS]
    turns: int
    counts: Annotated[list[int], MAX_COUNTS]  # the game's own
    leader: int
    winner: int
    leader_won: int
    seat_won: Annotated[list[int], MAX_SEATS]
    player_won: Annotated[list[int], MAX_SEATS]
    player_seats: Annotated[list[int], MAX_SEATS]


@rule
def open_game(job: Job, table: Table, row: Row, seats: int, hand_size: int) -> None:
    """Deal from one deck with its jokers, and seat the players. Seat 0 is to lead."""
    dealer = table.dealer
    dealer.count = 0
    add_cards(dealer, ONE_DECK)
    shuffle(dealer, job_key(job, DEAL))
    keys = choice_keys(job)
    for seat in range(seats):
        dealer.cuts[seat + 1] = (seat + 1) * hand_size
        table.hands[seat] = distinct(dealt_cards(dealer, seat))
        keep_hand(row.dealt[seat], dealt_cards(dealer, seat), 0, 0)
        init_player(table.minds[seat], job.players[job.seated[seat]], choice_key(keys, seat))
        row.player_seats[job.seated[seat]] += 1


@rule
def close_game(job: Job, row: Row, winner: int) -> None:
    """Record the winner, which may be `NOBODY`, and move the job on to the next game."""
    row.winner, row.leader_won = winner, winner == row.leader
    if winner != NOBODY:
        row.seat_won[winner] = row.player_won[job.seated[winner]] = 1
    advance(job, row.header, False)


class SimpleGame(Variant[_O]):
    """Single games with one deck, in which each seat plays for itself."""

    has_matches = False
    kernel: ClassVar[Kernel]
    player_kinds: ClassVar[Sequence[str]] = ("random", "greedy", "planner")
    counts: ClassVar[Sequence[tuple[str, str]]] = ()  # a name and a title for each of a row's counts

    @abstractmethod
    def rules(self) -> tuple[Any, ...]:
        """Return the options as the NamedTuple that the kernel reads."""

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(card_numbers(Cards(ONE_DECK, 0)), 1)

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        for player in players:
            if player.kind.name not in self.player_kinds:
                raise InputError(f"{self.preset} has no {player.name}, only {', '.join(self.player_kinds)}.")
        seatings = seatings_of(players)
        chunk, metrics = chunk_for(players, 120_000 // seatings), self._metrics(player_keys(players))
        return Simulation(self.kernel, self.rules(), Table, Row, metrics, chunk, players, seatings)

    def _metrics(self, players: Sequence[str]) -> list[Metric]:
        c = column_numbers(Row)
        one = c.header.one
        by_player = {name: (c.player_won[i], c.player_seats[i]) for i, name in enumerate(players)}
        by_seat = {str(seat): (c.seat_won[seat], one) for seat in range(len(self.sides()))}
        counted = zip(self.counts, c.counts[: len(self.counts)], strict=True)
        metrics = [
            leader_win_rate(c, has_teams=False),
            family("seat_win_rate", "Games won, by seat", "Seat", by_seat),
            count_metric("turns", c, "game", top=500),
            *(distribution(name, title, name, column, one, 500) for (name, title), column in counted),
        ]
        if len(players) > 1:
            metrics.insert(0, family("player_win_rate", "Games won, by player", "Player", by_player))
        return metrics

    def schema(self) -> Schema:
        c, metrics = column_numbers(Row), self._metrics([])
        round_columns = [
            *outcome_columns(c.leader, c.winner, c.winner),
            *count_columns(metrics),
            duel_column(c.player_won[0]),
        ]
        return Schema(self.sides(), base_card_columns(), round_columns, metrics)
