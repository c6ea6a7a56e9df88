"""How often a reverse or a ban stops a player, asked of every turn.

A seat is *unable* if it has no legal play. Of the seats that would have one without the restriction, those
with none are *restricted*.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from experiments.core.marks import N_
from experiments.paper.formulas import BAN_COLOURS
from experiments.paper.turn_shares import Share, TurnStudy, sums_of
from sim.stats.totals import Totals

if TYPE_CHECKING:
    import polars as pl

COLOUR, KIND = "yellow", "single"  # the cell of Table 2 that is studied closely
ENDGAME = 5  # cards or fewer
HAND_SIZES = {"1-5": 5, "6-10": 10, "11-15": 15, "16-20": 20, "21+": 30}  # each band and its largest hand
UNABLE, RESTRICTED = N_("unable"), N_("restricted")
ANY = "any"  # the key of a figure that pools all colours

DEMANDED = "demand <> 'none'"
BANNED = f"({' OR '.join(f'ban_{colour}' for colour in BAN_COLOURS)})"
LOCKED = f"({' OR '.join(f'demand = {colour!r} AND ban_{colour}' for colour in BAN_COLOURS)})"
_ROUND = 4  # turns
_BAND = f"CASE {' '.join(f'WHEN hand_size <= {most} THEN {band!r}' for band, most in HAND_SIZES.items())} END"
_REAL_REVERSE = f"to_beat = '{KIND}' AND demand = '{COLOUR}'"
_STOPPED = "could_play_without_demand AND NOT can_play"


def _risks(name: str, given: str, *by: str) -> Iterable[Share]:
    yield Share({f"{name}_{UNABLE}": "NOT can_play"}, given, by)
    yield Share({f"{name}_{RESTRICTED}": "NOT can_play"}, f"{given} AND could_play_without_demand", by)


UNDER_REVERSES = [
    *_risks("in_play", _REAL_REVERSE),
    *_risks("in_play", _REAL_REVERSE, _BAND),
    *_risks("unlocked", f"{_REAL_REVERSE} AND NOT {LOCKED}"),
    Share({"locked": LOCKED}, _REAL_REVERSE),
    Share({"reverse_unable": "NOT can_play"}, DEMANDED, ["to_beat", "demand"]),
    Share({"reverse_stops": _STOPPED}, DEMANDED),
    # The same turns with each colour demanded, and no ban.
    Share({f"{c}_demand_stops": f"NOT could_show_{c}" for c in BAN_COLOURS}, "answers_first AND could_play"),
    Share(
        {"stopped_only_by_both": f"{_STOPPED} AND could_play_without_bans"},
        f"{DEMANDED} AND {BANNED} AND could_play",
    ),
]


class ReverseRisks(TurnStudy):
    @property
    def expressions(self) -> Iterable[str]:
        return (text for s in UNDER_REVERSES for text in (*s.events.values(), s.given, *s.by))

    def reduce(self, seed: int, turns: "pl.DataFrame") -> Totals:
        return {name: sums for share in UNDER_REVERSES for name, sums in sums_of(turns, share).items()}


class BanRisks(TurnStudy):
    """The chance that one player is stopped at least once while a ban lasts.

    Each seat that has a turn under a ban is one case. A ban that prolongs one of its colour is left out.
    A key gives the ban's length in rounds of four turns, and then the colour.
    """

    @property
    def expressions(self) -> Iterable[str]:
        return "turn seat can_play", *(f"ban_{colour} stopped_by_{colour}" for colour in BAN_COLOURS)

    def reduce(self, seed: int, turns: "pl.DataFrame") -> Totals:
        import polars as pl

        cases = pl.concat([self._cases(turns, colour) for colour in BAN_COLOURS])
        events = {f"player_{what}": what for what in (UNABLE, RESTRICTED)}
        rounds = f"'{self.variant.options.ban_turns // _ROUND}'"
        each, pooled = (
            sums_of(cases, Share(events, "seat >= 0", [rounds, c])) for c in ("colour", repr(ANY))
        )
        return each | pooled

    def _cases(self, turns: "pl.DataFrame", colour: str) -> "pl.DataFrame":
        """Return a line for each case: was the seat ever unable to play, and ever because of the ban?"""
        import polars as pl

        turn = pl.col("turn")
        begins = (pl.col("game").diff() != 0) | (turn.diff() != 1)
        return (
            turns.lazy()
            .filter(f"ban_{colour}")
            .with_columns(start=pl.when(begins.fill_null(True)).then(turn).forward_fill())
            .filter(turn < pl.col("start") + self.variant.options.ban_turns)
            .group_by("game", "start", "seat")
            .agg(unable=~pl.col("can_play").all(), restricted=pl.col(f"stopped_by_{colour}").any())
            .with_columns(colour=pl.lit(colour))
            .collect()
        )
