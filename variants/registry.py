"""Turns a name into a variant."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.parsing import find_name, match_name, tidy
from variants import files
from variants.base import Variant
from variants.messages import refusal
from variants.options import read_changes

# A game's folder has a module `variant`, whose PRESETS lists (a description, a variant).
GAMES = (
    "guandan",
    "uno_guandan",
    "gandengyan",
)
# Presets that are ordinary variant files, NAME.toml in a game's folder: the description of each, by game.
_PRESET_FILES = {
    "guandan": {"guandan-six": "Guandan for six (六人掼蛋), with three decks"},
    "uno_guandan": {"uno-guandan-plus": "UNO-Guandan with UNO's Skip and +2 as well"},
    "gandengyan": {
        "doudizhu": "Dou Dizhu (斗地主) without bidding: a landlord against two partners",
        "paodekuai": "Pao De Kuai (跑得快) for three, with 16 cards each",
    },
}
_IN_CHINESE = {
    "掼蛋": "guandan",
    "六人掼蛋": "guandan-six",
    "干瞪眼": "gandengyan",
    "斗地主": "doudizhu",
    "跑得快": "paodekuai",
}
_CHANGE = re.compile(r"\s+[a-zA-Z][\w.-]*\s*=")


@cache
def presets() -> dict[str, tuple[str, Variant[Any]]]:
    """Return each preset's description and variant, by name."""
    found: dict[str, tuple[str, Variant[Any]]] = {}
    for game in GAMES:
        built_in = import_module(f"variants.{game}.variant").PRESETS
        found |= {variant.name: (description, variant) for description, variant in built_in}
        for name, description in _PRESET_FILES.get(game, {}).items():
            base, _, options = files.read(str(Path(__file__).parent / game / f"{name}.toml"))
            found[name] = (
                description,
                replace(found[base][1].with_options(**options), preset=name, changes=()),
            )
    return found


def load(name: str | PathLike[str], /, **options: object) -> Variant[Any]:
    """Load a built-in variant or a variant file, with any options changed.

    Args:
        name: A preset's name or the path of a TOML file. Changes may follow it, as a result prints them:
            "guandan level=7". `cardlab variants` lists the presets.
        options: The new value of each option. `cardlab variants NAME` lists the options.

    Returns:
        The variant.

    Raises:
        InputError: The name or an option is unknown, a value is not allowed, or the file cannot be read.

    Example:
        >>> import cardlab
        >>> cardlab.load("guandan", level="7") == cardlab.load("guandan level=7")
        True
    """
    text, changes = _split_changes(str(name))
    is_file = _find_preset(text) is None and (isinstance(name, PathLike) or files.is_meant(text))
    variant = _from_file(text) if is_file else _preset(text)
    return variant.with_options(**changes).with_options(**options)


def preset_options() -> dict[str, dict[str, Any]]:
    """Return each preset's options, as the record of a run holds them."""
    return {name: variant.options.model_dump(mode="json") for name, (_, variant) in presets().items()}


def _split_changes(text: str) -> tuple[str, dict[str, str]]:
    """Split a name from the option changes after it. A file name may itself contain `x=y`."""
    starts = [found.start() for found in _CHANGE.finditer(text)]
    if not starts or files.exists(text):
        return text, {}
    end = next((start for start in reversed(starts) if files.exists(text[:start])), starts[0])
    return text[:end], read_changes([text[end:]])


def _find_preset(name: str) -> str | None:
    return find_name(_IN_CHINESE.get(tidy(name), name), presets())


def _preset(name: str) -> Variant[Any]:
    known = presets()
    return known[_find_preset(name) or match_name("variant", name, known)][1]


def _from_file(path: str) -> Variant[Any]:
    try:
        return from_parts(*files.read(path))
    except InputError as error:
        raise refusal("{path}: {why}", path=path, why=error.args[0]) from None


def from_parts(base: str, title: str, options: Mapping[str, object]) -> Variant[Any]:
    """Make the variant that a file with these contents gives. Unlike `load`, this never opens a file."""
    changed = _preset(base).with_options(**options)
    if not title:
        return changed
    return replace(changed, title=title, file_changes=changed.changes, changes=())
