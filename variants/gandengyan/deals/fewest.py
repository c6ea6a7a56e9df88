"""One hand as the fewest plays that shed it."""

from collections.abc import Sequence

from sim.cards import Cards, cards_in, minus, put
from sim.cards.notation import RANK_NAMES, card_names
from sim.cards.plays import shape_in
from sim.compiled.records import blank, blank_array
from sim.engine.dealt import Dealt
from variants.gandengyan.deals.plays_needed import CANNOT_SHED, PlaysNeeded, Terms, Workspace, evaluate_fewest
from variants.interactive.actions import Play


def split(hand: Cards, wild: int, terms: Terms, kinds: Sequence[str]) -> list[Play] | None:
    """Return plays in an order in which they may be led, or None if there is no way, or too many to try."""
    hands, workspace = blank_array(Dealt, 1), blank(Workspace)
    put(hands[0].cards, hand)
    hands[0].setting = wild
    if (
        not evaluate_fewest(hands, workspace, terms, blank_array(PlaysNeeded, 1))
        or workspace.fewest == CANNOT_SHED
    ):
        return None
    plays, place = [], workspace.best
    while place:  # back to the whole hand, so that any short play comes last
        after = workspace.splits[place]
        place, (kind, rank, _) = after.before, shape_in(after.declared)
        cards = minus(cards_in(workspace.splits[place].left), cards_in(after.left))
        plays.append(Play(kinds[kind], RANK_NAMES[rank], tuple(card_names(Cards(*map(int, cards))))))
    never_last = set() if terms.wild_may_end else set(card_names(Cards(wild, 0)))
    return sorted(plays, key=lambda play: never_last.isdisjoint(play.cards))
