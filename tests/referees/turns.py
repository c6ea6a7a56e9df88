"""The columns of each turn, counted while a referee follows a transcript."""

from collections import Counter
from functools import cache
from itertools import combinations
from math import inf

from tests.referees.cards import JOKERS, base_cards, rank_of
from tests.referees.gandengyan import referee as gandengyan
from tests.referees.gandengyan.game import Game
from tests.referees.gandengyan.plays import is_wild, legal_choices
from tests.referees.guandan import referee as guandan
from tests.referees.guandan.plays import answers, card_choices
from tests.referees.guandan.round import Round
from tests.referees.uno_guandan.plays import COLOURS, PALETTE
from tests.referees.uno_guandan.round import NO_BANS, UnoRound

# Brute force is too slow for larger hands, whose plays are left without `breaks_up`.
LARGEST_GUANDAN_HAND = 13
LARGEST_GANDENGYAN_HAND = 7


def turn_columns(game, events, options, match):
    """Return a dictionary of columns for each turn of a game or match, which must be a fair one."""
    referee, followed, describe = {
        "guandan": (guandan, Round, _guandan_columns),
        "uno-guandan": (guandan, UnoRound, _uno_columns),
        "gandengyan": (gandengyan, Game, _gandengyan_columns),
    }[game]
    turns = []

    class Recorded(followed):
        turns_taken = 0

        def take_turn(self, event):
            self.turns_taken += 1
            after_a_play = self.turns_taken > 1 and turns[-1]["action"] == "play"
            columns = describe(self, event)
            turns.append(columns | {"turn": self.turns_taken, "answers_first": after_a_play})
            return super().take_turn(event)

    referee.follow(Recorded, events, options, match, None)
    return turns


def _shared_columns(state, event, rivals, can_play):
    yields = event["event"] == "yield" or event.get("yields")
    plays = event["event"] == "play"
    columns = {
        "seat": state.seat,
        "hand_size": len(base_cards(state.hands[state.seat])),
        "rival_cards": min(len(state.hands[seat]) for seat in rivals),
        "to_beat": state.table.kind if state.table else "none",
        "to_beat_rank": state.table.rank if state.table else "none",
        "against_rival": state.table is not None and state.maker in rivals,
        "action": "play" if plays else "yield" if yields else "pass",
        "kind": event.get("kind", "none"),
        "rank": event.get("rank", "none"),
        "size": len(event.get("cards", ())),
        "can_play": can_play,
        "could_play": can_play,
    }
    return columns if plays else columns | {"breaks_up": False}


def _without(hand, cards):
    return tuple(sorted((Counter(hand) - Counter(cards)).elements()))


def _guandan_columns(round_, event, can_play=None):
    rivals = round_.seats_from(round_.seat)[1::2]
    columns = _shared_columns(round_, event, rivals, bool(round_.legal()) if can_play is None else can_play)
    columns["rival_cards"] = min(len(round_.hands[seat]) for seat in rivals if seat not in round_.order)
    hand = tuple(sorted(base_cards(round_.hands[round_.seat])))
    if event["event"] == "play" and len(hand) <= LARGEST_GUANDAN_HAND:
        groups = [
            Counter(cards)
            for play in answers(round_.position() | {"to_beat": None}, round_.options)
            for cards in card_choices(hand, play, round_.wild, round_.options)
        ]

        @cache
        def fewest(left):
            if not left:
                return 0
            held = Counter(left)
            return 1 + min(
                fewest(_without(held, group)) for group in groups if left[0] in group and group <= held
            )

        columns["breaks_up"] = fewest(_without(hand, event["cards"])) >= fewest(hand)
    return columns


def _uno_columns(round_, event):
    attached = [round_.cards[name] for name in [event.get("reverse"), *event.get("attached", ())] if name]
    if "palette" in event and not any(card.paint for card in attached):
        attached.append(round_.cards[PALETTE])
    columns = (
        _guandan_columns(round_, event, round_.can_play())
        | {f"ban_{colour}": colour in round_.banned() for colour in ("red", "yellow", "blue")}
        | {f"stopped_by_{colour}": _stopped_by(round_, colour) for colour in ("red", "yellow", "blue")}
        | {f"can_show_{colour}": round_.can_play(demand=colour) for colour in COLOURS}
        | {f"could_show_{colour}": round_.can_play(demand=colour, **NO_BANS) for colour in COLOURS}
        | {
            f"faces_{row}": any(card.row == row and (seat - event["seat"]) % 2 for seat, card in round_.early)
            for row in {card.row for card in round_.cards.values() if card.timing == "before_turn"}
        }
        | {
            "demand": round_.demand or "none",
            "new_bans": round_.new_bans,
            "with_reverse": any(card.reverse for card in attached),
            "skipped": event.get("skipped", False),
            "with_palette": "palette" in event,
            "could_play": round_.can_play(demand=None, **NO_BANS),
            "could_play_without_demand": round_.can_play(demand=None),
            "could_play_without_bans": round_.can_play(**NO_BANS),
        }
    )
    if round_.skips:  # The rules do not say what a seat could have played on a turn that it lost.
        return {
            name: value
            for name, value in columns.items()
            if not name.startswith(("can_", "could_", "stopped_"))
        }
    return columns


def _stopped_by(round_, colour):
    return not round_.can_play() and round_.can_play(banned=set(round_.banned()) - {colour})


def _gandengyan_columns(game, event):
    columns = _shared_columns(game, event, game.rivals(game.seat), bool(game.legal()))

    def cards_of(ranks):
        return [rank if rank in JOKERS else "S" + rank for rank in ranks]

    def wilds_in(cards):
        return sorted(card for card in cards if is_wild(card, game.wild_rank, game.options))

    def without_suits(cards):
        return wilds_in(cards) + cards_of(map(rank_of, _without(cards, wilds_in(cards))))

    @cache
    def fewest(left):
        """The fewest leads that shed these cards. Their order matters, since the last may hold no wild."""
        if not left:
            return 0
        position = {"hand": left, "wild_rank": game.wild_rank, "to_beat": None}
        leads = [
            [*cards_of(ranks), *chosen]
            for play, ranks, wilds in legal_choices(position, game.options)
            for chosen in combinations(wilds_in(left), wilds)
            if play.kind != "joker_bomb" or set(chosen) <= set(JOKERS)
        ]
        return 1 + min((fewest(_without(left, cards)) for cards in leads), default=inf)

    hand = tuple(sorted(without_suits(game.hands[game.seat])))
    if event["event"] == "play" and len(hand) <= LARGEST_GANDENGYAN_HAND:
        columns["breaks_up"] = fewest(_without(hand, without_suits(event["cards"]))) >= fewest(hand)
    return columns
