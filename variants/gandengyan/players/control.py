"""The odds that a play is beaten where any higher one answers, judged by its shape and the unseen cards."""

from typing import Annotated, Final

from sim.bits import bit_count, count_at, has_bit, only
from sim.cards import ACE, BIG_JOKER, SMALL_JOKER, SUITS, THREE, TWO, Cards, size_of
from sim.cards.kinds import Pattern, length_at, pattern_of, size_at
from sim.cards.plays import Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.probability import NAT, SURE, survival, times
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.decks import MOST_DECKS, decks_of
from variants.gandengyan.rules.params import NEVER, Rules
from variants.gandengyan.rules.plays import count_among, is_bomb, natural_counts, wild_ranks
from variants.gandengyan.rules.round import PublicState, every_seat, team_of

_MOST_EACH: Final = 4
_ORDER: Final = (BIG_JOKER, SMALL_JOKER, TWO, *range(ACE, TWO, -1))  # strongest first
_THREAT: Final = 44  # the hazard by which each higher play that rivals hold lessens a play's worth


class Alike(Record):
    """So many cards of one rank."""

    held: int  # the chance that a given rival has them
    hazard: int  # that some rival can beat them
    worth: int  # as a means of following, and of winning the lead


class OfRank(Record):
    alike: Annotated[list[Alike], _MOST_EACH + 1]  # by their number


class Tails(Record):
    """For each number, the chance that a given rival has that many or more of some unseen cards."""

    at_least: Annotated[list[int], _MOST_EACH + 1]


class Control(Record):
    """What a seat's plays are worth. While this is all zero, one play is as good as another."""

    rivals: int
    most_cards: int  # that a rival holds
    run_worth: int  # of a sequence that cannot be beaten
    ranks: Annotated[list[OfRank], BIG_JOKER + 1]
    tails: Annotated[list[Tails], SUITS * MOST_DECKS + 1]  # by the number of unseen cards


@hot_rule
def _hazard(chance: int) -> int:
    return NAT * chance // (SURE - chance * 7 // 8)


@rule
def _fill_tails(control: Control, chance: int, copies: int) -> None:
    control.tails[0].at_least[0] = SURE
    for cards in range(1, copies + 1):
        fewer, these = control.tails[cards - 1].at_least, control.tails[cards].at_least
        these[0] = SURE
        for each in range(1, _MOST_EACH + 1):
            these[each] = fewer[each] + times(fewer[each - 1] - fewer[each], chance)


@rule
def survey(control: Control, unseen: Cards, table: PublicState, rules: Rules, weights: Weights) -> None:
    """Work out the control for the seat that is to move. Each unseen card may be anywhere."""
    rivals, held, total = every_seat(rules) & ~team_of(table, table.seat, rules), 0, size_of(unseen)
    control.rivals, control.most_cards, control.run_worth = bit_count(rivals), 0, weights.long_control
    for seat in range(rules.seats):
        cards = table.sizes[seat] * has_bit(rivals, seat)
        held, control.most_cards = held + cards, max(control.most_cards, cards)
    chance, counts = held * SURE // (total * control.rivals), natural_counts(unseen, table.wild)
    _fill_tails(control, chance, SUITS * decks_of(rules))
    has_wild = min(SURE, count_among(unseen, table.wild) * chance)
    for each in range(1, _MOST_EACH + 1):
        threat = hazard = higher = 0
        helped = wild_ranks(rules) if each > 1 or rules.wild_single != NEVER else 0
        worth, height = (weights.control, weights.height) if each <= 2 else (weights.long_control, 0)
        for rank in _ORDER:
            own, cards = control.ranks[rank].alike[each], count_at(counts, rank)
            own.hazard = hazard * (control.most_cards >= each)
            own.worth = times(worth, survival(times(_THREAT, threat))) + height * (total - higher) // total
            tails = control.tails[cards].at_least
            own.held = tails[each] + times(tails[each - 1] - tails[each], has_wild) * (
                helped & only(rank) != 0
            )
            somebody = min(SURE, control.rivals * own.held)
            threat += control.rivals * chance * cards if each == 1 else somebody
            hazard, higher = hazard + _hazard(somebody), higher + cards


@rule
def body_hazard(control: Control, pattern: Pattern, length: int, top: int) -> int:
    """Return the hazard that a rival has a higher play of this row and length."""
    if size_at(pattern, length) > control.most_cards:
        return 0
    if length == 1:
        return control.ranks[top].alike[pattern.each].hazard
    hazard = 0
    for higher in range(max(top + 1, THREE + length - 1), ACE + 1):
        chance = SURE * control.rivals
        for rank in range(higher - length + 1, higher + 1):
            chance = times(chance, control.ranks[rank].alike[pattern.each].held)
        hazard += _hazard(min(chance, SURE))
    return hazard


@hot_rule
def body_worth(control: Control, pattern: Pattern, length: int, top: int) -> int:
    if length == 1:
        return control.ranks[top].alike[pattern.each].worth
    return times(control.run_worth, survival(body_hazard(control, pattern, length, top)))


@rule
def hazard_of(shape: Shape, control: Control, rules: Rules) -> int:
    """Return the hazard that a play is answered in kind. Bombs and short last plays never are."""
    if is_bomb(shape.kind):
        return 0
    pattern = pattern_of(rules.kinds, shape.kind)
    length = length_at(pattern, shape.size)
    return body_hazard(control, pattern, length, shape.rank) if length else 0
