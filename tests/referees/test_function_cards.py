"""The UNO-Guandan referee follows function cards that users define, and rejects their misuse."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from tests.referees.random_games import guandan_events
from tests.referees.test_referees import OTHER_UNO, OTHER_VALUES, UNO, passes, play, run, uno_round, yields
from tests.referees.transcript import Foul
from tests.referees.uno_guandan import referee
from tests.referees.uno_guandan.function_cards import COPIES_OPTIONS, EFFECTS, function_cards
from tests.referees.uno_guandan.round import UnoRound
from tests.support import TIMINGS, random_cards

HANDS = ("S3 H9 SK D4 C4", "S4 H5 DJ D6 C6", "S5 H7 DQ D8 C8", "S6 H8 DK D10 C10")


def round_with(extras, options=None, hands=HANDS, **rows):
    """A round in which each seat also holds its part of `extras`, under these rows."""
    extras = [*extras.split("|"), "", "", ""]
    text = "|".join(f"{hand} {extra}" for hand, extra in zip(hands, extras, strict=False))
    return uno_round(text, cards=rows, **options or {})


def attach(**keys):
    return {"timing": "with_play", **keys}


def card(seat, name, event="card"):
    return {"event": event, "seat": seat, "card": name}


def skipped(seat):
    return {"event": "pass", "seat": seat, "skipped": True}


def draw(seat, cards):
    return {"event": "draw", "seat": seat, "cards": cards.split()}


def refused(complaint, round_, *events):
    with pytest.raises(Foul, match=complaint):
        run(round_, *events)


def test_names_order_and_copies():
    rows = {
        "skip": {"colours": ["black", "red"], "title": "跳过"},
        "draw_two": {"copies": 2},
        "ban": {"turns": 2},
    }
    options = UNO | {"cards": rows, "reverses_per_colour": 0}
    assert " ".join(UnoRound.deck(options)[108:]) == (
        "BAN_RED BAN_RED BAN_YELLOW BAN_YELLOW BAN_BLUE BAN_BLUE BAN_GREEN BAN_GREEN PALETTE"
        " SKIP_RED SKIP_BLACK DRAW_TWO DRAW_TWO"
    )
    assert function_cards(options)["BAN_RED"].turns == 2


def test_a_card_is_played_only_at_its_timing_and_under_its_event():
    def fresh():
        return round_with("X Y | Z", x={"skip": True}, y=attach(), z={"timing": "as_turn"})

    refused("not played with_play", fresh(), play(0, "S3", attached=["X"]))
    refused("not played before_turn", fresh(), card(0, "Y", "ban"))
    refused("not played before_turn", fresh(), card(1, "Z", "ban"))
    refused("should be 'card'", fresh(), card(0, "X", "ban"))
    refused("does not hold", fresh(), card(1, "X"))
    refused(
        "only a single",
        round_with("Y", {"bundle": "single"}, y=attach()),
        play(0, "D4 C4", "pair", attached=["Y"]),
    )


def test_a_ban_on_kinds_blocks_and_can_make_a_leader_yield():
    def fresh(*kinds):
        return round_with("X", x={"ban": list(kinds), "turns": 2})

    refused("a single is banned", fresh("single"), card(0, "X", "ban"), play(0, "S3"))
    refused("leader must play", fresh("single"), card(0, "X", "ban"), yields(0))
    round_ = run(fresh("single", "pair"), card(0, "X", "ban"), yields(0), yields(1), play(2, "S5"))
    assert round_.statistics["harvests"] == 0


def test_an_attached_ban_spares_its_play_and_counts_from_the_next_turn():
    def fresh():
        return round_with("X_BLACK", x=attach(colours=["black"], ban="colour", turns=2))

    opening = [play(0, "S3", attached=["X_BLACK"]), *passes(1)]
    refused("banned", fresh(), *opening, play(2, "S5"))
    assert run(fresh(), *opening, play(2, "H7"), *passes(3), play(0, "SK")).statistics["harvests"] == 1


def test_a_ban_on_opponents_leaves_the_team_free():
    def fresh():
        return round_with("BAN_RED", {"yield_when": "any_pass"}, ban={"binds": "opponents", "turns": 3})

    opening = [card(0, "BAN_RED", "ban"), play(0, "S3")]
    refused("banned", fresh(), *opening, play(1, "H5"))
    refused("is a yield", fresh(), *opening, *passes(1))
    run(fresh(), *opening, play(1, "S4"), *passes(2))
    assert run(fresh(), *opening, play(1, "S4"), play(2, "H7")).statistics["harvests"] == 1


def test_skips_add_up_count_as_passes_and_end_a_demand():
    def fresh():
        return round_with("X_BLUE Y", x=attach(colours=["blue"], skip=True, demand=True), y=attach(skip=True))

    opening = play(0, "S3", attached=["X_BLUE", "Y"], demand="blue")
    refused("is skipped", fresh(), opening, skipped(1), *passes(2))
    refused("is skipped", fresh(), opening, yields(1))
    refused("not skipped", fresh(), opening, skipped(1), skipped(2), skipped(3))
    round_ = run(fresh(), opening, skipped(1), skipped(2), *passes(3))
    assert (round_.seat, round_.table) == (0, None)


def test_a_skipped_leader_hands_the_lead_on_and_the_turn_counts_for_bans():
    round_ = round_with("| X BAN_RED", x={"skip": True}, ban={"turns": 1})
    run(round_, card(1, "X"), card(1, "BAN_RED", "ban"), skipped(0), play(1, "H5"))
    assert round_.statistics["yields"] == 0


def test_a_skipped_seat_discards_nothing():
    hands = ("S3 S9", "", "S5", "S6")
    round_ = round_with("X | PALETTE", {"going_out": "all_cards"}, hands, x=attach(skip=True))
    assert run(round_, play(0, "S3", attached=["X"]), skipped(1)).hands[1] == ["PALETTE"]


def test_cards_are_drawn_from_earlier_tricks_while_they_last():
    def fresh():
        return round_with("X X | X", x=attach(draw=3))

    opening = [play(0, "D4 C4", "pair", attached=["X"]), *passes(1, 2, 3), play(0, "S3", attached=["X"])]
    refused("draw is due", fresh(), *opening, *passes(1))
    refused("must take 2", fresh(), *opening, draw(1, "D4"))
    refused("earlier tricks", fresh(), *opening, draw(1, "D4 S3"))
    refused("seat should be 1", fresh(), *opening, draw(2, "D4 C4"))
    round_ = run(fresh(), *opening, draw(1, "C4 D4"), play(1, "D4", attached=["X"]), *passes(2))
    assert "C4" in round_.hands[1]


def test_a_play_that_ends_the_round_draws_nothing():
    round_ = round_with("|| X", None, ("S3", "S4", "S5", "S6"), x=attach(draw=1))
    assert run(round_, play(0, "S3"), *passes(1, 2, 3), play(2, "S5", attached=["X"])).over()


def test_a_card_as_a_turn_is_a_pass_whose_next_seat_may_be_the_leader():
    def fresh():
        rows = {"x": {"timing": "as_turn", "colours": ["blue"], "demand": True, "draw": 2}}
        return round_with("X_BLUE REVERSE_RED ||| X_BLUE", **rows)

    refused("leader must play", fresh(), card(0, "X_BLUE", "pass"))
    reversing = play(0, "S3", reverse="REVERSE_RED", demand="red")
    refused("is a yield", fresh(), reversing, card(3, "X_BLUE", "pass"))
    refused("in place of a yield", fresh(), reversing, card(3, "X_BLUE", "yield"))
    opening = [play(0, "S3"), *passes(1, 2), card(3, "X_BLUE", "pass")]
    refused("not draw", fresh(), *opening, draw(0, "S3"))
    refused("blue demanded", fresh(), *opening, play(0, "SK"))
    assert run(fresh(), *opening, yields(0)).seat == 1


def test_a_reverse_can_bring_the_turn_back_to_the_maker():
    round_ = round_with("| X", x={"timing": "as_turn", "reverse": True})
    run(round_, play(0, "S3"), card(1, "X", "pass"), *passes(0, 3))
    assert (round_.seat, round_.maker) == (2, 0)
    assert (run(round_, *passes(2)).seat, round_.table) == (0, None)


def test_a_reverse_before_a_turn_changes_who_is_asked_next_but_not_who_moves():
    def fresh():
        return round_with("BAN_GREEN | X BAN_GREEN | BAN_GREEN | BAN_GREEN", x={"reverse": True})

    def greens(*seats):
        return [card(seat, "BAN_GREEN", "ban") for seat in seats]

    assert run(fresh(), card(1, "X"), *greens(1, 3, 2), play(0, "S3")).seat == 3
    refused("may not ban", fresh(), card(1, "X"), *greens(2, 3))
    refused("may not ban", fresh(), card(1, "X"), *greens(0))


def test_two_reverses_flip_twice_and_the_last_demand_stands():
    def fresh(**options):
        return round_with(
            "REVERSE_RED REVERSE_BLUE X_YELLOW",
            options,
            x=attach(colours=["yellow"], reverse=True, demand=True),
        )

    def both(demand):
        return play(0, "S3", reverse="REVERSE_RED", attached=["X_YELLOW"], demand=demand)

    assert run(fresh(), both("yellow")).seat == 1
    refused("may demand only", fresh(), both("red"))
    refused("may demand only", fresh(demand="carrier_suit"), both("yellow"))
    assert run(fresh(demand="carrier_suit"), both("black")).demand == "black"
    refused("wrong field", fresh(), play(0, "S3", attached=["REVERSE_RED"], demand="red"))


def test_a_play_carries_one_card_of_a_row():
    round_ = round_with("X_RED X_BLUE", x=attach(colours=["red", "blue"]))
    refused("one card of a row", round_, play(0, "S3", attached=["X_RED", "X_BLUE"]))


def test_one_card_paints_and_must_do_so():
    def fresh(**rows):
        return round_with("X Y PALETTE", x=attach(paint=True), y=attach(paint=True), **rows)

    painted = {"palette": {"card": "S3", "colour": "red"}}
    assert "PALETTE" in run(fresh(), play(0, "S3", attached=["X"], **painted)).hands[0]
    assert "PALETTE" not in run(fresh(), play(0, "S3", **painted)).hands[0]
    refused("one card that paints", fresh(), play(0, "S3", attached=["X"]))
    refused("one card that paints", fresh(), play(0, "S3", attached=["X", "Y"], **painted))
    refused("one card that paints", fresh(palette={"paint": False}), play(0, "S3", **painted))
    run(fresh(palette={"paint": False}), play(0, "S3", attached=["PALETTE"]))


def test_legal_plays_carry_one_painting_card_and_one_other():
    rows = {"x": attach(paint=True), "y": attach(skip=True), "z": {"timing": "as_turn"}}
    round_ = round_with("X Y Z REVERSE_RED", None, ("S3", "S4", "S5", "S6"), **rows)
    attachments = [(None, None), ("Y", None), ("REVERSE_RED", "red")]
    assert round_.legal() == {
        ("single", "3", 1, *pair, painted) for pair in attachments for painted in (False, True)
    }


def test_random_tables_keep_to_the_limits_and_reach_them():
    sizes = []
    for seed in range(200):
        cards = function_cards(options_of(seed)).values()
        sizes.append((len(cards), sum(card.copies for card in cards)))
        assert all(card.colour for card in cards if card.demand or card.ban == "colour")
        assert all(card.timing == "with_play" for card in cards if card.paint)
    assert (24, 48) in sizes
    assert all(different <= 24 and in_deck <= 48 for different, in_deck in sizes)


def options_of(seed):
    rows = random_cards(seed)
    copies = {option: rows[row]["copies"] for row, option in COPIES_OPTIONS.items()}
    return (OTHER_UNO if seed % 2 else UNO) | copies | {"cards": rows}


@cache
def random_round(seed):
    return guandan_events(UnoRound, options_of(seed), False, Random(seed))


@pytest.mark.slow
def test_fair_transcripts_pass_and_use_every_effect_at_every_timing():
    used = set()
    for seed in range(8):
        (statistics,) = referee.check(random_round(seed), options_of(seed), False)
        cards = [function_cards(options_of(seed))[name] for name in statistics["cards_played"]]
        used |= {(card.timing, effect) for card in cards for effect in card.effects()}
    assert used == {
        (t, effect) for t in TIMINGS for effect in EFFECTS if effect != "paint" or t == "with_play"
    }


def doctored(events):
    """For the first event of each new form: each field made wrong, and a draw or a skip taken away."""
    seen = set()
    for index, event in enumerate(events):
        form = (event["event"], *sorted(event))
        if form in seen or not {"card", "attached", "skipped", "draw"} & set(form):
            continue
        seen.add(form)
        # Two seats may hold the same card before a turn, and a function card's name is free.
        keys = event.keys() - {"event", "card"} - ({"seat"} if event["event"] in ("ban", "card") else set())
        replacements = [[event | {key: OTHER_VALUES[key](event[key])}] for key in sorted(keys)]
        if "card" in event:
            replacements.append([event | {"card": "NO_SUCH_CARD"}])
        if {"draw", "skipped"} & set(form):
            replacements += [[], [event, event]]
        for replacement in replacements:
            yield event["event"], events[:index] + replacement + events[index + 1 :]


@pytest.mark.parametrize("seed", [0, 4, 5])
def test_doctored_transcripts_fail(seed):
    tried = Counter()
    for name, events in doctored(random_round(seed)):
        tried[name] += 1
        with pytest.raises(Foul):
            referee.check(events, options_of(seed), False)
    assert tried.keys() >= {"card", "play", "pass", "draw"}
