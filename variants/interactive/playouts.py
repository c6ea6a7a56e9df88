"""Plays a round out after each of some moves, on deals of the cards that the mover cannot see."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sim.compiled.records import Integers
from sim.learning.policy import NETWORKS
from sim.players.spec import Player
from variants.interactive.actions import Play
from variants.interactive.game import Game


def play_out(
    game: Game,
    moves: Sequence[Play],
    player: Player,
    deals: Iterable[int],
    known: Mapping[int, Sequence[int]] = {},
) -> Integers:
    """Return the round's last row by move and by deal, with `player` in every seat. The game is unchanged.

    Every move meets the same deals, which depend only on their numbers and on what the mover may see.
    Any `known` cards of other seats stay where they are.
    """
    stepper = game._new_stepper()  # A copy would keep any suggestion, and the real deal that goes with it.
    stepper.restore(game._stepper.memory())
    batches = stepper.batches
    batches.seat_adviser(player)
    batches.workspace.history.recording = False
    redeal = game.variant.stepping.redeal.bound(batches.job, batches.workspace, batches.simulation.rules)
    hide = game.variant.stepping.keeping(known, batches.workspace)
    before, rows = stepper.saved(), []
    for deal in deals:
        stepper.restore(before)
        batches.job.seed, batches.job.unit, batches.job.stop = deal, deal % NETWORKS, NETWORKS  # in turn
        if not redeal():
            continue
        hide()
        dealt = stepper.saved()
        for move in moves:
            stepper.restore(dealt)
            stepper.answer(move)
            rows.append(batches.rows[0].copy())
    return np.array(rows, np.int64).reshape(-1, len(moves), batches.rows.shape[1]).swapaxes(0, 1)
