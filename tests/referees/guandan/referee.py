"""The Guandan referee: deals, results and matches."""

from tests.referees.cards import RANKS, base_cards, require_deck
from tests.referees.guandan.levels import Levels
from tests.referees.guandan.plays import legal_plays
from tests.referees.guandan.round import Round
from tests.referees.guandan.tribute import follow_tribute
from tests.referees.transcript import Foul, reading, require, require_stated

__all__ = ["Foul", "check", "legal_plays"]


def check(events, options, match, on_turn=None):
    """Follow one round or one match, raising Foul at the first fault. Returns each round's statistics."""
    return follow(Round, events, options, match, on_turn)


def follow(round_class, events, options, match, on_turn):
    """`check`, for a game whose deck and turns are those of `round_class`."""
    with reading(events) as transcript:
        if match:
            return _follow_match(round_class, transcript, options, on_turn)
        return [_follow_single_round(round_class, transcript, options, on_turn)]


def _follow_single_round(round_class, transcript, options, on_turn):
    allowed_levels = RANKS if options["level"] == "random" else [options["level"]]
    hands, level = _follow_deal(transcript, round_class.deck(options), allowed_levels, options)
    require_stated(transcript.take("start"), seat=0)
    round_ = round_class(hands, level, 0, options)
    _follow_turns(transcript, round_, on_turn)
    return _statistics(round_, "none")


def _follow_match(round_class, transcript, options, on_turn):
    levels, last_round, statistics = Levels(options), None, []
    while not levels.over():
        hands, level = _follow_deal(transcript, round_class.deck(options), [levels.next_level()], options)
        if last_round is None:
            tribute, leader = "none", transcript.take("start")["seat"]
            require(leader in range(options["seats"]), f"there is no seat {leader}")
        else:
            tribute, leader = follow_tribute(transcript, hands, level, last_round, options)
            require_stated(transcript.take("start"), seat=leader)
        round_ = round_class(hands, level, leader, options)
        result = _follow_turns(transcript, round_, on_turn)
        levels.record(result["winner"], result["finish"])
        require_stated(result, levels=levels.levels)
        last_round = round_
        statistics.append(_statistics(round_, tribute))
    require_stated(transcript.take("match_result"), winner=levels.match_winner())
    return statistics


def _follow_deal(transcript, deck, allowed_levels, options):
    deal = transcript.take("deal")
    require(deal["level"] in allowed_levels, f"the level should be {' or '.join(allowed_levels)}")
    seats, all_dealt = options["seats"], options["hand_size"] == "all"
    require_deck(deal["hands"], deck, whole=all_dealt)
    sizes = [len(hand) for hand in deal["hands"]]
    even = max(sizes) - min(sizes) <= 1 if all_dealt else set(sizes) == {options["hand_size"]}
    require(len(sizes) == seats and even, f"wrong hand sizes: {sizes}")
    require(all(map(base_cards, deal["hands"])), "a deal that leaves a seat no base card is dealt again")
    return [list(hand) for hand in deal["hands"]], deal["level"]


def _follow_turns(transcript, round_, on_turn):
    """Play the round out. Returns its result event, checked."""
    while not round_.over():
        round_.follow_turn(transcript, on_turn)
    event = transcript.take("result")
    require_stated(event, **round_.result())
    return event


def _statistics(round_, tribute):
    result = round_.result()
    return round_.statistics | {"winner": result["winner"], "finish": result["finish"], "tribute": tribute}
