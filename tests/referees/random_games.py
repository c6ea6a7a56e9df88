"""Transcripts of random play, steered by the referees' own state, as raw material for doctoring.

That a referee accepts these shows only that the plays it lists and the plays it accepts agree.
"""

from tests.referees.cards import DECK, JOKERS, RANKS, Play, base_cards
from tests.referees.gandengyan.game import Game
from tests.referees.gandengyan.plays import best_cards
from tests.referees.gandengyan.referee import next_dealer, rank_made_wild
from tests.referees.guandan.levels import Levels
from tests.referees.guandan.plays import card_choices
from tests.referees.guandan.tribute import debts, follow_tribute, payable, returnable
from tests.referees.transcript import Foul, Transcript
from tests.referees.uno_guandan.plays import BANS, COLOURS, colours_shown, demands_open, obeys
from tests.referees.uno_guandan.round import UnoRound


def guandan_events(round_class, options, match, rng):
    events, levels, last_order = [], Levels(options), None
    while not levels.over():
        deck = round_class.deck(options)
        rng.shuffle(deck)
        hands = [deck[seat::4] for seat in range(4)]
        level = levels.next_level() if match else options["level"]
        level = rng.choice(RANKS) if level == "random" else level
        events.append({"event": "deal", "level": level, "hands": [list(hand) for hand in hands]})
        leader = rng.randrange(4) if match else 0
        if last_order:
            gifts = _tribute_events(hands, level, last_order, options, rng)
            _, leader = follow_tribute(Transcript(gifts), hands, level, last_order, options)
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
        last_order = round_.order
    return [*events, {"event": "match_result", "winner": levels.match_winner()}]


def _tribute_events(hands, level, last_order, options, rng):
    if not options["tribute"]:
        return []
    paid, returned = [], []
    for payer, receiver in debts(hands, level, last_order, options).items():
        card = rng.choice(payable(hands[payer], level, options))
        paid.append({"event": "tribute", "seat": payer, "to": receiver, "card": card})
        card = rng.choice(returnable([*hands[receiver], card], level, options))
        returned.append({"event": "return", "seat": receiver, "to": payer, "card": card})
    return paid + returned or [{"event": "tribute_refused"}]


def _turn_events(round_, rng):
    uno, bans = isinstance(round_, UnoRound), []
    if uno:
        held = [(seat, card) for seat in round_.seats_asked() for card in round_.hands[seat] if card in BANS]
        bans = [{"event": "ban", "seat": seat, "card": card} for seat, card in held if rng.random() < 0.02]
        round_.before_turn(Transcript(bans))
    legal, hand = sorted(round_.legal(), key=str), round_.hands[round_.seat]
    if legal and (round_.table is None or rng.random() < 0.8):
        event = _play_event(round_, rng.choice(legal), rng)
    elif not base_cards(hand):
        event = {"event": "discard", "card": rng.choice(hand), "yields": round_.must_yield()}
    else:
        event = {"event": "yield" if uno and round_.must_yield() else "pass"}
    event["seat"] = round_.seat
    round_.follow_turn(Transcript([event]))
    return [*bans, event]


def _play_event(round_, move, rng):
    play, attachments = Play(*move[:3]), move[3:]
    event = {"event": "play", "kind": play.kind, "rank": play.rank}
    choices = card_choices(round_.hands[round_.seat], round_.wild)
    if not attachments:
        return event | {"cards": list(rng.choice(sorted(choices[play])))}
    reverse, demand, painted = attachments
    if reverse:
        event |= {"reverse": reverse, "demand": demand}
    choices = sorted(choices[play._replace(kind="straight") if play.kind == "straight_flush" else play])
    for cards in rng.sample(choices, len(choices)):
        for palette in [(card, colour) for card in cards for colour in COLOURS] if painted else [None]:
            try:
                colours = colours_shown(cards, play, palette, round_.wild, round_.options)
            except Foul:
                continue
            if reverse and demand not in demands_open(reverse, colours, round_.options):
                continue
            if obeys(colours, round_.banned(), round_.demand):
                named = {"palette": {"card": palette[0], "colour": palette[1]}} if palette else {}
                return event | {"cards": list(cards)} | named
    raise AssertionError(f"{move} is listed, but no cards make it in {round_.position()}")


def gandengyan_events(options, match, rng):
    events, dealer, totals = [], 0, [0] * options["seats"]
    for _ in range(options["match_games"] if match else 1):
        deal = _gandengyan_deal(dealer, options, rng)
        events.append(deal)
        game = Game(deal["hands"], deal["stock"], deal["wild_rank"], dealer, options)
        while not game.over():
            event, legal = {"event": "pass", "seat": game.seat}, sorted(game.legal())
            if legal and (game.table is None or rng.random() < 0.8):
                play = Play(*rng.choice(legal))
                cards = best_cards(play, game.position(), options)
                event |= {"event": "play", "kind": play.kind, "rank": play.rank, "cards": cards}
            events.append(event)
            events += [{"event": "draw", "seat": s, "cards": drawn} for s, drawn in game.take_turn(event)]
        events.append({"event": "result", "winner": game.winner, "scores": game.scores()})
        totals = [total + score for total, score in zip(totals, game.scores(), strict=True)]
        dealer = next_dealer(dealer, game.winner, options)
    winners = [seat for seat, total in enumerate(totals) if total == max(totals)]
    return [*events, {"event": "match_result", "totals": totals, "winners": winners}] if match else events


def _gandengyan_deal(dealer, options, rng):
    deck = DECK * options.get("decks", 1)
    stock = rng.sample(deck, len(deck))
    hands = [[stock.pop() for _ in range(options["hand_size"])] for _ in range(options["seats"])]
    hands[dealer] += [stock.pop() for _ in range(options["dealer_extra"])]
    turned = []
    while options["wilds"] != "jokers" and all(card in JOKERS for card in turned):
        turned.append(stock.pop(0))
    return {
        "event": "deal",
        "dealer": dealer,
        "hands": hands,
        "turned": turned,
        "wild_rank": rank_made_wild(turned[-1]) if turned else None,
        "stock": stock + turned,
    }
