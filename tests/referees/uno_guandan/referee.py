"""The UNO-Guandan referee: Guandan's deals, tribute and matches around rounds with function cards."""

from tests.referees.guandan.referee import follow
from tests.referees.transcript import Foul
from tests.referees.uno_guandan.plays import legal_plays
from tests.referees.uno_guandan.round import UnoRound

__all__ = ["Foul", "check", "legal_plays"]


def check(events, options, match, on_turn=None):
    """Follow one round or one match, raising Foul at the first fault. Returns each round's statistics."""
    return follow(UnoRound, events, options, match, on_turn)
