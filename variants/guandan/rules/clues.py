"""What a seat's public moves have shown of its hand. The first two fields are facts; the rest are hints."""

from typing import Final

from sim.bits import EVERY_RANK, only
from sim.cards import NO_CARDS, QUEEN, Pile, cards_in, distinct, minus, put
from sim.cards.plays import NOTHING, Play, Shape
from sim.cards.ranks import stronger_ranks
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.guandan.rules.plays import BOMB, FULL_HOUSE, JOKER_BOMB, TRIPLE, is_bomb

_ONE_PLAY: Final = 6  # cards


class Clues(Record):
    known: Pile  # cards that it holds
    barred: int  # cards that it does not hold, beyond those
    played_by_rank: (
        int  # cards that it has played as singles, pairs, triples, full houses and bombs of a rank
    )
    passed_on: int  # kinds on which it let an opponent's low play go
    avoided: int  # sets that it could well have played and did not: a rank's bits are single, pair, triple
    spared_bomb: int  # whether it let an opponent that was nearly out go unbombed
    plays: int
    bombs: int
    led: int  # the kind of its last lead, as a bit


@rule
def clear_clues(clues: Clues) -> None:
    put(clues.known, NO_CARDS)
    clues.barred = clues.played_by_rank = clues.passed_on = clues.avoided = clues.spared_bomb = 0
    clues.plays = clues.bombs = clues.led = 0


@hot_rule
def _as_sets(ranks: int, kind: int) -> int:
    return (ranks << min(kind, TRIPLE)) * (kind <= FULL_HOUSE)


@hot_rule
def note_play(clues: Clues, play: Play, top: Shape, level: int) -> None:
    kind, rank, _ = play.shape
    put(clues.known, minus(cards_in(clues.known), play.cards))
    clues.played_by_rank |= distinct(play.cards) * (
        (kind <= FULL_HOUSE) | (kind == BOMB) | (kind == JOKER_BOMB)
    )
    clues.plays, clues.bombs = clues.plays + 1, clues.bombs + is_bomb(kind)
    clues.led = 1 << kind if top.kind == NOTHING else clues.led
    answers = EVERY_RANK if top.kind == NOTHING else stronger_ranks(top.rank, level)
    clues.avoided |= _as_sets(answers & ~(stronger_ranks(rank, level) | only(rank)), kind)


@hot_rule
def note_refusal(clues: Clues, top: Shape, is_opponents: bool, its_cards: int, level: int) -> None:
    """Note what a pass on an opponent's play suggests. It avoids branches, since most turns come here."""
    clues.passed_on |= (is_opponents & (top.rank <= QUEEN) & (top.rank != level)) << top.kind
    clues.avoided |= _as_sets(stronger_ranks(top.rank, level), top.kind) * is_opponents
    clues.spared_bomb |= is_opponents & (not is_bomb(top.kind)) & (its_cards <= _ONE_PLAY)
