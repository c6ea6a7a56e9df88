"""The fewest plays that shed a hand (手数), exactly, under any kinds of play.

A straight flush is usually just a straight here, and `sequences` does the work. But players count with bombs
free, since a bomb takes the lead back. For that count every set of straight flushes is taken out first.
So it is, too, in a game that has straight flushes but no straights of five.
"""

from collections.abc import Sequence
from typing import Annotated, Final, NamedTuple

from sim.bits import bit_count, has_bit, lowest_bit
from sim.cards import JOKER_CARDS, Cards, Pile, cards_in, counts_of, distinct, minus, put, size_of, within
from sim.cards.dealer import MAX_PACK, Dealer, dealt_cards
from sim.compiled import Kernel, rule
from sim.compiled.records import Record, column_numbers
from sim.engine.dealt import Dealt
from sim.job import TOO_MANY_WAYS, Job, close_hand, is_running
from sim.stats.metrics import Metric, RowHeader, distribution
from variants.guandan.deals.sampled import DealRules, next_deal
from variants.guandan.deals.sequences import Search, fewest_with_sequences
from variants.guandan.deals.sets import Shedding, shedding_of
from variants.guandan.rules.params import round_rules
from variants.guandan.rules.plays import FLUSH_SIZE, flush_cards, flush_tops
from variants.guandan.rules.round import build_pack

UNCOUNTED: Final = -1
_EFFORT: Final = 30_000_000  # steps for one hand, which take some seconds


class FewestRules(NamedTuple):
    deal: DealRules
    shedding: Shedding


class FlushStep(Record):
    naturals: Pile
    wilds: int
    flushes: int  # still to try, by their top cards


class FewestWorkspace(Record):
    dealer: Dealer
    flush_steps: Annotated[list[FlushStep], MAX_PACK // FLUSH_SIZE + 1]
    search: Search


class FewestRow(Record):
    header: RowHeader
    fewest_plays: int


def fewest_rules(deal: DealRules, bombs_free: bool) -> FewestRules:
    return FewestRules(deal, shedding_of(deal.plain.play, bombs_free))


@rule
def _with_flushes(
    naturals: Cards, wilds: int, to_beat: int, shedding: Shedding, workspace: FewestWorkspace
) -> int:
    root, search = workspace.flush_steps[0], workspace.search
    put(root.naturals, naturals)
    root.wilds, root.flushes = wilds, flush_tops(distinct(naturals), wilds) if shedding.suits_matter else 0
    best, depth = fewest_with_sequences(counts_of(naturals), wilds, to_beat, shedding, search), 0
    while depth >= 0 and search.memory.effort > 0:
        step = workspace.flush_steps[depth]
        if not step.flushes:
            depth -= 1
            continue
        flush, after = step.flushes & -step.flushes, workspace.flush_steps[depth + 1]
        step.flushes ^= flush
        taken = distinct(step.naturals) & flush_cards(lowest_bit(flush))
        left = minus(cards_in(step.naturals), Cards(taken, 0))
        put(after.naturals, left)
        after.wilds = step.wilds - (FLUSH_SIZE - bit_count(taken))
        after.flushes = flush_tops(distinct(left), after.wilds) & -flush  # in one order only
        depth += 1
        counted = 0 if shedding.bombs_free else depth
        best = counted + fewest_with_sequences(counts_of(left), after.wilds, best - counted, shedding, search)
    return best


@rule
def count_plays(hand: Cards, wild: int, shedding: Shedding, workspace: FewestWorkspace) -> int:
    """Count the fewest plays, or return `UNCOUNTED` if there are too many ways to try."""
    naturals, wilds = within(hand, ~wild), size_of(within(hand, wild))
    workspace.search.memory.effort = _EFFORT
    best = _with_flushes(naturals, wilds, size_of(hand), shedding, workspace)
    # Wilds alone make no play of an odd size, but another play can then swap a natural card for one of them.
    for size in range(2, wilds + 1):
        if has_bit(shedding.odd_sizes, size) and size_of(within(naturals, ~JOKER_CARDS)) > 1:
            best = 1 + _with_flushes(naturals, wilds - size, best - 1, shedding, workspace)
    return best if workspace.search.memory.effort > 0 else UNCOUNTED


@Kernel
def measure_fewest(
    job: Job, workspace: FewestWorkspace, rules: FewestRules, rows: Sequence[FewestRow]
) -> int:
    dealer, game, seats = workspace.dealer, rules.deal.plain, rules.deal.plain.play.seats
    build_pack(dealer, game.play.decks, rules.deal.functions)
    filled = 0
    while filled + seats <= len(rows) and is_running(job):
        wild = next_deal(dealer, job, game).wild
        for seat in range(seats):
            row = rows[filled + seat]
            row.fewest_plays = count_plays(dealt_cards(dealer, seat), wild, rules.shedding, workspace)
            if row.fewest_plays == UNCOUNTED:
                job.fault = TOO_MANY_WAYS
                return filled
            close_hand(job, row.header, seat == seats - 1)
        filled += seats
    return filled


@Kernel
def evaluate_fewest(
    hands: Sequence[Dealt], workspace: FewestWorkspace, rules: FewestRules, rows: Sequence[FewestRow]
) -> int:
    for i in range(len(hands)):
        wild = round_rules(hands[i].setting, rules.deal.plain).wild
        rows[i].fewest_plays = count_plays(cards_in(hands[i].cards), wild, rules.shedding, workspace)
        if rows[i].fewest_plays == UNCOUNTED:
            return i
    return len(hands)


def fewest_metric(bombs_free: bool) -> Metric:
    c = column_numbers(FewestRow)
    name, title = (
        ("fewest_plays_bombs_free", "Fewest plays that shed a dealt hand, not counting bombs")
        if bombs_free
        else ("fewest_plays", "Fewest plays that shed a dealt hand")
    )
    return distribution(name, title, "Plays", c.fewest_plays, c.header.one, 20)
