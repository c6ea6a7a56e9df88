"""UNO-Guandan: colours, the palette, reverses, and the plays that bans and demands leave."""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from tests.referees.cards import JOKERS
from tests.referees.guandan.plays import (
    answers,
    choices_by_rank,
    kinds_of,
    naturals_of,
    selections,
    wild_card,
)
from tests.referees.rows import keep_all
from tests.referees.transcript import require
from tests.referees.uno_guandan.function_cards import function_cards, held

SUIT_COLOURS = {"H": "red", "D": "yellow", "C": "blue", "S": "black"}
JOKER_COLOURS = {"JOKER_B": "red", "JOKER_S": "black"}
COLOURS = tuple(SUIT_COLOURS.values())
BANS = {"BAN_RED": "red", "BAN_YELLOW": "yellow", "BAN_BLUE": "blue", "BAN_GREEN": "green"}
REVERSES = {"REVERSE_RED": "red", "REVERSE_YELLOW": "yellow", "REVERSE_BLUE": "blue"}
PALETTE = "PALETTE"
COLOURLESS = "none"


class Face(NamedTuple):
    """All that matters about a card once its rank is settled. Outside jokers, a colour is a suit."""

    colour: str
    wild: bool


@cache
def _face(card, wild, joker_colours):
    if card in JOKERS:
        return Face(JOKER_COLOURS[card] if joker_colours == "red_black" else COLOURLESS, False)
    return Face(SUIT_COLOURS[card[0]], card == wild)


def _paint(faces, index, colour):
    return (*faces[:index], Face(colour, faces[index].wild), *faces[index + 1 :])


def _colours(faces):
    return frozenset(face.colour for face in faces) - {COLOURLESS}


def _is_flush(printed, shown, palette_makes_flush):
    deciding = shown if palette_makes_flush else printed
    return len({face.colour for face in deciding if not face.wild}) == 1


def may_bundle(play, options):
    """Whether function cards may be attached to the play."""
    return options["bundle"] == "any_play" or play.kind == "single"


def demands_open(card, colours, options):
    """The colours that the named card may demand when attached to a play that shows `colours`."""
    return colours if options["demand"] == "carrier_suit" else {function_cards(options)[card].colour}


def obeys(colours, banned, demand):
    return colours.isdisjoint(banned) and (demand is None or demand in colours)


def colours_shown(cards, play, palette, wild, options):
    """The colours of a declared play, `palette` being None or (card, colour). Foul if it is no such play."""
    require(keep_all(cards) in choices_by_rank(cards, play, wild, options), f"the cards do not make {play}")
    shown = printed = tuple(_face(card, wild, options["joker_colours"]) for card in cards)
    if palette:
        card, colour = palette
        require(card in cards, "the painted card is not in the play")
        require(colour in COLOURS, f"the palette cannot name {colour}")
        shown = _paint(printed, cards.index(card), colour)
    if play.kind == "straight_flush":
        require(_is_flush(printed, shown, options["palette_makes_flush"]), f"the cards do not make {play}")
    return _colours(shown)


@cache
def _looks(printed, palette_held, flush, palette_makes_flush):
    """Each (colours shown, palette used) open to these faces; with `flush`, only where they make one."""
    ways = [(printed, False)]
    if palette_held:
        ways += [(_paint(printed, i, colour), True) for i in range(len(printed)) for colour in COLOURS]
    return {
        (_colours(shown), painted)
        for shown, painted in ways
        if not flush or _is_flush(printed, shown, palette_makes_flush)
    }


@cache
def _two_of_each(faces):
    """Only one card is painted, so a third of a colour changes nothing that a play can show."""
    return keep_all(face for face in set(faces) for _ in range(min(2, faces.count(face))))


@lru_cache(maxsize=64)
def _natural_faces(hand, wild, joker_colours):
    return naturals_of(hand, wild, lambda card: _face(card, wild, joker_colours))


@lru_cache(maxsize=4096)
def _looks_of(play, hand, wild, kinds, palette_held, joker_colours, palette_makes_flush):
    """Each (colours shown, palette used) with which the hand can make the play."""
    naturals, found = _natural_faces(hand, wild, joker_colours), set()
    for faces, wilds in selections(play, naturals, wild, hand.count(wild), kinds, _two_of_each):
        faces += (Face("red", True),) * wilds
        found |= _looks(faces, palette_held, play.kind == "straight_flush", palette_makes_flush)
    return found


def legal_looks(position, options):
    """Every legal (play, colours shown, palette used), before any other card is attached."""
    hand, kinds = tuple(sorted(position["hand"])), kinds_of(options)
    wild = wild_card(position["level"], options)
    palette_held = any(card.paint for card in held(hand, "with_play", options))
    for play in answers(position, options):
        if play.kind in position.get("banned_kinds", ()):
            continue
        looks = _looks_of(
            play, hand, wild, kinds, palette_held, options["joker_colours"], options["palette_makes_flush"]
        )
        for colours, painted in looks:
            if painted and not may_bundle(play, options):
                continue
            if obeys(colours, position["banned"], position["demand"]):
                yield play, colours, painted


def can_play(position, options):
    return any(legal_looks(position, options))


def final_demands(attached, colours, options):
    """What a play that shows `colours` may demand with these cards, which are in the order of cards."""
    demanding = [card for card in attached if card.demand]
    return demands_open(demanding[-1].name, colours, options) if demanding else {None}


def legal_plays(position, options):
    """The set of (kind, rank, size, attached card or None, colour demanded or None, whether one is painted).

    A play is listed with at most one card that paints, and at most one other, which is the one named.
    """
    attachable, legal = held(position["hand"], "with_play", options), set()
    for play, colours, painted in legal_looks(position, options):
        painters = [card for card in attachable if card.paint] if painted else [None]
        others = [card for card in attachable if not card.paint and may_bundle(play, options)]
        for painter, other in product(painters, [None, *others]):
            attached = [card for card in attachable if card in (painter, other)]
            for demand in final_demands(attached, colours, options):
                legal.add((*play, other and other.name, demand, painted))
    return legal
