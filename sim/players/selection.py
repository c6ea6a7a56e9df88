"""Which cards to take for a play whose ranks are decided: natural cards first, and wilds for the rest."""

from sim.bits import cards_of_ranks, count_at, lowest_rank, only
from sim.cards import NO_CARDS, SMALL_JOKER, Cards, lowest_cards, plus, size_of, within
from sim.compiled import hot_rule
from sim.minds import first_cards


@hot_rule
def gather_set(pool: Cards, rank: int, size: int, wild: int, suit_order: int) -> Cards:
    """As `gather`, for cards of one rank."""
    naturals = within(pool, cards_of_ranks(only(rank)) & ~wild)
    missing = size - size_of(naturals)
    if missing <= 0:
        return first_cards(naturals, rank, size, suit_order) if missing else naturals
    return _with_wilds(naturals, missing, pool, wild) if rank < SMALL_JOKER else NO_CARDS


@hot_rule
def _with_wilds(naturals: Cards, missing: int, pool: Cards, wild: int) -> Cards:
    wilds = lowest_cards(pool, wild, missing)
    return plus(naturals, wilds) if size_of(wilds) == missing else NO_CARDS


@hot_rule
def gather(pool: Cards, needs: int, wild: int, suit_order: int) -> Cards:
    """Return cards from the pool that meet the needs, or no cards if it cannot meet them."""
    taken, missing = NO_CARDS, 0
    while needs:
        rank = lowest_rank(needs)
        need, of_rank = count_at(needs, rank), cards_of_ranks(only(rank))
        naturals = within(pool, of_rank & ~wild)
        held = size_of(naturals)
        if held > need:
            naturals = first_cards(naturals, rank, need, suit_order)
        elif held < need:
            if rank >= SMALL_JOKER:
                return NO_CARDS
            missing += need - held
        taken = Cards(taken.ones | naturals.ones, taken.twos | naturals.twos)
        needs &= ~of_rank
    return _with_wilds(taken, missing, pool, wild) if missing else taken
