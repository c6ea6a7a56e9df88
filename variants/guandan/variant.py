"""Guandan as a variant, and its presets."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from sim.analysis.schema import Schema
from sim.bits import bit_count, only
from sim.cards import JOKER_RANKS, ONE_DECK, Cards, card_numbers, rank_of
from sim.cards.dealer import Dealer
from sim.cards.notation import RANK_NAMES, base_cards, card_names, read_cards
from sim.cards.plays import NO_SHAPE, Shape
from sim.cards.suits import Typed
from sim.compiled import Kernel
from sim.compiled.records import column_numbers
from sim.engine.dealt import Opening
from sim.engine.history import LoggedEvent, logged
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.players.lineup import seatings_of
from sim.players.spec import Player, chunk_for
from sim.players.state import FORBID_BOMBS
from sim.players.weights import settings
from sim.stats.counting import Figures
from sim.stats.metrics import Metric
from variants.base import Variant
from variants.guandan import metrics as rows
from variants.guandan import schema, transcript
from variants.guandan.deals import dealt, exact, fewest, sampled, splitting
from variants.guandan.engine import look, play_rounds
from variants.guandan.options import GuandanOptions
from variants.guandan.players import arrangement
from variants.guandan.players.weights import Weights
from variants.guandan.redeal import redeal
from variants.guandan.rules.legal import list_plays
from variants.guandan.rules.params import RANDOM_LEVEL, SEATS, TEAMS, RoundRules, allows, round_rules, team_of
from variants.guandan.rules.plays import (
    BOMB_KINDS,
    FULL_HOUSE,
    JOKER_BOMB,
    KIND_NAMES,
    flush_tops,
    formable,
    holding_of,
    is_sequence,
    is_sized,
    sequence_ranks,
    sequence_steps,
    stronger_ranks,
)
from variants.guandan.session import Session
from variants.interactive.actions import Play
from variants.interactive.position import CheckedPosition, Position, refuse_extras
from variants.interactive.protocol import Event, Hand, ToBeat

_O = TypeVar("_O", bound=GuandanOptions)
_TWO_DECKS = Cards(ONE_DECK, ONE_DECK)
_ROUNDS_A_MATCH = 12  # roughly; it only sizes chunks


class Guandan(Variant[_O]):
    kind_names = KIND_NAMES
    payoff_column = "levels"
    weights: ClassVar[Any] = Weights
    game = "guandan"
    networks = Path(__file__).parent / "players" / "learned"
    _not_in_positions: ClassVar[Sequence[str]] = ("direction", "banned", "demand", "wild_rank", "stock")

    def legal_plays(self, hand: Hand, to_beat: ToBeat | Hand | None = None) -> list[Play]:
        return self._plays_of(*self._read_hand_and_top(hand, to_beat))

    def _plays_of(self, cards: Sequence[int], top: Shape) -> list[Play]:
        return self._list_actions(list_plays, base_cards(cards), top, self._round_rules())

    def sides(self) -> Sequence[int]:
        return [team_of(seat) for seat in range(SEATS)]

    def deal_simulations(self) -> list[Simulation]:
        others = sum(self.function_cards.deck().values())
        rules = self._deal_rules()
        return [
            Simulation(
                sampled.measure_bombs, rules, Dealer, sampled.BombRow, sampled.bomb_metrics(others), 400_000
            ),
            Simulation(
                sampled.measure_kinds, rules, Dealer, sampled.KindRow, sampled.kind_metrics(), 125_000
            ),
            *(
                Simulation(
                    kernel, rules, fewest.FewestWorkspace, fewest.FewestRow, [metric], 4_000, optional=True
                )
                for kernel, metric in (
                    (fewest.measure_fewest, fewest.fewest_metric()),
                    (fewest.measure_bombs_free, fewest.bombs_free_metric()),
                )
            ),
        ]

    def exact_odds(self, metric: str) -> Figures:
        if metric not in exact.METRICS:
            return {}
        rules = self.options.guandan_rules()
        level = None if rules.level == RANDOM_LEVEL else rules.level
        others, without = sum(self.function_cards.deck().values()), frozenset(self.options.without_kinds)
        return exact.METRICS[metric](exact.Deal(level, rules.wilds, others, without))

    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        if matches and self.options != self.for_matches().options:
            raise InputError("The option level is for single rounds. For a match, set start_level.")
        weights = settings(Weights, column_numbers(Session).weights, players)
        metrics = self._play_metrics(column_numbers(rows.RoundRow), players, matches)
        seatings = seatings_of(players)
        chunk = chunk_for(players, 60_000 // seatings // (_ROUNDS_A_MATCH if matches else 1))
        rules = self.options.guandan_rules()
        return Simulation(
            play_rounds,
            rules,
            Session,
            rows.RoundRow,
            metrics,
            chunk,
            players,
            seatings,
            matches,
            weights,
            is_general=bool(rules.without_kinds),
        )

    def _play_metrics(self, c: rows.RoundRow, players: Sequence[Player], matches: bool) -> list[Metric]:
        if not matches:
            return rows.round_metrics(c, players)
        limit = self.options.match_rounds
        return [
            *rows.match_metrics(c, players, self.options.tribute, limit),
            *rows.round_metrics(c, players),
            *rows.standing_metrics(c, players, limit),
        ]

    def schema(self) -> Schema:
        return schema.of_guandan(self._deal_rules())

    def hands_simulation(self) -> Simulation:
        return Simulation(dealt.deal_hands, self._deal_rules(), Dealer, Opening, [], 50_000)

    def deck(self) -> dict[int, int]:
        return dict.fromkeys(card_numbers(_TWO_DECKS), 2) | self.function_cards.deck()

    def for_matches(self) -> Self:
        return self.with_options(level=GuandanOptions().level)

    def restrictions(self) -> dict[str, int]:
        has_bombs = BOMB_KINDS & ~self.options.guandan_rules().without_kinds
        return {"no-bombs": FORBID_BOMBS} if has_bombs else {}

    def _deal_rules(self) -> sampled.DealRules:
        return sampled.DealRules(self.options.guandan_rules(), self.function_cards.starts)

    def max_hand_size(self) -> int:
        return -(-sum(self.deck().values()) // SEATS)

    def suit_advantages(self, cards: Sequence[int]) -> tuple[int, ...]:
        holding = holding_of(
            base_cards(cards), 0 if self.options.level == "random" else self._round_rules().wild
        )
        return holding.wilds, bit_count(flush_tops(holding.suited, holding.wilds))

    def note_on_suits(self, typed: Typed) -> str | None:
        if typed.is_forced:
            return "Cards without suits are given suits, but none avoid every wild and straight flush."
        return (
            "Cards without suits are taken as neither wild nor part of a straight flush."
            if typed.guessed
            else None
        )

    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        return card_names(Cards(self._round_rules().wild, 0))

    def possible_leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        level = RANK_NAMES[rank_of(read_cards(wilds)[0])] if wilds else "2"
        game = self.with_options(level=level) if wilds or self.options.level == "random" else self
        return game._plays_of(read_cards(cards), NO_SHAPE)

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        count, level = self.schema().count_in_hand, self._round_rules().level
        return splitting.split(
            cards,
            wilds,
            lambda some: self._plays_of(read_cards(some), NO_SHAPE),
            lambda some: count("fewest_plays", read_cards(some), level),
        )

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        level = self._round_rules().level
        return self.schema().count_in_hand("fewest_plays_bombs_free", read_cards(cards), level)

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        planner, rules = workspace.seat_states[seat].planner, self.options.guandan_rules()
        return self._list_actions(arrangement.list_plan, planner, seat, workspace.state, rules)

    def fill_hand_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Give each unstated hand the largest stated size, or its dealt size if a stated hand is full."""
        usual = max(filter(None, stated), default=-(-sum(self.deck().values()) // SEATS))
        share, odd = divmod(sum(self.deck().values()), SEATS)
        if usual < share:
            return [usual if size is None else size for size in stated]
        unstated = [seat for seat, size in enumerate(stated) if size is None]
        longer = unstated[: max(0, odd - sum(size == share + 1 for size in stated))]
        dealt = [share + 1 if seat in longer else share for seat in range(SEATS)]
        dealt[maker] -= on_table
        return [dealt[seat] if size is None else size for seat, size in enumerate(stated)]

    def complete_position(self, start_position: Any, position: Position, checked: CheckedPosition) -> None:
        refuse_extras(position, self.preset, *self._not_in_positions)
        if any(not checked.sizes[seat] and not checked.sizes[seat + TEAMS] for seat in range(TEAMS)):
            raise InputError("Both seats of a team are out, so the round is over.")

    def position_notes(self, position: Position, checked: CheckedPosition) -> list[str]:
        note = "A seat is out, which settles who wins: the lowest such seat is taken to have been first."
        return [] if all(checked.sizes) else [note]

    def observation_kernel(self) -> Kernel:
        return look

    def redeal_kernel(self) -> Kernel:
        return redeal

    def ranks_in_order(self, level: str | None) -> list[str]:
        at = RANK_NAMES.index(str(level))
        return sorted(RANK_NAMES, key=lambda rank: -stronger_ranks(RANK_NAMES.index(rank), at).bit_count())

    def _round_rules(self) -> RoundRules:
        rules = self.options.guandan_rules()
        if rules.level == RANDOM_LEVEL:
            raise InputError("Legal plays depend on the level: set the option level to a rank, not random.")
        return round_rules(rules.level, rules)

    def has_shape(self, shape: Shape) -> bool:
        rules = self._round_rules()
        everything = holding_of(_TWO_DECKS, rules.wild)
        return (
            is_sized(shape)
            and allows(rules, shape.kind)
            and formable(everything, shape.kind, shape.size, rules.level) & only(shape.rank) > 0
        )

    def round_events(self, workspace: Any) -> list[Event]:
        return self.public_events(logged(workspace.history))

    def rank_patterns(self, shape: Shape) -> list[int]:
        kind, rank, size = shape
        if is_sequence(kind):
            length, width = sequence_steps(kind)
            return [width * sequence_ranks(rank, length)]
        if kind == FULL_HOUSE:
            return [3 * only(rank) + 2 * only(pair) for pair in range(len(RANK_NAMES)) if pair != rank]
        return [2 * JOKER_RANKS if kind == JOKER_BOMB else size * only(rank)]

    def public_events(self, logged: Sequence[LoggedEvent]) -> list[Event]:
        events: list[Event] = []
        for event in logged:
            self._add_event(events, event)
        return events

    def _add_event(self, events: list[Event], event: LoggedEvent) -> None:
        transcript.add_event(events, event)

    def closing_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        return transcript.closing_events(workspace, row, matches)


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
