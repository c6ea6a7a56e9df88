"""Every experiment behind the paper's tables and claims, and each game's distributions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from experiments import defaults
from experiments.comparison.build import comparison
from experiments.core.commands import ScorecardArguments
from experiments.core.estimates import Estimates, Run, joined, stamp
from experiments.core.experiment import Composite, Experiment, command_line
from experiments.paper import evidence, formulas
from experiments.paper.bluffing import hidden_against_shown
from experiments.paper.choices import BothWays
from experiments.paper.claims import judge_claims
from experiments.paper.examples import Examples
from experiments.paper.ladder import ladder_experiments
from experiments.paper.restrictions import BanRisks, ReverseRisks
from experiments.simulation.build import deal_experiment, play_experiment
from experiments.simulation.experiment import MetricExperiment
from sim.execution.runner import Backend, compile_ahead
from sim.players.spec import read_players
from sim.stats.totals import TaskTotals
from variants import load
from variants.base import Variant
from variants.uno_guandan.deals.colours import colour_metrics
from variants.uno_guandan.deals.draws import draw_simulation

GAMES = ("guandan", "uno-guandan", "gandengyan", "gandengyan-classic")
# The players whose turns are studied. Claims are judged by the first.
PLAYERS = (defaults.PLAYER, "planner", "greedy", "random")


class Sizes(NamedTuple):
    deals: int
    games: int
    colour_deals: int  # for Table 2's dealt hands, which cost far more than other deals
    long_ban_games: int
    matches: int
    claim_games: int
    reading_games: int
    turn_games: int
    choice_games: int  # which are played on both ways at each choice


SIZES = {
    "quick": Sizes(100_000, 2_000, 10_000, 1_000, 100, 2_000, 400, 2_000, 600),
    "standard": Sizes(10_000_000, 100_000, 300_000, 10_000, 1_000, 30_000, 5_000, 20_000, 4_000),
    "full": Sizes(10_000_000, 200_000, 2_000_000, 40_000, 3_000, 120_000, 20_000, 100_000, 24_000),
}
_SIDE_SHARE = 5  # the standard run gives the classic Gandengyan and the blind draws this much less
_OTHERS_SHARE = 2  # Players other than the first play this many times fewer games.
_BAN_SHARE = 4  # The study of bans plays fewer too, since a game has many cases of a player under one.
# No command gives these parts alone.
_WITHOUT_COMMAND = {"draws", "evidence", "readings", "scripted readings", "bluffing"}
_WITHOUT_COMMAND |= {f"{game} ladder ratings" for game in GAMES}


def _turn_experiments(uno: Variant[Any], long_bans: Variant[Any], size: str) -> dict[str, Experiment]:
    parts: dict[str, Experiment] = {}
    sizes = SIZES[size]
    for player in PLAYERS:
        share = 1 if player == PLAYERS[0] else _OTHERS_SHARE
        games = sizes.turn_games // share
        parts[f"turns {player}"] = ReverseRisks(uno, player, games)
        for variant in (uno, long_bans):
            parts[f"bans {variant.options.ban_turns} {player}"] = BanRisks(
                variant, player, games // _BAN_SHARE
            )
        if player != "random":  # Its choices have no purpose to judge.
            parts[f"choices {player}"] = BothWays(uno, player, sizes.choice_games // share)
    return parts


@dataclass(frozen=True)
class PaperExperiment(Composite):
    """Runs all those experiments as one, at the sample sizes that `size` names."""

    size: str

    @cached_property
    def parts(self) -> dict[str, Experiment]:
        sizes, uno, (player,) = SIZES[self.size], load(formulas.VARIANT), read_players(defaults.PLAYER)
        by_colour = [metric.name for metric in colour_metrics({})]
        long_bans = uno.with_options(ban_turns=formulas.BAN_TURNS[-1])
        less = _SIDE_SHARE if self.size == "standard" else 1
        # A kernel that is slow to compile goes early, so that the others compile beside it.
        parts: dict[str, Experiment] = {
            "long bans": play_experiment(long_bans, sizes.long_ban_games, None, player.name)
        }
        for game in GAMES:
            share = less if game == GAMES[-1] else 1
            deals = deal_experiment(game, sizes.deals // share).only(None)
            parts[f"{game} games"] = play_experiment(game, sizes.games // share, None, player.name)
            parts[f"{game} matches"] = play_experiment(game, None, sizes.matches, player.name)
            parts[f"{game} deals"] = deals.only(name for name in deals.metrics if name not in by_colour)
        parts["draws"] = MetricExperiment("odds", uno, [draw_simulation()], sizes.deals // less, "draws")
        parts["colours"] = deal_experiment(uno, sizes.colour_deals).only(by_colour)
        parts["evidence"] = evidence.of_claims(player, sizes.claim_games)
        parts["readings"] = evidence.of_readings(player, sizes.reading_games)
        parts |= _turn_experiments(uno, long_bans, self.size)
        parts["examples"] = Examples(uno, player.name)
        if self.size == "full":
            parts["comparison"] = comparison(GAMES[:-1], ScorecardArguments(games=sizes.claim_games))
            parts["bluffing"] = hidden_against_shown(player, sizes.claim_games)
            parts["scripted readings"] = evidence.of_readings(*read_players(PLAYERS[1]), sizes.reading_games)
            for game in GAMES:
                parts |= {
                    f"{game} ladder {name}": part for name, part in ladder_experiments(load(game)).items()
                }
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
            return joined(
                self._heading(seed), self.results(seed, totals, [f"{game} games" for game in GAMES])
            )
        parts = {"paper": formulas.paper_figures()} | self.results(seed, totals)
        for name in parts.keys() & _WITHOUT_COMMAND:
            del parts[name].run["repeat"]
        return joined(self._heading(seed), parts | {"claims": judge_claims(parts, PLAYERS[0])})
