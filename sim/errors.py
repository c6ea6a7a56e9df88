"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause."""


class GameError(RuntimeError):
    """A game broke the rules or would not end. The message gives its seed and number."""


def unknown(what: str, given: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = list(known)
    begun = [name for name in names if given and name.startswith(given.lower())]
    nearest = get_close_matches(given.lower(), names, n=1) or begun
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return InputError(f"Unknown {what} '{given}'.{hint} Choose from: {', '.join(names)}.")
