"""Finds a real position for each tactic: the first turn of the run's games that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from experiments.core.estimates import Estimates, Run
from experiments.core.experiment import Experiment, command_line, describe
from experiments.paper.formulas import BAN_COLOURS
from experiments.paper.replays import Replays
from experiments.paper.restrictions import BANNED, DEMANDED
from experiments.paper.turn_shares import while_open
from experiments.simulation.turn_table import named_in, turn_columns, turn_table
from sim.execution.runner import Task
from sim.stats.totals import TaskTotals
from variants import Variant
from variants.interactive.protocol import Event

_STOPPED = "could_play AND NOT can_play"
_DEMAND_ALONE = f"{DEMANDED} AND NOT {BANNED}"
_ONE_BAN = "ban_yellow AND NOT ban_red AND NOT ban_blue"
_BAN_ALONE = f"{_ONE_BAN} AND NOT {DEMANDED}"
_SHORT = "hand_size BETWEEN 4 AND 9"  # Such a hand can be read at a glance.
# The turns that show each tactic.
TACTICS = {
    "endgame": f"{_BAN_ALONE} AND new_bans = 1 AND {_STOPPED} AND hand_size <= 2 AND NOT won",
    "breaking_up": f"{_DEMAND_ALONE} AND breaks_up AND kind = 'single' AND NOT with_palette AND {_SHORT}",
    "lock": f"{_ONE_BAN} AND demand = 'yellow' AND {_STOPPED} AND to_beat = 'single' AND {_SHORT}",
}
_GAMES = 2_000  # in which positions are looked for
_TURNS = ("play", "pass", "yield")  # the events that are turns


def _spent(event: Event) -> list[str]:
    """Name the cards that an event takes from its seat's hand."""
    others = [event.get("card"), event.get("reverse"), "PALETTE" if "palette" in event else None]
    return [*event.get("cards", ()), *filter(None, others)]


def _position(events: Sequence[Event], turn: dict[str, Any]) -> dict[str, Any]:
    """Describe a turn, from its line in the table of turns and its game's transcript."""
    places = [place for place, event in enumerate(events) if event["event"] in _TURNS]
    before, hands = events[: places[turn["turn"] - 1]], [list(hand) for hand in events[0]["hands"]]
    for event in before:
        for card in _spent(event):
            hands[event["seat"]].remove(card)
    plays = [event for event in before if event["event"] == "play"]
    bans = {event["card"]: event for event in before if event["event"] == "ban"}
    return {name: turn[name] for name in ("game", "turn", "seat", "won")} | {
        "level": events[0]["level"],
        "hand": hands[turn["seat"]],
        "sizes": list(map(len, hands)),
        "to_beat": None if turn["to_beat"] == "none" else plays[-1],
        "bans": [bans[f"BAN_{colour.upper()}"] for colour in BAN_COLOURS if turn[f"ban_{colour}"]],
        "moves": [events[place] for place in places[turn["turn"] - 1 :][:2]],  # this turn's and the next
    }


@dataclass(frozen=True)
class Examples(Experiment):
    """It plays so few games that it has no tasks, and plays them as it summarizes."""

    variant: Variant[Any]
    player: str

    def tasks(self, seed: int) -> list[Task]:
        return []

    def record(self, seed: int) -> Run:
        return describe("examples", self.variant, seed) | {"players": self.player}

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        columns = turn_columns(self.variant, self.player)
        names = named_in(["turn seat won to_beat size hand_size", BANNED, *TACTICS.values()], columns)
        turns = turn_table(columns, names, seed, range(_GAMES))
        replays, positions = Replays(self.variant, columns.simulation, seed), {}
        for tactic, condition in TACTICS.items():
            for turn in while_open(turns, condition).head(1).to_dicts():
                command = command_line(
                    "replay", self.variant.spec, game=turn["game"], players=self.player, seed=seed
                )
                positions[tactic] = _position(replays.events(turn["game"]), turn) | {"repeat": command}
        return Estimates(self.record(seed) | {"positions": positions}, [])
