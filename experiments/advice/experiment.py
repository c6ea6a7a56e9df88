"""The experiment of `hand`: the plays of one hand or endgame, and its chances when played out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from experiments.core.estimates import Basis, Estimates, ResultRow, Run, computed, if_any
from experiments.core.experiment import Experiment, describe, describe_trained
from experiments.core.marks import N_
from experiments.core.networks import over_networks
from experiments.simulation.events import columns_of
from sim.analysis.query import Query, read_expression
from sim.analysis.schema import Rounds
from sim.analysis.tables import Columns
from sim.cards.notation import RANK_NAMES, base_cards, card_name, card_names
from sim.compiled.records import Integers, as_records
from sim.engine.simulation import RowBatches, Simulation
from sim.execution.runner import Backend, Task, compile_ahead
from sim.parsing import MAX_SEED
from sim.players.position import StartPosition
from sim.players.spec import Player, read_players, specs
from sim.stats.intervals import estimate
from sim.stats.metrics import Scale
from sim.stats.totals import TaskTotals
from variants import Game, Play, Variant
from variants.interactive import endgame
from variants.interactive.protocol import CheckedPosition

RANKED_DEALS = 10_000
_ASKED = 51  # times, for the player's choice and the planner's arrangement
_BEST_FEW, _LEAST_DEALS = 4, 8  # moves that are played out in full, and deals on which each is first tried
_TOO_LARGE = N_("The position is too large to solve exactly, so its moves are only played out.")
TITLES = {
    "legal_plays": N_("Legal plays"),
    "bombs": N_("Bombs"),
    "split": N_("A split into the fewest plays"),
    "fewest_plays_bombs_free": N_("Plays needed, not counting bombs"),
    "arrangement": N_("How the planner arranges it"),
    "choice": N_("The player's choice"),
    "choice_value": N_("Value of the player's choice with perfect play"),
    "choice_win_rate": N_("Chance of winning after the player's choice"),
    "choice_payment": N_("Net points or levels after the player's choice"),
    "win_rate": N_("Chance of winning"),
    "payment": N_("Net points or levels"),
    "move_win_rate": N_("Each move's chance of winning"),
    "move_payment": N_("Each move's net points or levels"),
    "move_value": N_("Each move's value with perfect play"),
    "move_plays_left": N_("Plays needed after the best move"),
    "move_bombs_left": N_("Bombs that can be formed after the best move"),
    "holds": N_("This hand"),
    "share_with_fewer": N_("Random hands with fewer"),
    "share_with_same": N_("With as many"),
    "share_with_more": N_("With more"),
    "partner_holds": N_("A partner has any"),
    "partner_mean": N_("The partners' mean, together"),
    "rivals_hold": N_("The rivals have any"),
    "rivals_mean": N_("The rivals' mean, together"),
}
BOMB_KINDS = ("bomb", "straight_flush", "joker_bomb")


class Mean(NamedTuple):
    """A figure that is estimated as the mean of an expression."""

    metric: str
    key: str | None
    expression: str
    scale: Scale = "share"
    more: Mapping[str, Any] = {}


class Means(NamedTuple):
    """Some means, the query that takes them, and the number of deals or games to take them over."""

    means: Sequence[Mean]
    query: Query
    units: int


class Moves(NamedTuple):
    """What is found before the moves are played out. Out of turn there is only the arrangement."""

    arrangement: Sequence[Play] = ()
    legal: Sequence[Play] = ()
    chosen: Sequence[Play] = ()  # the player's choice
    played_out: Sequence[Play] = ()
    solution: endgame.Solution | None = None
    notes: Sequence[str] = ()


def _means(means: Sequence[Mean], columns: Columns, given: str, units: int) -> Means:
    events = [read_expression("event", mean.expression, columns, may_count=True) for mean in means]
    return Means(means, Query(columns, events, read_expression("condition", given, columns)), units)


def best_first(result: Estimates) -> list[ResultRow]:
    """Order the moves by their exact values, or else by their chances of winning and then by their gains."""
    gains = {row.key: row.estimate for row in result.rows_of("move_payment")}
    if values := result.rows_of("move_value"):
        return sorted(values, key=lambda row: -row.estimate)
    return sorted(result.rows_of("move_win_rate"), key=lambda row: (-row.estimate, -gains.get(row.key, 0)))


def _commonest(arrangements: Iterable[list[Play]]) -> list[Play]:
    """Return the commonest arrangement, suits aside, with bombs first and long plays next."""
    alike: dict[tuple[tuple[str, str, int], ...], list[list[Play]]] = {}
    for plays in arrangements:
        alike.setdefault(tuple(sorted((p.kind, p.rank, p.size) for p in plays)), []).append(plays)
    commonest = max(alike.values(), key=len)[0]
    return sorted(commonest, key=lambda play: (not play.rank, play.kind not in BOMB_KINDS, -play.size))


def _fields(play: Play) -> dict[str, str | None]:
    return {
        "kind": play.kind,
        "rank": play.rank,
        "cards": " ".join(play.cards),
        "reverse": play.reverse,
        "demand": play.demand,
        "palette": play.palette and " ".join(play.palette),
    } | ({"attached": " ".join(play.attached)} if play.attached else {})


@dataclass(frozen=True)
class HandExperiment(Experiment):
    """Lists what a hand can play, and estimates its chances by playing the position out."""

    variant: Variant[Any]
    checked: CheckedPosition
    seat: int  # whose hand is described; all its cards are known
    wilds: Sequence[str]
    is_endgame: bool
    player: Player
    games: int
    typed: Run  # the repeat command, tag and notes, which depend on how the position was typed
    moves: Moves = field(default=Moves(), kw_only=True)  # found when the run begins

    def _cards_of(self, seat: int) -> list[str]:
        cards = sorted(self.checked.hands[seat].cards)
        return [card_name(card, self.variant.function_cards) for card in cards]

    @property
    def _is_full(self) -> bool:
        return not self.is_endgame and self.checked.sizes[self.seat] in self.variant.hands.dealt_sizes()

    def _start_position(self, first: Play | None = None, *, as_it_stands: bool = False) -> Integers:
        """Return the position for the kernel, perhaps with a first move forced.

        With `as_it_stands`, nobody bans first and nothing is left to the deal, so the legal plays are known.
        """
        memory = self.checked.start_position.copy()
        start_position = as_records(memory, StartPosition)[0]
        if as_it_stands or first:
            start_position.skips_bans, start_position.is_opening = True, False
        if first:
            start_position.has_first = True
            start_position.first = self.variant.codec.slot(first)
        return memory

    @cached_property
    def _simulation(self) -> Simulation:
        return self.variant.play_simulation([self.player], False)

    def _playing(self, first: Play | None = None) -> Columns:
        return columns_of(self.variant, replace(self._simulation, start_position=self._start_position(first)))

    def _rows_after(self, move: Play, seed: int, deals: range) -> Iterable[Integers]:
        return RowBatches(replace(self._simulation, start_position=self._start_position(move)), seed, deals)

    def _after(self, move: Play, prefix: str) -> Means:
        return _means(self._outcomes(prefix, move), self._playing(move), f"seat = {self.seat}", self.games)

    @cached_property
    def _holds(self) -> dict[str, int]:
        """The hand's own values of the notable columns, read from one quick game."""
        schema, start = self.variant.schema(), self._start_position(as_it_stands=True)
        simulation = self.variant.play_simulation(read_players("greedy"), False)
        (rows,) = RowBatches(replace(simulation, start_position=start, watching=True), 0, range(1))
        rounds = Rounds(rows, schema)
        return {name: int(rounds[name][self.seat, 0]) for name in schema.notable}

    def _outcomes(self, prefix: str = "", play: Play | None = None) -> list[Mean]:
        key, more = str(play) if play else None, _fields(play) if play else {}
        means = [Mean(f"{prefix}win_rate", key, "won", "share", more)]
        if payoff := self.variant.payoff_column:
            means.append(Mean(f"{prefix}payment", key, payoff, "signed", more))
        return means

    def _others(self, columns: Columns) -> Iterator[Mean]:
        schema, sides = columns.schema, self.variant.sides()
        partners = [("partner", "holds")] if sides.count(sides[self.seat]) > 1 else []
        for name, (whose, verb) in product(schema.notable, [*partners, ("rivals", "hold")]):
            if name not in schema.slow:
                theirs = schema.prefixed(f"{whose}_", name)
                yield Mean(f"{whose}_{verb}", name, f"{theirs} > 0")
                yield Mean(f"{whose}_mean", name, theirs, "count")

    @cached_property
    def _estimated(self) -> list[Means]:
        return list(self._to_estimate())

    def _to_estimate(self) -> Iterator[Means]:
        columns, moves = self._playing(), self.moves
        if self._is_full or self.is_endgame:
            others = self._others(columns) if self._is_full else ()
            yield _means([*self._outcomes(), *others], columns, f"seat = {self.seat}", self.games)
        yield from (self._after(move, "move_") for move in moves.played_out)
        if self.is_endgame:  # The player may choose other cards than the listed move of that kind and rank.
            yield from (self._after(move, "choice_") for move in moves.chosen)
        if self._is_full:
            dealt = Columns(columns.schema, self.variant.odds.hands)
            size = " + ".join(name for name in ("base_cards", "function_cards") if name in dealt.named)
            means = [
                Mean(f"share_with_{word}", name, f"{name} {sign} {value}")
                for name, value in self._holds.items()
                for word, sign in (("fewer", "<"), ("same", "="), ("more", ">"))
            ]
            yield _means(means, dealt, f"{size} = {self.checked.sizes[self.seat]}", RANKED_DEALS)

    def _listed(self, metric: str, plays: Sequence[Play]) -> Iterator[ResultRow]:
        for play in plays:
            row = computed(self.variant.name, metric, str(play), play.size, "exact", "count")
            yield replace(row, more=_fields(play))

    def _deals(self, seed: int) -> Iterator[Game]:
        """A player counts cards, so it is asked over many deals of the unknown ones."""
        start_position = self._start_position(as_it_stands=True)
        return (Game(self.variant, seed, number, False, start_position) for number in range(_ASKED))

    def _find_moves(self, seed: int, compiling: Callable[[], None]) -> Moves:
        game, checked, arrangements, choices = next(self._deals(seed)), self.checked, [], Counter[Play]()
        is_to_play = game.seat == self.seat == checked.turn
        for each in self._deals(seed):
            arrangements.append(each.arrangement(self.seat))
            if is_to_play:
                choices[each.suggest(specs([self.player]))] += 1
        if not is_to_play:
            return Moves(_commonest(arrangements))
        legal, ((choice, _),) = game.legal_actions(), choices.most_common(1)
        moves = Moves(_commonest(arrangements), legal, [choice], self._worth_playing_out(legal, choice, seed))
        is_open = [len(hand.cards) for hand in checked.hands] == list(checked.sizes)
        if not (is_open and endgame.is_solvable(game)):
            return moves
        solution = endgame.solve(game, choice, compiling)
        return moves._replace(solution=solution, notes=[] if solution else [_TOO_LARGE])

    def _worth_playing_out(self, legal: Sequence[Play], choice: Play, seed: int) -> Sequence[Play]:
        return legal if self.is_endgame else self._best_few(legal, choice, seed)

    def _best_few(self, legal: Sequence[Play], choice: Play, seed: int) -> list[Play]:
        """Halve the other moves again and again, on other deals than those that are reported."""
        moves, first = [move for move in legal if not endgame.is_like(move, choice)], 0
        schema, names = self.variant.schema(), ["won", self.variant.payoff_column or "won"]
        totals = {move: np.zeros(2, int) for move in moves}
        while len(moves) > _BEST_FEW:
            deals = range(first, first := first + max(_LEAST_DEALS, self.games // 2 // len(moves)))
            for move in moves:
                for rows in self._rows_after(move, (seed + 1) & MAX_SEED, deals):
                    totals[move] += [Rounds(rows, schema)[name][self.seat].sum() for name in names]
            moves.sort(key=lambda move: totals[move].tolist(), reverse=True)
            del moves[max(_BEST_FEW, ceil(len(moves) / 2)) :]
        return [choice, *moves]

    @property
    def _base_cards(self) -> list[str]:
        return card_names(base_cards(self.checked.hands[self.seat].cards))

    def _bombs(self, cards: Sequence[str]) -> list[Play]:
        leads = self.variant.hands.possible_leads(cards, self.wilds)
        return [play for play in leads if play.kind in BOMB_KINDS]

    def _kept_by(self, move: Play) -> Iterator[ResultRow]:
        left = list((Counter(self._base_cards) - Counter(move.cards)).elements())
        counts = {"move_bombs_left": self._bombs(left)}
        if (split := self.variant.hands.fewest_split(left, self.wilds) if left else []) is not None:
            counts["move_plays_left"] = split
        for metric, plays in counts.items():
            yield computed(self.variant.name, metric, str(move), len(plays), "exact", "count")

    def _exact_rows(self) -> Iterator[ResultRow]:
        variant, name, base, moves = self.variant, self.variant.name, self._base_cards, self.moves
        if solution := moves.solution:
            values = [("move_value", *each) for each in solution.values.items()]
            for metric, move, value in (*values, ("choice_value", moves.chosen[0], solution.of_choice)):
                yield computed(name, metric, str(move), value, "exact", "signed").adding(**_fields(move))
        yield from self._listed("legal_plays", moves.legal)
        yield from self._listed("bombs", self._bombs(base))
        yield from self._listed("split", variant.hands.fewest_split(base, self.wilds) or [])
        yield from self._listed("choice", moves.chosen)
        yield from self._listed("arrangement", moves.arrangement)
        if (count := variant.hands.fewest_plays_bombs_free(base, self.wilds)) is not None:
            yield computed(name, "fewest_plays_bombs_free", None, count, "exact", "count")
        if self._is_full:
            for key, value in self._holds.items():
                yield computed(name, "holds", key, value, "exact", "count")

    def run(self, seed: int, backend: Backend) -> Estimates:
        """The tasks depend on the legal moves, so the game's kernel is needed before they are."""
        compile_ahead([self._simulation], backend)
        moves = self._find_moves(seed, backend.progress.compiling)
        return Experiment.run(replace(self, moves=moves), seed, backend)

    def tasks(self, seed: int) -> list[Task]:
        return [Task(each.query, each.units) for each in self._estimated]

    def _rows_of(self, means: Means, done: TaskTotals) -> Iterator[ResultRow]:
        players = self.player.name if means.query.columns.simulation.players else None
        sample = Basis(self.variant.name, done.units, "games" if players else "deals", players)
        for number, (metric, key, _, scale, more) in enumerate(means.means):
            if (sums := means.query.sums(done, number)).y:
                yield sample.row(metric, key, estimate(sums, scale), scale, sums.y).adding(**more)

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        moves, rows = self.moves, list(self._exact_rows())
        for each, own in zip(self._estimated, totals, strict=True):
            rows += over_networks(partial(self._rows_of, each), own)
        if ranked := best_first(Estimates({}, rows)):
            every = [*moves.legal, *moves.chosen, *(moves.solution.values if moves.solution else ())]
            rows += self._kept_by(next(move for move in every if str(move) == ranked[0].key))
        used = {row.metric for row in rows}
        titles = {metric: {"title": title} for metric, title in TITLES.items() if metric in used}
        notes, line = [*self.typed["notes"], *moves.notes], moves.solution and moves.solution.line
        found: Run = {"metrics": titles, "notes": notes, "chooser": self.player.name}
        return Estimates(self.record(seed) | found | if_any(line=line), rows)

    def identity(self, seed: int) -> dict[str, Any]:
        """Only the tag covers every part of the position, such as bans and cards that are gone."""
        return super().identity(seed) | {"position": self.typed["tag"]}

    def record(self, seed: int) -> Run:
        checked, top = self.checked, self.checked.top
        to_beat = [self.variant.kind_names[top.kind], RANK_NAMES[top.rank], top.size]
        return {
            **describe("hand", self.variant, seed),
            **self.typed,
            "repeat": f"{self.typed['repeat']} --seed {seed}",
            "count": self.games,
            "unit": "games",
            "players": self.player.name,
            **describe_trained([(self.variant, self.player)]),
            "seat": self.seat,
            "turn": checked.turn,
            "hands": [self._cards_of(seat) for seat in range(len(checked.hands))],
            "sizes": list(checked.sizes),
            "to_beat": to_beat if top.size else None,
            "maker": checked.maker if top.size else None,
            "wilds": list(self.wilds),
            "columns": dict(self.variant.schema().notable),
        }
