"""What the page says when a round is over."""

import re
from math import prod

import pytest

from cardlab.web.frames import frame
from cardlab.web.results import levels_won
from cardlab.web.watching import moments_of
from experiments.replay.record import GameRecord
from variants import load


def results_of(variant, seed=1):
    record = GameRecord(variant, seed, 0, True, ["greedy"] * len(variant.sides()))
    while not record.game.is_over:
        record.take(record.game.suggest("greedy"))
    events = [event for event in record.game.history if event["event"] == "result"]
    frames = [frame(record, moment, 0, False) for moment in moments_of(record) if moment.shows_result]
    return zip(events, frames, strict=True)


@pytest.mark.parametrize(
    ("start", "owner", "winner", "finish", "levels", "said"),
    [
        ("2", 0, 0, "1-3", "42", "We go up 2 levels, to 4."),
        (
            "K",
            0,
            1,
            "1-2",
            "KA",
            "They go up one level, to A. The match goes on at their A. Passing it takes",
        ),
        ("A", 0, 0, "1-3", "AA", "We pass A, and take the match."),
        ("A", 0, 0, "1-4", "AA", "We win, but not well enough to pass A. The match goes on at our A."),
        ("A", 1, 0, "1-2", "AA", "We win, but this round was not played at our A. They fail to pass A. The"),
        ("A", 1, 1, "1-4", "A2", "They win, but not well enough to pass A. They have no attempts at A left"),
    ],
)
def test_levels_are_told_as_ours_and_theirs(start, owner, winner, finish, levels, said):
    view = load("guandan", start_level=start).new_game(match=True).view(0)
    result = {"event": "result", "winner": winner, "finish": finish, "levels": list(levels)}
    assert " ".join(levels_won([result], view, owner)).startswith(said)


def test_places_and_the_owner_of_the_level_follow_the_results():
    level = "2"
    for result, shown in results_of(load("guandan", match_rounds=3)):
        places = dict(zip(result["order"], ("1st", "2nd", "3rd"), strict=False))
        assert [seat["place"] for seat in shown["seats"]] == [places.get(seat, "Last") for seat in range(4)]
        assert shown["facts"][0] == ("Level", level)
        level = f"{('our', 'their')[result['winner']]} {result['levels'][result['winner']]}"
    assert shown["result"]["lines"][-1].startswith("That was the last round")


def test_the_factors_of_each_payment_multiply_to_it():
    rules = {"held_doubles": True, "held_bombs_double": True, "bomb_factors": (2, 3), "payment_cap": 40}
    reasons = set()
    for result, shown in results_of(load("gandengyan-classic", match_games=15, **rules)):
        for seat, score in zip(shown["seats"], result["scores"], strict=True):
            if score < 0:
                (line,) = (line for line in shown["result"]["lines"] if line.startswith(seat["name"]))
                product = seat["size"] * prod(map(int, re.findall(r"×(\d+)", line)))
                held = sum(card["wild"] or card["rank"] == "2" for card in seat["cards"])
                assert line.startswith(f"{seat['name']} pays {-score}: {seat['size']} card")
                assert (min(product, 40), product > 40) == (-score, "cap" in line)
                assert (f"×{2**held} for 2s" in line) == (held > 0)
                has_played = any(
                    each["text"][0][0].startswith(seat["name"]) and "(" in str(each["text"][-1][0])
                    for each in shown["log"]
                )
                assert ("spring" in line) != has_played or -score == 40
                reasons |= set(re.findall("for ([^,.]+)", line))
    assert reasons >= {"2s and wilds held", "bombs played", "a spring (春天)"}
