"""Every choice of cards for a play, against the referees' own lists."""

from itertools import combinations, product
from random import Random

import pytest

from tests.referees.cards import Play as Declared
from tests.referees.gandengyan import plays as gandengyan
from tests.referees.guandan import plays as guandan
from tests.referees.transcript import Foul
from tests.referees.uno_guandan import plays as uno
from tests.support import GAMES, REFEREES, played_out, random_options, sized
from variants import IllegalMove, load

COLOURS = ("red", "yellow", "blue", "black")


def of_gandengyan(play, action, at, options):
    return {
        (cards, None)
        for cards in combinations(sorted(at["hand"]), play.size)
        if gandengyan.why_illegal(cards, play, at, options) is None
    }


def of_guandan(play, action, at, options):
    wild = guandan.wild_card(at["level"], options)
    return {(cards, None) for cards in guandan.card_choices(at["hand"], play, wild, options)}


def of_uno(play, action, at, options):
    wild, found = guandan.wild_card(at["level"], options), set()
    for cards in guandan.choices_by_rank(at["hand"], play, wild, options):
        for palette in product(cards, COLOURS) if action.palette else [None]:
            try:
                colours = uno.colours_shown(cards, play, palette, wild, options)
            except Foul:
                continue
            if uno.obeys(colours, at["banned"], at["demand"]) and (
                not action.reverse or action.demand in uno.demands_open(action.reverse, colours, options)
            ):
                found.add((cards, palette))
    return found


EXPECTED = {"guandan": of_guandan, "uno-guandan": of_uno, "gandengyan": of_gandengyan}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_the_choices_are_the_referees_and_asking_changes_nothing(name):
    kinds, most = set(), 0
    # These have every kind, and hands that are long enough to make them.
    usual = load("gandengyan-classic", hand_size=12) if name == "gandengyan" else load(name)
    for seed in range(sized(7, 40) if name == "gandengyan" else sized(3, 6)):
        variant, rng = load(name, **random_options(name, seed)) if seed % 2 else usual, Random(seed)
        game, control, asked, turns = variant.new_game(seed), variant.new_game(seed), [], []
        while not game.is_over:
            view, move = game.view(), game.suggest("greedy")
            if view.phase == "play":
                plays = [action for action in view.legal_actions if action.rank]
                one_of_each = {action.kind: action for action in rng.sample(plays, len(plays))}
                every = list(view.all_actions())
                assert every == list(
                    dict.fromkeys(c for a in view.legal_actions for c in view.card_choices(a))
                )
                asked.append({action: view.card_choices(action) for action in one_of_each.values()})
            game.apply(move)
        assert game.history == played_out(control)
        options = variant.options.model_dump(mode="json")
        REFEREES[name].check(game.history, options, False, lambda at, _, turns=turns: turns.append(at))
        for choices_of, at in zip(asked, turns, strict=True):
            for action, choices in choices_of.items():
                play = Declared(action.kind, action.rank, action.size)
                found = [(tuple(sorted(choice.cards)), choice.palette) for choice in choices]
                assert sorted(found) == sorted(EXPECTED[name](play, action, at, options)), action
                assert action in choices
                assert {(c.kind, c.rank, c.reverse, c.demand) for c in choices} == {
                    (action.kind, action.rank, action.reverse, action.demand)
                }
                kinds.add(action.kind)
                most = max(most, len(choices))
    assert kinds >= set(load(name).kind_names) - {"joker_bomb"}
    assert most > 5


@pytest.mark.parametrize(
    ("name", "hand", "move", "expected"),
    [
        ("guandan", "S9 S9 D9 H2", "99", ["D9 S9", "S9 S9", "D9 H2", "H2 S9"]),
        (
            "guandan",
            "JOKER_S JOKER_S JOKER_B JOKER_B H2",
            "大王 大王 小王 小王",
            ["JOKER_B JOKER_B JOKER_S JOKER_S"],
        ),
        ("gandengyan-classic", "JOKER_S JOKER_B S3", "大王 小王", ["JOKER_B JOKER_S"]),
    ],
)
def test_choices_worked_out_by_hand(name, hand, move, expected):
    variant = load(name, level="2") if name == "guandan" else load(name)
    choices = variant.new_game(hands=[hand, 5, 5, 5]).view().card_choices(move)
    assert sorted(" ".join(sorted(choice.cards)) for choice in choices) == sorted(expected)
    wilds = [choice.cards.count("H2") for choice in choices]
    assert wilds == sorted(wilds)


def test_a_pass_is_its_own_choice_and_an_illegal_move_has_none():
    view = load("guandan").new_game(hands=["S3 S9", 5, 5, 5], to_beat="D8").view()
    assert [str(choice) for choice in view.card_choices("pass")] == ["pass"]
    with pytest.raises(IllegalMove, match="may not play S3"):
        view.card_choices("S3")
