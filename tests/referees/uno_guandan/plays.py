"""UNO-Guandan: colours, the palette, reverses, and the plays that bans and demands leave."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from tests.referees.cards import JOKERS, Play
from tests.referees.guandan.plays import beats, card_choices, makes, wild_card
from tests.referees.transcript import require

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
    """Whether a reverse or the palette may be attached to the play."""
    return options["bundle"] == "any_play" or play.kind == "single"


def demands_open(reverse, colours, options):
    """The colours that a reverse may demand when attached to a play that shows `colours`."""
    return colours if options["demand"] == "carrier_suit" else {REVERSES[reverse]}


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
def _looks_by_play(hand, wild, joker_colours, palette_makes_flush):
    """{play: each (colours shown, palette used) with which the hand can make it}."""
    found = defaultdict(set)
    for play, choices in card_choices(hand, wild).items():
        if play.kind == "straight_flush":
            continue  # Found again from the straights, since the palette makes and breaks flushes.
        for faces in {tuple(sorted(_face(card, wild, joker_colours) for card in cards)) for cards in choices}:
            found[play] |= _looks(faces, PALETTE in hand, False, palette_makes_flush)
            if play.kind == "straight":
                flush = Play("straight_flush", play.rank, 5)
                found[flush] |= _looks(faces, PALETTE in hand, True, palette_makes_flush)
    return dict(found)


def _legal_looks(position, options):
    """Every legal (play, colours shown, palette used), before any reverse is attached."""
    hand, level = tuple(sorted(position["hand"])), position["level"]
    wild = wild_card(level, options)
    looks_by_play = _looks_by_play(hand, wild, options["joker_colours"], options["palette_makes_flush"])
    for play, looks in looks_by_play.items():
        if not beats(play, position["to_beat"], level, options):
            continue
        for colours, painted in looks:
            if painted and not may_bundle(play, options):
                continue
            if obeys(colours, position["banned"], position["demand"]):
                yield play, colours, painted


def can_play(position, options):
    return any(_legal_looks(position, options))


def legal_plays(position, options):
    """The set of (kind, rank, size, reverse or None, colour demanded or None, palette used)."""
    reverses = [card for card in REVERSES if card in position["hand"]]
    legal = set()
    for play, colours, painted in _legal_looks(position, options):
        legal.add((*play, None, None, painted))
        if may_bundle(play, options):
            for reverse in reverses:
                legal.update((*play, reverse, c, painted) for c in demands_open(reverse, colours, options))
    return legal
