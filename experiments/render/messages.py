"""Puts the rules' refusals into the reader's language."""

from experiments.core.marks import N_
from experiments.render.cards import cards_text
from experiments.render.i18n import tr
from experiments.render.titles import NO_TITLES, Titles
from variants.interactive import move_parser
from variants.messages import Message

_BRIEFER = {
    move_parser.NOT_A_CHOICE: N_("That is not one of the choices now."),
    move_parser.DOES_NOT_BEAT: N_("{cards} does not beat the play on the table."),
}


def error_text(error: Exception, titles: Titles = NO_TITLES) -> str:
    """Translate an error's message. One that is not a `Message` stays as it is."""
    first = error.args[0] if error.args else None
    return _text(first, titles) if isinstance(first, Message) else str(error)


def _text(message: Message, titles: Titles) -> str:
    fields = {name: _field(name, value, titles) for name, value in message.fields.items()}
    return tr(_BRIEFER.get(message.wording, message.wording), **fields)


def _field(name: str, value: object, titles: Titles) -> object:
    if isinstance(value, Message):
        return _text(value, titles)
    if name in ("card", "cards"):
        return cards_text(str(value).split(), titles).plain
    return titles.of_kind(str(value)) if name in ("kind", "colour") else value
