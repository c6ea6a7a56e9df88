"""Gandengyan: which cards make which play, and what answers what."""

from collections import Counter
from functools import cache

from tests.referees.cards import BOMB_KINDS, JOKERS, RANKS, Play, rank_of, runs

THREE_TO_ACE = RANKS[1:]
ORDER = (*THREE_TO_ACE, "2")
JOKER_BOMB = Play("joker_bomb", "JOKER_B", 2)
ACE_TWO_THREE = Play("straight", "3", 3)


def is_wild(card, wild_rank):
    return card in JOKERS or rank_of(card) == wild_rank


def shapes(options):
    """{play: the number of cards it needs of each rank}, for every play that the options allow."""
    switches = (options[name] for name in ("pair_of_twos", "ace_two_three", "pair_runs", "bombs"))
    return _shapes(*switches, options.get("decks", 1))


@cache
def _shapes(pair_of_twos, ace_two_three, pair_runs, bombs, decks):
    found = {Play("single", rank, 1): [rank] for rank in ORDER}
    found |= {Play("pair", rank, 2): [rank] * 2 for rank in (ORDER if pair_of_twos else THREE_TO_ACE)}
    for length in range(2, len(THREE_TO_ACE) + 1):
        for run in runs(THREE_TO_ACE, length):
            if length >= 3:
                found[Play("straight", run[-1], length)] = run
            if pair_runs:
                found[Play("pair_run", run[-1], 2 * length)] = run * 2
    if ace_two_three:
        found[ACE_TWO_THREE] = ["A", "2", "3"]
    if bombs:
        found |= {
            Play("bomb", rank, size): [rank] * size for rank in ORDER for size in range(3, 4 * decks + 1)
        }
        found[JOKER_BOMB] = JOKERS
    return {play: Counter(ranks) for play, ranks in found.items()}


def answers(play, to_beat):
    """Whether the play may be made on `to_beat`, which is None on lead."""
    if to_beat is None:
        return True
    to_beat = Play(*to_beat)
    if play.kind in BOMB_KINDS or to_beat.kind in BOMB_KINDS:
        return _bomb_strength(play) > _bomb_strength(to_beat)
    if (play.kind, play.size) != (to_beat.kind, to_beat.size):
        return False
    if play.rank == "2":
        return to_beat.rank != "2"
    if to_beat == ACE_TWO_THREE:
        return play.rank == "5"
    return ORDER.index(play.rank) == ORDER.index(to_beat.rank) + 1


def _bomb_strength(play):
    if play.kind == "bomb":
        return play.size, ORDER.index(play.rank)
    return (9, 0) if play == JOKER_BOMB else (0, 0)


def why_illegal(cards, play, position, options):
    """Why these cards from the hand may not be played as `play`, or None if they may."""
    hand, wild_rank, to_beat = position["hand"], position["wild_rank"], position["to_beat"]
    needs = shapes(options).get(play)
    if needs is None or len(cards) != play.size:
        return f"there is no such play as {play}"
    if not answers(play, to_beat):
        return f"{play} does not answer {to_beat}"
    naturals = Counter(rank_of(card) for card in cards if not is_wild(card, wild_rank))
    if naturals.total() < len(cards) == len(hand) and not options["wild_in_last_play"]:
        return "the last play may contain no wild"
    if play == JOKER_BOMB:
        return None if set(cards) <= set(JOKERS) else f"the cards do not make {play}"
    if not naturals <= needs:
        return f"the cards do not make {play}"
    if naturals["2"] < needs["2"] and not options.get("wild_as_two", False):
        return "a wild cannot stand for a 2"
    if naturals:
        return None
    if play.kind != "single":
        return "a play of several cards needs a natural card"
    if to_beat is None:
        return "a wild is never led alone"
    if options["wild_single"] == "never":
        return "a wild is never played alone"
    if any(rank_of(card) == play.rank and not is_wild(card, wild_rank) for card in hand):
        return f"a wild may not answer while the hand has a natural {play.rank}"
    return None


def best_cards(play, position, options):
    """The choice with the fewest wilds, which is legal if any choice is; None if the hand falls short."""
    hand, wild_rank = position["hand"], position["wild_rank"]
    if play == JOKER_BOMB:
        jokers = [card for card in hand if card in JOKERS]
        return jokers[:2] if len(jokers) >= 2 else None
    cards = []
    for rank, count in shapes(options)[play].items():
        cards += [card for card in hand if rank_of(card) == rank and not is_wild(card, wild_rank)][:count]
    cards += [card for card in hand if is_wild(card, wild_rank)][: play.size - len(cards)]
    return cards if len(cards) == play.size else None


def legal_plays(position, options):
    """The set of (kind, rank, size) that the hand may play."""
    legal = set()
    for play in shapes(options):
        if play.size <= len(position["hand"]) and answers(play, position["to_beat"]):
            cards = best_cards(play, position, options)
            if cards and why_illegal(cards, play, position, options) is None:
                legal.add(tuple(play))
    return legal
