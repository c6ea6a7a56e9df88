"""How often a reverse or a ban stops a player, asked of every turn.

A seat is *unable* if it has no legal play. It is *restricted* if it has none but would have one without the
restriction.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from experiments.core.marks import N_
from experiments.paper.formulas import BAN_COLOURS
from experiments.paper.turn_shares import Share, TurnStudy, sums_of
from sim.stats.totals import Totals

if TYPE_CHECKING:
    import polars as pl

COLOUR, KIND = "yellow", "single"  # the cell of Table 2 that is followed step by step
ENDGAME = 5  # cards or fewer
HAND_SIZES = {"1-5": 5, "6-10": 10, "11-15": 15, "16-20": 20, "21+": 30}  # each band and its largest hand
UNABLE, RESTRICTED = N_("unable"), N_("restricted")
ANY = "any"  # the key of a figure that pools all colours

DEMANDED = "demand <> 'none'"
BANNED = f"({' OR '.join(f'ban_{colour}' for colour in BAN_COLOURS)})"
LOCKED = f"({' OR '.join(f'demand = {colour!r} AND ban_{colour}' for colour in BAN_COLOURS)})"
_ROUND = 4  # turns
_BAND = f"CASE {' '.join(f'WHEN hand_size <= {most} THEN {band!r}' for band, most in HAND_SIZES.items())} END"
_FIRST_ANSWER = f"to_beat = '{KIND}' AND answers_first"
_REAL_REVERSE = f"to_beat = '{KIND}' AND demand = '{COLOUR}'"


def _step(name: str, given: str, can: str, could: str, *breakdowns: list[str]) -> Iterable[Share]:
    """The shares unable and restricted. `can` and `could` say there is a play with a demand, and without."""
    for by in breakdowns or ([],):
        yield Share({f"{name}_unable": f"NOT {can}"}, given, by)
        yield Share({f"{name}_restricted": f"NOT {can}"}, f"{given} AND {could}", by)


_WITH_DEMAND = "can_play", "could_play_without_demand"
UNDER_REVERSES = [
    # Table 2's question, made more like real play a step at a time.
    *_step("every_single", _FIRST_ANSWER, f"could_show_{COLOUR}", "could_play", [], [_BAND]),
    *_step("no_ban", f"{_FIRST_ANSWER} AND NOT {BANNED}", f"can_show_{COLOUR}", "could_play"),
    *_step("with_bans", _FIRST_ANSWER, f"can_show_{COLOUR}", "could_play_without_demand"),
    *_step("in_play", _REAL_REVERSE, *_WITH_DEMAND, [], [_BAND]),
    *_step("unlocked", f"{_REAL_REVERSE} AND NOT {LOCKED}", *_WITH_DEMAND),
    Share({"locked": LOCKED}, _REAL_REVERSE),
    Share(
        {"locked_of_restricted": LOCKED}, f"{_REAL_REVERSE} AND could_play_without_demand AND NOT can_play"
    ),
    # Every kind of play and every colour.
    *_step("reverse", DEMANDED, *_WITH_DEMAND, [], ["to_beat", "demand"]),
    Share(
        {
            "reverse_stops": "could_play_without_demand AND NOT can_play",
            "reverse_declined": "can_play AND action = 'yield'",
            "reverse_under_ban": BANNED,
        },
        DEMANDED,
    ),
    # The same turns with each colour demanded, and no ban.
    Share({f"{c}_demand_stops": f"NOT could_show_{c}" for c in BAN_COLOURS}, "answers_first AND could_play"),
    # The same turns with both restrictions, and with each one alone.
    Share(
        {
            "stopped_by_both": "NOT can_play",
            "stopped_by_demand": "NOT could_play_without_bans",
            "stopped_by_bans": "NOT could_play_without_demand",
            "stopped_only_by_both": "NOT can_play AND could_play_without_bans AND could_play_without_demand",
        },
        f"{DEMANDED} AND {BANNED} AND could_play",
    ),
    *_step("ban", BANNED, "can_play", "could_play_without_bans"),
    Share({"bans_in_endgame": f"hand_size <= {ENDGAME}"}, "new_bans > 0"),
    Share({"turns_in_endgame": f"hand_size <= {ENDGAME}"}, "turn > 0"),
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
    A key gives how many of the ban's rounds of four turns are counted, and then the colour.
    """

    @property
    def expressions(self) -> Iterable[str]:
        return "turn seat can_play", *(f"ban_{colour} stopped_by_{colour}" for colour in BAN_COLOURS)

    def reduce(self, seed: int, turns: "pl.DataFrame") -> Totals:
        import polars as pl

        cases = pl.concat([self._cases(turns, colour) for colour in BAN_COLOURS])
        totals: Totals = {}
        for rounds in range(1, self.variant.options.ban_turns // _ROUND + 1):
            events = {f"player_{what}": f"first_{what} <= {rounds}" for what in (UNABLE, RESTRICTED)}
            for colour in ("colour", repr(ANY)):
                totals |= sums_of(cases, Share(events, "seat >= 0", [f"'{rounds}'", colour]))
        return totals

    def _cases(self, turns: "pl.DataFrame", colour: str) -> "pl.DataFrame":
        """Return a line for each case, with the ban's round in which the seat was first stopped, if any."""
        import polars as pl

        turn = pl.col("turn")
        begins = (pl.col("game").diff() != 0) | (turn.diff() != 1)
        ban_round = (turn - pl.col("start")) // _ROUND + 1
        return (
            turns.lazy()
            .filter(f"ban_{colour}")
            .with_columns(start=pl.when(begins.fill_null(True)).then(turn).forward_fill())
            .filter(turn < pl.col("start") + self.variant.options.ban_turns)
            .with_columns(
                first_unable=pl.when(~pl.col("can_play")).then(ban_round),
                first_restricted=pl.when(f"stopped_by_{colour}").then(ban_round),
            )
            .group_by("game", "start", "seat")
            .agg(pl.col("first_unable", "first_restricted").min())
            .with_columns(colour=pl.lit(colour))
            .collect()
        )
