"""The cards of a position: their faces for a page, and their names for other formats."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.text import Text

from experiments.core.marks import N_
from experiments.render.document import ShownCards
from experiments.render.i18n import tr
from experiments.render.titles import NO_TITLES, Titles
from sim.cards.notation import SUIT_SYMBOLS, shown

_WORDS = {"JOKER": N_("Joker"), "BAN": N_("Ban"), "REVERSE": N_("Reverse"), "PALETTE": N_("Palette")}
_STYLES = {"black": "default"}
_JOKER_COLOURS = {"JOKER_S": "black", "JOKER_B": "red"}


class CardFace(NamedTuple):
    name: str  # the whole name, for a reader who cannot see the colour
    colour: str
    rank: str  # or the word that a joker or a function card bears
    suit: str = ""


def face_of(card: str, titles: Titles = NO_TITLES) -> CardFace:
    name, colour = shown(card)
    if name[0] in SUIT_SYMBOLS:
        return CardFace(name, colour, name[1:], name[0])
    if row := titles.own_row(name):
        return CardFace(titles.of_card(name), colour, titles.of_row(row))
    word = tr(_WORDS.get(name.partition("_")[0], name))
    return CardFace(tr(name), _JOKER_COLOURS.get(name, colour), word)


def cards_text(names: Iterable[str], titles: Titles = NO_TITLES) -> Text:
    return Text(" ").join(
        Text(titles.of_card(text), _STYLES.get(colour, colour)) for text, colour in map(shown, names)
    )


def row_text(row: ShownCards) -> Text:
    """Name a row's cards. Those that lie face down are written as `hand` reads them: ?4 is four."""
    return cards_text([*row.cards, f"?{row.hidden}"] if row.hidden else row.cards, row.titles)
