"""Written records: games that were played are written down with gaps, and must read back as they went."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from experiments.replay import transcript
from experiments.replay.review import review
from sim.errors import InputError
from tests.support import ROOT
from tests.support import transcript as played
from variants import load

SAMPLE = (ROOT / "tests/stored/record-1.txt").read_text("utf-8")
HEADING = "".join(SAMPLE.splitlines(keepends=True)[:5])


def moves(events):
    return [
        (event["seat"], event.get("kind"), event.get("rank"), sorted(event.get("cards") or [event["card"]]))
        for event in events
        if event["event"] in ("play", "ban", "card")
    ]


def written_down(variant, events, seen):
    """Leave out the passes, and all of a hand but the cards that `seen` picks."""
    deal, lines = events[1], [f"rules: {variant.spec}"]
    lines += [f"wild: {deal['wild_rank']}"] if deal.get("wild_rank") else []
    lines += [f"hand: {' '.join(known := seen(hand))} ?{len(hand) - len(known)}" for hand in deal["hands"]]
    for event in events[2:]:
        cards = [*event.get("cards", ()), *event.get("attached", ()), event.get("card"), event.get("reverse")]
        text = " ".join(filter(None, cards))
        if palette := event.get("palette"):
            text += f" PALETTE painting {palette['card']} {palette['colour']}"
        if event["event"] == "play":
            lines.append(f"{event['seat']}: {text} as {event['kind']} {event['rank']}")
        elif event["event"] in ("ban", "card") or (event["event"] == "draw" and "level" in deal):
            lines.append(f"{event['seat']}: {'draw' * (event['event'] == 'draw')} {text}")
    return "\n".join(lines)


@pytest.mark.parametrize(
    "rules", ["guandan", "uno-guandan-plus", "gandengyan", "gandengyan-classic", "paodekuai"]
)
@pytest.mark.parametrize("share", [1, 0.5, 0])
def test_a_game_reads_back_as_it_was_played(rules, share):
    variant, rng = load(rules), Random(1)
    events = played(variant, "greedy", int(10 * share))
    text = written_down(variant, events, lambda hand: [card for card in hand if rng.random() < share])
    opened = transcript.read(text.encode())
    assert moves(opened.events) == moves(events)
    if share == 1 and "level" in events[1]:
        assert (opened.events[1], opened.events[-1]) == (events[1], events[-1])
    assert transcript.read(transcript.text_of(opened.records[0]).encode())[::2] == opened[::2]


def test_cards_without_suits_are_drawn_in_the_order_in_which_they_are_played():
    variant = load("gandengyan")
    events = played(variant, "greedy", 0)
    text = re.sub(r"\b[SHDC](?=\d|[JQKA]\b)", "", written_down(variant, events, lambda _: []))
    assert [move[:3] for move in moves(transcript.read(text.encode()).events)] == [
        m[:3] for m in moves(events)
    ]


def test_a_lone_wild_shows_that_a_card_was_drawn_later():
    text = "rules: gandengyan seats=2\nwild: K\nhand: 3 5 999\nhand: ?5\n0: 3\n1: wild\n0: pass\n1: 4"
    deal = transcript.read(text.encode()).events[1]
    assert "4" not in [card[1:] for card in deal["hands"][1]]


def test_the_stored_record(cardlab):
    Path("game.txt").write_text(SAMPLE, "utf-8")
    code, out, err = cardlab("replay game.txt")
    assert (code, "stops before" in err, "?1" in out) == (0, True, True)
    events = transcript.read(SAMPLE.encode()).events
    assert [(seat, kind, rank) for seat, kind, rank, _ in moves(events)] == [
        (0, "pair", "9"),
        (1, "pair", "K"),
        (1, "single", "5"),
        (3, "single", "A"),
        (3, "single", "5"),
    ]
    assert Counter(event["seat"] for event in events if event["event"] == "pass") == {0: 2, 1: 1, 2: 3, 3: 1}


@pytest.mark.parametrize(
    "data",
    [
        SAMPLE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        ("Format: 1\n" + SAMPLE.upper().replace(": ", "\t", 3)).encode("utf-16"),
        SAMPLE.replace("rules: guandan", "规则：掼蛋")
        .replace("hand: ", "手牌：")
        .replace("\n1:", "\n座位１：")
        .translate(str.maketrans({"♠": "黑桃", "♥": "红桃", "♦": "方块", "♣": "梅花"}))
        .encode("gbk"),
    ],
)
def test_it_reads_the_same_however_it_is_saved(data):
    assert transcript.read(data).events == transcript.read(SAMPLE.encode()).events


def test_only_a_seat_whose_cards_are_all_known_is_reviewed():
    (record,) = transcript.read(SAMPLE.encode()).records
    assert review(record, 2, 0, lambda _: None) == (0, [])
    with pytest.raises(InputError, match="some cards of seat 1"):
        review(record, 1, 0, lambda _: None)


def test_a_move_settles_the_suit_of_a_card_that_was_typed_without():
    text = "rules: guandan\nhand: 34567 99\nhand: ?3\nhand: 2\nhand: S4 H4\n0: ♣34567\n0: 9\n2: ♥2"
    found = moves(transcript.read(text.encode()).events)
    assert (found[0][1], found[2][3]) == ("straight_flush", ["H2"])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (HEADING + "0: 99\n1: K", "Line 7: Only a higher pair or a bomb can follow"),
        (HEADING + "0: 3 9", "is not a play"),
        (HEADING + "0: 3\n0: 9\n2: K", "Line 8: The cards include 1 of rank K, but seat 2 has 0"),
        (HEADING + "0: 3\n1: pass\n1: K", "Line 8: Seat 0 leads, and may not pass"),
        (HEADING + "2: 4\n2: pass", "Line 7: Seat 2 is out"),
        (HEADING + "4: 3", "Line 6: The seat must be from 0 to 3"),
        (HEADING + "0: 3\n1: draw S5", "Line 7: Seat 1 cannot have drawn"),
        (HEADING + "Sunday's game", "Line 6: Cannot read"),
        (HEADING.replace("♠3 ♠9", "♠8 ♦8 ♥7") + "0: 8899 wild", "could be full_house 8 or full_house 9"),
        (HEADING.replace("hand: 4\n", ""), "each of the 4 seats, but has 3"),
        (HEADING.replace("guandan", "./game.txt"), "Line 1: Unknown variant"),
        ("format: 2\nscore: 7\n" + HEADING, "Its format is 2"),
    ],
)
def test_a_wrong_record_is_refused_with_its_line(cardlab, text, why):
    Path("game.txt").write_text(text, "utf-8")
    code, out, err = cardlab("replay game.txt")
    assert (code, out, err.count("\n"), why in err) == (2, "", 1, True), err
