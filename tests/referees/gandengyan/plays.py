"""Gandengyan: which cards make which play, and what answers what."""

import json
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement
from math import inf

from tests.referees.cards import BOMB_KINDS, JOKERS, RANKS, Play, rank_of
from tests.referees.rows import Form, Kinds, Row, by_rank, forms_of, keep_all, keep_none, rows_of

THREE_TO_ACE = RANKS[1:]
ORDER = (*THREE_TO_ACE, "2", *JOKERS)
JOKER_BOMB = Play("joker_bomb", "JOKER_B", 2)
ACE_TWO_THREE = ("A", "2", "3")
ROWS = {
    "single": Row(),
    "pair": Row(each=2),
    "straight": Row(ranks=[3, 12]),
    "pair_run": Row(each=2, ranks=[2, 12]),
}


def is_wild(card, wild_rank, options):
    return options["wilds"] != "none" and (card in JOKERS or rank_of(card) == wild_rank)


def in_play(kind, options):
    switch = {"pair_run": "pair_runs", "bomb": "bombs", "joker_bomb": "bombs"}.get(kind)
    return kind not in options["without_kinds"] and (switch is None or options[switch])


def kinds_of(options):
    """Every play that the options allow."""
    return _kinds(json.dumps(options))


@cache
def _kinds(text):
    options = json.loads(text)
    rows = rows_of(ROWS, options["kinds"])
    # A long bomb may have a rank's four cards and the six wilds of each deck.
    sizes = range(options["smallest_bomb"], options["decks"] * (10 if options["long_bombs"] else 4) + 1)
    forms = [
        *forms_of(rows, ORDER, THREE_TO_ACE),
        *(("bomb", Form((rank,), size)) for rank in RANKS for size in sizes),
        ("joker_bomb", Form(JOKERS, 1)),
    ]
    for kind, row in rows.items():
        if (
            options["ace_two_three"]
            and (row.each, row.singles, row.pairs) == (1, 0, 0)
            and 3 in row.lengths()
        ):
            forms.append((kind, Form(ACE_TWO_THREE, 1)))
    forms = {
        form.play(kind): form
        for kind, form in forms
        if in_play(kind, options) and (options["pair_of_twos"] or form != Form(("2",), 2))
    }
    never_loose = list(combinations_with_replacement(JOKERS, 2)) if JOKER_BOMB in forms else []
    return Kinds(forms, RANKS if options["wild_as_two"] else THREE_TO_ACE, never_loose)


def answers(play, form, to_beat, options):
    """Whether the play may be made on `to_beat`, which is None on lead."""
    if to_beat is None:
        return True
    to_beat = Play(*to_beat)
    if play.kind in BOMB_KINDS or to_beat.kind in BOMB_KINDS:
        return _bomb_strength(play, options) > _bomb_strength(to_beat, options)
    if (play.kind, play.size) != (to_beat.kind, to_beat.size):
        return False
    step = ORDER.index(play.rank) - ORDER.index(to_beat.rank)
    if options["follow"] == "any_higher" or play.rank not in THREE_TO_ACE:
        return step > 0
    on_ace_two_three = len(form.body) == 3 and to_beat.rank == "3"
    return step == (2 if on_ace_two_three else 1)


def _bomb_strength(play, options):
    if play == JOKER_BOMB:
        return inf if options["joker_bomb_beats"] == "any" else options["joker_bomb_beats"] + 0.5, 0
    return (play.size, ORDER.index(play.rank)) if play.kind == "bomb" else (0, 0)


def _answering_forms(position, kinds, options):
    """Each (play, form) that may be made on the table. A short last play has the size of the hand."""
    held, to_beat = len(position["hand"]), position["to_beat"]
    for play, form in kinds.forms.items():
        if play.size <= held and answers(play, form, to_beat, options):
            yield play, form
        elif options["short_last_play"] and to_beat is None and form.body_size() <= held:
            yield play._replace(size=held), form


def _selections(play, form, cards, wild_rank, kinds, options, keep):
    """Each (natural ranks, number of wilds) with which some of these cards make the play."""
    if play == JOKER_BOMB:
        pairs = combinations([card for card in cards if card in JOKERS], 2)
        return {(keep(pair), 0) if options["wilds"] == "none" else ((), 2) for pair in pairs}
    naturals = [card for card in cards if not is_wild(card, wild_rank, options)]
    return kinds.selections(form, _by_rank(tuple(naturals)), len(cards) - len(naturals), keep, play.size)


@lru_cache(maxsize=64)
def _by_rank(cards):
    return by_rank(cards, rank_of)


def _why_not_with(wilds, play, position, options):
    """Why the play may not be made with this many wilds, or None if it may."""
    hand, wild_rank = position["hand"], position["wild_rank"]
    if wilds and play.size == len(hand) and not options["wild_in_last_play"]:
        return "the last play may contain no wild"
    if wilds < play.size or play == JOKER_BOMB:
        return None
    if play.kind != "single":
        return "a play of several cards needs a natural card"
    if options["wild_single"] == "always":
        return None
    if position["to_beat"] is None:
        return "a wild is never led alone"
    if options["wild_single"] == "never":
        return "a wild is never played alone"
    if any(rank_of(card) == play.rank and not is_wild(card, wild_rank, options) for card in hand):
        return f"a wild may not answer while the hand has a natural {play.rank}"
    return None


def why_illegal(cards, play, position, options):
    """Why these cards from the hand may not be played as `play`, or None if they may."""
    kinds, wild_rank = kinds_of(options), position["wild_rank"]
    forms = [form for answer, form in _answering_forms(position, kinds, options) if answer == play]
    if not forms or len(cards) != play.size:
        return f"there is no such play as {play} on {position['to_beat']}"
    if not any(_selections(play, form, cards, wild_rank, kinds, options, keep_none) for form in forms):
        return f"the cards do not make {play}"
    return _why_not_with(sum(is_wild(card, wild_rank, options) for card in cards), play, position, options)


def legal_choices(position, options, keep=keep_all):
    """Each legal (play, its natural ranks, its number of wilds)."""
    kinds, hand, wild_rank = kinds_of(options), position["hand"], position["wild_rank"]
    for play, form in _answering_forms(position, kinds, options):
        for ranks, wilds in _selections(play, form, hand, wild_rank, kinds, options, keep):
            if _why_not_with(wilds, play, position, options) is None:
                yield play, ranks, wilds


def can_play(position, options):
    return any(legal_choices(position, options, keep_none))


def legal_plays(position, options):
    """The set of (kind, rank, size) that the hand may play."""
    return {tuple(play) for play, _, _ in legal_choices(position, options, keep_none)}
