"""The Gandengyan referee: deals, results and matches."""

from tests.referees.cards import DECK, JOKERS, RANKS, rank_of, require_deck, spend
from tests.referees.gandengyan.game import Game
from tests.referees.gandengyan.plays import legal_plays
from tests.referees.transcript import Foul, reading, require, require_stated

__all__ = ["Foul", "check", "legal_plays"]


def check(events, options, match, on_turn=None):
    """Follow one game or one match, raising Foul at the first fault. Returns each game's statistics."""
    return follow(Game, events, options, match, on_turn)


def follow(game_class, events, options, match, on_turn):
    """`check`, with each game followed by a `game_class`."""
    statistics, dealer = [], 0
    with reading(events) as transcript:
        for _ in range(options["match_games"] if match else 1):
            statistics.append(_follow_game(game_class, transcript, dealer, options, on_turn))
            dealer = next_dealer(dealer, statistics[-1]["winner"], options)
        if match:
            totals = [sum(game["scores"][seat] for game in statistics) for seat in range(options["seats"])]
            winners = [seat for seat, total in enumerate(totals) if total == max(totals)]
            event = transcript.take("match_result")
            require_stated(event, totals=totals)
            require(sorted(event["winners"]) == winners, f"winners should be {winners}")
    return statistics


def next_dealer(dealer, winner, options):
    """The seat that deals the next game. `winner` is None after a blocked game."""
    if options["dealer"] == "rotates":
        return (dealer + 1) % options["seats"]
    return dealer if winner is None else winner


def rank_made_wild(turned_card):
    return RANKS[(RANKS.index(rank_of(turned_card)) + 1) % len(RANKS)]


def deck_of(options):
    return [card for card in DECK if card not in options["leave_out"]] * options["decks"]


def _follow_game(game_class, transcript, dealer, options, on_turn):
    deal = transcript.take("deal")
    _check_deal(deal, dealer, options)
    if options["extra_shown"] and options["dealer_extra"]:
        shown = transcript.take("show")
        require_stated(shown, seat=dealer)
        require(len(shown["cards"]) == options["dealer_extra"], "just the dealer's extra cards are shown")
        spend(list(deal["hands"][dealer]), shown["cards"])
    game = game_class(deal["hands"], deal["stock"], deal["wild_rank"], dealer, options)
    while not game.over():
        game.follow_turn(transcript, on_turn)
    result = game.result()
    require_stated(transcript.take("result"), **result)
    return game.counts | result | {"dealer": dealer, "blocked": game.blocked, "spring": game.spring()}


def _check_deal(deal, dealer, options):
    require_stated(deal, dealer=dealer)
    require_deck([*deal["hands"], deal["stock"]], deck_of(options))
    sizes = [options["hand_size"]] * options["seats"]
    sizes[dealer] += options["dealer_extra"]
    require([len(hand) for hand in deal["hands"]] == sizes, f"hand sizes should be {sizes}")
    if options["wilds"] != "jokers_and_turned_rank":
        require_stated(deal, turned=[], wild_rank=None)
        return
    turned = list(deal["turned"])
    require(
        turned and all(card in JOKERS for card in turned[:-1]) and turned[-1] not in JOKERS,
        "cards are turned until the first that is not a joker",
    )
    require(list(deal["stock"][-len(turned) :]) == turned, "the turned cards go under the stock, in order")
    require_stated(deal, wild_rank=rank_made_wild(turned[-1]))
