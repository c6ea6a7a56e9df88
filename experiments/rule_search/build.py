"""Checks the arguments of `design`, and lists the rule sets to search."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, prod
from typing import Any

from experiments import defaults
from experiments.comparison import card_value
from experiments.comparison.build import players_for, training_size
from experiments.comparison.measures import Measure, changed_rules
from experiments.comparison.vary import settings_of, values_to_try
from experiments.core.arguments import Names, as_variant
from experiments.core.commands import DesignArguments, Vary
from experiments.rule_search.experiment import CHECKS, EFFECTS, MOST_TRIED, RACE, SIGNS, Design
from experiments.rule_search.measures import CardWorth, distance_of, measures_of
from experiments.rule_search.race import rounds_for
from experiments.rule_search.requirements import BASE, measure_named, read_requirement
from experiments.rule_search.sampling import RuleSet, lean_schema
from sim.errors import InputError
from sim.parsing import split_list, tidy, whole_number
from sim.players.spec import Player, read_lineup, restricted
from variants import Variant
from variants.messages import refusal
from variants.options import option_text

MOST_COMBINATIONS = 10_000
_FEWEST_GAMES, _FEWEST_UNITS = 100, 20  # that a rule set plays in any stage
_DEFAULT_CHUNKS = 1_400  # of about a fifth of a second each


def design_search(asked: DesignArguments) -> Design:
    start = as_variant(asked.variant)
    base = start if asked.against is None else as_variant(asked.against)
    lineup = _with_checker(players_for([base, start], asked.players))
    games = None if asked.budget is None else whole_number("The budget", asked.budget)
    training = training_size([base, start], asked)
    values = _values(start, asked.vary)
    rule_sets, skipped = [], list[str]()
    for setting in settings_of(values):
        try:
            rule_sets.append((setting, start.with_options(**setting)))
        except InputError as error:
            skipped.append(error.args[0])
    # Some measures exist only under some values, so one rule set with each value is asked for its own.
    examples = {change: each for setting, each in rule_sets for change in setting.items()}
    known = {name: m for each in (start, *examples.values()) for name, m in measures_of(each).items()}
    aims, wanted = _aims(asked.minimize, asked.maximize, known)
    conditions = [asked.require] if isinstance(asked.require, str) else asked.require or ()
    fractions = {name for name, measure in known.items() if measure.scale in ("share", "gap")}
    requirements = [read_requirement(condition, known, fractions) for condition in conditions]
    named = [name for each in requirements for name in each.names]
    wanted |= {name: known[name] for name in (each.removeprefix(BASE) for each in named)}
    if match_rules := _match_rules([base, *examples.values()]):
        wanted = {name: measure.in_matches() for name, measure in wanted.items()}
    reference = RuleSet(base.name, base, lean_schema(base, wanted), lineup[0], wanted)
    for name in named:
        if name.startswith(BASE) and name.removeprefix(BASE) not in reference.measures:
            raise InputError(f"There is no {name}: {_lacks(reference, name.removeprefix(BASE))}")
    settings, candidates = start.options.settings(), []
    for setting, each in rule_sets:
        changes = [name for name, value in setting.items() if value != option_text(settings.get(name, ()))]
        candidate = RuleSet(each.name, each, lean_schema(each, wanted), lineup[0], wanted, setting, changes)
        if reason := _why_unplayable(candidate, lineup):
            skipped.append(reason)
        else:
            candidates.append(candidate)
    if not candidates:
        raise refusal(
            "None of the {count:,} combinations is possible. For one: {why}",
            count=len(skipped),
            why=skipped[0],
        )
    search = Design(start, reference, values, candidates, skipped, aims, requirements, lineup, 0, training)
    return replace(search, budget=_budget(search, games), match_rules=match_rules)


def _match_rules(variants: Sequence[Variant[Any]]) -> Sequence[str]:
    """Return the rules of matches in which these variants differ. With any, the search plays matches."""
    of_matches, of_single_games = changed_rules(variants)
    if of_matches and of_single_games:
        raise InputError(
            f"Option {of_single_games[0]} acts only in single rounds, and {of_matches[0]} only in matches. "
            "One search cannot measure both, so keep one of them as it is in the base."
        )
    return of_matches


def _with_checker(players: list[Player]) -> list[Player]:
    """A search's lone player is checked by the planner, and the planner by greedy."""
    usual = read_lineup([defaults.SCRIPTED, "greedy"])
    return players if players[1:] else [*players, next(p for p in usual if p.kind != players[0].kind)]


def _values(start: Variant[Any], vary: Vary) -> dict[str, list[str]]:
    found = values_to_try(start, vary)
    if not found:
        raise InputError("Vary at least one option, as in ban_timing or ban_turns=2,4,8.")
    if (count := prod(map(len, found.values()))) > MOST_COMBINATIONS:
        raise InputError(
            f"A search takes at most {MOST_COMBINATIONS:,} combinations of values, not {count:,}."
        )
    return found


def _aims(
    minimize: Names | None, maximize: Names | None, known: Mapping[str, Measure]
) -> tuple[dict[str, int], dict[str, Measure]]:
    aims, measures = {}, {}
    for sign, given in zip(SIGNS.values(), (minimize, maximize), strict=True):
        for typed in split_list(given):
            inside = re.fullmatch(r"(?i)abs\s*\((.*)\)", tidy(typed))
            name = measure_named(inside[1] if inside else typed, known)
            measure = distance_of(known[name]) if inside else known[name]
            name = name if measure is known[name] else f"abs({name})"
            if name in aims:
                raise InputError(f"The measure {name} is given as an aim twice.")
            aims[name], measures[name] = sign, measure
    if not aims:
        raise InputError("Give at least one measure to minimize or maximize, such as one_sided_rate.")
    return aims, measures


def _lacks(candidate: RuleSet, name: str) -> str:
    return f"{candidate.name} has no {name} when {candidate.player.name} plays."


def _why_unplayable(candidate: RuleSet, players: Sequence[Player]) -> str | None:
    try:
        for player in players:
            restricted(player, candidate.variant.restrictions(), candidate.name)
    except InputError as error:
        return str(error)
    return next(
        (_lacks(candidate, name) for name in candidate.wanted if name not in candidate.measures), None
    )


def _games_a_chunk(candidate: RuleSet) -> float:
    """Estimate the speed of a candidate whose games are shared evenly among its matchups."""
    arms = candidate.arms.items()
    return len(arms) / sum(1 / (arm.simulation.chunk * candidate.games_in_unit(m)) for m, arm in arms)


def _budget(search: Design, given: int | None) -> int:
    """Return the budget, and refuse one that would give a rule set too few games in some stage."""
    first, count = search.candidates[0], len(search.candidates)
    has_regression = any(isinstance(getattr(m, "of", m), CardWorth) for m in first.wanted.values())
    games = card_value.FEWEST_GAMES if has_regression else _FEWEST_GAMES
    fewest = len(first.arms) * max(games, _FEWEST_UNITS * max(map(first.games_in_unit, first.arms)))
    stages = (
        count * rounds_for(count, search.finalists) / RACE,
        (1 + min(count, search.finalists)) * search.checkers / CHECKS,
        (1 + sum(min(len(values) - 1, MOST_TRIED) for values in search.vary.values())) / EFFECTS,
    )
    needed, budget = ceil(fewest * max(stages)), given or _default_budget(search)
    if budget < needed:
        raise InputError(
            f"{'A' if given else 'The default'} budget of {budget:,} games is too small for {count:,} "
            f"rule sets. Give a budget of at least {needed:,}, or vary less."
        )
    return budget


def _default_budget(search: Design) -> int:
    """A slow player's checks are limited in games, so they are left out of the time."""
    first, checkers = search.candidates[0], search.players[1:]
    checking = [replace(first, player=player) for player in checkers if not player.kind.is_slow]
    chunks = (1 - CHECKS) / _games_a_chunk(first)
    chunks += sum(CHECKS / len(checkers) / _games_a_chunk(each) for each in checking if each.arms)
    return int(float(f"{_DEFAULT_CHUNKS / chunks:.2g}"))
