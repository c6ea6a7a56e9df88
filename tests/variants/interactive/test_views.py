"""A view tells the truth, as the referees see it, and holds nothing hidden."""

import pickle
from collections import Counter
from random import Random

import pytest

from tests.referees.cards import DECK, base_cards
from tests.support import GAMES, REFEREES, match_options, random_options, sized
from variants import InputError, load

ACTIONS = ("pass", "discard")


def listed(name, view):
    plays = [play for play in view.legal_actions if play.kind not in ACTIONS]
    if name == "uno-guandan":
        return Counter((p.kind, p.rank, p.size, p.reverse, p.demand, p.palette is not None) for p in plays)
    shapes = [(play.kind, play.rank, play.size) for play in plays]
    # Gandengyan lists a play once for each choice of attached cards.
    return Counter(set(shapes) if name == "gandengyan" else shapes)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", range(sized(3, 5)))
def test_every_view_of_a_game_of_random_actions_agrees_with_the_referee(name, seed):
    """The views are read only after the game, so they must also have kept what they showed."""
    variant, rng, views, turns = load(name, **random_options(name, seed)), Random(seed), [], []
    game, options = variant.new_game(seed), variant.options.model_dump(mode="json")
    while not game.is_over:
        views += [game.view()] * (game.view().phase == "play")
        game.apply(rng.choice(game.legal_actions()))
    REFEREES[name].check(game.history, options, False, lambda *turn: turns.append(turn))
    for view, (at, legal) in zip(views, turns, strict=True):
        assert listed(name, view) == Counter(legal)
        assert (sorted(view.hand), view.to_beat) == (sorted(at["hand"]), at["to_beat"])
        assert (view.level, view.demand) == (at.get("level"), at.get("demand"))
        assert sorted(view.banned) == at.get("banned", [])
        may_pass = at["to_beat"] or not legal or (at.get("banned") and options["yield_when"] == "any_pass")
        may_pass = may_pass and not (legal and options.get("must_beat"))
        others = {str(action) for action in view.legal_actions if action.kind in ACTIONS}
        if base_cards(view.hand):
            assert others == ({"pass"} if may_pass else set())
        else:
            assert others == {f"discard {card}" for card in view.hand}


@pytest.mark.parametrize("name", GAMES)
def test_all_seats_see_the_same_public_facts_throughout_a_match(name):
    variant, rng = load(name, **match_options(name, 2)), Random(1)
    game, seats, rounds = variant.new_game(match=True), range(len(variant.sides())), 0
    deck = set(DECK) - set(getattr(variant.options, "leave_out", ()))
    while not game.is_over and rounds < 3:
        views = [game.view(seat) for seat in seats]
        if rng.random() < 0.2:
            history = game.history
            deals = [place for place, event in enumerate(history) if event["event"] == "deal"]
            public = [event for event in history[deals[-1] + 1 :] if event["event"] != "draw"]
            if views[0].phase in ("tribute", "return") and public and public[-1]["event"] == views[0].phase:
                public.pop()  # The first of two payments or returns lies face down.
            plays, rounds = [event for event in public if event["event"] == "play"], len(deals)
            results = [event for event in history if event["event"] == "result"]
            if name == "gandengyan":
                standings = tuple(sum(result["scores"][seat] for result in results) for seat in seats)
            else:
                standings = tuple(results[-1]["levels"] if results else [variant.options.start_level] * 2) * 2
            for seat, view in enumerate(views):
                assert (view.seat, view.round_number, view.standings) == (seat, rounds - 1, standings)
                assert view.history == public
                assert sorted(view.played) == sorted(card for play in plays for card in play["cards"])
                assert view.direction == (-1) ** sum("reverse" in play for play in plays)
                assert view.maker == (plays[-1]["seat"] if view.to_beat else None)
                assert bool(view.legal_actions) == (seat == game.seat)
                assert view.partner == (None if name == "gandengyan" else seat ^ 2)
                if view.phase in ("play", "ban"):
                    assert view.sizes == tuple(len(other.hand) for other in views)
            held = sum(len(base_cards(view.hand)) for view in views) + views[0].stock_size
            assert held + len(views[0].played) == len(deck) * variant.options.decks
        game.apply(game.suggest("greedy"))
    assert rounds > 1


@pytest.mark.parametrize("name", ["guandan", "uno-guandan ban_timing=after_own_turn", "gandengyan-classic"])
def test_a_view_is_the_same_to_the_byte_whatever_is_hidden(name):
    views, hidden, hand = set(), set(), load(name).new_game().view(0).hand
    for seed in range(6):
        game = load(name).new_game(seed, hands=[hand])
        before = game.view(0)
        game.apply(before.legal_actions[0])
        views.add(pickle.dumps((before, game.view(0))))
        hidden.add(game.view(1).hand)
    assert (len(views), len(hidden)) == (1, 6)


def test_there_is_no_view_of_a_seat_that_is_not_there():
    with pytest.raises(InputError, match="from 0 to 2"):
        load("gandengyan", seats=3).new_game().view(3)


@pytest.mark.parametrize("name", GAMES)
def test_the_seat_that_is_next_to_play_takes_the_next_turn(name):
    game, rng, others = load(name).new_game(3, match=True), Random(3), 0
    promised = []
    while not game.is_over and (view := game.view()).round_number < 2:
        if view.phase == "ban":
            promised.append(view.next_to_play)
            others += view.next_to_play != view.seat
        elif view.phase == "play":
            assert {view.next_to_play, game.view(0).next_to_play, *promised} == {game.seat}
            promised.clear()
        else:
            assert view.next_to_play is None
        game.apply(rng.choice(view.legal_actions))
    assert bool(others) == (name == "uno-guandan")


@pytest.mark.parametrize("name", ["guandan", "uno-guandan-plus", "gandengyan"])
def test_a_seats_history_is_decoded_once_and_an_old_view_keeps_its_own(name, monkeypatch):
    variant, rng, views, decoded = load(name), Random(1), [], []
    game, real = variant.new_game(), type(variant.stepping).public_events
    with monkeypatch.context() as patch:
        patch.setattr(
            type(variant.stepping), "public_events", lambda *given: decoded.extend(given[1]) or real(*given)
        )
        while not game.is_over:
            views.append((view := game.view(0), view.history))
            view.history.clear()
            count = len(decoded)
            game.apply(rng.choice(game.legal_actions()))
    hidden = ("deal", "draw") if name == "gandengyan" else ("deal",)
    public = [event for event in game.history if event["event"] not in hidden]
    assert count < 2 * len(public)  # Attached cards are logged apart from their play.
    assert len(views[-1][1]) > len(public) - 4
    for view, history in reversed(views):
        assert view.history == history == public[: len(history)]
