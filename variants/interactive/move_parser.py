"""Reads a move as a person or a bot gives it, and words the reason why the rules refuse one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from sim import cards as c
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import RANK_NAMES, card_name, read_cards, read_rank
from sim.cards.suits import Gain, name_cards, suit_up
from sim.errors import IllegalMove, InputError
from sim.parsing import find_name, match_name
from sim.players.decision import ACTION_NAMES, GAME_REASONS, MUST_LEAD, NOT_HELD, NOT_OFFERED
from variants.interactive.actions import PASS, Play, with_attached
from variants.interactive.view import View
from variants.messages import message

Move = Play | str | Iterable[str] | None
PASSING = ("pass", "yield", "过", "不要", "不出", "让")
_LONE_CARD = {"ban": "ban", "tribute": "give", "return": "give"}  # the action, by phase
_FLUSH_SIZE = 5
# A page that shows the table words these two more briefly.
NOT_A_CHOICE = "Seat {seat} must now choose one of: {choices}."
DOES_NOT_BEAT = "{cards}, as {played}, does not beat the {kind} of rank {rank} and size {size}."


def read_move(view: View, move: Move, **declared: Any) -> list[Play]:
    """Return each action that a move may mean. There are several if its cards can form several plays."""
    try:
        if isinstance(move, Play):
            fields = {name: getattr(move, name) for name in ("kind", "rank", "reverse", "demand", "palette")}
            return _read(
                view,
                (*move.cards, *move.attached),
                **{name: declared.get(name) or given for name, given in fields.items()},
            )
        if move is None or (isinstance(move, str) and find_name(move.rstrip(".。!！"), PASSING)):
            return [PASS]
        cards = move if isinstance(move, str) else list(move) if isinstance(move, Iterable) else None
        if cards is None or not all(isinstance(card, str) for card in cards):
            raise InputError(f"A move is one of the legal actions, some cards or 'pass', not {move!r}.")
        return _read(view, cards, **declared)
    except InputError as error:
        raise IllegalMove(*error.args) from None


def read_every_way(view: View, cards: Sequence[str]) -> list[Play]:
    """Return each action that named cards may mean, with every demand and painting that they might make."""
    table, colours = view.variant.function_cards, COLOUR_NAMES[: c.SUITS]
    attached = [card for card in table.in_deck.values() if card.name in cards and card.timing == "with_play"]
    base = [card for card in cards if card not in table.numbers]
    own = [card.colour or colours[0] for card in attached if card.has("demand")]
    demands = dict.fromkeys([own[-1], *colours]) if own else [None]
    is_painted = base and any(card.has("paint") for card in attached)
    ways = product(demands, product(base, colours) if is_painted else [None])
    meant = (read_move(view, cards, demand=demand, palette=palette) for demand, palette in ways)
    return list(dict.fromkeys(play for plays in meant for play in plays))


def _read(
    view: View,
    typed: str | Iterable[str],
    kind: str | None = None,
    rank: str | int | None = None,
    reverse: str | None = None,
    demand: str | None = None,
    palette: tuple[str, str] | None = None,
) -> list[Play]:
    variant, table = view.variant, view.variant.function_cards
    held = Counter(read_cards(view.hand, table))
    kind = kind and match_name("kind of play", kind, [*variant.kind_names, *ACTION_NAMES[1:]])
    given, reverses = read_cards(typed, table), read_cards(reverse or "", table)
    if not all(card in table.by_number and table.by_number[card].row == "reverse" for card in reverses):
        raise InputError(f"A reverse is a card such as REVERSE_RED, not '{reverse}'.")
    given += [card for card in reverses if card not in given]
    painters = [card for card, about in table.by_number.items() if about.has("paint")]
    if palette and not set(given) & set(painters):
        given += sorted(painters, key=lambda card: card not in held)[:1]
    source = f"seat {view.seat}"
    given = name_cards(given, held, view.wilds, source)
    cards = sorted(suit_up(given, held, _drawbacks(view, kind), source, table).cards)
    if not cards:
        if kind and kind != PASS.kind:
            raise InputError(f"A {kind} needs cards.")
        return [PASS]
    base = [card for card in cards if card < c.FUNCTION]
    functions = [card for card in cards if card >= c.FUNCTION]
    lone = _LONE_CARD.get(str(view.phase)) or ("discard" if min(held) >= c.FUNCTION else None)
    if not base and any(table.by_number[card].timing == "as_turn" for card in functions):
        lone = lone or PASS.kind
    if lone:
        action = Play(lone, "", tuple(card_name(card, table) for card in cards))
        if kind not in (None, lone) or action not in view.legal_actions:
            raise InputError(_choices_message(view))
        return [action]
    play = _attach_functions(Play("", "", tuple(map(card_name, base))), functions, demand, palette, table)
    shapes = dict.fromkeys((a.kind, a.rank) for a in view.legal_actions if a.size == len(base) and a.rank)
    named = None if rank in (None, "") else RANK_NAMES[read_rank(rank)]
    found = [replace(play, kind=k, rank=r) for k, r in shapes if kind in (None, k) and named in (None, r)]
    # With no legal reading, any reading will do for the rules to say what is wrong.
    any_kind = variant.kind_names[0 if len(base) == 1 else 1]
    return found or [replace(play, kind=kind or any_kind, rank=named or RANK_NAMES[0])]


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


def _attach_functions(
    play: Play,
    functions: list[int],
    demand: str | None,
    palette: tuple[str, str] | None,
    table: FunctionCards,
) -> Play:
    cards = [table.by_number[card] for card in functions]
    for card in cards:
        if card.timing == "before_turn":
            raise InputError(
                message(
                    "{card} is played alone, when the seat is asked for a card before a turn.", card=card.name
                )
            )
        if card.timing == "as_turn":
            raise InputError(message("{card} is played alone, in place of a pass.", card=card.name))
    painters, demanding = (
        [card for card in cards if card.has("paint")],
        [card for card in cards if card.has("demand")],
    )
    if not play.cards or len({card.row for card in cards}) < len(cards) or len(painters) > 1:
        raise InputError(
            message("These cards must be attached to a play: at most one of each kind, and one that paints.")
        )
    if demand and not demanding:
        raise InputError("Only a reverse, or another card that demands, makes a demand.")
    play = with_attached(play, functions, table)
    if demanding:
        if not (demand := demand or demanding[-1].colour):
            raise InputError(f"Say which colour {demanding[-1].name} demands, as in demand='red'.")
        play = replace(play, demand=_colour(demand))
    if painters or palette:
        painted = read_cards(palette[0]) if isinstance(palette, tuple | list) and len(palette) == 2 else []
        if (
            not palette
            or len(painted) != 1
            or painted[0] >= c.FUNCTION
            or card_name(painted[0]) not in play.cards
        ):
            raise InputError("Say which card of the play is painted, and how, as in palette=('S9', 'red').")
        play = replace(play, palette=(card_name(painted[0]), _colour(palette[1])))
    return play


def _colour(name: str) -> str:
    return match_name("colour", name, COLOUR_NAMES[: c.SUITS])


def _choices_message(view: View) -> str:
    return message(NOT_A_CHOICE, seat=view.seat, choices=", ".join(map(str, view.legal_actions)))


def why_illegal(reason: int, view: View, play: Play, kind: object, rank: object) -> str:
    """Put the rules' reason into words. `kind` and `rank` say whether the mover declared those."""
    if reason == NOT_OFFERED:
        return _choices_message(view)
    if reason == MUST_LEAD:
        return message("Seat {seat} leads, and may not pass.", seat=view.seat)
    if reason == NOT_HELD:
        return f"Seat {view.seat} does not hold all of {play}."
    if reason >= GAME_REASONS:
        return view.variant.stepping.why_illegal(reason, view, play)
    play = replace(play, kind=play.kind if kind else "", rank=play.rank if rank else "")
    cards = " ".join(play.cards)
    readings = view.variant.hands.plays_made_of(play.cards, view.wilds)
    meant = [p for p in readings if play.kind in ("", p.kind) and play.rank in ("", p.rank)]
    if not readings:
        return message("{cards} is not a play.", cards=cards)
    if not meant:
        declared = f"{play.kind or 'play of rank'} {play.rank}".strip()
        return f"{cards} is no {declared}, but {list_alternatives(readings)}."
    if banned := [reading.kind for reading in meant if reading.kind in view.banned_kinds]:
        return message("{cards} is a {kind}, which is banned.", cards=cards, kind=banned[0])
    if view.to_beat:
        kind, rank, size = view.to_beat
        played = list_alternatives(meant)
        return message(DOES_NOT_BEAT, cards=cards, played=played, kind=kind, rank=rank, size=size)
    return message("{cards} may not be played so.", cards=cards)


def list_alternatives(plays: Iterable[Play]) -> str:
    return " or ".join(f"{play.kind} {play.rank}" for play in plays)


def prefer_flushes(plays: list[Play]) -> list[Play]:
    """Drop each straight whose cards also make a straight flush of that rank."""
    flushes = {play.rank for play in plays if play.kind == "straight_flush"}
    return [play for play in plays if not (play.kind == "straight" and play.rank in flushes)]
