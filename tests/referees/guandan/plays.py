"""Guandan: which cards make which play, and what beats what."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

from tests.referees.cards import BOMB_KINDS, JOKERS, RANKS, Play, base_cards, rank_of, runs

# Sequences use this order, with the ace at either end: kind -> (ranks in it, cards of each).
NATURAL_LINE = ("A", *RANKS)
SEQUENCES = {"straight": (5, 1), "tube": (3, 2), "plate": (2, 3)}


def _shapes():
    """Every play but straight flushes, with the number of cards it needs of each rank."""
    for rank in RANKS + JOKERS:
        yield Play("single", rank, 1), {rank: 1}
        yield Play("pair", rank, 2), {rank: 2}
    for rank in RANKS:
        yield Play("triple", rank, 3), {rank: 3}
        for other in RANKS + JOKERS:
            if other != rank:
                yield Play("full_house", rank, 5), {rank: 3, other: 2}
        for size in range(4, 11):
            yield Play("bomb", rank, size), {rank: size}
    for kind, (length, width) in SEQUENCES.items():
        for run in runs(NATURAL_LINE, length):
            yield Play(kind, run[-1], length * width), dict.fromkeys(run, width)
    yield Play("joker_bomb", "JOKER_B", 4), dict.fromkeys(JOKERS, 2)


SHAPES = list(_shapes())


def wild_card(level, options):
    """The card that is wild, or None."""
    return "H" + level if options["wilds"] else None


def height(rank, level):
    """A rank's place outside sequences, where the level is lifted above the ace."""
    return [*(other for other in RANKS if other != level), level, *JOKERS].index(rank)


def beats(play, to_beat, level, options):
    """Whether the play may be made on `to_beat`, which is None on lead."""
    if play.kind in options.get("without_kinds", ()):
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
    if play.kind != to_beat.kind:
        return False
    if play.kind in SEQUENCES or play.kind == "straight_flush":
        return RANKS.index(play.rank) > RANKS.index(to_beat.rank)
    return height(play.rank, level) > height(to_beat.rank, level)


def _bomb_class(play, options):
    classes = {"bomb": play.size, "straight_flush": options["straight_flush_beats"] + 0.5, "joker_bomb": 11}
    return classes.get(play.kind, 0)


def _fillings(needs, naturals, wild, wilds_held):
    """Every choice of cards that meets the needs, each rank from its naturals and then from wilds."""
    choices = [()]
    for rank, count in needs.items():
        most_wilds = 0 if rank in JOKERS else min(count, wilds_held)
        groups = {
            group + (wild,) * wilds
            for wilds in range(most_wilds + 1)
            for group in combinations(naturals[rank], count - wilds)
        }
        choices = [choice + group for choice in choices for group in groups]
        choices = [choice for choice in choices if choice.count(wild) <= wilds_held]
        if not choices:
            break
    return choices


def card_choices(hand, wild):
    """{play: every sorted tuple of the hand's cards that makes it}. Do not change the result."""
    return _card_choices(tuple(sorted(base_cards(hand))), wild)


@lru_cache(maxsize=64)
def _card_choices(hand, wild):
    naturals = {rank: [] for rank in RANKS + JOKERS}
    for card in hand:
        if card != wild:
            naturals[rank_of(card)].append(card)
    wilds_held = hand.count(wild)
    found = defaultdict(set)
    for play, needs in SHAPES:
        if play.size > len(hand):
            continue
        for cards in _fillings(needs, naturals, wild, wilds_held):
            if cards.count(wild) == play.size and play.rank != rank_of(wild):
                continue  # Wilds with nothing else are level cards.
            found[play].add(tuple(sorted(cards)))
            if play.kind == "straight" and len({card[0] for card in cards if card != wild}) == 1:
                found[Play("straight_flush", play.rank, 5)].add(tuple(sorted(cards)))
    return dict(found)


def makes(cards, play, wild):
    """Whether exactly these cards may be declared as this play."""
    return tuple(sorted(cards)) in card_choices(cards, wild).get(play, ())


def legal_plays(position, options):
    """The set of (kind, rank, size) that the hand may play."""
    level = position["level"]
    plays = card_choices(position["hand"], wild_card(level, options))
    return {tuple(play) for play in plays if beats(play, position["to_beat"], level, options)}
