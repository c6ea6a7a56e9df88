"""Tests the paper's claims against figures. A verdict is computed from the interval of a difference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from experiments.comparison.differences import DIFFERENCE, margin_of
from experiments.core.estimates import Estimates, Method, ResultRow, computed, stamp
from experiments.core.marks import N_
from experiments.paper import evidence, formulas
from experiments.paper.restrictions import ANY, RESTRICTED, UNABLE
from experiments.paper.turn_shares import GAIN

HOLDS, IN_PART, FAILS, UNDECIDED = N_("holds"), N_("holds in part"), N_("fails"), N_("undecided")
STOPPED = N_("stopped_by_the_ban")
FOUND, REFERENCE = "_found", "_reference"  # end the names of the two figures whose difference is judged


class Studies(dict[str, Estimates]):
    """The results of a reproduction, by name. A stored one may lack some."""

    def find(
        self, study: str, metric: str, key: str | None = None, method: Method = "simulated"
    ) -> ResultRow | None:
        return self[study].find(metric, key, method) if study in self else None


class Part(NamedTuple):
    key: str
    found: ResultRow | None
    reference: ResultRow | None = None  # none where it is simply zero
    test: str = "above"  # the difference should be "near" zero, "below" it, "above" it or "apart" from it
    difference: ResultRow | None = None  # Without it, the two intervals' widths are added.


FindParts = Callable[[Studies], Iterator[Part]]


class Claim(NamedTuple):
    text: str
    parts: FindParts
    is_divisible: bool = False  # whether its parts are separate statements, so that it may hold in part


def verdict(low: float | None, high: float | None, test: str, margin: float) -> str:
    if low is None or high is None:
        return UNDECIDED
    holds, fails = {
        "near": (-margin <= low and high <= margin, low > margin or high < -margin),
        "below": (high < 0, low >= 0),
        "above": (low > 0, high <= 0),
        "apart": (low > 0 or high < 0, low == high == 0),
    }[test]
    return HOLDS if holds else FAILS if fails else UNDECIDED


def overall(verdicts: Sequence[str], is_divisible: bool = False) -> str:
    """A claim is as good as its worst part, unless it can be divided."""
    if is_divisible and HOLDS in verdicts and FAILS in verdicts:
        return IN_PART
    return next((worst for worst in (FAILS, UNDECIDED, HOLDS) if worst in verdicts), UNDECIDED)


CLAIMS: dict[str, Claim] = {}


def _claim(text: str, is_divisible: bool = False) -> Callable[[FindParts], None]:
    """Add the next claim, whose parts the decorated function finds."""
    return lambda parts: CLAIMS.update({f"claim_{len(CLAIMS) + 1}": Claim(text, parts, is_divisible)})


@_claim(N_("Function cards leave the odds of each kind of play unchanged."))
def _odds_unchanged(studies: Studies) -> Iterator[Part]:
    uno, plain = studies[f"{formulas.VARIANT} deals"], studies["guandan deals"]
    figures = {
        f"{kind}/{how}": (f"can_form_{how}", kind)
        for how in (N_("natural"), N_("with_wilds"))
        for kind in formulas.KIND_SIZES
    }
    for name, (metric, key) in [*figures.items(), ("natural_bombs", ("natural_bombs", None))]:
        yield Part(name, uno.find(metric, key, "exact"), plain.find(metric, key, "exact"), "near")


@_claim(
    N_("Red restricts slightly less than yellow and blue, and bans behave like reverses in this."),
    is_divisible=True,
)
def _red_restricts_less(studies: Studies) -> Iterator[Part]:
    metrics = "red_restricts", "others_restrict", "red_less_others"
    for source in evidence.SOURCES:
        red, others, gap = (studies.find("evidence", metric, source) for metric in metrics)
        yield Part(source, red if gap else None, others, "below", gap)
    red, yellow = (studies.find("turns", f"{colour}_demand_stops") for colour in ("red", "yellow"))
    yield Part(N_("reverse_on_the_same_turns"), red, yellow, "below")
    red, yellow = (studies.find("paper", "ban_formula", f"1/{c}", "formula") for c in ("red", "yellow"))
    yield Part(N_("the_ban_formula"), red, yellow, "below")


@_claim(N_("Treating cards as independent draws is a good approximation."))
def _independent_draws(studies: Studies) -> Iterator[Part]:
    for size, colour in product(sorted(set(formulas.KIND_SIZES.values())), formulas.COLOURS):
        draw = partial(studies.find, "paper", "draw_lacks_colour", f"{size}/{colour}")
        yield Part(f"{size}/{colour}", draw("exact"), draw("formula"), "near")


@_claim(N_("Table 2 approximates the risk of being unable to answer a reverse."))
def _table_2_in_play(studies: Studies) -> Iterator[Part]:
    for (kind, size), colour in product(formulas.KIND_SIZES.items(), formulas.BAN_COLOURS):
        key = f"{kind}/{colour}"
        formula = studies.find("paper", "draw_lacks_colour", f"{size}/{colour}", "formula")
        restricted = studies.find(f"{formulas.VARIANT} games", "demand_restricted", key)
        yield Part(f"{key}/{UNABLE}", studies.find("turns", "reverse_unable", key), formula, "near")
        yield Part(f"{key}/{RESTRICTED}", restricted, formula, "near")


def ban_formula_at(pace: ResultRow, colour: str) -> ResultRow:
    """Return the ban formula, with n the measured cards a turn."""
    share, ends = formulas.colour_share(colour), (pace.estimate, pace.low, pace.high)
    estimate, low, high = (formulas.ban_risk(share, n or pace.estimate) for n in ends)
    return replace(pace, estimate=estimate, low=low, high=high, scale="share", trials=None, more={})


@_claim(N_("The ban formula gives one player's risk over four rounds of a ban."))
def _ban_formula_in_play(studies: Studies) -> Iterator[Part]:
    (pace,), study = studies["long bans"].rows_of("cards_per_turn"), f"bans {formulas.BAN_TURNS[-1]}"
    for colour, (share, name) in product(formulas.BAN_COLOURS, [(UNABLE, UNABLE), (RESTRICTED, STOPPED)]):
        found = studies.find(study, f"player_{share}", f"{formulas.FORMULA_TURNS}/{colour}")
        yield Part(f"{colour}/{name}", found, ban_formula_at(pace, colour), "near")


@_claim(N_("Function cards give control of the lead without card strength, and make suits matter."))
def _control_and_suits(studies: Studies) -> Iterator[Part]:
    find = studies["evidence"].find
    yield Part(N_("tricks_ended_by_a_forced_yield"), find("leads_by_yield"))
    yield Part(N_("edge_from_using_function_cards"), find("use_worth", "no-function-cards"))
    yield Part(N_("worth_of_a_spade_over_a_diamond_or_club"), find("spade_worth"), test="apart")


@_claim(N_("The green ban deters."))
def _green_ban(studies: Studies) -> Iterator[Part]:
    if bluffing := studies.get("bluffing"):
        (shown, hidden), (gap,) = (bluffing.rows_of(evidence.GREEN_WORTH + end) for end in ("", DIFFERENCE))
        yield Part(N_("worth_of_a_green_ban_hidden_against_shown"), hidden, shown, "above", gap)


@_claim(N_("Function cards give control of the endgame."), is_divisible=True)
def _endgame_control(studies: Studies) -> Iterator[Part]:
    return (Part(card, studies.find("choices", f"endgame_{card}{GAIN}")) for card in evidence.SOURCES)


@_claim(N_("Breaking up a hand or yielding is a real choice."))
def _break_up_or_yield(studies: Studies) -> Iterator[Part]:
    """The choice is a real one if each way is the better in positions that a player can tell apart."""
    yield Part(N_("gain_from_breaking_up"), studies.find("choices", "answer" + GAIN, "breaking_up"))
    yield Part(N_("gain_from_yielding"), studies.find("choices", "yield" + GAIN))


@_claim(N_("Restrictions combine into something new."))
def _compound_restrictions(studies: Studies) -> Iterator[Part]:
    yield Part(N_("stopped_by_both_and_by_neither_alone"), studies.find("turns", "stopped_only_by_both"))


@_claim(N_("A yield is a real punishment."))
def _punishment(studies: Studies) -> Iterator[Part]:
    yield Part(N_("cost_of_a_yield"), studies.find("choices", "answer" + GAIN))


@_claim(N_("A ban's cumulative risk is markedly higher than a reverse's."), is_divisible=True)
def _ban_outweighs_reverse(studies: Studies) -> Iterator[Part]:
    for turns in formulas.BAN_TURNS:
        ban = studies.find(f"bans {turns}", "player_restricted", f"{turns // formulas.FORMULA_TURNS}/{ANY}")
        yield Part(f"ban_turns={turns}", ban, studies.find("turns", "reverse_stops"))


def _less(end: float | None, other: float | None) -> float | None:
    return None if end is None or other is None else end - other


def _rows(name: str, part: Part) -> Iterator[ResultRow]:
    if (found := part.found) is None:
        return
    reference = part.reference or computed(found.variant, name, None, 0, "exact", found.scale)
    difference = part.difference or replace(
        found,
        estimate=found.estimate - reference.estimate,
        low=_less(found.low, reference.high),
        high=_less(found.high, reference.low),
        scale="signed" if found.scale == "count" else "gap",
    )
    margin = margin_of(found.scale, reference.estimate) if part.test == "near" else 0.0
    judged = verdict(difference.low, difference.high, part.test, margin)
    yield replace(found, metric=name + FOUND, key=part.key)
    yield replace(reference, metric=name + REFERENCE, key=part.key)
    more: dict[str, object] = {"test": part.test, "margin": margin, "verdict": judged}
    if part.difference:  # The networks' range is known only where the two figures were tallied together.
        more |= {field: value for field, value in difference.more.items() if field.endswith("_network")}
    yield replace(difference, metric=name, key=part.key, more=more)


def judge_claims(parts: Mapping[str, Estimates], player: str) -> Estimates:
    """Judge each claim by the other parts of a reproduction, with this player's studies of turns."""
    own = Studies((name.removesuffix(f" {player}"), part) for name, part in parts.items())
    rows = [row for name, claim in CLAIMS.items() for part in claim.parts(own) for row in _rows(name, part)]
    claims = {}
    for name, claim in CLAIMS.items():
        verdicts = [row.more["verdict"] for row in rows if row.metric == name]
        claims[name] = {"claim": claim.text, "verdict": overall(verdicts, claim.is_divisible)}
    return Estimates(stamp("claims") | {"claims": claims}, rows)
