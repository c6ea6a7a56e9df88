"""A paragraph on method for an author to paste: the rules, players, sample, intervals, seed and version."""

import re
from collections.abc import Iterator

from experiments.core.estimates import Estimates, Run
from experiments.core.experiment import variant_of, variants_in
from experiments.core.marks import N_
from experiments.render.i18n import (
    Verbatim,
    clauses,
    paragraph,
    player_text,
    some_of,
    titled,
    tr,
    variant_text,
)
from experiments.render.numbers import sizes_text

_PLAYERS = {
    "random": N_("makes any legal move with equal chance"),
    "greedy": N_("follows a few fixed rules of thumb"),
    "planner": N_("plans its hand by a tuned script"),
    "learned": N_("is a neural network trained by self-play"),
    "retrained": N_("is the learned player after further training under each variant's rules"),
    "search": N_("plays its best moves out on guessed hands"),
}
_INTERVALS = N_(
    "Simulated figures rest on samples of {samples}. Their 95% intervals take the deal, with all its seats, "
    "or the whole match as the independent unit. They are Clopper and Pearson's for a share and Poisson's "
    "for a count, both at the effective sample size, and otherwise Student's t."
)
_OTHER_NETWORKS = N_(
    "The networks that played {variants} are another set than those that played {first}, so a difference "
    "may come from the players as well as from the rules."
)
# What is said of a result that has each of these columns.
_BY_COLUMN = {
    "lowest_network": N_(
        "Separately trained networks shared the games, and the intervals cover their differences too."
    ),
    "p_holm": N_(
        "Differences were paired by deal where the deals were the same, and called real only after Holm's "
        "correction at 5%."
    ),
}


def _rules(result: Estimates) -> Iterator[str]:
    """A sweep is described by its first setting, and a search by its base and its winner."""
    run, records = result.run, variants_in(result.run)
    for record in records[: 1 if run.get("swept") else 2 if "finalists" in run else None]:
        name, variant = record["variant"], variant_of(record)
        spec = variant.spec if variant else name
        yield Verbatim(spec) if name.split()[0] == record["base"] else titled(Verbatim(name), spec)
    for option, values in run.get("vary", {}).items():
        yield tr("{option} varied over {values}", option=option, values=" / ".join(values))


def _players(result: Estimates) -> Iterator[str]:
    names = (name for row in result.rows if row.players for name in row.players.split(","))
    kinds = dict.fromkeys(re.sub(r"(?<!\.py):.*", "", name) for name in names)
    for kind in kinds:
        what = _PLAYERS.get(kind, N_("is the author's own"))
        yield tr("{player}, which {what}", player=player_text(kind), what=tr(what))


def _other_networks(run: Run) -> Iterator[str]:
    """A game may ship several sets of networks. The digests show whether the run used them."""
    trained = [each for each in run.get("trained", ()) if each["player"] != "retrained"]
    games: dict[str, list[tuple[str, str, set[str]]]] = {}
    for record in run.get("variants", ()):
        name = record["variant"]
        if (digests := {x["digest"] for x in trained if x["variant"] == name}) and (v := variant_of(record)):
            games.setdefault(v.game, []).append((variant_text(name), v.networks, digests))
    for (first, its_set, its_digests), *rest in games.values():
        if others := [
            name for name, own_set, digests in rest if own_set != its_set and digests != its_digests
        ]:
            yield tr(_OTHER_NETWORKS, variants=some_of(others), first=first)


def paragraph_of(result: Estimates) -> str:
    run, players, samples = result.run, clauses(_players(result)), sizes_text(result.rows)
    is_counted = any(row.method == "exact" for row in result.rows)
    return paragraph(
        tr("The figures were computed with {product} and seed {seed}.", **run),
        tr("The rules were these presets and options: {rules}.", rules=clauses(_rules(result))),
        players and tr("The computer players were {players}.", players=players),
        *_other_networks(run),
        "Exact figures were counted, and have no sampling error." if is_counted else "",
        samples and tr(_INTERVALS, samples=samples),
        *(text for column, text in _BY_COLUMN.items() if any(column in row.more for row in result.rows)),
        tr("This command repeats the run: {command}", command=run["repeat"]),
    )
