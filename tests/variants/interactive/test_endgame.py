"""The endgame solver, against known answers and plain solvers that try everything."""

import copy
from itertools import combinations
from random import Random

import pytest

from sim.cards.notation import card_name
from sim.errors import IllegalMove
from tests.referees.cards import Play
from tests.referees.guandan.plays import card_choices
from tests.referees.guandan.round import Round
from tests.support import sized
from variants import PASS, load
from variants.interactive import endgame

pytestmark = pytest.mark.slow


def solved(game):
    assert endgame.is_solvable(game)
    return endgame.solve(game, game.legal_actions()[0])


def dealt(variant, seed, sizes, ranks):
    """Hands from few ranks, so that they have sets, sequences and wilds."""
    names = [card_name(card, variant.function_cards) for card, n in variant.deck().items() for _ in range(n)]
    cards = iter(Random(seed).sample([name for name in names if name[1:] in ranks], sum(sizes)))
    return [[next(cards) for _ in range(size)] for size in sizes]


def referees_value(game, known):
    """The levels that seat 0 wins, by the referee's rules."""
    if game.over():
        result = game.result()
        return (5 - int(result["finish"][-1])) * (1 - 2 * result["winner"])
    key = repr((list(map(sorted, game.hands)), game.seat, game.table, game.maker, game.passed, game.order))
    if key not in known:
        events = [{"event": "pass"}] * bool(game.table) + [
            {"event": "play", "kind": play[0], "rank": play[1], "cards": cards}
            for play in game.legal()
            for cards in card_choices(game.hands[game.seat], Play(*play), game.wild, game.options)
        ]
        values = []
        for event in events:
            after = copy.copy(game)
            after.hands, after.order, after.passed = (
                list(map(list, game.hands)),
                [*game.order],
                {*game.passed},
            )
            after.take_turn(event)
            values.append(referees_value(after, known))
        known[key] = min(values) if game.seat % 2 else max(values)
    return known[key]


def plain_value(game, side):
    """The side's total score, by offering every part of each hand to the game."""
    if game.is_over:
        result = game.result
        if "scores" in result:
            return sum(result["scores"][seat] for seat in side) / len(side)
        return (5 - int(result["finish"][-1])) * (1 if result["winner"] in side else -1)
    hand, values = game.view().hand, []
    moves = [PASS] * (PASS in game.legal_actions())
    for cards in {part for size in range(len(hand)) for part in combinations(hand, size + 1)}:
        try:
            moves += game.readings(cards)
        except IllegalMove:
            continue
    for move in moves:
        (after := game.copy()).apply(move)
        values.append(plain_value(after, side))
    return max(values) if game.seat in side else min(values)


@pytest.mark.parametrize(
    ("hands", "position", "values"),
    [
        ("6 7 JJ / 66 88 9 JJ / out / 7", {}, [2, 2, 2, 1]),
        ("66 88 9 JJ / 99 / 7 / 6 7 JJ QQ K A", {"to_beat": "8", "maker": 1}, [-3, -3, -3]),
    ],
)
def test_positions_with_known_answers(hands, position, values):
    assert (
        list(solved(load("guandan").new_game(hands=hands.split("/"), **position)).values.values()) == values
    )


@pytest.mark.parametrize("seed", range(sized(4, 60)))
def test_guandan_agrees_with_a_plain_solver_on_the_referees_rules(seed):
    variant = load("guandan", level="5")
    hands = dealt(variant, seed, [5, 2, 1, 1] if seed % 2 else [3, 2, 2, 2], "34567")
    hands[0][0] = "H5" if sum(hand.count("H5") for hand in hands) < 2 else hands[0][0]
    solution, referee = (
        solved(variant.new_game(hands=hands)),
        Round(hands, "5", 0, variant.options.model_dump()),
    )
    assert max(solution.values.values()) == referees_value(referee, {})
    for event in solution.line[:-1]:
        referee.take_turn(event)
    assert max(solution.values.values()) == referees_value(referee, {}), "The line must reach the value."


def test_other_cards_than_the_listed_ones_are_tried():
    """The listed full house takes the 3s, but only those make a tube that goes out at once."""
    game = load("guandan").new_game(hands=["999 33 44 55 JJ", "QQ", "out", "KK"], to_beat="88877", maker=3)
    values = {" ".join(card[1:] for card in move.cards): value for move, value in solved(game).values.items()}
    assert (values["9 9 9 J J"], values["3 3 9 9 9"]) == (3, 1)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("rules", "sizes"), [("doudizhu", [2, 2, 1]), ("gandengyan-classic seats=2", [3, 3])]
)
def test_other_games_agree_with_a_plain_solver(rules, sizes, seed):
    variant = load(rules)
    game = variant.new_game(hands=dealt(variant, seed, sizes, "3452"), turn=seed % 2, stock=0)
    side = [seat for seat, side in enumerate(variant.sides()) if side == seed % 2]
    assert max(solved(game).values.values()) == plain_value(game, side)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(6))
def test_function_cards_agree_with_a_plain_solver(seed):
    variant = load("uno-guandan")
    hands = dealt(variant, seed, [2, 2, 1, 1], "345")
    hands[seed % 2].append(["BAN_RED", "REVERSE_BLUE", "PALETTE"][seed % 3])
    game = variant.new_game(hands=hands, banned="yellow:2")
    side = [game.seat % 2, game.seat % 2 + 2]
    assert max(solved(game).values.values()) == plain_value(game, side)


@pytest.mark.parametrize(
    ("rules", "position"), [("gandengyan", {"stock": 0}), ("gandengyan seats=2", {"stock": 3})]
)
def test_more_sides_or_a_stock_cannot_be_solved(rules, position):
    assert not endgame.is_solvable(load(rules).new_game(hands=["3 4", "5"], **position))
