"""The two cards of a double tribute are shown together, and so are the two returns."""

import pickle
from collections import Counter
from functools import partial
from itertools import count, islice

import pytest

from experiments import simulate
from tests.support import short_matches, sized, transcript

pytestmark = pytest.mark.slow

GAMES = ("guandan", "uno-guandan")


def looks_likely(variant, phase, seed):
    """A transcript tells most matches that are of no use sooner than playing them a step at a time does."""
    events = transcript(variant, "greedy", 0, seed, matches=True)
    finish = next(event["finish"] for event in events if event["event"] == "result")
    if finish != "1-2" or not (paid := gifts(events, "tribute")):
        return False
    hand = gifts(events, "deal")[1]["hands"][paid[0]["seat"]]
    return phase == "return" or len({card for card in hand if card[1:] == paid[0]["card"][1:]}) > 1


def first_of_two(name, phase):
    """Matches, each stopped where the first of two seats has a choice of cards to pay or to return."""
    variant = short_matches(name)
    for seed in filter(partial(looks_likely, variant, phase), count()):
        game = variant.new_game(seed, match=True)
        while not game.is_over and game.view().phase != phase:
            game.apply(game.suggest("greedy"))
        results = [event for event in game.history if event["event"] == "result"]
        if not game.is_over and results[-1]["finish"] == "1-2" and len(game.legal_actions()) > 1:
            yield game


def gifts(events, phase):
    return [event for event in events if event["event"] == phase]


@pytest.mark.parametrize("phase", ["tribute", "return"])
@pytest.mark.parametrize("name", GAMES)
def test_nothing_that_a_seat_is_shown_depends_on_the_first_card(name, phase):
    for game in islice(first_of_two(name, phase), sized(2, 3)):
        shown = set()
        for action in game.legal_actions():
            twin = game.copy()
            twin.apply(action)
            assert (twin.seat, twin.view().phase) == (game.seat ^ 2, phase)
            assert gifts(twin.view().history, phase) == []
            assert twin.history[-1]["card"] == action.cards[0]
            advice = [str(twin.suggest(player)) for player in ("random", "greedy", "planner", "search")]
            shown.add((*(pickle.dumps(twin.view(seat)) for seat in range(4)), *advice))
        assert len(shown) == 1


@pytest.mark.parametrize("phase", ["tribute", "return"])
@pytest.mark.parametrize("name", GAMES)
def test_both_cards_are_shown_and_change_hands_once_the_second_is_chosen(name, phase):
    game = next(first_of_two(name, phase))
    hands, chosen = [Counter(game.view(seat).hand) for seat in range(4)], []
    for _ in range(2):
        action = game.legal_actions()[-1]
        chosen.append((game.seat, *action.cards))
        game.apply(action)
    shown = gifts(game.view().history, phase)
    assert [(event["seat"], event["card"]) for event in shown] == chosen
    for event in shown:
        hands[event["seat"]][event["card"]] -= 1
        hands[event["to"]][event["card"]] += 1
    assert [Counter(game.view(seat).hand) for seat in range(4)] == hands


@pytest.mark.parametrize("name", GAMES)
def test_a_bot_is_not_shown_the_first_card(name):
    seen = Counter()

    class Progress:
        def choose(self, view):
            if view.phase in ("tribute", "return"):
                seen[view.phase, *(event["event"] for event in view.history)] += 1
            return max(view.legal_actions, key=lambda action: action.size)

    simulate(short_matches(name), matches=6, players=Progress, jobs=1)
    assert seen["return", "tribute", "tribute"] > 0
    assert set(seen) <= {("tribute",), ("return", "tribute"), ("return", "tribute", "tribute")}
