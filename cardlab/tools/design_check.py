"""Checks the search against measuring every rule set: `python -m cardlab.tools.design_check [JOBS]`.

Every rule set of one space plays the same games, on deals that no search sees. Twenty searches then get a
twentieth of those games each. `docs/comparing.md` gives what this printed.
"""

import sys
from dataclasses import replace

from experiments import defaults
from experiments.core.backends import open_backend
from experiments.core.commands import DesignArguments, RunArguments
from experiments.rule_search.build import design_search
from experiments.rule_search.experiment import Design
from experiments.rule_search.requirements import slack_of, with_base
from experiments.rule_search.sampling import Sampler, Stage
from sim.execution.runner import Backend

VARY = (
    *("hand_size=4,5,6", "dealer_extra=0,1", "wilds=jokers_and_turned_rank,jokers"),
    *("draw=refill,trick_winner,everyone", "wild_single=when_lacking,never"),
    *("wild_in_last_play", "pair_runs", "pass_is_final"),
)
AIM, REQUIREMENT = "seat_spread", "turns <= base_turns"
SEEDS, SAVING, CLOSE = range(1, 21), 20, 0.005


def exhaustive(search: Design, games: int, backend: Backend) -> dict[str, float]:
    """Return the aim of each rule set whose estimates meet the requirements, by its name."""
    sampler = Sampler(0, backend, {}, games * (1 + len(search.candidates)))
    samples = sampler.play(Stage("exhaustive", 0), [[c] for c in (search.base, *search.candidates)], games)
    (_, base), *others = (pair for sample in samples for pair in sample.figures.items())
    (aim,) = search.aims
    return {
        name: figures[aim].value
        for name, figures in others
        if slack_of(search.requirements, with_base(figures, base)) >= 0
    }


def main(jobs: str | None = None) -> None:
    search = design_search(
        DesignArguments("gandengyan-classic", VARY, minimize=AIM, require=REQUIREMENT, players="greedy")
    )
    count, games = len(search.candidates), defaults.GAMES
    search = replace(search, budget=count * games // SAVING)
    with open_backend(RunArguments(jobs=jobs), Backend()) as backend:
        truth = exhaustive(search, games, backend)
        best = min(truth.values())
        close = [name for name, value in truth.items() if value <= best + CLOSE]
        print(f"{count} rule sets played {games:,} games each, and {len(truth)} meet the requirement.")
        print(f"The best {AIM} is {100 * best:.2f} points, and {len(close)} are within half a point of it.")
        found = 0
        for seed in SEEDS:
            run = search.run(seed, backend).run
            winner = run["finalists"][0]["variant"]
            found += winner in close
            behind = f"{100 * (truth[winner] - best):.2f} behind" if winner in truth else "fails"
            print(f"Seed {seed}, {run['count']:,} games: {winner}: {behind}", flush=True)
    print(f"The winner is within half a point of the best in {found} of {len(SEEDS)} seeds.")


if __name__ == "__main__":
    main(*sys.argv[1:])
