"""Reads a move as a person or a bot gives it, and words the reason why the rules refuse one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from sim import cards as c
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import RANK_NAMES, card_name, read_cards, read_rank
from sim.cards.suits import Gain, name_cards, suit_up
from sim.errors import IllegalMove, InputError
from sim.parsing import find_name, match_name
from sim.players.decision import ACTION_NAMES, GAME_REASONS, MUST_LEAD, NOT_HELD, NOT_OFFERED
from variants.interactive.actions import PASS, Play, with_attached
from variants.interactive.following import how_to_follow
from variants.interactive.view import View
from variants.kinds import KindRow, Kinds
from variants.messages import message, refusal

Move = Play | str | Iterable[str] | None
PASSING = ("pass", "yield", "过", "不要", "不出", "让")
_LONE_CARD = {"ban": "ban", "tribute": "give", "return": "give"}  # the action, by phase
_FLUSH_SIZE = 5


class Declared(NamedTuple):
    """What the mover said about the cards, as `Game.apply` takes it."""

    kind: str | None = None
    rank: str | int | None = None
    reverse: str | None = None
    demand: str | None = None
    palette: tuple[str, str] | None = None

    def with_those_of(self, move: Move) -> "Declared":
        """Fill in what was not said from the move, if that is a `Play`."""
        if not isinstance(move, Play):
            return self
        return Declared(*(given or getattr(move, name) for name, given in self._asdict().items()))


UNDECLARED = Declared()


def is_pass(text: str) -> bool:
    return find_name(text.rstrip(".。!！"), PASSING) is not None


def read_move(view: View, move: Move, declared: Declared = UNDECLARED) -> list[Play]:
    """Return each action that a move may mean. There are several if its cards can form several plays."""
    if move is None or (isinstance(move, str) and is_pass(move)):
        return [PASS]
    if isinstance(move, Play):
        typed = [*move.cards, *move.attached]
    else:
        typed = list(move) if isinstance(move, Iterable) and not isinstance(move, str) else [move]
    if not all(isinstance(card, str) for card in typed):
        raise IllegalMove(f"A move is one of the legal actions, some cards or 'pass', not {move!r}.")
    try:
        return _read(view, typed, declared.with_those_of(move))
    except InputError as error:
        raise IllegalMove(*error.args) from None


def every_reading(view: View, cards: Sequence[str]) -> list[Play]:
    """Return each action that named cards may mean, with every demand and painting that they might make."""
    functions, colours = view.variant.function_cards, COLOUR_NAMES[: c.SUITS]
    attached = [
        each for each in functions.in_deck.values() if each.name in cards and each.timing == "with_play"
    ]
    base = [card for card in cards if card not in functions.numbers]
    own = [card.colour or colours[0] for card in attached if card.has("demand")]
    demands = dict.fromkeys([own[-1], *colours]) if own else [None]
    is_painted = base and any(card.has("paint") for card in attached)
    paintings = product(base, colours) if is_painted else [None]
    declarations = (Declared(demand=d, palette=p) for d, p in product(demands, paintings))
    return list(dict.fromkeys(play for declared in declarations for play in read_move(view, cards, declared)))


def read_kind(kinds: Kinds, typed: str, others: Sequence[str] = ()) -> str:
    """Return the kind that has this name or title, or else one of some other names."""
    spelt = match_name("kind of play", typed, [*kinds.spellings, *others])
    return kinds.spellings.get(spelt, spelt)


def _read(view: View, typed: Sequence[str], declared: Declared) -> list[Play]:
    kinds, functions = view.variant.kind_names, view.variant.function_cards
    kind = declared.kind and read_kind(view.variant.kinds, declared.kind, ACTION_NAMES[1:])
    cards = _cards_meant(view, typed, declared._replace(kind=kind))
    if not cards:
        if kind and kind != PASS.kind:
            raise InputError(f"A {kind} needs cards.")
        return [PASS]
    if lone := _lone_action(view, cards):
        action = Play(lone, "", tuple(card_name(card, functions) for card in cards))
        if lone == PASS.kind and kind in (None, lone) and action not in view.legal_actions:
            raise refusal("Such a card is played alone in place of a pass, but never on a lead or a yield.")
        if kind not in (None, lone) or action not in view.legal_actions:
            raise InputError(_choices_message(view))
        return [action]
    play = _with_functions(cards, declared, functions)
    shapes = dict.fromkeys((a.kind, a.rank) for a in view.legal_actions if a.size == play.size and a.rank)
    rank = RANK_NAMES[read_rank(declared.rank)] if declared.rank else None
    found = [replace(play, kind=k, rank=r) for k, r in shapes if kind in (None, k) and rank in (None, r)]
    # With no legal reading, any reading will do for the rules to say what is wrong.
    return found or [
        replace(play, kind=kind or kinds[0 if play.size == 1 else 1], rank=rank or RANK_NAMES[0])
    ]


def _cards_meant(view: View, typed: Sequence[str], declared: Declared) -> list[int]:
    """Return the cards of the hand that were typed, with any that a declared reverse or painting needs."""
    functions = view.variant.function_cards
    held = Counter(read_cards(view.hand, functions))
    cards, reverses = read_cards(typed, functions), read_cards(declared.reverse or "", functions)
    if not all(
        card in functions.by_number and functions.by_number[card].row == "reverse" for card in reverses
    ):
        raise InputError(f"A reverse is a card such as REVERSE_RED, not '{declared.reverse}'.")
    cards += [card for card in reverses if card not in cards]
    painters = [card for card, about in functions.by_number.items() if about.has("paint")]
    if declared.palette and not set(cards) & set(painters):
        cards += sorted(painters, key=lambda card: card not in held)[:1]
    return cards_among(held, cards, view, declared.kind)


def cards_among(held: Mapping[int, int], typed: Sequence[int], view: View, kind: str | None) -> list[int]:
    """Choose the held cards that some typed ones mean, for a play that may be declared as a kind."""
    source = f"seat {view.seat}"
    cards = name_cards(typed, held, view.wilds, source)
    return sorted(suit_up(cards, held, _drawbacks(view, kind), source, view.variant.function_cards).cards)


def _lone_action(view: View, cards: Sequence[int]) -> str | None:
    """Return the kind of action that these cards must be, unless they may be a play."""
    functions = view.variant.function_cards
    if view.phase in _LONE_CARD:
        return _LONE_CARD[view.phase]
    if all(card in functions.numbers for card in view.hand):
        return "discard"
    if min(cards) >= c.FUNCTION and any(functions.by_number[card].timing == "as_turn" for card in cards):
        return PASS.kind
    return None


def _drawbacks(view: View, kind: str | None) -> Gain:
    """Make the function that scores a choice of suits for cards that were typed by rank alone.

    It prefers suits that the rules allow, and then those that use no wild and form no undeclared flush.
    """
    wilds, banned, demand = read_cards(view.wilds), view.banned, view.demand

    def of(cards: Sequence[int]) -> tuple[int, ...]:
        base = [card for card in cards if card < c.FUNCTION]
        colours = [COLOUR_NAMES[c.suit_of(card)] for card in base]
        suits = len({c.suit_of(card) for card in base if card not in wilds})
        return (
            sum(colour in banned for colour in colours),
            demand is not None and demand not in colours,
            kind == "straight_flush" and suits > 1,
            sum(card in wilds for card in base),
            kind != "straight_flush" and len(base) == _FLUSH_SIZE and suits == 1,
        )

    return of


def _with_functions(numbers: Sequence[int], declared: Declared, functions: FunctionCards) -> Play:
    """Make a play, as yet of no kind, of the base cards, and attach the others as was declared."""
    play = Play("", "", tuple(card_name(card) for card in numbers if card < c.FUNCTION))
    attached = [card for card in numbers if card >= c.FUNCTION]
    cards = [functions.by_number[card] for card in attached]
    for card in cards:
        if card.timing == "before_turn":
            raise refusal(
                "{card} is played alone, when the seat is asked for a card before a turn.", card=card.name
            )
        if card.timing == "as_turn":
            raise refusal("{card} is played alone, in place of a pass.", card=card.name)
    painters = sum(card.has("paint") for card in cards)
    if not play.cards or len({card.row for card in cards}) < len(cards) or painters > 1:
        raise refusal(
            "These cards must be attached to a play: at most one of each kind, and one that paints."
        )
    play = with_attached(play, attached, functions)
    if demanding := [card for card in cards if card.has("demand")]:
        if not (demand := declared.demand or demanding[-1].colour):
            raise InputError(f"Say which colour {demanding[-1].name} demands, as in demand='red'.")
        play = replace(play, demand=_colour(demand))
    elif declared.demand:
        raise InputError("Only a reverse, or another card that demands, makes a demand.")
    return replace(play, palette=_painting(play, declared.palette)) if painters or declared.palette else play


def _painting(play: Play, palette: object) -> tuple[str, str]:
    match palette:
        case (str(card), str(colour)):
            for name in play.cards:
                if read_cards(card) == read_cards(name):
                    return name, _colour(colour)
    raise InputError("Say which card of the play is painted, and how, as in palette=('S9', 'red').")


def _colour(name: str) -> str:
    return match_name("colour", name, COLOUR_NAMES[: c.SUITS])


def _choices_message(view: View) -> str:
    actions = view.legal_actions
    cards = " ".join(card for action in actions for card in action.cards)
    if view.phase in ("tribute", "return"):
        return message(
            "{rule} Choose one of: {cards}.", rule=view.variant.stepping.gift_rule(view), cards=cards
        )
    if actions[0].kind == "discard":
        return message(
            "A seat with only function cards discards one of them each turn: {cards}.", cards=cards
        )
    return message(
        "Seat {seat} must now choose one of: {choices}.", seat=view.seat, choices=", ".join(map(str, actions))
    )


def why_illegal(reason: int, view: View, play: Play, declared: Declared = UNDECLARED) -> str:
    """Put into words the rules' reason for refusing a play."""
    if reason == NOT_OFFERED:
        return _choices_message(view)
    if reason == MUST_LEAD:
        return message("Seat {seat} leads, and may not pass.", seat=view.seat)
    if reason == NOT_HELD:
        return message("Seat {seat} does not hold all of {play}.", seat=view.seat, play=play)
    if reason >= GAME_REASONS:
        return view.variant.stepping.why_illegal(reason, view, play)
    play = replace(play, kind=play.kind if declared.kind else "", rank=play.rank if declared.rank else "")
    cards = " ".join(play.cards)
    readings = view.variant.hands.plays_made_of(play.cards, view.wilds)
    meant = [p for p in readings if play.kind in ("", p.kind) and play.rank in ("", p.rank)]
    if not readings:
        return message("{cards} is not a play.", cards=cards)
    if not meant:
        said, others = f"{play.kind or 'play of rank'} {play.rank}".strip(), list_alternatives(readings)
        return message("{cards} is no {said}, but {others}.", cards=cards, said=said, others=others)
    if banned := [reading.kind for reading in meant if reading.kind in view.banned_kinds]:
        return message("{cards} is a {kind}, which is banned.", cards=cards, kind=banned[0])
    if view.to_beat:
        return how_to_follow(view, meant)
    return message("{cards} may not be played so.", cards=cards)


def list_alternatives(plays: Iterable[Play]) -> str:
    return " or ".join(f"{play.kind} {play.rank}" for play in plays)


def prefer_flushes(plays: list[Play], kinds: Kinds) -> list[Play]:
    """Drop each straight whose cards also make a straight flush of that rank."""
    flushes = {play.rank for play in plays if play.kind == "straight_flush"}
    straights = {name for name, row in kinds.in_play().items() if row.repeats(KindRow(ranks=_FLUSH_SIZE))}
    return [play for play in plays if not (play.kind in straights and play.rank in flushes)]
