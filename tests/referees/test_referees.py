"""The referees give the rules' answers in known positions, and reject doctored transcripts."""

import json
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from tests import support
from tests.referees.cards import DECK, Play, base_cards
from tests.referees.gandengyan import referee as gandengyan
from tests.referees.gandengyan.game import Game
from tests.referees.gandengyan.plays import kinds_of, why_illegal
from tests.referees.guandan import referee as guandan
from tests.referees.guandan.levels import Levels
from tests.referees.guandan.plays import answers, beats, choices_by_rank
from tests.referees.guandan.round import Round
from tests.referees.guandan.tribute import debts, payable, returnable
from tests.referees.random_games import gandengyan_events, guandan_events
from tests.referees.transcript import Foul, Transcript
from tests.referees.uno_guandan import referee as uno_guandan
from tests.referees.uno_guandan.plays import COLOURS
from tests.referees.uno_guandan.round import UnoRound

REFERENCE = support.REFERENCE / "legal_plays.jsonl"

GUANDAN = {
    "seats": 4,
    "decks": 2,
    "hand_size": "all",
    "three_jokers_beat": 6,
    "without_kinds": [],
    "kinds": {},
    "level": "2",
    "wilds": True,
    "straight_flush_beats": 5,
    "plate_beats_full_house_and_tube": False,
    "partner_leads": True,
    "tribute": True,
    "return_level_card": False,
    "tribute_leader": "payer",
    "anti_tribute": "payers",
    "level_steps": [3, 2, 1],
    "ace_attempts": 0,
}
CLUB = GUANDAN | {
    "plate_beats_full_house_and_tube": True,
    "tribute_leader": "receiver",
    "anti_tribute": "team",
}
UNO = GUANDAN | {
    "bans_per_colour": 2,
    "green_bans": 2,
    "reverses_per_colour": 1,
    "palettes": 1,
    "ban_turns": 4,
    "ban_timing": "any_time",
    "yield_when": "blocked",
    "bundle": "any_play",
    "demand": "reverse_colour",
    "palette_makes_flush": True,
    "joker_colours": "red_black",
    "going_out": "base_cards",
}
OTHER_UNO = UNO | {
    "level": "random",
    "palettes": 4,
    "ban_timing": "after_own_turn",
    "yield_when": "any_pass",
    "demand": "carrier_suit",
    "palette_makes_flush": False,
    "joker_colours": "none",
    "going_out": "all_cards",
}
GANDENGYAN = {
    "seats": 4,
    "hand_size": 5,
    "dealer_extra": 0,
    "wilds": "jokers_and_turned_rank",
    "draw": "refill",
    "wild_single": "when_lacking",
    "wild_in_last_play": False,
    "ace_two_three": False,
    "pair_of_twos": False,
    "pair_runs": False,
    "bombs": False,
    "pass_is_final": True,
    "held_doubles": True,
    "spring": "table",
    "match_games": 10,
    "decks": 1,
    "wild_as_two": False,
    "bombs_double": True,
    "last_card_free": False,
    "payment_cap": 0,
    "dealer": "winner",
    "follow": "next_rank",
    "must_beat": False,
    "leave_out": [],
    "extra_shown": False,
    "sides": "each",
    "short_last_play": False,
    "smallest_bomb": 3,
    "long_bombs": False,
    "joker_bomb_beats": "any",
    "payment": "cards",
    "bomb_factors": [2],
    "held_bombs_double": False,
    "first_lead_counts": True,
    "without_kinds": [],
    "kinds": {},
}
CLASSIC = GANDENGYAN | {
    "dealer_extra": 1,
    "wilds": "jokers",
    "draw": "trick_winner",
    "wild_single": "never",
    "wild_in_last_play": True,
    "pair_of_twos": True,
    "pair_runs": True,
    "bombs": True,
    "pass_is_final": False,
    "held_doubles": False,
    "spring": "each_loser",
}
SIX = {"seats": 6, "decks": 3, "level_steps": [4, 3, 2, 1]}
THREE_SEATS = CLASSIC | {
    "seats": 3,
    "wilds": "none",
    "draw": "none",
    "follow": "any_higher",
    "smallest_bomb": 4,
}
DOUDIZHU = THREE_SEATS | {
    "hand_size": 17,
    "dealer_extra": 3,
    "extra_shown": True,
    "sides": "dealer_alone",
    "payment": "stake",
    "spring": "table",
    "first_lead_counts": False,
    "dealer": "rotates",
    "kinds": {
        "triple": {"each": 3},
        "triple_with_single": {"each": 3, "singles": 1},
        "triple_with_pair": {"each": 3, "pairs": 1},
        "straight": {"ranks": [5, 12]},
        "pair_run": {"ranks": [3, 10]},
        "plane": {"each": 3, "ranks": [2, 6]},
        "plane_with_singles": {"each": 3, "ranks": [2, 5], "singles": 1},
        "plane_with_pairs": {"each": 3, "ranks": [2, 4], "pairs": 1},
        "four_with_singles": {"each": 4, "singles": 2},
        "four_with_pairs": {"each": 4, "pairs": 2},
    },
}
PAODEKUAI = THREE_SEATS | {
    "hand_size": 16,
    "dealer_extra": 0,
    "leave_out": ["JOKER_S", "JOKER_B", "H2", "D2", "C2", "SA"],
    "must_beat": True,
    "short_last_play": True,
    "last_card_free": True,
    "bombs_double": False,
    "kinds": {
        "straight": {"ranks": [5, 12]},
        "pair_run": {"ranks": [2, 8]},
        "triple_with_two": {"each": 3, "singles": 2},
        "plane_with_twos": {"each": 3, "ranks": [2, 3], "singles": 2},
    },
}


def play(seat, cards, kind="single", rank=None, **attachments):
    cards = cards.split()
    rank = rank or cards[-1][1:]
    return {"event": "play", "seat": seat, "kind": kind, "rank": rank, "cards": cards, **attachments}


def passes(*seats):
    return [{"event": "pass", "seat": seat} for seat in seats]


def yields(seat):
    return {"event": "yield", "seat": seat}


def ban(seat, colour):
    return {"event": "ban", "seat": seat, "card": f"BAN_{colour}"}


def run(state, *events):
    transcript = Transcript(events)
    while transcript.upcoming():
        state.follow_turn(transcript)
    return state


def hands_of(text):
    return [hand.split() for hand in text.split("|")]


def guandan_readings(cards, options):
    """The plays that use all these cards, at level 2."""
    hand = cards.split()
    legal = guandan.legal_plays({"hand": hand, "level": "2", "to_beat": None}, options)
    return {f"{kind} {rank}" for kind, rank, size in legal if size == len(hand)}


def finished(order, hands="S3 | S3 | S3 | S3"):
    """A round in which these seats went out."""
    round_ = Round(hands_of(hands), "2", 0, GUANDAN)
    round_.order = order
    return round_


def uno_round(hands, **options):
    return UnoRound(hands_of(hands), "2", 0, UNO | options)


# Guandan


@pytest.mark.slow
@pytest.mark.skipif(not REFERENCE.exists(), reason="the reference positions are not in this checkout")
def test_reference_positions():
    for line in REFERENCE.read_text().splitlines():
        case = json.loads(line)
        position = case | {"to_beat": case["to_beat"] and Play(**case["to_beat"])}
        expected = {tuple(entry) for entry in case["plays"]}
        assert guandan.legal_plays(position, GUANDAN) == expected
        unrestricted = position | {"banned": [], "demand": None}
        assert uno_guandan.legal_plays(unrestricted, UNO) == {(*p, None, None, False) for p in expected}


@pytest.mark.parametrize(
    ("cards", "readings"),
    [
        ("H2", "single 2"),
        ("H2 H2", "pair 2"),
        ("JOKER_S JOKER_B", ""),
        ("JOKER_S H2", ""),
        ("S9 D9 C9 JOKER_S JOKER_S", "full_house 9"),
        ("S2 D2 C2 H2 H2", "full_house 2, bomb 2"),
        ("S9 S9 D9 D9 C9 C9 H9 H9 H2 H2", "bomb 9"),
        ("S7 D7 S8 D8 H2 H2", "plate 8, tube 8, tube 9"),
        ("SA DA S2 D2 S3 D3", "tube 3"),
        ("SK DK SA DA S2 D2", ""),
        ("SK DA S2 S3 S4", ""),
        ("SA S2 S3 S4 S5 S6", ""),
        ("S3 S4 H2 S6 S7", "straight 7, straight_flush 7"),
    ],
)
def test_guandan_readings(cards, readings):
    assert guandan_readings(cards, GUANDAN) == set(filter(None, readings.split(", ")))


def test_guandan_ladder():
    ladder = [("full_house", "5", 5), ("bomb", "A", 4), ("bomb", "5", 4), ("bomb", "2", 5)]
    ladder += [("straight_flush", "5", 5), ("straight_flush", "6", 5), ("bomb", "3", 6), ("bomb", "2", 10)]
    ladder += [("joker_bomb", "JOKER_B", 4)]
    for i, ours in enumerate(ladder):
        for j, theirs in enumerate(ladder):
            assert beats(Play(*ours), theirs, "5", GUANDAN) == (i > j)
    assert not beats(Play("plate", "6", 6), ("plate", "A", 6), "5", GUANDAN)
    assert not beats(Play("plate", "3", 6), ("tube", "A", 6), "5", GUANDAN)
    assert beats(Play("plate", "3", 6), ("tube", "A", 6), "5", CLUB)


@pytest.mark.parametrize(("partner_leads", "leader"), [(True, 2), (False, 1)])
def test_lead_after_going_out(partner_leads, leader):
    round_ = Round(hands_of("SA | S3 | S4 | S5"), "2", 0, GUANDAN | {"partner_leads": partner_leads})
    run(round_, play(0, "SA"), *passes(1, 2, 3))
    assert (round_.seat, round_.table) == (leader, None)
    with pytest.raises(Foul, match="leader must play"):
        run(round_, *passes(leader))


def test_a_pass_is_not_final_and_a_round_ends_with_a_team():
    round_ = Round(hands_of("S3 S9 | S4 D4 | SK | D3"), "2", 0, GUANDAN)
    run(round_, play(0, "S3"), play(1, "S4"), *passes(2, 3), play(0, "S9"), *passes(1), play(2, "SK"))
    assert round_.over()
    assert round_.result() == {"order": [0, 2], "winner": 0, "finish": "1-2"}


def test_tribute():
    assert payable(["H7", "SA", "S3"], "7", GUANDAN) == ["SA"]
    assert returnable(["S7", "S10", "SJ"], "7", GUANDAN) == ["S10"]
    assert returnable(["S7", "SQ", "SJ", "BAN_RED"], "7", GUANDAN) == ["SJ"]
    assert debts(hands_of("SA | S3 | DA | S4"), "2", finished([1, 3]), GUANDAN) == {2: 1, 0: 3}
    assert debts(hands_of("S2 | S3 | DA | S4"), "2", finished([1, 3]), GUANDAN) == {0: 1, 2: 3}
    jokers = hands_of("JOKER_B | S3 | JOKER_B | S4")
    assert debts(jokers, "2", finished([1, 3]), GUANDAN) == {}
    assert debts(jokers, "2", finished([0, 1, 3]), GUANDAN) == {2: 0}
    assert debts(jokers, "2", finished([0, 1, 3]), CLUB) == {}


def test_passing_ace():
    levels = Levels(GUANDAN | {"level_steps": [20, 20, 20], "ace_attempts": 2})
    for winner, finish, after in [(0, "1-2", "A2"), (1, "1-2", "AA"), (0, "1-2", "AA"), (0, "1-4", "2A")]:
        levels.record(winner, finish)
        assert ("".join(levels.levels), levels.champion) == (after, None)
    assert levels.next_level() == "2"
    levels.record(1, "1-3")
    assert levels.champion is None
    levels.record(1, "1-3")
    assert levels.champion == 1


# UNO-Guandan


def test_a_ban_runs_four_turns_and_forces_a_yield():
    hands = "S3 S9 BAN_RED BAN_RED | H4 H5 | S6 S7 | D8 D9"
    opening = [ban(0, "RED"), ban(0, "RED"), play(0, "S3")]
    with pytest.raises(Foul, match="banned"):
        run(uno_round(hands), *opening, play(1, "H4"))
    with pytest.raises(Foul, match="is a yield"):
        run(uno_round(hands), *opening, *passes(1))
    round_ = run(uno_round(hands), *opening, yields(1), play(2, "S6"), play(3, "D8"))
    assert round_.banned() == []
    assert (round_.statistics["harvests"], round_.statistics["tricks"]) == (2, 2)
    assert round_.statistics["bans_that_restricted"] == {"red": 2}
    assert round_.statistics["restriction"] == {
        ("ban", "red", "lead", "open"): 2,
        ("ban", "red", "single", "open"): 2,
        ("ban", "red", "single", "restricted"): 1,
    }


def test_bans_come_in_order():
    hands = "S3 S4 BAN_RED | S5 BAN_GREEN | S6 | S7"
    run(uno_round(hands), play(0, "S3"), ban(0, "RED"), ban(1, "GREEN"), *passes(1))
    with pytest.raises(Foul, match="may not ban"):
        run(uno_round(hands), play(0, "S3"), ban(1, "GREEN"), ban(0, "RED"))
    with pytest.raises(Foul, match="may not ban"):
        run(uno_round(hands, ban_timing="after_own_turn"), ban(0, "RED"))
    run(uno_round(hands, yield_when="any_pass"), play(0, "S3"), ban(1, "GREEN"), *passes(1))


def test_a_reverse_on_a_last_play_turns_the_order_and_demands():
    hands = "S3 REVERSE_BLUE BAN_RED | S5 | S6 | S7 C8"
    opening = play(0, "S3", reverse="REVERSE_BLUE", demand="blue")
    with pytest.raises(Foul, match="blue demanded"):
        run(uno_round(hands), opening, play(3, "S7"))
    with pytest.raises(Foul, match="may not ban"):
        run(uno_round(hands), opening, ban(0, "RED"))
    round_ = run(uno_round(hands), opening, yields(3))
    assert (round_.order, round_.seat, round_.table, round_.demand) == ([0], 2, None, None)
    assert round_.statistics["restriction"]["demand", "blue", "single", "declined"] == 1


def test_the_palette_and_flushes():
    hands = "S3 S4 S5 H2 D7 PALETTE | S5 | S6 | S7"

    def flush(card):
        return play(0, "S3 S4 S5 H2 D7", "straight_flush", palette={"card": card, "colour": "black"})

    run(uno_round(hands), flush("D7"))
    for round_, card in [(uno_round(hands), "H2"), (uno_round(hands, palette_makes_flush=False), "D7")]:
        with pytest.raises(Foul, match="do not make"):
            run(round_, flush(card))


def test_discards():
    round_ = uno_round("SA BAN_RED | S5 | S6 | S7", going_out="all_cards")
    run(round_, play(0, "SA"), *passes(1, 2, 3))
    assert (round_.order, round_.legal()) == ([], set())
    run(round_, {"event": "discard", "seat": 0, "card": "BAN_RED", "yields": False})
    assert (round_.order, round_.seat, round_.banned()) == ([0], 1, [])


@pytest.mark.parametrize("options", [UNO, OTHER_UNO, UNO | {"bundle": "single"}])
def test_uno_lists_exactly_the_plays_it_accepts(options):
    rng = Random(1)
    pool = [card for card in DECK if card[1:] in "2345A"] + ["H2", "JOKER_S", "JOKER_B"]
    for hand in [["S3", "S4", "H2", "D5", "S6"], *(rng.sample(pool, 4) for _ in range(4))]:
        hand = [*hand, "PALETTE", "REVERSE_RED", "BAN_BLUE"]
        demand, accepted = rng.choice([None, *COLOURS]), set()
        for event in _every_attempt(base_cards(hand), options):
            round_ = UnoRound([hand, ["S3"], ["S3"], ["S3"]], "2", 0, options | {"ban_timing": "any_time"})
            round_.demand = demand
            round_.before_turn(Transcript([ban(0, "BLUE")]))
            position = round_.position()
            try:
                run(round_, event)
            except Foul:
                continue
            accepted.add((*round_.table, event["reverse"], event["demand"], event["palette"] is not None))
        assert accepted == uno_guandan.legal_plays(position, options)


def _every_attempt(hand, options):
    for shape in answers({"hand": hand, "level": "2", "to_beat": None}, options):
        for cards in choices_by_rank(hand, shape, "H2", options):
            for palette in [None, *({"card": c, "colour": colour} for c in cards for colour in COLOURS)]:
                for reverse, demand in [(None, None), *(("REVERSE_RED", colour) for colour in COLOURS)]:
                    attachments = {"palette": palette, "reverse": reverse, "demand": demand}
                    yield play(0, " ".join(cards), shape.kind, shape.rank, **attachments)


# Gandengyan


@pytest.mark.parametrize(
    ("hand", "to_beat", "changes", "expected"),
    [
        ("S9 JOKER_S", None, {}, ""),
        ("S4 S9", None, {}, "single 4 1"),
        ("S4 S9", None, {"wild_in_last_play": True}, "single 4 1, pair 4 2"),
        ("S5 S6 S2", ("single", "4", 1), {}, "single 5 1, single 2 1"),
        ("S9 S3", ("single", "8", 1), {}, "single 9 1"),
        ("S9 S3", ("single", "8", 1), {"wild_single": "never"}, ""),
        ("S9 S3", ("single", "A", 1), {}, ""),
        ("S2 S3", ("single", "2", 1), {}, ""),
        ("S9 D9 S3", ("pair", "8", 2), {}, ""),
        ("S2 D2 S3", ("pair", "A", 2), {}, ""),
        ("S2 D2 S3", ("pair", "5", 2), {"pair_of_twos": True}, "pair 2 2"),
        ("S8 S9 S10 S3", ("straight", "9", 3), {}, "straight 10 3"),
        ("S3 S4 S5 S6", ("straight", "3", 3), {"ace_two_three": True}, "straight 5 3"),
        ("SA S2 S3", ("straight", "A", 3), {"ace_two_three": True}, ""),
        ("S2 D2 JOKER_S JOKER_B", ("bomb", "A", 3), {"bombs": True}, "joker_bomb JOKER_B 2"),
    ],
)
def test_gandengyan_plays_with_nines_wild(hand, to_beat, changes, expected):
    position = {"hand": hand.split(), "wild_rank": "9", "to_beat": to_beat}
    found = {" ".join(map(str, p)) for p in gandengyan.legal_plays(position, GANDENGYAN | changes)}
    assert found == set(filter(None, expected.split(", ")))


@pytest.mark.parametrize("options", [GANDENGYAN | {"ace_two_three": True}, CLASSIC])
def test_gandengyan_lists_exactly_the_plays_it_accepts(options):
    rng = Random(2)
    pool = [card for card in DECK if card[1:] in "2345A"] + ["JOKER_S", "JOKER_B"]
    for _ in range(60):
        hand = rng.sample(pool, rng.randint(1, 5))
        to_beat = rng.choice([None, None, ("single", "3", 1), ("pair", "4", 2), ("bomb", "3", 3)])
        position = {"hand": hand, "wild_rank": rng.choice([None, "2", "4"]), "to_beat": to_beat}
        accepted = {
            shape
            for shape in kinds_of(options).forms
            for cards in combinations(hand, shape.size)
            if why_illegal(cards, shape, position, options) is None
        }
        assert accepted == gandengyan.legal_plays(position, options)


def test_a_wild_single_needs_the_natural_to_be_lacking():
    game = Game(hands_of("S3 SK | S4 S9 SK"), [], "9", 0, GANDENGYAN)
    with pytest.raises(Foul, match="has a natural 4"):
        run(game, play(0, "S3"), play(1, "S9", rank="4"))


@pytest.mark.parametrize(("final", "next_seat"), [(True, 2), (False, 1)])
def test_final_passes(final, next_seat):
    game = Game(hands_of("S3 S5 SK | SQ | S4 SJ"), [], "9", 0, GANDENGYAN | {"pass_is_final": final})
    assert run(game, play(0, "S3"), *passes(1), play(2, "S4"), play(0, "S5")).seat == next_seat


def test_the_lead_moves_on_until_the_game_is_blocked():
    game = run(Game(hands_of("S3 S9 | SK D9"), [], "9", 0, GANDENGYAN), play(0, "S3"), *passes(1))
    assert run(game, play(1, "SK"), *passes(0)).blocked
    assert (game.result()["scores"], game.spring()) == ([0, 0], False)


@pytest.mark.parametrize(
    ("changes", "scores"),
    [
        ({"spring": "none"}, [13, -12, -1]),
        ({}, [26, -24, -2]),
        ({"spring": "each_loser", "held_doubles": False}, [8, -6, -2]),
    ],
)
def test_gandengyan_scores(changes, scores):
    game = Game(hands_of("S3 | S2 S9 S5 | SK"), ["SA"], "9", 0, GANDENGYAN | changes)
    assert run(game, play(0, "S3")).result()["scores"] == scores
    assert game.spring()


# Whole transcripts

SHORT_MATCH = {"level_steps": [7, 6, 4], "hand_size": 12}
COMPETITION = {
    "start_level": "9",
    "match_rounds": 3,
    "return_limit": "any",
    "without_kinds": ["pair", "bomb"],
}
FAMILY = {"decks": 2, "wild_as_two": True, "payment_cap": 5, "dealer": "rotates", "match_games": 3}
CASES = {
    "guandan": (guandan, GUANDAN, False),
    "club match": (guandan, CLUB | SHORT_MATCH, True),
    "uno": (uno_guandan, UNO, False),
    "other uno": (uno_guandan, OTHER_UNO, False),
    "uno match": (uno_guandan, UNO | SHORT_MATCH, True),
    "gandengyan": (gandengyan, GANDENGYAN, False),
    "classic match": (gandengyan, CLASSIC | {"match_games": 3}, True),
    "competition": (guandan, GUANDAN | COMPETITION, True),
    "family match": (gandengyan, CLASSIC | FAMILY, True),
    "six seats": (guandan, GUANDAN | SHORT_MATCH | SIX | {"level_steps": [7, 6, 5, 4]}, True),
    "doudizhu": (gandengyan, DOUDIZHU, False),
    "paodekuai": (gandengyan, PAODEKUAI, False),
    "everyone draws": (gandengyan, GANDENGYAN | {"draw": "everyone", "seats": 6}, False),
}
OTHER_VALUES = {
    "seat": lambda seat: (seat + 1) % 4,
    "to": lambda seat: (seat + 1) % 4,
    "dealer": lambda seat: (seat + 1) % 4,
    "winner": lambda winner: 0 if winner else 1,
    "winners": lambda seats: seats[1:],
    "hands": lambda hands: [hands[0][1:], hands[1] + hands[0][:1], *hands[2:]],
    "stock": lambda stock: [*stock[1:2], *stock[1:]] or ["S3"],
    "turned": lambda turned: [*turned, "S3"],
    "wild_rank": lambda rank: "4" if rank == "3" else "3",
    "level": lambda level: "JOKER_S",
    "cards": lambda cards: [*cards, cards[0]],
    "card": lambda card: "SA" if card == "PALETTE" or "_" in card else "PALETTE",
    "kind": lambda kind: "pair" if kind == "single" else "single",
    "rank": lambda rank: "JOKER_B" if rank == "JOKER_S" else "JOKER_S",
    "reverse": lambda card: "BAN_RED",
    "demand": lambda colour: "green",
    "palette": lambda palette: palette | {"colour": "green"},
    "attached": lambda cards: [*cards, cards[0]],
    "skipped": lambda flag: not flag,
    "yields": lambda flag: not flag,
    "order": lambda order: order[::-1],
    "finish": lambda finish: "1-3" if finish == "1-2" else "1-2",
    "levels": lambda levels: ["2", "3"],
    "scores": lambda scores: [scores[0] + 1, scores[1] - 1, *scores[2:]],
    "totals": lambda totals: [totals[0] + 1, totals[1] - 1, *totals[2:]],
}


@cache
def transcript_of(case):
    referee, options, match = CASES[case]
    if referee is gandengyan:
        return gandengyan_events(options, match, Random(case))
    return guandan_events(Round if referee is guandan else UnoRound, options, match, Random(case))


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_fair_transcripts_pass(case):
    referee, options, match = CASES[case]
    events, turns = transcript_of(case), []
    statistics = referee.check(events, options, match, lambda position, legal: turns.append(legal))
    names = Counter(event["event"] for event in events)
    assert len(statistics) == names["deal"]
    assert sum(round_["plays"] for round_ in statistics) == names["play"]
    assert sum(round_["turns"] for round_ in statistics) == len(turns)
    assert len(turns) == names["play"] + names["pass"] + names["yield"] + names["discard"]


def doctored(events):
    """For the first event of each form: the event dropped, doubled, and with each field wrong or absent."""
    seen = set()
    for index, event in enumerate(events):
        form = (event["event"], *sorted(event))
        if form in seen:
            continue
        seen.add(form)
        # A seat is free to hold a ban back or to play two, and two seats may hold the same one.
        free = event["event"] == "ban"
        replacements = [] if free else [[], [event, event]]
        for key in event.keys() - {"event"}:
            if not (free and key == "seat"):
                replacements.append([event | {key: OTHER_VALUES[key](event[key])}])
            if key != "palette":
                replacements.append([{other: event[other] for other in event if other != key}])
        for replacement in replacements:
            yield events[:index] + replacement + events[index + 1 :]


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_doctored_transcripts_fail(case):
    referee, options, match = CASES[case]
    for events in doctored(transcript_of(case)):
        with pytest.raises(Foul):
            referee.check(events, options, match)
