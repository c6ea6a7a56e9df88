"""Guandan: which cards make which play, and what beats what."""

import json
from functools import cache
from math import inf

from tests.referees.cards import BOMB_KINDS, JOKERS, RANKS, Play, base_cards, rank_of
from tests.referees.rows import Form, Kinds, Row, by_rank, forms_of, keep_all, keep_none, rows_of

NATURAL_LINE = ("A", *RANKS)  # The order of sequences, with the ace at either end.
ROWS = {
    "single": Row(),
    "pair": Row(each=2),
    "triple": Row(each=3),
    "full_house": Row(each=3, pairs=1),
    "straight": Row(ranks=5),
    "tube": Row(each=2, ranks=3),
    "plate": Row(each=3, ranks=2),
}


def kinds_of(options):
    """Every play, even of the kinds that `without_kinds` bars."""
    three_jokers = options["decks"] == 3 and options["three_jokers_beat"] != "none"
    in_play = "joker_bomb" not in options["without_kinds"]
    return _kinds(json.dumps(options["kinds"]), options["decks"], three_jokers, in_play)


@cache
def _kinds(given, decks, three_jokers, joker_bombs_in_play):
    rows = rows_of(ROWS, json.loads(given)) | {"straight_flush": Row(ranks=5)}
    joker_bombs = [Form(JOKERS, decks), *(Form((joker,), 3) for joker in JOKERS if three_jokers)]
    forms = [
        *forms_of(rows, RANKS + JOKERS, NATURAL_LINE),
        *(("bomb", Form((rank,), size)) for rank in RANKS for size in range(4, 5 * decks + 1)),
        *(("joker_bomb", form) for form in joker_bombs),
    ]
    never_loose = [form.body * form.each for form in joker_bombs if joker_bombs_in_play]
    return Kinds({form.play(kind): form for kind, form in forms}, RANKS, never_loose)


def wild_card(level, options):
    """The card that is wild, or None."""
    return "H" + level if options["wilds"] else None


def height(rank, level):
    """A rank's place outside sequences, where the level is lifted above the ace."""
    return [*(other for other in RANKS if other != level), level, *JOKERS].index(rank)


def beats(play, to_beat, level, options):
    """Whether the play may be made on `to_beat`, which is None on lead."""
    if play.kind in options["without_kinds"]:
        return False
    if to_beat is None:
        return True
    to_beat = Play(*to_beat)
    if play.kind in BOMB_KINDS or to_beat.kind in BOMB_KINDS:
        ours, theirs = _bomb_class(play, options), _bomb_class(to_beat, options)
        if ours != theirs:
            return ours > theirs
    if play.kind == "plate" and to_beat.kind in ("full_house", "tube"):
        return options["plate_beats_full_house_and_tube"]
    if (play.kind, play.size) != (to_beat.kind, to_beat.size):
        return False
    if play.kind != "joker_bomb" and len(kinds_of(options).forms[play].body) > 1:
        return RANKS.index(play.rank) > RANKS.index(to_beat.rank)
    return height(play.rank, level) > height(to_beat.rank, level)


def _bomb_class(play, options):
    if play.kind == "joker_bomb":
        return options["three_jokers_beat"] + 0.25 if play.size == 3 else inf
    return {"bomb": play.size, "straight_flush": options["straight_flush_beats"] + 0.5}.get(play.kind, 0)


def naturals_of(hand, wild, label=str):
    return by_rank((card for card in base_cards(hand) if card != wild), label)


def selections(play, naturals, wild, wilds_held, kinds, keep):
    """Each (natural cards, number of wilds) that makes the play, whatever their suits."""
    form = kinds.forms[play]
    return {
        (cards, wilds)
        for cards, wilds in kinds.selections(form, naturals, wilds_held, keep)
        # Wilds with nothing else are level cards.
        if wilds < play.size or (form.is_plain_set() and play.rank == rank_of(wild))
    }


def choices_by_rank(hand, play, wild, options):
    """Every sorted tuple of the hand's cards that has the ranks of the play."""
    kinds = kinds_of(options)
    if play not in kinds.forms:
        return set()
    found = selections(play, naturals_of(hand, wild), wild, hand.count(wild), kinds, keep_all)
    return {keep_all(cards + (wild,) * wilds) for cards, wilds in found}


def card_choices(hand, play, wild, options):
    """Every sorted tuple of the hand's cards that makes the play."""
    return {
        cards
        for cards in choices_by_rank(hand, play, wild, options)
        if play.kind != "straight_flush" or len({card[0] for card in cards if card != wild}) == 1
    }


def makes(cards, play, wild, options):
    """Whether exactly these cards may be declared as this play."""
    return keep_all(cards) in card_choices(cards, play, wild, options)


def answers(position, options):
    """The plays that may be made on the table, by a hand that is long enough."""
    for play in kinds_of(options).forms:
        if play.size <= len(position["hand"]) and beats(
            play, position["to_beat"], position["level"], options
        ):
            yield play


def legal_plays(position, options):
    """The set of (kind, rank, size) that the hand may play."""
    hand, wild, kinds = position["hand"], wild_card(position["level"], options), kinds_of(options)
    naturals = naturals_of(hand, wild, rank_of)
    return {
        tuple(play)
        for play in answers(position, options)
        if selections(play, naturals, wild, hand.count(wild), kinds, keep_none)
        and (play.kind != "straight_flush" or card_choices(hand, play, wild, options))
    }
