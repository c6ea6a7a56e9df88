"""A game as a PettingZoo environment. `help(cardlab.env)` describes its actions and observations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from itertools import accumulate, count, pairwise, product
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from experiments import defaults
from experiments.core.arguments import read_seed
from sim.analysis.schema import Rounds
from sim.cards import SUITS
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import RANK_NAMES, card_name
from sim.engine.simulation import RowBatches
from sim.errors import IllegalMove, InputError, excerpt
from sim.parsing import match_name, whole_number
from sim.players.decision import PHASE_NAMES
from sim.players.kinds import BOT
from sim.players.lineup import read_seated
from sim.players.spec import Player, read_lineup
from variants import Play, Variant, View
from variants.interactive.actions import attached_to, play_in
from variants.interactive.stepper import Stepper

Choosing = Generator[list[str], str, Sequence[Play]]  # It yields the options, and is sent the one chosen.
_AGENT = Player("agent", BOT)
_DONE = "done"
_RENDER_MODES = ["ansi", "human"]
_ATTACHED = {"reverse", "attached", "palette"}  # fields of an event
_COLOURS = COLOUR_NAMES[:SUITS]
_LARGEST = 255  # of the numbers in an observation, which count cards or turns


def _named(kind: str, rank: str) -> str:
    return f"{kind} {rank}".strip()


def _read_lineup(players: Mapping[int, Any], seats: int) -> list[Player]:
    if not isinstance(players, Mapping):
        raise InputError("Give the built-in players by seat, as in players={1: 'planner', 3: 'planner'}.")
    lineup = [_AGENT] * seats
    for seat, given in players.items():
        player, *more = read_lineup(given)
        if more or player.bot:
            raise InputError(f"Seat {seat} takes one built-in or trained player, not '{excerpt(given)}'.")
        lineup[whole_number("The seat", seat, 0, seats - 1)] = player
    if _AGENT not in lineup:
        raise InputError("Leave at least one seat to an agent.")
    return lineup


class CardEnv(AECEnv):  # type: ignore[misc]
    """An episode is one deal. A move is chosen in parts, so that a few hundred actions reach every play."""

    metadata: ClassVar[dict[str, Any]] = {"name": "cardlab_v0", "render_modes": _RENDER_MODES}

    def __init__(self, variant: Variant[Any], players: Mapping[int, Any], render_mode: str | None) -> None:
        lineup = _read_lineup(players, len(variant.sides()))
        self.variant, self._schema = variant, variant.schema()
        self.render_mode = render_mode and match_name("render mode", render_mode, _RENDER_MODES)
        self._simulation = variant.play_simulation(read_seated(None, lineup, len(lineup), ""), False)
        self._seats = {f"player_{seat}": seat for seat, player in enumerate(lineup) if player is _AGENT}
        self.possible_agents = list(self._seats)
        self._seed, self._games = defaults.SEED, count()
        self._options: list[str] = []  # the actions that the agent to move may take
        self._cards = [card_name(card, variant.function_cards) for card in sorted(variant.deck())]
        self.action_names = [
            *("pass", "ban", "discard", _DONE),
            *(_named(*each) for each in product(variant.kind_names, RANK_NAMES)),
            *self._cards,
            *(_named(*each) for each in product(("demand", "paint"), _COLOURS)),
        ]
        self._numbers = {name: number for number, name in enumerate(self.action_names)}
        blocks = self._blocks(variant.new_game().view(0), [])
        ends = list(accumulate(map(len, blocks.values()), initial=0))
        self.layout = {name: slice(*span) for name, span in zip(blocks, pairwise(ends), strict=True)}
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _LARGEST, (ends[-1],), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Deal game 0 of the seed, or without one the next game in which an agent has a decision."""
        if seed is not None:
            self._seed, self._games = read_seed(seed), count()
        for game in self._games:
            batches = RowBatches(self._simulation, self._seed, range(game, game + 1), recording=True)
            self._stepper = Stepper(self.variant, batches)
            self._stepper.open_round()
            if self._stepper.seat is not None:
                break
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._begin_move()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        name = self.action_names[action] if action is not None and action in self._numbers.values() else None
        if name is None or name not in self._options:
            raise IllegalMove(f"Action {action} is not in the mask, which has: {', '.join(self._options)}.")
        try:
            self._options = self._choosing.send(name)
        except StopIteration as chosen:
            self._stepper.answer(chosen.value[0])
            self._begin_move()

    def _begin_move(self) -> None:
        self._chosen: list[str] = []
        if self._stepper.seat is not None:
            self.agent_selection = f"player_{self._stepper.seat}"
            self._choosing = self._choose(self.view(self.agent_selection))
            self._options = next(self._choosing)
            return
        payoffs = Rounds(self._stepper.batches.rows, self._schema)[str(self.variant.payoff_column)]
        self.rewards = {agent: int(payoffs[self._seats[agent], 0]) for agent in self.agents}
        self.terminations, self._options = dict.fromkeys(self.agents, True), []
        self._accumulate_rewards()

    def _choose(self, view: View) -> Choosing:
        def attachments(play: Play) -> list[str]:
            cards = attached_to(play, self.variant.function_cards)
            return [*cards, *([f"demand {play.demand}"] if play.demand else [])]

        def painting(play: Play) -> list[str]:
            return [play.palette[0], f"paint {play.palette[1]}"] if play.palette else []

        plays = yield from self._narrow(view.legal_actions, lambda play: [_named(play.kind, play.rank)])
        plays = yield from self._narrow(plays, lambda play: [*attachments(play), _DONE])
        plays = list(dict.fromkeys(choice for play in plays for choice in view.card_choices(play)))
        plays = yield from self._narrow(plays, lambda play: [*play.cards, _DONE])
        return (yield from self._narrow(plays, painting))

    def _narrow(self, plays: Sequence[Play], parts_of: Callable[[Play], Sequence[str]]) -> Choosing:
        """Keep the plays that have the parts that are chosen. Only a move's first part is asked if forced."""
        for place in count():
            options = defaultdict(list)
            for play in plays:
                if place < len(parts := parts_of(play)):
                    options[parts[place]].append(play)
            if not options:
                break
            part = (yield list(options)) if len(options) > 1 or not self._chosen else next(iter(options))
            self._chosen.append(part)
            plays = options[part]
        return plays

    def view(self, agent: str) -> View:
        """Return all that the agent's seat may see."""
        return self._stepper.view(self._seats[agent])

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        chosen, options = (self._chosen, self._options) if agent == self.agent_selection else ([], [])
        blocks = self._blocks(self.view(agent), chosen)
        return {
            "observation": np.concatenate(list(blocks.values()), dtype=np.float32),
            "action_mask": np.array(_counts(options, self.action_names), np.int8),
        }

    def _blocks(self, view: View, chosen: Sequence[str]) -> dict[str, Sequence[int]]:
        """Describe a view in numbers. The seats are counted from its own."""
        cards, kinds = self._cards, self.variant.kind_names
        sizes, sides, shown = view.sizes, view.sides, view.shown
        seats = [(view.seat + step) % len(sizes) for step in range(len(sizes))]
        played: dict[int, list[str]] = {seat: [] for seat in seats}
        last, passed = list[str](), list[int]()
        for event in view.history:
            if event["event"] == "play":
                last, passed = event["cards"], []
                played[event["seat"]] += last
            elif event["event"] in ("pass", "yield", "discard"):
                passed.append(event["seat"])
            if "card" in event:
                played[event["seat"]].append(event["card"])
            elif not _ATTACHED.isdisjoint(event):
                played[event["seat"]] += attached_to(play_in(event), self.variant.function_cards)
        kind, rank, _ = view.to_beat or (None, None, 0)
        return {
            "hand": _counts(view.hand, cards),
            "wilds": _counts(view.wilds, cards),
            "level": _counts([view.level], RANK_NAMES),
            "phase": _counts([view.phase] if view.to_move == view.seat else [], PHASE_NAMES),
            "chosen": _counts(chosen, self.action_names),
            "to_beat": _counts([kind], kinds)
            + _counts([rank], RANK_NAMES)
            + _counts(last if kind else [], cards),
            "maker": _counts([view.maker], seats),
            "passed": _counts(set(passed), seats),
            "next_to_play": _counts([view.next_to_play], seats),
            "partners": [sides[seat] == sides[view.seat] for seat in seats],
            "sizes": [sizes[seat] for seat in seats],
            "played": [number for seat in seats for number in _counts(played[seat], cards)],
            "shown": [number for seat in seats for number in _counts(shown[seat], cards)],
            "banned": _counts(view.banned, _COLOURS) + _counts(view.banned_kinds, kinds),
            "demand": _counts([view.demand], _COLOURS),
            "table": [view.stock_size, view.skips, view.direction < 0],
        }

    def render(self) -> str | None:
        text = repr(self.view(self.agent_selection))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        pass


def _counts(found: Iterable[Any], names: Iterable[Any]) -> list[int]:
    """Count each name among those found. A mapping gives its own counts."""
    counts = Counter(found)
    return [counts.get(name, 0) for name in names]
