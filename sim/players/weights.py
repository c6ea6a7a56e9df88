"""A planner's weights: named integers, read at run time, so that tuning compiles nothing.

A game declares them as a record whose fields are `Annotated[int, Weight(...)]`, and keeps the tuned
values in `weights.json` beside that file.
"""

import json
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from sim.players.spec import Player


class Weight(NamedTuple):
    start: int  # where tuning begins
    step: int  # how far tuning probes
    low: int | None = None


@cache
def declared(layout: Any) -> dict[str, Weight]:
    return {name: get_args(hint)[1] for name, hint in get_type_hints(layout, include_extras=True).items()}


def tunable(layout: Any) -> dict[str, Weight]:
    """Return the weights that tuning moves. One with a step of 0 stays at its start."""
    return {name: weight for name, weight in declared(layout).items() if weight.step}


def weights_file(layout: Any) -> Path:
    return Path(str(sys.modules[layout.__module__].__file__)).with_name("weights.json")


def tuned(layout: Any) -> dict[str, int]:
    weights: dict[str, int] = json.loads(weights_file(layout).read_text(encoding="utf-8"))["weights"]
    return weights


def settings(layout: Any, columns: Sequence[Any], players: Sequence[Player]) -> dict[int, int]:
    """Return every player's weights, keyed by the columns of the workspace that hold them."""
    usual = {name: weight.start for name, weight in declared(layout).items()} | tuned(layout)
    return {
        int(columns[slot][name]): player.weights.get(name, usual[name])
        for slot, player in enumerate(players)
        for name in declared(layout)
    }
