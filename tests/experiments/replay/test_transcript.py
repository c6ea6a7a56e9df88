"""`cardlab replay FILE` reads a transcript by playing it again."""

import json
from pathlib import Path

import pytest

from experiments.replay import transcript
from sim.players.spec import read_players
from tests.support import REFEREES, ROOT, played_out, random_cards, sized
from tests.support import transcript as played
from variants import files, load


def saved(cardlab, line):
    text = cardlab(f"replay {line} --format json").out
    Path("game.jsonl").write_text(text, "utf-8")
    return text


@pytest.mark.parametrize(
    "line",
    [
        "guandan --match 0 --set match_rounds=3 --players greedy",
        "uno-guandan-plus --game 2 --set going_out=all_cards --players random",
        "ours.toml --game 1 --players random",
        "gandengyan-classic --game 0 --players greedy,random",
    ],
)
def test_a_transcript_replays_as_its_game_did(cardlab, line):
    Path("ours.toml").write_text(files.template(load("uno-guandan", cards=random_cards(4))), "utf-8")
    text, told = saved(cardlab, line), cardlab(f"replay {line} --lang zh")
    Path("ours.toml").unlink()
    assert cardlab("replay game.jsonl --format json") == (0, text, "")
    assert cardlab("replay game.jsonl --lang zh") == told


@pytest.mark.parametrize("seed", range(sized(6, 12)))
def test_transcripts_under_random_cards_are_read_back_whole(seed):
    cards = random_cards(seed)
    if seed % 2:  # Either palette may be attached, and only a card's name says which.
        cards = dict(list(cards.items())[:-3]) | {"palette": {"colours": ["red", "blue"], "ban": "colour"}}
    variant = load("uno-guandan", cards=cards)
    events = list(variant.stepping.replay(read_players("random"), seed, 0, False))
    text = "\n".join(transcript.json_lines(transcript.header_of(variant, seed, 0, False), events))
    assert transcript.read(text.encode()).events == events
    REFEREES["uno-guandan"].check(events[1:], variant.options.model_dump(), False)


@pytest.mark.parametrize(
    ("rules", "is_match"),
    [
        ("guandan-club match_rounds=9", True),
        ("guandan tribute=false match_rounds=2", True),
        ("guandan level=random hand_size=9", False),
        ("uno-guandan-plus match_rounds=3", True),
        ("gandengyan match_games=3 dealer_extra=1", True),
        ("doudizhu match_games=3", True),
    ],
)
def test_a_transcript_opens_from_its_hands_without_its_seed(rules, is_match):
    variant = load(rules)
    events = list(variant.stepping.replay(read_players("greedy"), 7, 3, is_match))
    text = "\n".join(transcript.json_lines(transcript.header_of(variant, None, 0, is_match), events))
    assert transcript.read(text.encode()).events == events


@pytest.mark.parametrize(
    ("rules", "start"), [("guandan level=7", {"hands": ["S3 99", 4, 2, 5], "turn": 1}), ("paodekuai", {})]
)
def test_the_history_of_a_game_opens_as_it_is(rules, start):
    history = played_out(load(rules).new_game(5, **start))
    opened = transcript.read(json.dumps(history, indent=1).encode())
    assert (opened.header["variant"], opened.events[1:]) == (rules, history)


def test_a_released_transcript_that_names_no_palette_gets_those_that_the_seats_held():
    stored = (ROOT / "tests/stored/transcript-1-palettes.jsonl").read_bytes()
    opened = transcript.read(stored)
    painted = {event["seat"]: event["attached"] for event in opened.events if "palette" in event}
    assert (b"attached" in stored, opened.records[0].game.is_over) == (False, True)
    assert painted == {1: ["PALETTE_BLUE"], 3: ["PALETTE_RED"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_as_windows_saves_it(cardlab, encoding):
    text = saved(cardlab, "gandengyan --game 0 --players greedy")
    Path("game.jsonl").write_text(text + "\n", encoding, newline="\r\n")
    assert cardlab("replay game.jsonl --format json").out == text


def test_one_that_stops_early_says_so(cardlab):
    lines = saved(cardlab, "guandan --game 0 --players greedy").splitlines(keepends=True)
    Path("game.jsonl").write_text("".join(lines[:20]) + lines[20][:15], "utf-8")
    code, out, err = cardlab("replay game.jsonl --format json")
    assert (code, out, "stops before" in err) == (0, "".join(lines[:20]), True)


@pytest.mark.parametrize(
    ("line", "change", "why"),
    [
        (5, {"event": "pass"}, "Line 5: seat 0's move, pass, is illegal. Seat 0 leads"),
        (5, {"seat": 2}, "is illegal. It is seat 0's turn."),
        (
            5,
            {"kind": "bomb", "rank": "A", "cards": ["SA"] * 4},
            "Line 5: seat 0's move, bomb A: SA SA SA SA, is",
        ),
        (5, {"event": "ban"}, "Line 5: seat 0's move, ban, is illegal"),
        (5, {"cards": ["S1"]}, "Line 5 is damaged"),
        (5, {"seat": "0"}, "Line 5 is damaged"),
        (2, {"players": ["\x1b[2J"] * 4}, "Line 2 is damaged"),
        (3, {"hands": [["SA"] * 3] * 4}, "Line 3: These cards cannot be dealt"),
        (3, {"level": "7"}, "Line 3 is not what happens"),
        (0, {"finish": "1-9"}, "is not what happens"),
        (1, {"format": 2}, "newer format"),
        (1, {"rules_version": 0}, "another version of the rules"),
        (1, {"options": {"wilds": 7}}, "Option wilds"),
        (1, {"take_overs": [{"moves": 1, "players": []}]}, "Line 1 is damaged"),
        (3, {"event": "shuffle"}, "holds no game"),
    ],
)
def test_a_wrong_transcript_is_refused(cardlab, line, change, why):
    variant = load("guandan")
    events = [transcript.header_of(variant, 1, 0, False), *played(variant, "greedy", 0)]
    events[line - 1] |= change
    Path("game.jsonl").write_text("\n".join(map(json.dumps, events)), "utf-8")
    code, out, err = cardlab("replay game.jsonl")
    assert (code, out, why in err) == (2, "", True), err


def test_the_page_does_not_start_with_a_wrong_transcript(cardlab):
    text = saved(cardlab, "gandengyan --game 0 --players greedy")
    Path("game.jsonl").write_text(text.replace('"seat": 0', '"seat": 2', 1), "utf-8")
    code, out, err = cardlab("play --no-browser game.jsonl")
    assert (code, out, "It is seat 0's turn." in err) == (2, "", True), err


def test_flags_that_choose_a_game_are_refused_with_a_transcript(cardlab):
    saved(cardlab, "gandengyan --game 0 --players greedy")
    assert "holds its own game" in cardlab("replay game.jsonl --game 1").err
    assert "Cannot read this file" in cardlab("replay ./missing.jsonl").err
