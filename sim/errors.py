"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_EXCERPT = 80


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause.

    It is a `ValueError`.

    Example:
        >>> import cardlab
        >>> try:
        ...     cardlab.load("guandan", wilds="maybe")
        ... except cardlab.InputError as error:
        ...     print(error)
        Option wilds must be true or false, not 'maybe'.
    """


class IllegalMove(InputError):
    """A move may not be made. The message says why.

    It is an `InputError`, and leaves the game as it was.

    Example:
        >>> import cardlab
        >>> game = cardlab.load("guandan").new_game(hands=["S3 S9", 5, 5, 5])
        >>> try:
        ...     game.apply("pass")
        ... except cardlab.IllegalMove as error:
        ...     print(error)
        Seat 0 leads, and may not pass.
    """


class GameError(RuntimeError):
    """A game of a run broke the rules or would not end. The message gives its seed and number.

    It is a `RuntimeError`. The usual cause is a player written in Python that fails or moves illegally.

    Example:
        >>> import cardlab
        >>> class AlwaysPasses:
        ...     def choose(self, view):
        ...         return "pass"
        >>> try:
        ...     cardlab.simulate("guandan", games=1, players=AlwaysPasses, jobs=1)
        ... except cardlab.GameError as error:
        ...     print(str(error).split(" in seat")[0])
        At seed 1, game 0, AlwaysPasses
    """


class RunError(RuntimeError):
    """A run could not go on, through no fault of the games. The message names the cause."""


def excerpt(given: object) -> str:
    """Return what a user gave as one short line, to be quoted in a message."""
    text = " ".join(str(given).split())
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "..."


def nearest(given: str, names: Iterable[str]) -> str | None:
    known = {name.lower(): name for name in names}
    begun = [name for name in known if given and name.startswith(given.lower())]
    return next((known[name] for name in get_close_matches(given.lower(), known, n=1) or begun), None)


def unknown(what: str, given: str, known: Iterable[str]) -> InputError:
    """Make the error for a name that is not among `known`. It suggests the nearest one that is."""
    names = list(known)
    hint = f" Did you mean '{near}'?" if (near := nearest(given, names)) else ""
    return InputError(f"Unknown {what} '{excerpt(given)}'.{hint} Choose from: {', '.join(names)}.")
