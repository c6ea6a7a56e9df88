"""Messages that keep their wording apart from their fields, so that a page can translate them."""

from collections.abc import Mapping

from sim.errors import InputError


class Message(str):
    """An English text, with the wording and the fields that it was made from."""

    wording: str
    fields: Mapping[str, object]


def message(wording: str, **fields: object) -> Message:
    """Fill in a wording. One that is written out in the call is collected for the Chinese catalogue."""
    made = Message(wording.format(**fields))
    made.wording, made.fields = wording, fields
    return made


def refusal(wording: str, **fields: object) -> InputError:
    """Make the error for bad input, with a message as `message` makes it."""
    return InputError(message(wording, **fields))
