"""Every experiment behind the paper's tables and claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from experiments import defaults
from experiments.comparison.build import comparison
from experiments.core.commands import ScorecardArguments
from experiments.core.estimates import Estimates, Run, joined, stamp
from experiments.core.experiment import Composite, Experiment, command_line
from experiments.paper import evidence, formulas
from experiments.paper.choices import BothWays
from experiments.paper.claims import judge_claims
from experiments.paper.examples import Examples
from experiments.paper.formulas import BAN_TURNS, GAMES
from experiments.paper.ladder import RATED, ladder
from experiments.paper.restrictions import BanRisks, ReverseRisks
from experiments.simulation.build import deal_experiment, play_experiment
from experiments.simulation.experiment import MetricExperiment
from sim.execution.runner import Backend, compile_ahead
from sim.players.spec import read_players
from sim.stats.totals import TaskTotals
from variants import load
from variants.uno_guandan.deals.draws import draw_simulation


class Sizes(NamedTuple):
    deals: int
    games: int
    others: Sequence[str]  # the players that are shown beside the default one


# The standard run gives the main figures to about two points. It leaves out the planner, which must compile.
SIZES = {
    "quick": Sizes(100_000, 1_000, ["greedy"]),
    "standard": Sizes(1_000_000, 8_000, ["greedy"]),
    "full": Sizes(4_000_000, 40_000, ["planner", "greedy"]),
}
_COSTLY = 4  # A study whose games cost more, or hold many cases each, plays so many times fewer.
_DEALT = (
    *("natural_bombs", "rank_bombs_with_wilds", "natural_bombs_by_size", "bomb_of_size", "four_jokers"),
    *("straight_flush_natural", "straight_flush_with_wilds", "can_form_natural", "can_form_with_wilds"),
)
_PLAYED = ("bombs_played", "bombs_played_by_size")
COMPARED = (
    *("turns", "one_sided_rate", "leader_advantage", "lead_change_rate", "comeback_rate"),
    *("skill_edge", "luck_share"),
)
# No command gives these parts alone.
_WITHOUT_COMMAND = {"draws", "evidence", "readings", "bluffing", *(f"{g} ladder ratings" for g in RATED)}


@dataclass(frozen=True)
class PaperExperiment(Composite):
    """Runs all those experiments as one, at the sample sizes that `size` names."""

    size: str

    @cached_property
    def parts(self) -> dict[str, Experiment]:
        (deals, games, others), (player,) = SIZES[self.size], read_players(defaults.PLAYER)
        plain, uno = map(load, GAMES)
        long_bans, fewer = uno.with_options(ban_turns=BAN_TURNS[-1]), games // _COSTLY
        # The kernels that are slowest to compile go first, so that the others compile beside them.
        parts: dict[str, Experiment] = {
            "uno-guandan games": play_experiment(uno, games).only([*_PLAYED, "demand_restricted"]),
            "guandan games": play_experiment(plain, games).only(_PLAYED),
            "long bans": play_experiment(long_bans, fewer).only("cards_per_turn"),
            "colours": deal_experiment(uno, deals // _COSTLY).only("no_play_with_colour"),
            **{f"{game} deals": deal_experiment(game, deals).only(_DEALT) for game in GAMES},
            "draws": MetricExperiment("odds", uno, [draw_simulation()], deals, "draws"),
            "evidence": evidence.of_claims(player, games),
            "bluffing": evidence.hidden_against_shown(player, games if self.size == "full" else fewer),
            "readings": evidence.of_readings(player, fewer // 2),
            "comparison": comparison(GAMES, ScorecardArguments(games=games, metrics=list(COMPARED))),
            "examples": Examples(uno, player.name),
            f"bans {BAN_TURNS[0]} {player.name}": BanRisks(uno, player.name, fewer),
        }
        for name in (player.name, *others):
            parts[f"turns {name}"] = ReverseRisks(uno, name, games if name == player.name else fewer)
            parts[f"bans {BAN_TURNS[-1]} {name}"] = BanRisks(long_bans, name, fewer)
            parts[f"choices {name}"] = BothWays(uno, name, fewer)
        if self.size == "full":
            parts |= {f"{game} ladder ratings": ladder(load(game)) for game in RATED}
        return parts

    def run(self, seed: int, backend: Backend) -> Estimates:
        """A worker keeps the memory that it took to compile, so fresh ones play the games."""
        if not backend.cluster:
            from joblib.externals.loky import get_reusable_executor

            compile_ahead([task.work for task in self.tasks(seed)], backend)
            get_reusable_executor(reuse=True).shutdown()
        return super().run(seed, backend)

    def _heading(self, seed: int) -> Run:
        repeat = command_line("reproduce", quick=self.size == "quick", full=self.size == "full", seed=seed)
        return stamp("reproduce") | {"size": self.size, "seed": seed, "repeat": repeat}

    def record(self, seed: int) -> Run:
        parts = {name: part.record(seed) for name, part in self.parts.items()}
        return {**self._heading(seed), "parts": parts}

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        if any(own.units < task.units for own, task in zip(totals, self.tasks(seed), strict=True)):
            # No claim is judged on a part of its sample.
            played = self.results(seed, totals, [f"{game} games" for game in GAMES])
            return joined(self._heading(seed), played)
        parts = {"paper": formulas.paper_figures()} | self.results(seed, totals)
        for name in parts.keys() & _WITHOUT_COMMAND:
            del parts[name].run["repeat"]
        return joined(self._heading(seed), parts | {"claims": judge_claims(parts, defaults.PLAYER)})
