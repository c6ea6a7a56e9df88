"""Guandan as a variant, and its presets."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self, TypeVar

from sim.bits import only
from sim.cards import ONE_DECK, Cards, function_counts, listed
from sim.counting import Figures
from sim.dealer import Dealer
from sim.errors import InputError
from sim.history import logged
from sim.ledger import Ledger, Opening
from sim.metrics import Metric
from sim.minds import BOMBS
from sim.notation import base_cards, read_hand
from sim.players import Player, check_restrictions, chunk_for, player_keys
from sim.records import blank, blank_array, columns
from sim.shapes import MAX_SHAPES, PlaySlot, Shape, Shapes
from sim.survey import Survey
from sim.weights import settings
from variants.base import Event, Hand, Play, ToBeat, Variant
from variants.guandan import deals, exact, fewest, ledger, rows, transcript
from variants.guandan.engine import play_rounds
from variants.guandan.listing import list_plays
from variants.guandan.options import GuandanOptions
from variants.guandan.players.weights import Weights
from variants.guandan.plays import KIND_NAMES, formable, holding_of, is_sized
from variants.guandan.rules import RANDOM_LEVEL, SEATS, TEAMS, Terms, terms_at
from variants.guandan.sitting import Sitting

_O = TypeVar("_O", bound=GuandanOptions)
_TWO_DECKS = Cards(ONE_DECK, ONE_DECK)
_ROUNDS_A_MATCH = 12  # roughly; it only sizes chunks


class Guandan(Variant[_O]):
    rules_version = 1
    players_version = 1
    kind_names = KIND_NAMES
    weights: ClassVar[Any] = Weights

    def legal_plays(self, hand: Hand, to_beat: ToBeat | None = None) -> list[Play]:
        plays = blank_array(PlaySlot, MAX_SHAPES)
        cards, top = base_cards(self._read_hand(hand)), self._read_top(to_beat)
        found = list_plays(cards, top, self._terms(), blank(Shapes), plays)
        return [self._play_in(slot) for slot in plays[:found]]

    def deal_surveys(self) -> list[Survey]:
        others = sum(self._function_cards().values())
        rules = self._deal_rules()
        return [
            Survey(deals.measure_bombs, rules, Dealer, deals.BombRow, deals.bomb_metrics(others), 250_000),
            Survey(deals.measure_kinds, rules, Dealer, deals.KindRow, deals.kind_metrics(), 125_000),
            Survey(
                fewest.measure_fewest,
                rules,
                fewest.Workspace,
                fewest.Row,
                [fewest.fewest_metric()],
                4_000,
                optional=True,
            ),
        ]

    def exact_odds(self, metric: str) -> Figures:
        if metric not in exact.METRICS:
            return {}
        rules = self.options.guandan_rules()
        level = None if rules.level == RANDOM_LEVEL else rules.level
        return exact.METRICS[metric](exact.Deal(level, rules.wilds, sum(self._function_cards().values())))

    def play_survey(self, players: Sequence[Player], matches: bool) -> Survey:
        check_restrictions(players, self.forbiddable(), self.name)
        if matches and self.options != self.for_matches().options:
            raise InputError("The option level is for single rounds. A match always starts at 2.")
        weights = settings(Weights, columns(Sitting).weights, players)
        metrics = self._play_metrics(columns(rows.Row), players, matches)
        seatings = TEAMS if len(players) > 1 else 1
        chunk = chunk_for(players, 40_000 // seatings // (_ROUNDS_A_MATCH if matches else 1))
        rules = self.options.guandan_rules()
        return Survey(
            play_rounds, rules, Sitting, rows.Row, metrics, chunk, players, seatings, matches, weights
        )

    def _play_metrics(self, c: rows.Row, players: Sequence[Player], matches: bool) -> list[Metric]:
        keys = player_keys(players)
        return (rows.match_metrics(c, keys, self.options.tribute) if matches else []) + rows.round_metrics(
            c, keys
        )

    def ledger(self) -> Ledger:
        return ledger.of_guandan(self._deal_rules())

    def hands_survey(self) -> Survey:
        return Survey(ledger.deal_hands, self._deal_rules(), Dealer, Opening, [], 50_000)

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(listed(_TWO_DECKS), 2) | {c: n for c, n in self._function_cards().items() if n}

    def for_matches(self) -> Self:
        return self.with_options(level=GuandanOptions().level)

    def forbiddable(self) -> int:
        return BOMBS

    def _function_cards(self) -> dict[int, int]:
        """The copies of each card that the deck has beyond the 108."""
        return {}

    def _deal_rules(self) -> deals.DealRules:
        return deals.DealRules(self.options.guandan_rules(), function_counts(self._function_cards()))

    def _read_hand(self, hand: Hand) -> list[int]:
        deck = self.deck()
        return read_hand(hand, deck, -(-sum(deck.values()) // SEATS))

    def _terms(self) -> Terms:
        rules = self.options.guandan_rules()
        if rules.level == RANDOM_LEVEL:
            raise InputError("Legal plays depend on the level: set the option level to a rank, not random.")
        return terms_at(rules.level, rules)

    def _is_shape(self, shape: Shape) -> bool:
        terms = self._terms()
        everything = holding_of(_TWO_DECKS, terms.wild)
        return (
            is_sized(shape)
            and formable(everything, shape.kind, shape.size, terms.level) & only(shape.rank) > 0
        )

    def _seated(self, seating: int) -> list[int]:
        return [rows.player_at(seat, seating) for seat in range(SEATS)]

    def _round_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        events: list[Event] = []
        for event in logged(workspace.history):
            transcript.add_event(events, event)
        yield from events
        yield from transcript.closing_events(workspace, row, matches)


PRESETS = [
    ("Guandan (掼蛋) by the competition rules", Guandan("guandan", GuandanOptions())),
    (
        "Guandan with three house rules",
        Guandan(
            "guandan-club",
            GuandanOptions(
                plate_beats_full_house_and_tube=True, tribute_leader="receiver", anti_tribute="team"
            ),
        ),
    ),
]
