"""Reads a record, which is a round as a person would write it down. `docs/formats.md` has its form.

The moves first settle as many unknown cards as they show. The rest are dealt at random, and changed until
the rules allow every pass.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice, takewhile
from random import Random
from typing import Any, NamedTuple

from experiments.replay.record import PERSON, GameRecord
from sim import cards as c
from sim.cards.notation import ANY_JOKER, ANY_WILD, BARE, card_name, read_cards
from sim.errors import IllegalMove, InputError, excerpt
from sim.parsing import find_name, folded, tidy, whole_number
from variants import PASS, Game, Play, Variant, View
from variants.interactive import move_parser, position
from variants.interactive.move_parser import Declared
from variants.interactive.protocol import GivenDeal, Position
from variants.messages import refusal
from variants.options import read_changes
from variants.registry import from_parts

FORMAT = 1
_KEYS = {"格式": "format", "规则": "rules", "手牌": "hand", "百搭": "wild", "癞子": "wild", "牌堆": "stock"}
_KEY = "|".join([*_KEYS, *_KEYS.values()])
_LINE = re.compile(rf"(?i)(?:(?P<key>{_KEY})|seat|座位)?\s*(?P<seat>[0-9]{{1,3}})?\s*[:\t](?P<text>.*)")
_DRAW = re.compile(r"(?i)(?:draws?|摸牌?)(.*)")
_PAINTING = re.compile(r"(?i)\bpainting\s+(\S+)\s+(?:as\s+)?(\w+)")
_DEMANDING = re.compile(r"(?i)\bdemanding\s+(\w+)")
_RECENT = 20  # events, among which is any ban that still runs
_PATIENCE = 30  # changes of unknown cards that get no further


class _Line(NamedTuple):
    number: int
    key: str  # empty for a move
    seat: int | None
    text: str


class _Move(NamedTuple):
    line: int
    seat: int
    cards: list[int]  # as they were typed
    declared: Declared = Declared()
    is_draw: bool = False


def is_record(text: str) -> bool:
    """Tell a record from a variant file, whose lines have no such beginnings."""
    return any(_LINE.fullmatch(line) and ":" in line for _, line in _numbered(text))


def read(text: str, compile_rules: Callable[[Variant[Any]], None]) -> tuple[GameRecord, list[str]]:
    """Play a record through, and return it with notes on how it was understood."""
    lines = list(_lines(text))
    variant, hands, heading = _heading([line for line in lines if line.key])
    moves = [_move(line, variant) for line in lines if not line.key]
    deal = _Deal(variant, hands, moves, heading)
    compile_rules(variant)
    return deal.played(), deal.notes


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise refusal("Line {line}: {why}", line=number, why=error.args[0]) from None


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if written := tidy(tidy(line.replace("\ufeff", "")).partition("#")[0]):
            yield number, written


def _lines(text: str) -> Iterator[_Line]:
    has_moves = False
    for number, written in _numbered(text):
        with on_line(number):
            found = _LINE.fullmatch(written)
            if not found or not (found["key"] or found["seat"]):
                raise InputError(
                    f"Cannot read '{excerpt(written)}'. Begin it with rules:, hand: or a seat, as in 0: KK."
                )
            key = folded(_KEYS.get(found["key"], found["key"] or ""))
            if key == "format" and not find_name(version := found["text"], [str(FORMAT)]):
                version = excerpt(version)
                raise InputError(
                    f"Its format is {version}, but this cardlab reads format {FORMAT}. Try upgrading."
                )
            if key and has_moves:
                raise InputError("A record holds one round, with its rules and hands above the moves.")
        has_moves = not key
        yield _Line(number, key, int(found["seat"]) if found["seat"] else None, tidy(found["text"]))


def _heading(lines: Sequence[_Line]) -> tuple[Variant[Any], list[tuple[list[int], int]], dict[str, str]]:
    """Return the rules, each hand's typed cards with its number of unknown ones, and the other lines."""
    named: dict[str, _Line] = {}
    for line in lines:
        if line.key != "hand" and named.setdefault(line.key, line) is not line:
            raise InputError(f"Line {line.number}: '{line.key}' is given twice.")
    if "rules" not in named:
        raise InputError("A record needs a line such as rules: guandan level=7.")
    with on_line(named["rules"].number):
        base, *changes = named["rules"].text.split(maxsplit=1) or [""]
        variant, hands = from_parts(base, "", read_changes(changes)), []
    for seat, line in enumerate(line for line in lines if line.key == "hand"):
        with on_line(line.number):
            if line.seat not in (None, seat):
                raise InputError("Give the hands in order, from seat 0.")
            if line.text in ("", "?"):
                raise InputError("Say how many cards the hand has, as in ?27.")
            hands.append(position.split_hand(line.text, variant.function_cards))
    if len(hands) != (seats := len(variant.sides())):
        raise InputError(f"A record needs a line hand: for each of the {seats} seats, but has {len(hands)}.")
    return variant, hands, {key: line.text for key, line in named.items()}


def _move(line: _Line, variant: Variant[Any]) -> _Move:
    with on_line(line.number):
        seat, text = whole_number("The seat", line.seat, 0, len(variant.sides()) - 1), line.text
        if move_parser.is_pass(text):
            return _Move(line.number, seat, [])
        if drawn := _DRAW.fullmatch(text) if not text.lower().startswith("draw_") else None:
            return _Move(line.number, seat, read_cards(drawn[1]), is_draw=True)
        painting, demand = _PAINTING.search(text), _DEMANDING.search(text)
        cards, words = position.read_play(variant, _PAINTING.sub("", _DEMANDING.sub("", text)))
        if not cards:
            raise InputError("A move is some cards, or a pass.")
        kind, rank, *_ = *words, None, None
        palette = (painting[1], painting[2]) if painting else None
        declared = Declared(kind, rank, None, demand and demand[1], palette)
        return _Move(line.number, seat, sorted(cards), declared)


def _settled(typed: list[int], moves: Sequence[_Move], wilds: Sequence[int]) -> tuple[list[int], list[bool]]:
    """Return a seat's typed cards and then the others that its moves show, and which it is said to draw."""

    def meanings(card: int) -> set[int]:
        vague = {ANY_WILD: set(wilds), ANY_JOKER: {c.SMALL_JOKER_CARD, c.BIG_JOKER_CARD}}
        of_rank = {c.card_of(card - BARE, suit) for suit in range(c.SUITS)}
        return vague.get(card, of_rank) if card >= BARE else {card}

    cards, is_drawn, held = list(typed), [False] * len(typed), list(range(len(typed)))
    shown = [(card, move.is_draw) for move in moves for card in move.cards]
    for count, (card, is_draw) in enumerate(shown, 1):
        fitting = [] if is_draw else [place for place in held if meanings(cards[place]) & meanings(card)]
        if not fitting:
            held += [len(cards)] * is_draw
            cards.append(card)
            is_drawn.append(is_draw)
            continue
        spared = [*wilds, *(later for later, _ in shown[count:])]
        place = min(fitting, key=lambda place: (cards[place] != card, cards[place] in spared))
        cards[place] = min(cards[place], card, key=lambda each: len(meanings(each)))
        held.remove(place)
    return cards, is_drawn


def _leads_if_all_pass(game: Game) -> bool:
    """Say whether the mover would get the lead, as the partner of a seat that has just gone out does."""
    trial = game.copy()
    with suppress(IllegalMove):
        while game.view().to_beat and (trial.view().to_beat or trial.view().phase == "ban"):
            trial.apply(PASS)
    return bool(game.view().to_beat) and trial.seat == game.seat and not trial.view().to_beat


class _Deal:
    """The cards that a record states, and a guess at the rest."""

    def __init__(
        self,
        variant: Variant[Any],
        hands: Sequence[tuple[list[int], int]],
        moves: Sequence[_Move],
        heading: dict[str, str],
    ) -> None:
        self._variant, self._moves, self._wild_rank = variant, moves, heading.get("wild")
        wilds, self._sizes = variant.hands.wilds(self._wild_rank), [len(cards) + n for cards, n in hands]
        self._has_stock = getattr(variant.options, "draw", "none") != "none"
        dealt, drawn = [], []
        for seat, ((typed, _), size) in enumerate(zip(hands, self._sizes, strict=True)):
            own = [move for move in moves if move.seat == seat]
            cards, is_drawn = _settled(typed, own, read_cards(wilds))
            first = [place for place in range(len(cards)) if not is_drawn[place]][:size]
            places = [*first, *(place for place in range(len(cards)) if place not in first)]
            # With a stock, a card that only a move shows may have been dealt or drawn.
            dealt.append(cards[: len(typed)] if self._has_stock else [cards[place] for place in first])
            drawn.append([cards[place] for place in places[len(typed) :]] if self._has_stock else [])
        # A pile loses its order, so each of those cards is a pile of its own.
        piles = position.assign_suits(variant, [*dealt, *([card] for card in chain(*drawn))], wilds)
        self.notes = list(dict.fromkeys(filter(None, map(variant.hands.note_on_suits, piles))))
        suited = (pile.cards for pile in piles)
        self._dealt = list(islice(suited, len(dealt)))
        self._to_get = [list(chain(*islice(suited, len(cards)))) for cards in drawn]  # in order, by seat
        early = [n for n, card in variant.function_cards.in_deck.items() if card.timing == "before_turn"]
        self._leader = next((m.seat for m in moves if not m.is_draw and not set(m.cards) & set(early)), 0)
        stated = [
            [*self._names(cards), f"?{n - len(cards)}"]
            for cards, n in zip(self._dealt, self._sizes, strict=True)
        ]
        given = Position(stated, turn=self._leader, wild_rank=self._wild_rank, stock=heading.get("stock"))
        self._stock_size = position.stock_size(variant, given) if self._has_stock else None
        self._unknown = list((Counter(variant.deck()) - Counter(chain(*(p.cards for p in piles)))).elements())
        self._chance = Random(0)
        self._chance.shuffle(self._unknown)
        self._actions: dict[int, Play] = {}  # by line

    def _names(self, cards: Sequence[int]) -> list[str]:
        return [card_name(card, self._variant.function_cards) for card in cards]

    def _new_record(self, drawers: Sequence[int]) -> GameRecord:
        """Deal, with the stock stacked for the seats that are known to draw from it, in their order."""
        unknown, to_get = iter(self._unknown), [list(cards) for cards in self._to_get]
        guessed: list[list[int]] = [[] for _ in to_get]

        def next_for(seat: int) -> list[int]:
            if to_get[seat] and (card := to_get[seat].pop(0)) != c.NO_CARD:
                return [card]
            guessed[seat] += (guess := list(islice(unknown, 1)))
            return guess

        hands = [
            [*cards, *chain(*(next_for(seat) for _ in range(self._sizes[seat] - len(cards))))]
            for seat, cards in enumerate(self._dealt)
        ]
        stock = [*chain(*map(next_for, drawers)), *unknown, *chain(*to_get)]
        stock = [card for card in stock if card != c.NO_CARD][: self._stock_size]
        draws = [move.cards for move in self._moves if move.is_draw]
        deal = GivenDeal(hands, self._leader, self._wild_rank, stock, draws=draws)
        names = list(map(self._names, guessed))
        return GameRecord(self._variant, None, 0, False, [PERSON] * len(hands), [deal], names)

    def played(self) -> GameRecord:
        drawers: list[int] = []
        furthest = attempts = 0
        while True:
            record, move, failure = self._new_record(drawers), None, None
            try:
                for move in self._moves:
                    with on_line(move.line):
                        self._make(record, move)
            except InputError as error:
                failure = error
            draws = (event for event in record.game.history if event["event"] == "draw")
            drawn = [(event["seat"], card) for event in draws for card in event["cards"]]
            if self._has_stock and len(drawn) > len(drawers):
                drawers, self._actions = [seat for seat, _ in drawn], {}
            elif failure and move:
                furthest, attempts = max(furthest, move.line), attempts + 1 if move.line <= furthest else 0
                if attempts > _PATIENCE or not self._change_a_card(record, move):
                    raise failure
            else:
                self._check_draws(record, drawn)
                return record

    def _check_draws(self, record: GameRecord, drawn: Sequence[tuple[int, str]]) -> None:
        """Refuse a draw that never happened. Cards that are drawn face up must all be written down."""
        left = Counter((seat, card if not self._has_stock else "") for seat, card in drawn)
        for move in (move for move in self._moves if move.is_draw):
            names = ["" if self._has_stock or card >= BARE else card_name(card) for card in move.cards]
            left.subtract((move.seat, name) for name in names)
            if min(left.values(), default=0) < 0:
                raise InputError(f"Line {move.line}: Seat {move.seat} cannot have drawn these cards.")
        if not self._has_stock and (missing := next(iter(+left), None)):
            raise InputError(f"Say which cards seat {missing[0]} draws, as in {missing[0]}: draw S3 H9.")

    def _change_a_card(self, record: GameRecord, move: _Move) -> bool:
        """Change an unknown card that may be why a move was refused, and say whether there is one."""
        view, functions = record.game.view(), self._variant.function_cards
        since_play = list(takewhile(lambda event: event["event"] != "play", reversed(view.history)))
        wilds, suspects = (ANY_WILD, ANY_JOKER, *read_cards(view.wilds)), []
        is_lone_wild = len(move.cards) == 1 and move.cards[0] in wilds
        if (view.seat != move.seat or not move.cards or is_lone_wild) and (view.to_beat or functions.in_deck):
            playable = {card for action in view.legal_actions for card in action.cards}
            suspects += [card for card in record.guessed[view.seat] if card in playable]
            if not suspects and self._delay(view.seat, read_cards(playable - {*view.wilds}, functions)):
                return True
        # Under a ban, a pass may have been a yield.
        if any(event["event"] in ("ban", "card") for event in view.history[-_RECENT:]):
            passers = (event["seat"] for event in since_play if "seat" in event)
            suspects += [card for seat in passers for card in record.guessed[seat]]
        if suspects:
            (card,), unknown = read_cards(self._chance.choice(suspects), functions), self._unknown
            one = self._chance.choice([place for place, each in enumerate(unknown) if each == card])
            other = self._chance.randrange(len(unknown))
            unknown[one], unknown[other] = unknown[other], unknown[one]
        return bool(suspects)

    def _delay(self, seat: int, cards: Sequence[int]) -> bool:
        """Have a seat get one of these cards a draw later, and say whether it gets any of them."""
        to_get = self._to_get[seat]
        places = [place for place, card in enumerate(to_get) if card in cards]
        if places:
            place = self._chance.choice(places)
            to_get[place : place + 2] = [*to_get, c.NO_CARD][place + 1], to_get[place]
        return bool(places)

    def _make(self, record: GameRecord, move: _Move) -> None:
        """Make a move, after a pass by each seat that is left out."""
        if move.is_draw:
            return
        game, cards = record.game, self._variant.function_cards.in_deck
        is_early = any(card in cards and cards[card].timing == "before_turn" for card in move.cards)
        if not game.is_over and not game.view().sizes[move.seat]:
            raise IllegalMove(f"Seat {move.seat} is out.")
        if is_early and any(cards[n].name not in game.view(move.seat).hand for n in move.cards if n in cards):
            raise IllegalMove(f"Seat {move.seat} does not hold this card.")
        while not game.is_over and (game.seat, game.view().phase == "ban") != (move.seat, is_early):
            record.take(PASS)
        if game.is_over:
            raise IllegalMove("The game is over.")
        try:
            known = self._actions.get(move.line) if move.cards else PASS
            record.take(known or self._action(record, game.view(), move))
            self._actions[move.line] = record.decisions[-1].action
        except IllegalMove:
            if not _leads_if_all_pass(game):
                raise
            record.take(PASS)
            self._make(record, move)

    def _action(self, record: GameRecord, view: View, move: _Move) -> Play:
        """A card without a suit is, if it can be, none of those that the seat names later."""
        known = Counter(view.hand) - Counter(record.guessed[move.seat])
        held = Counter(read_cards(list(known.elements()), self._variant.function_cards))
        own = (each for each in self._moves if each.seat == move.seat and not each.is_draw)
        later = Counter(card for each in own if each.line > move.line for card in each.cards)
        try:
            cards = move_parser.cards_among(held - later, move.cards, view, move.declared.kind)
        except InputError:
            cards = move_parser.cards_among(held, move.cards, view, move.declared.kind)
        names = self._names(cards)
        legal = record.game.readings(names)
        meant = move_parser.read_move(view, names, move.declared)
        found = move_parser.prefer_flushes([play for play in meant if play in legal], self._variant.kinds)
        if len(found) > 1:
            choices, last = move_parser.list_alternatives(found), move_parser.list_alternatives(found[-1:])
            raise IllegalMove(f"These cards could be {choices}. Say which, by adding 'as {last}'.")
        return (found or meant)[0]
