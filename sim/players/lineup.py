"""Who sits where. Each deal is played again with every player one seat on, until all are back in place.

Where two sides differ in size, moving on would mix the players. So in single games two players swap sides.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim.errors import InputError
from sim.players.spec import Player, distinct_players, identity_of, read_lineup, read_players


def read_seated(players: Any, lineup: Any, seats: int, default: str) -> list[Player]:
    """Read either one or two players, or a player for each seat. With neither, the default plays."""
    if lineup is None:
        return read_players(default if players is None else players)
    if players is not None:
        raise InputError("Give players or a lineup, not both.")
    named = read_lineup(lineup)
    if len(named) != seats:
        raise InputError(f"A lineup needs a player for each of the {seats} seats, but this has {len(named)}.")
    places: dict[object, list[int]] = {}
    for seat, player in enumerate(named):
        places.setdefault(identity_of(player), []).append(seat)
    pairs = zip(distinct_players(named), places.values(), strict=True)
    return [replace(player, seats=tuple(its_seats)) for player, its_seats in pairs]


def with_seats(players: Sequence[Player], sides: Sequence[int], matches: bool = False) -> list[Player]:
    """Seat players that have no seats yet. Of two, the first takes seat 0's side and the second the rest."""
    if players[0].seats:
        return list(players)
    second = tuple(seat for seat, side in enumerate(sides) if side != sides[0] and len(players) > 1)
    first = tuple(seat for seat in range(len(sides)) if seat not in second)
    swaps = len(players) == len(set(sides)) == 2 and len(first) != len(second) and not matches
    pairs = zip(players, (first, second), strict=False)
    return [replace(player, seats=seats, swaps=swaps) for player, seats in pairs]


def numbers_by_seat(players: Sequence[Player], seating: int = 0) -> list[int]:
    """Return the number of the player in each seat, in this seating."""
    numbers = {seat: number for number, player in enumerate(players) for seat in player.seats}
    if any(player.swaps for player in players):
        return [numbers[seat] ^ seating % 2 for seat in range(len(numbers))]
    return [numbers[(seat - seating) % len(numbers)] for seat in range(len(numbers))]


def players_by_seat(players: Sequence[Player], seating: int = 0) -> list[Player]:
    return [players[number] for number in numbers_by_seat(players, seating)]


def seatings_of(players: Sequence[Player]) -> int:
    """Count the different seatings. A,B,A,B has two, and A,B,C,B has four."""
    first, seatings = numbers_by_seat(players), 1
    while numbers_by_seat(players, seatings) != first:
        seatings += 1
    return seatings
