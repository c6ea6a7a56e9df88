"""Any legal move is accepted. An illegal one says why, and changes nothing."""

from collections import Counter
from dataclasses import replace
from itertools import chain, takewhile
from random import Random

import pytest

from tests.referees.cards import Play as Shape
from tests.referees.cards import base_cards, rank_of
from tests.referees.gandengyan import plays as gandengyan_plays
from tests.referees.guandan import plays as guandan_plays
from tests.referees.guandan.tribute import payable, returnable
from tests.referees.transcript import Foul
from tests.referees.uno_guandan import plays as uno_plays
from tests.support import GAMES, REFEREES, random_options, sized
from variants import IllegalMove, Play, load


def is_legal(name, play, view, deal, options):
    """By the referees."""
    shape, cards = Shape(play.kind, play.rank, play.size), list(play.cards)
    if name == "gandengyan":
        at = {"hand": view.hand, "wild_rank": deal["wild_rank"], "to_beat": view.to_beat}
        return gandengyan_plays.why_illegal(cards, shape, at, options) is None
    wild = guandan_plays.wild_card(deal["level"], options)
    if not guandan_plays.beats(shape, view.to_beat, deal["level"], options):
        return False
    if name == "guandan":
        return guandan_plays.makes(cards, shape, wild, options)
    try:
        colours = uno_plays.colours_shown(cards, shape, play.palette, wild, options)
    except Foul:
        return False
    return (
        uno_plays.obeys(colours, view.banned, view.demand)
        and (not (play.reverse or play.palette) or uno_plays.may_bundle(shape, options))
        and (not play.reverse or play.demand in uno_plays.demands_open(play.reverse, colours, options))
    )


def altered(play, view, rng):
    """A listed play with some of its cards and attachments changed for others of the hand."""
    cards = list(play.cards)
    for _ in range(rng.randint(1, 2)):
        place, spare = (
            rng.randrange(len(cards)),
            list((Counter(base_cards(view.hand)) - Counter(cards)).elements()),
        )
        alike = [card for card in spare if rank_of(card) == rank_of(cards[place]) or card in view.wilds]
        cards[place] = rng.choice((alike if rng.random() < 0.8 else spare) or [cards[place]])
    reverse = rng.choice([None, *(card for card in view.hand if card in uno_plays.REVERSES)])
    demand = reverse and rng.choice([uno_plays.REVERSES[reverse], rng.choice(uno_plays.COLOURS)])
    palette = (
        rng.choice([None, (rng.choice(cards), rng.choice(uno_plays.COLOURS))])
        if "PALETTE" in view.hand
        else None
    )
    return replace(play, cards=tuple(cards), reverse=reverse, demand=demand, palette=palette)


def seen(game):
    views = [game.view(seat) for seat in range(len(game.variant.sides()))]
    return game.seat, game.history, [(v.hand, v.phase, v.to_beat, v.banned, v.legal_actions) for v in views]


def refusal(game, move, **declared):
    before, suggested = seen(game), game.suggest("random")
    with pytest.raises(IllegalMove) as refused:
        game.apply(move, **declared)
    assert (seen(game), game.suggest("random")) == (before, suggested)
    return str(refused.value)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "games"), [("guandan", 4), ("uno-guandan", 6), ("gandengyan", 10)])
def test_a_choice_of_cards_is_accepted_just_when_the_referee_accepts_it(name, games):
    rng, outcomes = Random(name), Counter()
    for seed in range(sized(games, 2 * games)):
        variant = load(name, **random_options(name, seed))
        game, options = variant.new_game(seed), variant.options.model_dump(mode="json")
        deal, spotless = game.history[0], game.copy()
        while not game.is_over:
            view = game.view()
            plays = [action for action in view.legal_actions if action.rank]
            move = rng.choice(view.legal_actions)
            for play in (altered(rng.choice(plays), view, rng) for _ in range(3 * bool(plays))):
                if is_legal(name, play, view, deal, options):
                    move = play
                else:
                    outcomes["refused"] += 1
                    with pytest.raises(IllegalMove, match=r"\w+ \w+ .*\.$"):
                        game.apply(play)
            if move.rank:
                outcomes["unlisted"] += sorted(move.cards) not in [sorted(play.cards) for play in plays]
                declared = {
                    key: getattr(move, key) for key in ("kind", "rank", "reverse", "demand", "palette")
                }
                game.apply(" ".join(move.cards), **declared)
                gone = Counter(view.hand) - Counter(game.view(view.seat).hand)
                if twins := Counter(move.cards) - gone:  # With two decks, the seat may have drawn them since.
                    since = takewhile(lambda event: event["event"] != "play", reversed(game.history))
                    draws = (e["cards"] for e in since if e["event"] == "draw" and e["seat"] == view.seat)
                    assert twins <= Counter(chain(*draws))
            else:
                game.apply(move)
            spotless.apply(move)
        assert game.history == spotless.history
        REFEREES[name].check(game.history, options, False)
    assert min(outcomes["refused"], outcomes["unlisted"]) > 30


GUANDAN = "S34567 D3 C3 D9 C9 H2"
UNO = "S9 H9 D9 CK REVERSE_RED PALETTE"


def position(name, hand, **given):
    return load(name).new_game(hands=[hand, "C4 DA", "C5 SA", "C6 CA"], **given)


@pytest.mark.parametrize(
    ("name", "hand", "given", "move", "declared", "reason"),
    [
        ("guandan", GUANDAN, {}, "pass", {}, "may not pass"),
        ("guandan", GUANDAN, {}, "SK", {}, "SK"),
        ("guandan", GUANDAN, {}, "S3 S3", {}, "2 of S3"),
        ("guandan", GUANDAN, {}, "S3 S4", {}, "not a play"),
        ("guandan", GUANDAN, {}, "X3", {}, "'X3'"),
        ("guandan", GUANDAN, {}, 7, {}, "not 7"),
        ("guandan", GUANDAN, {}, "D9 C9", {"rank": "K"}, "pair 9"),
        ("guandan", GUANDAN, {}, "D9 C9", {"kind": "pear"}, "Did you mean 'pair'"),
        ("guandan", GUANDAN, {}, "D3 C3 D9 C9 H2", {}, "full_house 3 or full_house 9"),
        ("guandan", GUANDAN, {}, "S3", {"reverse": "REVERSE_RED"}, "REVERSE_RED"),
        ("guandan", GUANDAN, {}, "S3", {"reverse": "D3"}, "not 'D3'"),
        ("guandan", GUANDAN, {}, Play("give", "", ("S3",)), {}, "must now choose one of: single"),
        ("guandan", GUANDAN, {}, Play("bomb", "A", ("S3",)), {}, "no bomb A"),
        (
            "guandan",
            GUANDAN,
            {"to_beat": "SK HK"},
            "D9 C9",
            {},
            "Only a higher pair or a bomb can follow a pair of rank K.",
        ),
        (
            "guandan",
            GUANDAN,
            {"to_beat": "S8"},
            "D9 C9",
            {},
            "Only a higher single or a bomb can follow an 8.",
        ),
        ("guandan", GUANDAN, {"to_beat": "S2"}, "D9", {}, "The level, 2, ranks above A."),
        ("guandan-club", GUANDAN, {"to_beat": "KKK88"}, "D9", {}, "higher full_house, any plate or a bomb"),
        ("guandan", "S9 D9 C9 H9", {"to_beat": "C34567"}, "9999", {}, "beats bombs of up to 5 cards"),
        ("uno-guandan cards.ban.timing=as_turn", "S9 BAN_RED", {}, "BAN_RED", {}, "never on a lead"),
        ("uno-guandan", UNO, {"banned": "red"}, "S9 H9", {}, "red, which is banned"),
        ("uno-guandan", UNO, {"to_beat": "S3", "demand": "blue"}, "S9", {}, "must show blue"),
        ("uno-guandan", UNO, {}, "REVERSE_RED", {}, "attached to a play"),
        ("uno-guandan", UNO, {}, "S9 PALETTE", {}, "which card"),
        ("uno-guandan", UNO, {}, "S9", {"palette": ("CK", "red")}, "which card"),
        ("uno-guandan", UNO, {}, "S9", {"palette": ("S9", "green")}, "'green'"),
        ("uno-guandan", UNO, {}, "S9", {"demand": "red"}, "Only a reverse"),
        ("uno-guandan", UNO, {}, "S9 REVERSE_RED", {"demand": "blue"}, "cannot demand blue"),
        ("uno-guandan bundle=single", UNO, {}, "S9 H9 REVERSE_RED", {}, "only to a single"),
        ("uno-guandan", "S9 BAN_RED", {}, "S9", {}, "ban BAN_RED, pass"),
        (
            "uno-guandan going_out=all_cards",
            "BAN_RED PALETTE",
            {},
            "BAN_RED PALETTE",
            {},
            "one of them each turn",
        ),
        ("gandengyan", "S9 大王", {"wild_rank": "J"}, "S9 大王", {}, "may contain no wild"),
        ("gandengyan", "S9 SK 大王", {"wild_rank": "J"}, "大王", {}, "led alone"),
        (
            "gandengyan",
            "S9 SK",
            {"wild_rank": "J", "to_beat": "S7"},
            "S9",
            {},
            "Only an 8 or a 2 can follow a 7.",
        ),
        ("gandengyan", "S9 SK", {"wild_rank": "J", "to_beat": "S2"}, "S9", {}, "Nothing can follow a 2."),
        ("gandengyan-classic", "S9 D9", {"to_beat": "44"}, "99", {}, "rank 5, a pair of rank 2 or a bomb"),
        (
            "gandengyan follow=any_higher",
            "S4567 SK",
            {"to_beat": "D345"},
            "S4567",
            {},
            "It must have 3 cards too.",
        ),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(name, hand, given, move, declared, reason):
    assert reason in refusal(position(name, hand, **given), move, **declared)


@pytest.mark.parametrize(
    ("name", "hand", "given", "move", "declared", "made"),
    [
        ("guandan", GUANDAN, {}, "♠34567", {}, {"kind": "straight_flush", "rank": "7"}),
        ("guandan", GUANDAN, {}, "♠34567", {"kind": "Straight"}, {"kind": "straight"}),
        ("guandan", "S34567 D3", {}, "34567", {}, {"kind": "straight"}),
        ("guandan", "S34567 D3456 C3456", {}, "34567", {"kind": "straight_flush"}, {"rank": "7"}),
        *(
            ("uno-guandan", "S9 H9 D9 C9", {"to_beat": "S3", "demand": colour}, "9", {}, {"cards": [card]})
            for colour, card in (("red", "H9"), ("yellow", "D9"), ("blue", "C9"))
        ),
        ("uno-guandan", "S9 H9 D9 C9", {"banned": "yellow blue"}, "99", {}, {"cards": ["S9", "H9"]}),
        ("guandan", GUANDAN, {}, "99", {}, {"cards": ["D9", "C9"]}),
        ("guandan", GUANDAN, {}, ["d9", "红桃2"], {}, {"kind": "pair", "rank": "9"}),
        ("guandan", GUANDAN, {}, "D3 C3 D9 C9 H2", {"rank": 3}, {"kind": "full_house", "rank": "3"}),
        ("guandan", GUANDAN, {"to_beat": ("full_house", "8", 5)}, "D3 C3 D9 C9 H2", {}, {"rank": "9"}),
        ("guandan", GUANDAN, {"to_beat": "S8"}, "不要", {}, {"event": "pass"}),
        ("uno-guandan", UNO, {}, "S9 红反转", {}, {"reverse": "REVERSE_RED", "demand": "red"}),
        (
            "uno-guandan",
            UNO,
            {"banned": "red"},
            "S9 H9",
            {"palette": ("H9", "blue")},
            {"palette": {"card": "H9", "colour": "blue"}},
        ),
        ("uno-guandan", UNO, {"to_beat": "S3", "demand": "blue"}, "pass", {}, {"event": "yield"}),
        ("uno-guandan going_out=all_cards", "BAN_RED PALETTE", {}, "调色盘", {}, {"card": "PALETTE"}),
        ("uno-guandan going_out=all_cards", "BAN_RED PALETTE", {}, "pass", {}, {"event": "discard"}),
        ("uno-guandan", "S9 BAN_RED", {}, "红禁止", {}, {"event": "ban", "card": "BAN_RED"}),
        ("gandengyan", "S9 SK 大王", {"wild_rank": "J", "to_beat": "S7"}, "大王", {}, {"rank": "8"}),
    ],
)
def test_moves_as_people_give_them(name, hand, given, move, declared, made):
    game = position(name, hand, **given)
    game.apply(move, **declared)
    assert game.view(0).history[-1].items() >= made.items()


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES[:2])
def test_tribute_is_asked_of_python_and_only_the_allowed_cards_are_taken(name):
    variant, rng, given = load(name, level_steps=(6, 5, 4)), Random(2), []
    game, options = variant.new_game(match=True), variant.options.model_dump(mode="json")
    while not game.is_over:
        view = game.view()
        if view.phase in ("tribute", "return"):
            allowed = set(
                (payable if view.phase == "tribute" else returnable)(view.hand, view.level, options)
            )
            assert {str(action) for action in view.legal_actions} == {f"give {card}" for card in allowed}
            for wrong in (rng.choice(sorted(set(view.hand) - allowed)), "pass"):
                rule = "highest card" if view.phase == "tribute" else "10 or lower and no level card"
                assert rule in (said := refusal(game, wrong))
                assert set(said.rstrip(".").partition(": ")[2].split()) == allowed
            given.append((view.phase, view.seat, rng.choice(sorted(allowed))))
            game.apply(given[-1][-1])
        else:
            game.apply(game.suggest("greedy"))
    assert given == [(e["event"], e["seat"], e["card"]) for e in game.history if "to" in e] != []
    REFEREES[name].check(game.history, options, True)


def test_a_ban_from_another_seat_forces_a_yield_and_runs_out():
    game = load("uno-guandan", ban_turns=2).new_game(hands=["S3 S4 BAN_RED", "H9 HK", "D5 H6", "C7 C8"])
    game.apply("pass")
    game.apply("S3")
    assert (game.seat, game.view().phase) == (0, "ban")
    game.apply("BAN_RED")
    assert (game.seat, game.view().banned, game.legal_actions()) == (1, {"red": 2}, [Play("pass")])
    game.apply("pass")
    assert game.history[-1] == {"event": "yield", "seat": 1}
    assert (game.seat, game.view().to_beat, game.view().banned) == (2, None, {"red": 1})
    assert "banned" in refusal(game, "H6")
    game.apply("D5")
    assert game.view().banned == {}
