"""Brings stored files up to date as they are read, so that no other module knows an older format.

Each function takes a file's parsed JSON and returns it as this release would have written it. A step must
leave a current file as it is. This module works on plain data and imports nothing of cardlab, so that a
reader in any package can call it. `tests/stored/` has real files of every release, which the tests open.
"""

from collections.abc import Mapping, Sequence
from typing import Any

Json = dict[str, Any]
PresetOptions = Mapping[str, Mapping[str, Any]]  # the options of each preset, as a record holds them


def result(stored: Json, presets: PresetOptions) -> Json:
    """Migrate a result: its `run` and its `rows`."""
    return stored | {"run": _with_new_options(stored["run"], presets)}


def checkpoint(stored: Json, presets: PresetOptions, names: Sequence[tuple[str, str]]) -> Json:
    """Migrate a checkpoint. `names` has the part and name of each task of the run that reads it."""
    identity = _with_new_options(stored["identity"], presets)
    return stored | {"identity": identity, "tasks": _with_names(stored["tasks"], identity, names)}


def training_checkpoint(about: Json, presets: PresetOptions) -> Json:
    """Migrate the JSON part of a training's checkpoint."""
    return about | {"identity": _with_new_options(about["identity"], presets)}


def _with_new_options(record: Any, presets: PresetOptions) -> Any:
    """Give each variant in a record its preset's value of any option that the game has gained since."""
    if isinstance(record, list):
        return [_with_new_options(item, presets) for item in record]
    if not isinstance(record, dict):
        return record
    record = {name: _with_new_options(value, presets) for name, value in record.items()}
    base, options = record.get("base"), record.get("options")
    if isinstance(base, str) and isinstance(options, dict) and base in presets:
        record["options"] = {**presets[base], **options}
    return record


def _with_names(tasks: list[Json], identity: Json, names: Sequence[tuple[str, str]]) -> list[Json]:
    """The first release stored no names. Its tasks are today's tasks of its parts, if they are as many.

    Otherwise they get a name that no task has, and so start afresh.
    """
    if all("name" in task for task in tasks):
        return tasks
    ours = [name for part in identity.get("parts", [""]) for name in names if name[0] == part]
    if len(ours) != len(tasks):
        ours = [("", "unknown")] * len(tasks)
    return [task | {"part": part, "name": name} for task, (part, name) in zip(tasks, ours, strict=True)]
