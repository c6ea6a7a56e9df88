"""Transcripts of random play, steered by the referees' own state, as raw material for doctoring.

That a referee accepts these shows only that the plays it lists and the plays it accepts agree.
"""

from tests.referees.cards import JOKERS, RANKS, Play, base_cards, rank_of
from tests.referees.gandengyan.game import Game
from tests.referees.gandengyan.plays import is_wild, legal_choices
from tests.referees.gandengyan.referee import deck_of, next_dealer, rank_made_wild
from tests.referees.guandan.levels import Levels
from tests.referees.guandan.plays import card_choices, choices_by_rank
from tests.referees.guandan.tribute import debts, follow_tribute, payable, returnable
from tests.referees.transcript import Event, Foul, Transcript
from tests.referees.uno_guandan.function_cards import held
from tests.referees.uno_guandan.plays import (
    COLOURS,
    PALETTE,
    colours_shown,
    final_demands,
    legal_looks,
    may_bundle,
    obeys,
)
from tests.referees.uno_guandan.round import UnoRound


def guandan_events(round_class, options, match, rng):
    events, levels, last_round = [], Levels(options), None
    while not levels.over():
        deck = round_class.deck(options)
        rng.shuffle(deck)
        seats, size = options["seats"], None if options["hand_size"] == "all" else options["hand_size"]
        hands = [deck[seat::seats][:size] for seat in range(seats)]
        level = levels.next_level() if match else options["level"]
        level = rng.choice(RANKS) if level == "random" else level
        events.append({"event": "deal", "level": level, "hands": [list(hand) for hand in hands]})
        leader = rng.randrange(seats) if match else 0
        if last_round:
            gifts = _tribute_events(hands, level, last_round, options, rng)
            _, leader = follow_tribute(Transcript(gifts), hands, level, last_round, options)
            events += gifts
        events.append({"event": "start", "seat": leader})
        round_ = round_class(hands, level, leader, options)
        while not round_.over():
            events += _turn_events(round_, rng)
        result = {"event": "result", **round_.result()}
        if not match:
            return [*events, result]
        levels.record(result["winner"], result["finish"])
        events.append(result | {"levels": list(levels.levels)})
        last_round = round_
    return [*events, {"event": "match_result", "winner": levels.match_winner()}]


def _tribute_events(hands, level, last_round, options, rng):
    if not options["tribute"]:
        return []
    paid, returned = [], []
    for payer, receiver in debts(hands, level, last_round, options).items():
        card = rng.choice(payable(hands[payer], level, options))
        paid.append({"event": "tribute", "seat": payer, "to": receiver, "card": card})
        card = rng.choice(returnable([*hands[receiver], card], level, options))
        returned.append({"event": "return", "seat": receiver, "to": payer, "card": card})
    return paid + returned or [{"event": "tribute_refused"}]


def _turn_events(round_, rng):
    if isinstance(round_, UnoRound):
        return [*_cards_before_turn(round_, rng), *_uno_turn_events(round_, rng)]
    event, legal = {"event": "pass", "seat": round_.seat}, sorted(round_.legal())
    if legal and (round_.table is None or rng.random() < 0.8):
        play = Play(*rng.choice(legal))
        cards = rng.choice(sorted(card_choices(round_.hands[round_.seat], play, round_.wild, round_.options)))
        event |= {"event": "play", "kind": play.kind, "rank": play.rank, "cards": list(cards)}
    round_.take_turn(event)
    return [event]


def _cards_before_turn(round_, rng):
    events, asked = [], []
    while waiting := [seat for seat in round_.seats_asked() if seat not in asked]:
        seat = waiting[0]
        asked.append(seat)
        for card in held(round_.hands[seat], "before_turn", round_.options):
            if rng.random() < 0.02:
                round_.hands[seat].remove(card.name)
                round_.play_before_turn(seat, card)
                events += [
                    {"event": card.event_name(), "seat": seat, "card": card.name},
                    *_draws(round_, rng),
                ]
    return events


def _uno_turn_events(round_, rng):
    hand, options = round_.hands[round_.seat], round_.options
    legal = sorted({(play, painted) for play, _, painted in legal_looks(round_.position(), options)})
    if round_.skips:
        event = {"event": "pass", "skipped": True}
    elif legal and (round_.table is None or rng.random() < 0.8):
        event = _uno_play_event(round_, *rng.choice(legal), rng)
    elif not base_cards(hand):
        event = {"event": "discard", "card": rng.choice(hand), "yields": round_.must_yield()}
    elif round_.must_yield():
        event = {"event": "yield"}
    elif (cards := held(hand, "as_turn", options)) and rng.random() < 0.3:
        event = {"event": "pass", "card": rng.choice(cards).name}
    else:
        event = {"event": "pass"}
    event["seat"] = round_.seat
    round_.take_turn(Event(event))
    return [event, *_draws(round_, rng)]


def _draws(round_, rng):
    count, source = round_.draw_due
    events = [{"event": "draw", "seat": round_.seat, "cards": rng.sample(source, count)}] if count else []
    round_.follow_draw(Transcript(events))
    return events


def _uno_play_event(round_, play, painted, rng):
    cards, palette, colours = _cards_to_show(round_, play, painted, rng)
    event = {"event": "play", "kind": play.kind, "rank": play.rank, "cards": list(cards)}
    attachable, by_row = held(round_.hands[round_.seat], "with_play", round_.options), {}
    for card in attachable:
        allowed = may_bundle(play, round_.options) and final_demands([card], colours, round_.options)
        if allowed and not card.paint and rng.random() < 0.4:
            by_row[card.row] = card
    if painted:
        painter = rng.choice([card for card in attachable if card.paint])
        by_row[painter.row] = painter
        event["palette"] = {"card": palette[0], "colour": palette[1]}
    attached = [card for card in attachable if card in by_row.values()]
    for card in attached:
        if card.row == "reverse":
            event["reverse"] = card.name
        elif not (card.name == PALETTE and card.paint):
            event.setdefault("attached", []).append(card.name)
    demand = rng.choice(sorted(final_demands(attached, colours, round_.options)))
    return event | {"demand": demand} if demand else event


def _cards_to_show(round_, play, painted, rng):
    """Cards that make a legal play, how one of them is painted, and the colours that they then show."""
    choices = sorted(choices_by_rank(round_.hands[round_.seat], play, round_.wild, round_.options))
    for cards in rng.sample(choices, len(choices)):
        for palette in [(card, colour) for card in cards for colour in COLOURS] if painted else [None]:
            try:
                colours = colours_shown(cards, play, palette, round_.wild, round_.options)
            except Foul:
                continue
            if obeys(colours, round_.banned(), round_.demand):
                return cards, palette, colours
    raise AssertionError(f"{play} is listed, but no cards make it in {round_.position()}")


def gandengyan_events(options, match, rng):
    events, dealer, totals = [], 0, [0] * options["seats"]
    for _ in range(options["match_games"] if match else 1):
        deal = _gandengyan_deal(dealer, options, rng)
        events.append(deal)
        if options["extra_shown"] and (extra := deal["hands"][dealer][options["hand_size"] :]):
            events.append({"event": "show", "seat": dealer, "cards": extra})
        game = Game(deal["hands"], deal["stock"], deal["wild_rank"], dealer, options)
        while not game.over():
            event, legal = (
                {"event": "pass", "seat": game.seat},
                sorted(legal_choices(game.position(), options)),
            )
            if legal and (game.table is None or options["must_beat"] or rng.random() < 0.8):
                play, ranks, wilds = rng.choice(legal)
                cards = _gandengyan_cards(game, ranks, wilds)
                event |= {"event": "play", "kind": play.kind, "rank": play.rank, "cards": cards}
            events.append(event)
            events += [{"event": "draw", "seat": s, "cards": drawn} for s, drawn in game.take_turn(event)]
        events.append({"event": "result", **game.result()})
        totals = [total + score for total, score in zip(totals, game.result()["scores"], strict=True)]
        dealer = next_dealer(dealer, game.winner, options)
    winners = [seat for seat, total in enumerate(totals) if total == max(totals)]
    return [*events, {"event": "match_result", "totals": totals, "winners": winners}] if match else events


def _gandengyan_cards(game, ranks, wilds):
    """Cards of the hand with these natural ranks, and so many wilds, jokers first."""
    hand = sorted(game.hands[game.seat], key=lambda card: card not in JOKERS)
    cards = [card for card in hand if is_wild(card, game.wild_rank, game.options)][:wilds]
    for rank in sorted(set(ranks)):
        cards += [card for card in hand if rank_of(card) == rank][: ranks.count(rank)]
    return cards


def _gandengyan_deal(dealer, options, rng):
    deck = deck_of(options)
    stock = rng.sample(deck, len(deck))
    hands = [[stock.pop() for _ in range(options["hand_size"])] for _ in range(options["seats"])]
    hands[dealer] += [stock.pop() for _ in range(options["dealer_extra"])]
    turned = []
    while options["wilds"] == "jokers_and_turned_rank" and all(card in JOKERS for card in turned):
        turned.append(stock.pop(0))
    return {
        "event": "deal",
        "dealer": dealer,
        "hands": hands,
        "turned": turned,
        "wild_rank": rank_made_wild(turned[-1]) if turned else None,
        "stock": stock + turned,
    }
