"""How the planner scores a move where any higher play answers, and the first hand to be shed wins a race.

A hand is worth its plan: few plays, and plays that win the lead. `teamwork` serves every game with partners.
"""

from sim.bits import bit_count, cards_of_ranks, has_bit, ranks_among
from sim.cards import Cards, distinct, size_of
from sim.cards.plays import NOTHING, Shape, shape_in
from sim.compiled import hot_rule, rule
from sim.players.probability import SURE, survival, times
from variants.gandengyan.players.control import hazard_of
from variants.gandengyan.players.greedy import loose_cards
from variants.gandengyan.players.plan import PLAY_COST, Plan, hazard_of_plan, make_plan
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.decks import without
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import BOTH_JOKERS, PAIR, answering, count_among, natural_counts
from variants.gandengyan.rules.round import PublicState, is_partners_play, seat_after, team_of


@hot_rule
def bombs_in(kept: Cards) -> int:
    """Count the bombs among the cards that are not loose."""
    if not distinct(kept):
        return 0
    return bit_count(ranks_among(distinct(kept) & ~BOTH_JOKERS)) + count_among(kept, BOTH_JOKERS) // 2


@rule
def _chance_to_go_out(shape: Shape, cards: int, unseen: Cards, wild: int, rules: Rules) -> int:
    """Return the rough chance that a hand of so many unseen cards is an answer to a single or a pair."""
    if shape.kind > PAIR or shape.size != cards:
        return 0
    answers = cards_of_ranks(answering(shape.kind, shape.size, shape, rules)) & ~wild
    return count_among(unseen, answers) * SURE // (size_of(unseen) * cards)


@rule
def teamwork(shape: Shape, unseen: Cards, table: PublicState, rules: Rules, weights: Weights) -> int:
    """Score a play for letting a partner go out, and against overtaking one."""
    team, seat, share = team_of(table, table.seat, rules), table.seat, SURE
    score = -weights.overtake if is_partners_play(table, rules) else 0
    for _ in range(rules.seats - 1):
        seat = seat_after(seat, rules)
        if has_bit(team, seat):
            chance = _chance_to_go_out(shape, table.sizes[seat], unseen, table.wild, rules)
            score += times(times(weights.feed, chance), share)
        else:
            share = SURE // 3  # A rival who comes between may raise the play.
    return score


@rule
def _peril(shape: Shape, movers: int, unseen: Cards, table: PublicState, rules: Rules) -> int:
    """Return the chance that a rival among these seats goes out on a play."""
    chance, rivals = 0, movers & ~team_of(table, table.seat, rules)
    for seat in range(rules.seats):
        if has_bit(rivals, seat):
            chance += _chance_to_go_out(shape, table.sizes[seat], unseen, table.wild, rules)
    return min(chance, SURE)


@rule
def _worth_of_passing(plan: Plan, unseen: Cards, table: PublicState, rules: Rules, weights: Weights) -> int:
    top, waiting = shape_in(table.top), ~(table.passed | 1 << table.maker)
    score = -times(weights.peril, _peril(top, waiting, unseen, table, rules))
    urgency = weights.nearly_out // (table.sizes[table.maker] + 1)
    if not is_partners_play(table, rules):
        return score - urgency
    holds = survival(hazard_of(top, plan.control, rules)) if has_bit(waiting, table.dealer) else SURE
    return score + times(weights.race_lead + urgency, holds)


@rule
def score_move(
    shape: Shape, left: Cards, plan: Plan, unseen: Cards, table: PublicState, rules: Rules, weights: Weights
) -> tuple[int, int]:
    """Score a play or a pass that leaves some cards, and return the plays that those need too."""
    wild, loose = table.wild, loose_cards(left, table.wild, rules)
    bombs = bombs_in(without(left, loose))
    make_plan(plan, natural_counts(loose, wild), count_among(loose, wild), rules)
    score = plan.worth - PLAY_COST * plan.length + weights.race_bomb * bombs + weights.race_wild * plan.wilds
    if not rules.pays_stake:
        score -= weights.card * size_of(left)
    if distinct(left) & wild and plan.length + bombs + rules.wild_in_last_play <= 1:
        score -= weights.stranded
    if shape.kind == NOTHING:
        return score + _worth_of_passing(plan, unseen, table, rules, weights), plan.length + bombs
    hazard = hazard_of(shape, plan.control, rules)
    score += weights.tempo + times(weights.race_lead, survival(hazard))
    score += times(weights.run_out, survival(hazard + hazard_of_plan(plan, bombs > 0, rules)))
    return score - times(weights.peril, _peril(shape, -1, unseen, table, rules)), plan.length + bombs
