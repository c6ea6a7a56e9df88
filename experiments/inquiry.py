"""An inquiry is a question that has been checked and is ready to run."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Protocol

from experiments.result import Result, stamp
from sim.players import Player
from sim.runner import Crew, Task, run
from sim.totals import Tallied
from sim.typed import MAX_SEED, whole_number
from variants import Variant

MAX_JOBS = 1024


class Inquiry(Protocol):
    def tasks(self) -> list[Task]: ...

    def conclude(self, seed: int, done: Sequence[Tallied]) -> Result:
        """The result, from what each task came to."""


def conduct(inquiry: Inquiry, seed: int, crew: Crew) -> Result:
    return inquiry.conclude(seed, run(inquiry.tasks(), seed, crew))


def conclude_each(parts: Mapping[str, Inquiry], seed: int, done: Sequence[Tallied]) -> dict[str, Result]:
    """For inquiries whose tasks were run as one list."""
    left = iter(done)
    return {name: part.conclude(seed, list(islice(left, len(part.tasks())))) for name, part in parts.items()}


def read_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)


def read_jobs(jobs: object) -> int:
    """The number of processes. None, or joblib's -1, is one for each core."""
    if jobs is None or str(jobs).strip() == "-1":
        from joblib import cpu_count

        return int(cpu_count())
    return whole_number("The number of jobs", jobs, 1, MAX_JOBS)


def describe_variant(variant: Variant[Any]) -> dict[str, Any]:
    return {
        "variant": variant.name,
        "base": variant.preset,
        "options": variant.options.model_dump(mode="json"),
        "rules_version": variant.rules_version,
        "players_version": variant.players_version,
    }


def describe(command: str, variant: Variant[Any], seed: int) -> dict[str, Any]:
    """What settles the games of a run, besides the players."""
    return stamp(command) | describe_variant(variant) | {"seed": seed}


def command_line(*words: object, **flags: object) -> str:
    """As it would be typed. A flag that is None or False is left out, and a list repeats its flag."""
    from shlex import join

    parts = ["cardlab", *map(str, words)]
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                parts += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return join(parts)


def bot_digests(players: Iterable[Player]) -> dict[str, Any]:
    """What tells one version of a user's player from another."""
    digests = {player.recipe: player.bot.digest for player in players if player.bot and player.bot.file}
    return {"bots": digests} if digests else {}
