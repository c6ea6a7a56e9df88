"""Playing and watching, through the page's requests."""

import json
import re
from collections import Counter
from itertools import islice, pairwise

import pytest

from cardlab.web.display import CardDisplay
from cardlab.web.lobby import Lobby
from sim.learning.files import Trained, write_trained
from sim.players.kinds import KINDS
from tests.cardlab.web.serving import SHORT, Client, Refused, hand_of, seated
from tests.experiments.render.texts import misses
from tests.support import REFEREES, match_options, random_cards, sized
from variants import Play, load

SHORT_MATCHES = {
    "guandan": {"match_rounds": 2},
    "uno-guandan": {"match_rounds": 2, "cards": random_cards(5)},
    "gandengyan": {"match_games": 2},
}
COPIES = ("bans_per_colour", "green_bans", "reverses_per_colour", "palettes")


def events_of(text):
    return [json.loads(line) for line in text.splitlines()]


def cards_named(content):
    text = json.dumps(content, ensure_ascii=False).translate(str.maketrans("♠♥♦♣", "SHDC"))
    return set(re.findall(r"\b(?:[SHDC](?:\d+|[JQKA])|JOKER_.|(?:BAN|REVERSE)_[A-Z]+|PALETTE)\b", text))


def move(ask, name, cards, **more):
    return ask("move", id=name, at=ask("view", id=name)["at"], cards=cards.split(), **more)


@pytest.mark.slow
@pytest.mark.parametrize("game", REFEREES)
def test_the_referee_accepts_a_match_under_random_rules(ask, game):
    options = {k: v for k, v in match_options(game, 3).items() if k not in COPIES} | SHORT_MATCHES[game]
    name = ask.start(game, options, match=True, seat=1)
    results = [frame["result"] for frame in ask.frames(name) if frame["result"]]
    header, seating, *events = events_of(ask("save", id=name)["text"])
    assert seating["players"][:2] == ["greedy", "person"]
    assert len(REFEREES[game].check(events, header["options"], True)) == len(results) > 1
    assert results[-1]["has_won"] in (None, 1 in events[-1].get("winners", [events[-1].get("winner")]))


@pytest.fixture(scope="module")
def one_deck(ask):
    """The frames and the events of a game in which a card's name says which card it is."""
    name = ask.start("gandengyan", seed=4)
    return list(ask.frames(name)), events_of(ask("save", id=name)["text"])[2:]


def test_no_hidden_card_is_sent_before_the_game_is_over(one_deck):
    (*frames, last), (deal, *events) = one_deck
    for frame in frames:
        known, turns = set(deal["hands"][0]), sum(line["turn"] is not None for line in frame["log"])
        for event in events:
            turns -= event["event"] in ("play", "pass")
            if turns >= 0 and (event["event"] == "play" or event.get("seat") == 0):
                known |= set(event.get("cards", ()))
        assert set(hand_of(frame)) <= cards_named(frame) <= known
        assert "seed" not in json.dumps(frame)
    assert [len(seat["cards"]) for seat in last["seats"]] == [seat["size"] for seat in last["seats"]]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
def test_with_two_decks_too_no_hidden_card_is_sent(ask, game):
    name = ask.start(game, {"hand_size": sized(14, 27)}, seed=6)
    *frames, _ = ask.frames(name)
    _, _, deal, *events = events_of(ask("save", id=name)["text"])
    shown = [event for event in events if event["event"] in ("play", "pass", "yield", "ban")]
    unknown = []
    for frame in frames:
        moves = sum(line["turn"] is not None or " plays " in line["text"][0][0] for line in frame["log"])
        known = {"H2", *deal["hands"][0], *cards_named(shown[:moves])}  # The wild is named to all.
        known |= {"PALETTE" for event in shown[:moves] if event.get("palette")}
        assert set(hand_of(frame)) <= cards_named(frame) <= known
        unknown.append(cards_named(deal) - known)
    assert len(unknown[0]) > 20


def test_a_frame_does_not_depend_on_who_holds_the_other_cards(ask, lobby):
    hands = ["S3 S9 BAN_RED", "D4 D5 BAN_GREEN", "C6 C7 C8", "SJ SQ PALETTE"]
    deals = hands, [hands[0], *hands[2:], hands[1]]
    first, second = (ask("view", id=seated(lobby, load("uno-guandan"), hands=each)) for each in deals)
    assert first == second


@pytest.mark.parametrize("action", ["replay", "review", "take_over"])
def test_a_round_that_goes_on_cannot_be_opened(ask, action):
    name = ask.start("guandan")
    with pytest.raises(Refused):
        ask(action, id=name)
    assert [seat["cards"] for seat in ask("view", id=name, seat=1, open=True)["seats"]] == [[]] * 4


def test_watching_again_leaves_out_the_round_that_goes_on(ask):
    name = ask.start("gandengyan", SHORT, match=True)
    next(frame for frame in ask.frames(name) if frame["round"] == 1 and frame["log"])
    last = ask("view", id=(watched := ask("replay", id=name)["id"]), stop=10**6)
    assert (last["round"], last["result"]["is_over"]) == (0, False)
    assert ask("take_over", id=watched, stop=10**6)["id"] == name


@pytest.mark.parametrize(("timing", "expected"), [("any_time", [0, 1, 2, 3, 0]), ("after_own_turn", [1])])
def test_a_ban_is_offered_whenever_the_rules_allow_and_never_asked_for(ask, lobby, timing, expected):
    hands = ["S3 S4 SA BAN_RED", "D4 D5", "C3 C3", "D8 DQ"]
    name = seated(lobby, load("uno-guandan", ban_timing=timing), hands=hands)
    frames = [ask("view", id=name), move(ask, name, "S3")]
    for _ in range(3):
        frames.append(ask("step", id=name, at=frames[-1]["at"]))
    assert [frame["offer"]["phase"] for frame in frames] == ["play", None, None, None, "play"]
    assert [frame["turn"] for frame in frames if frame["offer"]["early"] == ["BAN_RED"]] == expected


def test_a_ban_before_another_seats_turn_binds_it_and_can_be_undone(ask, lobby):
    name = seated(lobby, load("uno-guandan"), hands=["S3 S4 BAN_RED", "H9 H10", "C3 C4", "D3 D4"])
    before = move(ask, name, "S3")
    banned = move(ask, name, "BAN_RED")
    assert [(limit["text"], limit["turns"]) for limit in banned["limits"]] == [("No red", 4)]
    after = ask("step", id=name, at=banned["at"])
    assert after["seats"][1]["moves"][0]["text"] == "Yield"
    undone = ask("undo", id=name, at=after["at"])
    assert undone | {"at": 0} == before | {"at": 0}
    assert hand_of(ask("undo", id=name, at=undone["at"])) == ["BAN_RED", "S3", "S4"]


def test_a_repeated_request_does_nothing(ask):
    name = ask.start("guandan", seat=3)
    at = ask("view", id=name)["at"]
    assert ask("step", id=name, at=at) == ask("step", id=name, at=at)


def test_it_asks_how_cards_are_meant(ask, lobby):
    name = seated(lobby, load("uno-guandan"), hands=["S7 D7 S8 D8 H2 H2 S3 PALETTE", 9, 9, 9])
    readings = move(ask, name, "S7 D7 S8 D8 H2 H2")["readings"]
    laid_out = {
        each["text"]: "".join(card.get("stands_for", "-") for card in each["cards"]) for each in readings
    }
    assert laid_out == {"plate, 8": "--7--8", "tube, 8": "66----", "tube, 9": "----99"}
    readings = move(ask, name, "S7 D7 PALETTE")["readings"]
    assert len({(reading["painted"]["id"], reading["paint"]) for reading in readings}) == 2 * 4
    assert move(ask, name, "S7 D7 PALETTE", choice=5)["seats"][0]["moves"][0]["cards"] == readings[5]["cards"]


@pytest.mark.parametrize(
    ("cards", "english", "chinese"),
    [
        ("S3 D9", "♠3 ♦9 is not a play.", "♠3 ♦9 不成牌型。"),
        ("S3", "Only a higher single or a bomb can follow an 8.", "只有更大的单张或炸弹才能管上单张8。"),
        ("HK", "The play shows red, which is banned.", "这手牌带有被禁止的红色。"),
        ("REVERSE_RED", "must be attached to a play", "必须捆绑在一手牌上"),
    ],
)
def test_an_illegal_play_says_why(ask, lobby, cards, english, chinese):
    position = {"hands": ["S3 D9 HK REVERSE_RED", 5, 5, 5], "to_beat": "C8", "banned": "red"}
    name = seated(lobby, load("uno-guandan"), **position)
    for lang, why in (("en", english), ("zh", chinese)):
        with pytest.raises(Refused, match=why):
            move(ask, name, cards, lang=lang)
    assert len(hand_of(ask("view", id=name))) == 4


@pytest.mark.parametrize(
    ("game", "options", "order"),
    [
        ("guandan", {"level": "7"}, ["H7", "JOKER_S", "S7", "SA", "S3", "S2"]),
        ("gandengyan-classic", {}, ["JOKER_S", "S2", "SA", "S7 H7", "S3"]),
    ],
)
def test_a_hand_is_sorted_by_strength_with_its_wilds_first(ask, lobby, game, options, order):
    name = seated(lobby, load(game, **options), hands=["S2 S3 S7 H7 SA JOKER_S", 5, 5, 5])
    stacks = ask("view", id=name)["hand"]["rank"]
    assert [" ".join(card["id"] for card in stack) for stack in stacks] == order
    assert [stack[0]["wild"] for stack in stacks] == [True] + [False] * (len(order) - 1)


@pytest.mark.slow
def test_a_watched_game_is_that_of_the_run_and_can_be_taken_over(ask, cardlab):
    name = ask.start("uno-guandan", seed=8, seat=None, number="3")
    run = events_of(cardlab("replay uno-guandan --seed 8 --game 3 --players greedy --format json").out)
    assert events_of(ask("save", id=name)["text"])[1:] == run[1:]
    start, hidden = ask("view", id=name), ask("view", id=name, stop=20, seat=2, open=False)
    assert [sorted(c["id"] for c in seat["cards"]) for seat in start["seats"]] == list(
        map(sorted, run[2]["hands"])
    )
    assert not any(seat["cards"] for seat in hidden["seats"])
    table = ask("take_over", id=name, stop=20, seat=2)["id"]
    first, *_ = islice(ask.frames(table), 8)
    assert (first["hand"], first["log"], first["offer"]["can_undo"]) == (hidden["hand"], hidden["log"], False)
    assert events_of(ask("save", id=table)["text"])[1:23] == run[1:23]


@pytest.mark.slow
@pytest.mark.parametrize("player", KINDS)
def test_every_built_in_player_can_be_played_against(ask, player):
    assert {each["name"]: each["about"] for each in ask("check", base="gandengyan")["listed"]}[player]
    last = ask.after(ask.start("gandengyan", SHORT, player=player))
    assert last["seats"][1]["player"] == player


@pytest.mark.slow
def test_trained_players_from_the_command_line_play_their_own_game_only(cardlab, tmp_path):
    paths = [tmp_path / folder / "mine.npz" for folder in "ab"]
    shipped = load("gandengyan").shipped_networks()[0]
    for path, scale in zip(paths, (1, 0.5), strict=True):
        path.parent.mkdir()
        with path.open("wb") as file:
            write_trained(Trained(shipped.origin, shipped.parameters * scale), file)
    ask = Client(Lobby(players=list(map(str, paths))))
    welcome = ask("welcome")
    presets = {each["title"]: each for each in welcome["presets"]}
    assert presets["gandengyan"]["players"] == ["mine.npz (1)", *["mine.npz (2)"] * 3]
    assert presets["guandan"]["players"] == ["greedy"] * 4
    assert [each["name"] for each in presets["guandan"]["listed"]] == list(KINDS)
    assert str(tmp_path) not in json.dumps(welcome)
    with pytest.raises(Refused, match="listed players"):
        ask.start("guandan", player="mine.npz (1)")
    watched = ask.start("gandengyan", player="mine.npz (2)", seat=None)
    run = cardlab("replay gandengyan --game 0 --format json --players", str(paths[1])).out
    assert events_of(ask("save", id=watched)["text"])[2:] == events_of(run)[2:]
    last = ask.after(ask("take_over", id=watched)["id"], 6)
    assert last["players"] == ["person", *["mine.npz (2)"] * 3]


def test_a_hint_says_all_that_the_page_will_ask():
    play = Play("pair", "7", ("S7", "D7"), "REVERSE_RED", "red", ("D7", "red"))
    words = "pair, 7, painting ♦7 red, with Reverse (red), demanding red"
    assert CardDisplay(load("uno-guandan")).in_full(play) == words


def test_hints_begin_with_the_players_move_and_go_through_each_play_that_wins(ask, lobby):
    name = seated(lobby, load("guandan"), hands=["S3 S9 SK S2 D4 C4 H4 S4", 5, 5, 5], to_beat="D8")
    hints = [ask("hint", id=name, number=number)["hint"]["text"] for number in range(5)]
    assert hints == ["single, 9", "single, K", "single, 2", "bomb, 4", "single, 9"]


def test_straight_flushes_are_found_in_each_suit(ask, lobby):
    name = seated(lobby, load("guandan"), hands=["SA S2 S3 S4 S5 D3 D4 D6 D7 C5 H2", 5, 5, 5])
    found = [" ".join(card["id"] for card in each["cards"]) for each in ask("flushes", id=name)["flushes"]]
    assert found == ["SA S2 S3 S4 S5", "S2 S3 S4 S5 H2", "D3 D4 H2 D6 D7"]


@pytest.mark.parametrize(("game", "colours"), [("guandan", "red black"), ("uno-guandan", "yellow blue")])
def test_suits_have_four_colours_only_with_function_cards(ask, lobby, game, colours):
    frame = ask("view", id=seated(lobby, load(game), hands=["D9 C3", 5, 5, 5]))
    assert [stack[0]["colour"] for stack in frame["hand"]["rank"]] == colours.split()


def test_the_counter_and_the_marks_on_drawn_cards_follow_the_transcript(one_deck):
    (*frames, _), (deal, *events) = one_deck
    for frame in frames:
        seen, drawn, turns = [*deal["hands"][0]], [], sum(line["turn"] is not None for line in frame["log"])
        for event in events:
            turns -= event["event"] in ("play", "pass")
            if turns >= 0 and (event["event"] == "play" or event.get("seat") == 0):
                seen += event.get("cards", ())
            if turns >= 0 and event.get("seat") == 0 and "cards" in event:
                drawn = event["cards"] if event["event"] == "draw" else []
        counts = {each["rank"]: each["count"] for each in frame["unseen"] if not each["joker"]}
        assert counts == {rank: 4 - sum(card[1:] == rank for card in set(seen)) for rank in counts}
        assert (len(counts), sorted(frame["received"])) == (13, sorted(drawn))
    assert any(frame["received"] for frame in frames)


def test_a_function_card_whose_name_ends_in_a_rank_is_not_counted_as_one(ask):
    name = ask.start("uno-guandan", {"cards": {"ok": {"timing": "as_turn", "skip": True, "copies": 4}}})
    frame = ask("view", id=name)
    (kings,) = (each["count"] for each in frame["unseen"] if each["rank"] == "K")
    assert kings == 8 - sum(card in ("SK", "HK", "DK", "CK") for card in hand_of(frame))


def test_a_gift_is_marked_once_it_is_in_the_hand(ask):
    options, hands, marked = {"hand_size": 5, "anti_tribute": "none", "match_rounds": 3}, {}, 0
    for frame in ask.frames(ask.start("guandan", options, match=True)):
        dealt = hands.setdefault(frame["round"], Counter(hand_of(frame)))
        if not any(line["turn"] for line in frame["log"]):
            assert Counter(frame["received"]) == Counter(hand_of(frame)) - dealt
            marked += len(frame["received"])
    assert marked


def test_the_list_of_moves_tells_each_flip_and_each_end_of_a_ban(ask):
    cards = {"fog": {"timing": "with_play", "ban": ["pair"], "turns": 2, "copies": 4}}
    name = ask.start("uno-guandan", {"cards": cards}, seat=None, player="random")
    frames = [ask("view", id=name, stop=stop) for stop in range(70)]
    told = set()
    for before, after in pairwise(frames):
        notes = {line["text"][0][0] for line in after["log"][len(before["log"]) :] if line.get("is_note")}
        bans = [
            {each["text"] for each in frame["limits"] if each["icon"] == "ban"} for frame in (before, after)
        ]
        expected = {f"The ban of {text.removeprefix('No ')} ends." for text in bans[0] - bans[1]}
        if before["direction"] != after["direction"]:
            expected.add(f"Play now goes {'anti' * (after['direction'] > 0)}clockwise.")
        assert notes == expected
        told |= notes
    assert told >= {"The ban of pair ends.", "The ban of red ends.", "Play now goes clockwise."}


def test_nothing_lacks_chinese(ask):
    name = ask.start("uno-guandan-plus", seat=None)
    with misses() as missed:
        ask("welcome", lang="zh")
        ask("form", base="uno-guandan-plus", lang="zh")
        for stop in range(0, 120, 7):
            frame = ask("view", id=name, stop=stop, lang="zh")
    assert missed == set()
    assert not re.search("[a-z]{2}", "".join(text for line in frame["log"] for text, _ in line["text"]))


def test_the_landlord_moves_with_the_deal_and_its_extra_cards_show_until_played(ask):
    outcomes = []
    for frame in ask.frames(ask.start("doudizhu", {"match_games": 3, "hand_size": 4}, match=True)):
        landlord, seats = frame["round"], frame["seats"]
        assert [seat["is_landlord"] for seat in seats] == [seat == landlord for seat in range(3)]
        lines = ["".join(text for text, _ in line["text"]) for line in frame["log"]]
        if not frame["result"]:
            extra = re.findall(r"[♠♥♦♣]\w+|\w+ joker", lines[0])
            played = "".join(line for line in lines[1:] if line.startswith(seats[landlord]["name"]))
            shown = {card["name"] for card in seats[landlord]["cards"]}
            assert (len(extra), shown) == (3, {card for card in extra if card not in played})
        elif not frame["result"]["is_over"]:
            outcomes.append((frame["result"]["has_won"], "South pays" not in str(frame["result"]["lines"])))
    assert [has_won == gains for has_won, gains in outcomes] == [True, True]
