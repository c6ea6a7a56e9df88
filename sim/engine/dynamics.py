"""How a round went, turn by turn. Kernels keep this only when the job is watching, since it costs time.

A *side* is a team, or a seat that plays for itself.
"""

from typing import Annotated, Final

from sim.bits import has_bit
from sim.cards.functions import MAX_FUNCTIONS
from sim.compiled import rule
from sim.compiled.records import Record

_MOST_PLAYS: Final = 108 + 4 * MAX_FUNCTIONS  # Each function card may make a seat draw four.


class Dynamics(Record):
    """The counts of choices and changes of lead that a round's row keeps."""

    decisions: int  # turns with more than one legal choice
    later_tricks: int  # after the first
    lead_changes: int  # those led by another side than the trick before
    comeback: int  # whether the winner trailed after half the plays


class DynamicsScratch(Record):
    """What a kernel remembers during a round in order to work out its `Dynamics`."""

    leading: int  # the side that led this trick
    trailing: Annotated[list[int], _MOST_PLAYS + 1]  # after so many plays: sides, a bit each


@rule
def watch_turn(
    dynamics: Dynamics, dynamics_scratch: DynamicsScratch, plays: int, trailing: int, is_decision: bool
) -> None:
    """Count a turn, and note which sides trail.

    A side trails if it holds more base cards a seat than the best of its rivals.
    """
    dynamics.decisions += is_decision
    dynamics_scratch.trailing[plays] = trailing


@rule
def watch_lead(dynamics: Dynamics, dynamics_scratch: DynamicsScratch, plays: int, side: int) -> None:
    if plays:
        dynamics.later_tricks += 1
        dynamics.lead_changes += side != dynamics_scratch.leading
    dynamics_scratch.leading = side


@rule
def watch_end(dynamics: Dynamics, dynamics_scratch: DynamicsScratch, plays: int, winner: int) -> None:
    dynamics.comeback = has_bit(dynamics_scratch.trailing[plays // 2], winner)
