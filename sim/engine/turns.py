"""What a kernel writes about each turn, when a run asks questions about turns."""

from typing import Final, NamedTuple

from sim.cards import Pile
from sim.cards.plays import NOTHING, Play, Shape
from sim.compiled import hot_rule
from sim.compiled.records import Integers, Record
from sim.engine.dealt import Dealt

TURN_ACTIONS: Final = ("play", "pass", "yield")
PLAYS, PASSES, YIELDS = range(3)
# The details that cost time, and so are found only if a question names them. Each is a bit.
LEGALITY, COLOURS, HANDS = 1, 2, 4


class Turn(Record):
    """A turn, as things stood just before it was taken."""

    number: int  # from 1
    seat: int
    hand_size: int  # base cards
    rival_cards: int  # the fewest that an opponent who is still in holds
    top_kind: int
    top_rank: int
    top_is_rivals: int
    action: int
    kind: int
    rank: int
    card_count: int
    # With function cards. The first two are sets of colours.
    demanded: int
    banned: int
    banned_kinds: int
    skipped: int
    new_bans: int  # played just before the turn
    used: int  # the cards played before the turn or with it, by the bits of their numbers
    faced: int  # those of them that the mover's opponents played
    reverse: int
    palette: int
    # With LEGALITY: whether there is a legal play, and whether there would be with restrictions lifted.
    can_play: int
    could_play: int
    without_demand: int
    without_bans: int
    stopped_by: int  # the colours whose ban takes away every legal play, other restrictions kept
    # With COLOURS: the colours whose demand could be met, under the running bans and without them.
    can_show: int
    could_show: int
    # With HANDS:
    held: Dealt
    played: Pile


class TurnBatch(NamedTuple):
    """The rows of some rounds, and all their turns in order."""

    rows: Integers
    turns: Integers


@hot_rule
def note_turn_taken(turn: Turn, top: Shape, play: Play) -> None:
    turn.top_kind, turn.top_rank = top.kind, top.rank
    turn.kind, turn.rank, turn.card_count = play.shape
    turn.action = PASSES if play.shape.kind == NOTHING else PLAYS
