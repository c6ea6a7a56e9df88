"""Further training of `learned` for one set of rules: where it has not mastered them, and for `--retrain`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from experiments.core.marks import N_
from experiments.simulation.build import play_experiment
from experiments.training.runner import Training, last_of
from experiments.training.trainer import as_player
from sim.compiled.cache import cache_root
from sim.execution.runner import Backend
from sim.learning.files import Trained
from sim.players.spec import Player
from sim.writing import write_whole
from variants import Variant, load
from variants.registry import presets

RETRAINED = N_("retrained")  # the name of the player that a run trains for each of its variants
TRIAL_GAMES, TRIAL_DEALS = 30_000, 6_000
ADAPTING_GAMES = 100_000  # for each network
MOST_GAIN = 0.005  # of the share of wins. Where a trial gained 0.01, a longer training gained 0.02 to 0.06.
_SEED = 1 << 60  # What is kept serves every run, so no run's seed has a part in it.


def kept_networks() -> Path:
    return cache_root() / "trained"


def mastered(variant: Variant[Any], player: Player, backend: Backend) -> Player:
    """Return the player, with adapted networks if its shipped ones fall short under these rules."""
    if player.networks or not player.kind.has_networks or _is_preset(variant):
        return player
    folder, shipped = kept_networks(), variant.shipped_networks()
    trial = Training(variant, TRIAL_GAMES, _SEED, shipped[0])
    enough = folder / f"{trial.stem}.mastered"
    trainings = [Training(variant, ADAPTING_GAMES, _SEED + n, each) for n, each in enumerate(shipped, 1)]
    if enough.exists():
        return player
    if not any(folder.glob(f"{trainings[0].stem}.*")):
        backend.progress.trying(variant.name)
        if gain_of(variant, last_of(trial.run(backend, quietly=True)), shipped[0], backend) <= MOST_GAIN:
            write_whole(enough, b"")
            return player
    return replace(player, networks=tuple(training.kept_in(folder, backend) for training in trainings))


def _is_preset(variant: Variant[Any]) -> bool:
    """The rules of matches are left out, since they hardly bear on the play of a round."""
    ours = variant.options.model_dump(exclude=set(variant.options.of_matches))
    return any(
        load(name).options.model_dump(exclude=set(variant.options.of_matches)) == ours for name in presets()
    )


def gain_of(variant: Variant[Any], trained: Trained, before: Trained, backend: Backend) -> float:
    """Return half of how much more often one network wins than another, on duplicate deals.

    Some rules call for other play only to win more or to pay less. So a sure gain of payoff counts too, as
    the share of games that would bring it if they were won instead of lost.
    """
    deals = max(1, 2 * TRIAL_DEALS // len(set(variant.sides())))
    duel = play_experiment(variant, deals, None, [as_player("after", trained), as_player("before", before)])
    result = duel.run(_SEED, replace(backend, checkpoints=None))
    backend.progress.begin_again()
    ours, theirs = (row.estimate for row in result.rows if row.metric == "player_win_rate")
    payoff = next(row.low or 0 for row in result.rows if row.metric in ("player_levels", "player_payment"))
    return max((ours - theirs) / 2, payoff / (2 * variant.usual_payoff()))


def retrained(variant: Variant[Any], games: int, seed: int, backend: Backend) -> Player:
    """Return `learned` after each of its networks has had so many more games of self-play under these rules.

    With an output folder the networks are kept in `trained/` there, so that a later run does not train again.
    Put `describe_trained` of the player in the run's record.
    """
    shipped, kept = variant.shipped_networks(), backend.checkpoints
    trainings = (Training(variant, games, seed ^ n << 48, each) for n, each in enumerate(shipped))
    networks = (
        each.kept_in(kept.trained, backend, kept.is_restarting) if kept else last_of(each.run(backend))
        for each in trainings
    )
    return as_player(RETRAINED, *networks)
