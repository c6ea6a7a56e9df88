"""UNO-Guandan: colours, the palette, reverses, and the plays that bans and demands leave."""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from tests.referees.cards import JOKERS, Play
from tests.referees.guandan.plays import beats, card_choices, makes, wild_card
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
    flush = play.kind == "straight_flush"
    by_rank = play._replace(kind="straight") if flush else play
    require(makes(cards, by_rank, wild), f"the cards do not make {play}")
    shown = printed = tuple(_face(card, wild, options["joker_colours"]) for card in cards)
    if palette:
        card, colour = palette
        require(card in cards, "the painted card is not in the play")
        require(colour in COLOURS, f"the palette cannot name {colour}")
        shown = _paint(printed, cards.index(card), colour)
    if flush:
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


@lru_cache(maxsize=64)
def _looks_by_play(hand, wild, palette_held, joker_colours, palette_makes_flush):
    """{play: each (colours shown, palette used) with which the hand can make it}."""
    found = defaultdict(set)
    for play, choices in card_choices(hand, wild).items():
        if play.kind == "straight_flush":
            continue  # Found again from the straights, since the palette makes and breaks flushes.
        for faces in {tuple(sorted(_face(card, wild, joker_colours) for card in cards)) for cards in choices}:
            found[play] |= _looks(faces, palette_held, False, palette_makes_flush)
            if play.kind == "straight":
                flush = Play("straight_flush", play.rank, 5)
                found[flush] |= _looks(faces, palette_held, True, palette_makes_flush)
    return dict(found)


def legal_looks(position, options):
    """Every legal (play, colours shown, palette used), before any other card is attached."""
    hand, level = tuple(sorted(position["hand"])), position["level"]
    wild = wild_card(level, options)
    palette_held = any(card.paint for card in held(hand, "with_play", options))
    looks_by_play = _looks_by_play(
        hand, wild, palette_held, options["joker_colours"], options["palette_makes_flush"]
    )
    for play, looks in looks_by_play.items():
        if play.kind in position.get("banned_kinds", ()) or not beats(
            play, position["to_beat"], level, options
        ):
            continue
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
