"""Checks the arguments of `train`, and runs it: the training, the measuring, and the saving of the file."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from experiments import defaults
from experiments.core.arguments import FileName, as_variant
from experiments.core.commands import TrainArguments
from experiments.core.estimates import Estimates
from experiments.core.experiment import Interrupted
from experiments.training.experiment import Assessment, CheckedTraining
from experiments.training.runner import Training, last_of, save_trained
from sim import writing
from sim.errors import InputError
from sim.execution.runner import Backend
from sim.learning.files import read_trained
from sim.minds import LEARNED
from sim.parsing import whole_number
from sim.players.spec import Player, read_lineup
from variants import load

_CURVE_STAGES = 8


def _read_save(given: FileName) -> Path:
    if Path(given).suffix.lower() != ".npz":
        raise InputError(f"A trained player's file must end in .npz, unlike '{given}'.")
    return writing.read_target(given, "is not a trained player", _holds_a_player)


def _holds_a_player(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_trained(path))
    return False


def _one_player(flag: str, given: object) -> Player:
    player, *others = read_lineup(given)
    if others:
        raise InputError(f"Give one player to {flag}, not {len(others) + 1}.")
    return player


def _read_start(given: object) -> Player:
    player = _one_player("start as", given)
    is_plain = not (player.restrictions or player.noise)
    if not (player.name == defaults.SCRIPTED or (player.kind.number == LEARNED and is_plain)) or player.bot:
        raise InputError(f"Training starts as planner, learned or a trained .npz file, not '{player.name}'.")
    return player


def _read_opponent(given: object) -> Player:
    player = _one_player("train against", given)
    if player.bot:
        raise InputError(
            f"Training runs in compiled code, so it cannot play against {player.name}, which is in Python."
        )
    return player


def training_run(asked: TrainArguments) -> "TrainingRun":
    game = as_variant(asked.variant)
    game.shipped_networks()  # A game without any is refused.
    count = whole_number("The number of games", game.training_games if asked.games is None else asked.games)
    first = _read_start(asked.start)
    opponent = None if asked.against is None else _read_opponent(asked.against)
    preset = load(game.preset)
    base = preset if opponent and preset.options != game.options else None
    request = CheckedTraining(game, _read_save(asked.save), count, first, opponent, base)
    for rules in filter(None, (game, request.base)):
        for player in filter(None, (first, opponent)):
            rules.prepared(player)
    return TrainingRun(request, asked.restart)


@dataclass(frozen=True)
class TrainingRun:
    request: CheckedTraining
    restart: bool

    def run(self, seed: int, backend: Backend) -> Estimates:
        """The file is written last, since it may also be the start, which a stopped run needs again."""
        request, folder = self.request, self.request.save.with_name(f"{self.request.save.name}.checkpoints")
        trainings = [
            Training(
                rules,
                request.games,
                seed,
                next(iter(rules.prepared(request.start).networks), None),
                request.against,
                stages,
            )
            for rules, stages in ((request.variant, _CURVE_STAGES), (request.base, 1))
            if rules
        ]
        with writing.locked(folder, request.save):
            snapshots, *under_base = (training.run(backend, folder, self.restart) for training in trainings)
            evaluation = Assessment(request, snapshots, last_of(under_base[0]) if under_base else None)
            try:
                result = evaluation.run(seed, replace(backend, checkpoints=None))
            except Interrupted:  # Partial figures would describe a file that has not been written.
                raise KeyboardInterrupt from None
            save_trained(last_of(snapshots), request.save)

        def delete_checkpoints() -> None:
            with writing.locked(folder, request.save):
                for training in trainings:
                    training.checkpoint_in(folder).delete()

        if backend.checkpoints:  # They stay until the report has been saved too.
            backend.checkpoints.at_finish.append(delete_checkpoints)
        else:
            delete_checkpoints()
        return result
