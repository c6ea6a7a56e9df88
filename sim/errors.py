"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause."""


class IllegalMove(InputError):
    """A move may not be made. The message says why."""


class GameError(RuntimeError):
    """A game broke the rules or would not end. The message gives its seed and number."""


class RunError(RuntimeError):
    """A run could not go on, through no fault of the games. The message names the cause."""


def nearest(given: str, names: Iterable[str]) -> str | None:
    known = {name.lower(): name for name in names}
    begun = [name for name in known if given and name.startswith(given.lower())]
    return next((known[name] for name in get_close_matches(given.lower(), known, n=1) or begun), None)


def unknown(what: str, given: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = list(known)
    hint = f" Did you mean '{near}'?" if (near := nearest(given, names)) else ""
    return InputError(f"Unknown {what} '{given}'.{hint} Choose from: {', '.join(names)}.")
