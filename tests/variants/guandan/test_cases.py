"""Mistakes that other engines shipped, and the worked examples of the rule texts."""

from itertools import combinations, product

import pytest

from sim.cards import Cards, distinct
from sim.cards.notation import RANK_NAMES, card_names
from sim.cards.plays import NOTHING
from sim.compiled.records import blank
from tests.support import shapes
from tests.variants.guandan.positions import both_rules, cards, guandan_state, names, play_singles
from variants import load
from variants.guandan.rules import match as m
from variants.guandan.rules import tribute
from variants.guandan.rules.round import finish_names, finish_of, has_ended, winner_of

RANKS = RANK_NAMES[:13]
JOKERS = "JOKER_S JOKER_S JOKER_B JOKER_B"
ORDERS = {"1-2": (0, 2), "1-3": (0, 1, 2), "1-4": (0, 1, 3)}


def readings(hand, top=None, preset="guandan", **options):
    """Each kind and rank as which the whole hand may be played."""
    plays = load(preset, **options).legal_plays(hand, top)
    return {(play.kind, play.rank) for play in plays if play.size == len(names(hand))}


def beats(hand, other, **options):
    """Whether a hand beats another, read as a bomb if it can be."""
    kind, rank = max(readings(other, **options), key=lambda reading: reading[0] == "straight_flush")
    return bool(readings(hand, (kind, rank, len(names(other))), **options))


def of_rank(rank, size):
    return " ".join(suit + rank for suit in "SSDDCCHH"[:size])


@pytest.mark.parametrize(
    ("level", "hand", "expected"),
    [
        ("2", "SK HK", "pair K"),
        ("2", "S5 D5 C5", "triple 5"),
        ("2", "S66 C6 D33", "full_house 6"),
        ("2", "S99 D9 JOKER_S JOKER_S", "full_house 9"),
        ("2", "S99 D9 JOKER_B JOKER_B", "full_house 9"),
        ("2", "S99 D9 JOKER_S JOKER_B", ""),
        ("2", "S88 D8 C34", ""),
        ("2", "JOKER_S JOKER_B", ""),
        ("2", "JOKER_B JOKER_B", "pair JOKER_B"),
        ("2", JOKERS, "joker_bomb JOKER_B"),
        ("2", "JOKER_B H2", ""),
        ("2", "JOKER_B JOKER_B H22", ""),
        ("2", "JOKER_S JOKER_B JOKER_B H2", ""),
        ("2", "H2", "single 2"),
        ("2", "H22", "pair 2"),
        ("2", "H2 S33 D3", "bomb 3"),
        ("2", "S45 D78 H2", "straight 8"),
        ("9", "S45 D78 H9", "straight 8"),
        ("9", "S45 D78 H2", ""),
        ("2", "S77 D88 H22", "plate 8, tube 8, tube 9"),
        ("2", "H56789", "straight 9, straight_flush 9"),
        ("7", "SA2 D345", "straight 5"),
        ("7", "S10J DQKA", "straight A"),
        ("7", "SKA D234", ""),
        ("7", "SQKA D23", ""),
        ("7", "SJQKA D2", ""),
        ("7", "SJQKA JOKER_S", ""),
        ("7", "SA23 D456", ""),
        ("7", "S34 D56", ""),
        ("7", "SAA2233", "tube 3"),
        ("7", "S88991010", "tube 10"),
        ("7", "SKKAA22", ""),
        ("7", "S4455", ""),
        ("7", "S33445566", ""),
        ("7", "SAA22 DA2", "plate 2"),
        ("7", "S7788 D78", "plate 8"),
        ("7", "S334455 D345", ""),
    ],
)
def test_what_cards_make(level, hand, expected):
    assert readings(hand, level=level) == {tuple(one.split()) for one in expected.split(", ") if one}


def test_a_hand_is_offered_the_low_tube_and_none_that_wraps():
    plays = load("guandan", level="7").legal_plays("SAA2233KK")
    assert [play.rank for play in plays if play.kind == "tube"] == ["3"]


@pytest.mark.parametrize(
    ("level", "higher", "lower"),
    [
        ("2", "S2 D2", "SK HK"),
        ("2", "S88 D8 C33", "S77 D7 C99"),
        ("2", "S88 D8 C33", "S77 D7 C22"),
        ("7", "S66 D6 C33", "S22 D2 CAA"),
        ("2", "S22 D2 CAA", "S66 D6 C33"),
        ("2", "S789 D10J", "S567 D89"),
        ("5", "S234 D56", "SA2 D345"),
        ("6", "SQQKKAA", "S445566"),
        ("3", "S223344", "SAA2233"),
        ("4", "S991010 D910", "S3344 D34"),
        ("5", "SKKAA DKA", "S5566 D56"),
        ("6", "SKKAA DKA", "S5566 D56"),
        ("2", "S2233 D23", "SAA22 DA2"),
        ("2", "S33 D33", "JOKER_B JOKER_B"),
        ("2", "C12345", "SAA DAA CA"),
        ("2", "H56789", "S45678"),
        ("2", "S22 D22", "SAA DAA"),
        ("5", "S33 D33", "S22 D22"),
    ],
)
def test_what_beats_what(level, higher, lower):
    assert beats(higher, lower, level=level)
    assert not beats(lower, higher, level=level)


def test_suits_and_a_full_houses_pair_break_no_tie():
    for ours, theirs in product("SHDC", repeat=2):
        assert not beats(f"{ours}34567", f"{theirs}34567")
        assert not beats(f"{ours}9", f"{theirs}9")
    assert not beats("S77 D7 CAA", "H77 C7 C33")
    assert not beats("H2", "S2")


@pytest.mark.slow
@pytest.mark.parametrize("flush_beats", [4, 5, 6, 10])
def test_the_whole_ladder_of_bombs(flush_beats):
    ladder = [
        of_rank(rank, size) + " H2" * max(0, size - 8) for size in range(4, 11) for rank in ("3", "9", "A")
    ]
    ladder[3 * (flush_beats - 3) : 3 * (flush_beats - 3)] = ["SA2345", "C34567", "D10JQKA"]
    variant = load("guandan", straight_flush_beats=flush_beats)
    rungs = []
    for hand in [*ladder, JOKERS]:
        (play,) = (
            p for p in variant.legal_plays(hand) if p.size == len(names(hand)) and p.kind != "straight"
        )
        rungs.append((hand, (play.kind, play.rank, play.size)))
    assert not any(variant.legal_plays(hand, own) for hand, own in rungs)
    for (low_hand, low), (high_hand, high) in combinations(rungs, 2):
        assert high in shapes(variant.legal_plays(high_hand, low))
        assert not variant.legal_plays(low_hand, high)


@pytest.mark.slow
@pytest.mark.parametrize("level", RANKS)
def test_the_level_is_lifted_in_sets_and_not_in_sequences(level):
    variant, order = load("guandan", level=level), [*(r for r in RANKS if r != level), level]
    spades = " ".join(f"S{rank} S{rank}" for rank in RANKS)
    for place, rank in enumerate(order):
        for top in (("single", rank, 1), ("pair", rank, 2)):
            answers = {play.rank for play in variant.legal_plays(spades, top) if play.kind == top[0]}
            assert answers == set(order[place + 1 :])
    for kind, size, lowest in (("straight", 5, 3), ("tube", 6, 1)):
        for place in range(lowest, 13):
            plays = variant.legal_plays(spades, (kind, RANKS[place], size))
            assert {play.rank for play in plays if play.kind == kind} == set(RANKS[place + 1 :])


def test_a_plate_beats_full_houses_and_tubes_only_at_the_club():
    for other in ("SAA DA CKK", "SQQKKAA"):
        assert beats("S5566 D56", other, preset="guandan-club")
        assert not beats("S5566 D56", other)
    for other in ("S33 D33", "S34567", "S345 D67"):
        assert not beats("S5566 D56", other, preset="guandan-club")


@pytest.mark.parametrize(
    ("moves", "seat", "is_open"),
    [
        ("S3 S4 S5 -", 0, True),
        ("S3 S4 S5 - -", 1, True),
        ("S3 S4 S5 - - -", 2, False),
        ("S3 - - S6 -", 1, True),
        ("S3 - - S6 - HJ", 2, True),
        ("S3 - - -", 0, False),
    ],
)
def test_a_trick_ends_only_when_all_others_have_passed_since_the_last_play(moves, seat, is_open):
    table = play_singles(["S3 H10 D3", "S4 HJ D4", "S5 HQ D5", "S6 HK D6"], moves)
    assert (table.seat, table.top.kind != NOTHING) == (seat, is_open)


def test_the_partner_takes_the_lead_of_a_seat_that_went_out():
    hands = ["S9", "S4 HJ", "S5 HQ", "S6 HK"]
    assert play_singles(hands, "S9 - -").top.kind != NOTHING
    assert play_singles(hands, "S9 - - -").seat == 2
    assert play_singles(hands, "S9 - - -", partner_leads=False).seat == 1
    assert play_singles(hands, "S9 - - HK - -").seat == 3


@pytest.mark.parametrize(
    ("hands", "moves", "winner", "finish"),
    [
        (["S3", "S4 D4", "S5", "S6 D6"], "S3 - S5", 0, "1-2"),
        (["S3 D3", "S4", "S5 D5", "S6"], "S3 S4 - S6", 1, "1-2"),
        (["S3", "S4", "S5", "S6"], "S3 S4 S5", 0, "1-3"),
        (["S3", "S4", "S5", "S6"], "S3 S4 - S6", 0, "1-4"),
    ],
)
def test_a_round_ends_as_soon_as_a_team_is_out(hands, moves, winner, finish):
    table = play_singles(hands, moves)
    assert has_ended(table)
    assert (winner_of(table), finish_names(4)[finish_of(table)]) == (winner, finish)


def match_after(results, levels=("2", "2"), last_winner=0, **options):
    """A match after rounds given as a winning team and its finish."""
    match, (rules, _) = blank(m.Match), both_rules(**options)
    match.levels[:], match.first = [RANKS.index(level) for level in levels], last_winner
    match.rounds = 1  # The last winner has won one.
    for team, finish in results:
        assert not match.is_won
        state, order = guandan_state(), [seat + team & 3 for seat in ORDERS[finish]]
        table = state.table
        table.outs, table.order[: len(order)] = len(order), order
        table.seats_in = sum(1 << seat for seat in range(4) if seat not in order)
        m.settle(match, state, rules)
    return match


@pytest.mark.parametrize("team", [0, 1])
def test_levels_gained(team):
    for finish, level in {"1-2": "5", "1-3": "4", "1-4": "3"}.items():
        match = match_after([(team, finish)])
        assert (RANKS[m.next_level(match)], RANKS[match.levels[1 - team]]) == (level, "2")
    match = match_after([(team, "1-2")], ("K", "K"), team)
    assert (RANKS[m.next_level(match)], match.is_won) == ("A", False)


@pytest.mark.parametrize(("owner", "winner", "finish"), list(product((0, 1), (0, 1), ORDERS)))
def test_only_a_win_at_ones_own_ace_with_the_partner_not_last_takes_the_match(owner, winner, finish):
    assert match_after([(winner, finish)], ("A", "A"), owner).is_won == (winner == owner and finish != "1-4")


def test_the_last_failure_at_ace_drops_a_team_to_two():
    assert RANKS[match_after([(0, "1-4")] * 2, ("A", "5"), ace_attempts=3).levels[0]] == "A"
    assert (
        RANKS[match_after([(0, "1-4"), (0, "1-4"), (1, "1-4")], ("A", "5"), ace_attempts=3).levels[0]] == "2"
    )
    assert RANKS[match_after([(0, "1-4")] * 9, ("A", "5")).levels[0]] == "A"


@pytest.mark.parametrize(
    ("hand", "options", "paid", "returned"),
    [
        ("H7 SA S3", {}, "SA", "S3"),
        ("H7 SA DA S10 SJ", {}, "SA DA", "S10"),
        ("H7 S7 SA D2", {}, "S7", "D2"),
        ("S7 SA D2", {"return_level_card": True}, "S7", "D2 S7"),
        ("H7 SA", {"wilds": False}, "H7", "SA"),
        ("S7 JOKER_S SQ DJ", {}, "JOKER_S", "DJ"),
        ("JOKER_B JOKER_S S7", {}, "JOKER_B", "S7"),
    ],
)
def test_cards_that_may_be_paid_and_returned_at_level_seven(hand, options, paid, returned):
    game_rules, rules = both_rules(level="7", **options)
    assert card_names(Cards(tribute.payable(cards(hand), rules), 0)) == names(paid)
    assert card_names(Cards(tribute.returnable(cards(hand), rules, game_rules), 0)) == names(returned)


@pytest.mark.parametrize("level", RANKS)
def test_a_wild_is_never_paid(level):
    other = "SK" if level == "A" else "SA"
    assert tribute.payable(cards(f"H{level} {other}"), both_rules(level=level)[1]) == distinct(cards(other))


@pytest.mark.parametrize(
    ("finish", "holders", "refused_at"),
    [
        ("1-2", (1, 3), ("guandan", "guandan-club")),
        ("1-2", (3, 3), ("guandan", "guandan-club")),
        ("1-2", (0, 1), ()),
        ("1-3", (3, 3), ("guandan", "guandan-club")),
        ("1-3", (1, 3), ("guandan-club",)),
        ("1-4", (0, 2), ("guandan-club",)),
        ("1-4", (1, 3), ()),
    ],
)
def test_who_may_refuse_tribute(finish, holders, refused_at):
    state = guandan_state(*("S3" + " JOKER_B" * holders.count(seat) for seat in range(4)))
    for preset in ("guandan", "guandan-club"):
        refused = tribute.is_refused(match_after([(0, finish)]), state, both_rules(preset)[0])
        assert refused == (preset in refused_at)


@pytest.mark.parametrize(
    ("second", "fourth", "payer"), [("SA", "SK", 1), ("SK", "SA", 3), ("SA", "DA", 1), ("SA", "D2", 3)]
)
def test_the_first_seat_takes_the_higher_of_two_tributes(second, fourth, payer):
    state = guandan_state("S3", second, "S3", fourth)
    game, rules = both_rules()
    tribute.call_for_tribute(state, match_after([(0, "1-2")]), rules, game)
    assert (state.tribute.payers[0], state.tribute.receivers[0]) == (payer, 0)
