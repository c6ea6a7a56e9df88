"""Seats the player `outside` in a run of `simulate`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from experiments import defaults
from experiments.core.arguments import as_variant
from experiments.core.commands import SimulateArguments
from experiments.core.estimates import Estimates
from experiments.core.experiment import Experiment, Runnable
from experiments.simulation.build import simulate_experiment
from sim.errors import InputError
from sim.execution.runner import Backend
from sim.parsing import whole_number
from sim.players.bots import Bot
from sim.players.kinds import BOT
from sim.players.spec import Player
from variants import load
from variants.interactive.bot_runner import Remote, remote_seats

if TYPE_CHECKING:
    from experiments.outside.server import Server

_NAME = "outside"
_AMONG_OTHERS = re.compile(rf"(?i)(?:^|[,，、])\s*({_NAME})\s*(?=$|[,，、])")
_KIND = replace(BOT, cost=10**9)  # A chunk is then one deal, so a failure makes no bot play a deal again.
_FIXED_OPTIONS = ("seats", "decks", "hand_size", "kinds")


@dataclass(frozen=True)
class OutsideRun:
    """Waits for the bots, and then plays in this process. A bot cannot be resumed, so nothing is kept."""

    experiment: Experiment
    server: "Server"
    port: int

    def run(self, seed: int, backend: Backend) -> Estimates:
        if backend.cluster or backend.device:
            raise InputError("Outside bots play on this machine's processor, not on a cluster or a GPU.")
        server = self.server
        for task in self.experiment.tasks(seed):
            for simulation in task.work.simulations:
                if seats := remote_seats(simulation.players):
                    server.positions = server.positions or seats
                    server.games += task.units * simulation.seatings
        with server.with_bots(self.port) as names:
            result = self.experiment.run(seed, replace(backend, jobs=1, checkpoints=None))
        return replace(result, run=result.run | {"outside": names})


def _pieces(given: Any) -> Iterator[Any]:
    """Yield the players as they were given, but with each `outside` by itself."""
    for item in given if isinstance(given, list | tuple) else [given]:
        if isinstance(item, str):
            pieces = (piece.lstrip(",，、") for piece in _AMONG_OTHERS.split(item) if piece)
            yield from (_NAME if piece.lower() == _NAME else piece for piece in pieces)
        else:
            yield item


def has_outside(asked: object) -> bool:
    return isinstance(asked, SimulateArguments) and _NAME in (*_pieces(asked.players), *_pieces(asked.lineup))


def with_outside_bots(asked: SimulateArguments) -> Runnable:
    """Make the experiment of `simulate`, within a server if any player is `outside`."""
    if not has_outside(asked):
        if asked.port is not None:
            raise InputError("A port is for the player outside, as in --players outside,planner.")
        return simulate_experiment(asked)
    from experiments.outside.relay import Relay
    from experiments.outside.server import Server

    variant, usual = as_variant(asked.variant), load("guandan")
    if variant.game != usual.game or any(
        getattr(variant.options, name) != getattr(usual.options, name) for name in _FIXED_OPTIONS
    ):
        raise InputError(
            f"Outside bots cannot play {variant.name}. They play guandan, with the usual "
            "seats, decks, hand_size and kinds."
        )
    port = whole_number("The port", defaults.OUTSIDE_PORT if asked.port is None else asked.port, 0, 65535)
    server = Server()
    outside = Player(_NAME, _KIND, bot=Bot(None, Remote(partial(Relay, server))), spec=_NAME)
    changes: dict[str, Any] = {
        field: [outside if piece == _NAME else piece for piece in _pieces(given)]
        for field, given in (("players", asked.players), ("lineup", asked.lineup))
        if given is not None
    }
    if asked.games is None and asked.matches is None and asked.precision is None:
        changes["games"] = defaults.OUTSIDE_GAMES
    experiment = simulate_experiment(replace(asked, **changes))
    if not isinstance(experiment, Experiment):
        raise InputError(
            "Outside bots are told how many games they will play, so give that, not a precision."
        )
    return OutsideRun(experiment, server, port)
