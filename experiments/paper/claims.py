"""Tests the paper's claims against figures. A verdict is computed from the interval of a difference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from experiments.comparison.card_value import YARDSTICK
from experiments.comparison.scorecard import margin_of
from experiments.core.estimates import Estimates, Method, ResultRow, computed, find, rows_of, stamp
from experiments.core.marks import N_
from experiments.paper import evidence, formulas

HOLDS, FAILS, UNDECIDED, UNTESTABLE = N_("holds"), N_("fails"), N_("undecided"), N_("not testable")
FOUND, REFERENCE = "_found", "_reference"  # end the names of the two figures whose difference is judged


class Part(NamedTuple):
    key: str
    found: ResultRow | None
    reference: ResultRow | None  # none where it is simply zero
    test: str  # the difference should be "near" zero, "below" it, "above" it or "apart" from it
    difference: ResultRow | None = None  # needed if both figures are simulated


class Claim(NamedTuple):
    text: str
    found: str  # what is measured
    reference: str  # what it is set against
    reason: str
    parts: Callable[[Mapping[str, Estimates]], Iterator[Part]]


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


def overall(verdicts: Sequence[str]) -> str:
    """A claim is as good as its worst part."""
    return next((worst for worst in (UNTESTABLE, FAILS, UNDECIDED, HOLDS) if worst in verdicts), UNDECIDED)


def _odds_unchanged(done: Mapping[str, Estimates]) -> Iterator[Part]:
    uno, plain = done[f"{formulas.VARIANT} deals"], done["guandan deals"]
    figures = {
        f"{kind}/{how}": (f"can_form_{how}", kind)
        for how in (N_("natural"), N_("with_wilds"))
        for kind in formulas.KIND_SIZES
    }
    for name, (metric, key) in [*figures.items(), ("natural_bombs", ("natural_bombs", None))]:
        yield Part(name, find(uno, metric, key, "exact"), find(plain, metric, key, "exact"), "near")


def _red_restricts_less(done: Mapping[str, Estimates]) -> Iterator[Part]:
    for source in evidence.SOURCES:
        red, others, gap = (
            find(done["evidence"], m, source) for m in ("red_restricts", "others_restrict", "red_less_others")
        )
        yield Part(source, red if gap else None, others, "below", gap)


def _draw(done: Mapping[str, Estimates], size: int, colour: str, method: Method) -> ResultRow | None:
    return find(done["paper"], "draw_lacks_colour", f"{size}/{colour}", method)


def _independent_draws(done: Mapping[str, Estimates]) -> Iterator[Part]:
    for size in sorted(set(formulas.KIND_SIZES.values())):
        for colour in formulas.COLOURS:
            yield Part(
                f"{size}/{colour}",
                _draw(done, size, colour, "exact"),
                _draw(done, size, colour, "formula"),
                "near",
            )


def _table_2_in_play(done: Mapping[str, Estimates]) -> Iterator[Part]:
    for kind, size in formulas.KIND_SIZES.items():
        for colour in formulas.BAN_COLOURS:
            if found := find(done[f"{formulas.VARIANT} games"], "demand_restricted", f"{kind}/{colour}"):
                yield Part(f"{kind}/{colour}", found, _draw(done, size, colour, "formula"), "near")


def _ban_formula_in_play(done: Mapping[str, Estimates]) -> Iterator[Part]:
    for colour in formulas.BAN_COLOURS:
        found, formula, gap = (
            find(done["evidence"], m, colour)
            for m in ("bans_that_restricted", "ban_formula", "ban_less_formula")
        )
        yield Part(colour, found, formula, "near", gap)


def _control_and_suits(done: Mapping[str, Estimates]) -> Iterator[Part]:
    yield Part(N_("tricks_ended_by_a_forced_yield"), find(done["evidence"], "leads_by_yield"), None, "above")
    yield Part(
        N_("edge_from_using_function_cards"),
        find(done["evidence"], "use_worth", "no-function-cards"),
        None,
        "above",
    )
    yield Part(
        N_("worth_of_a_spade_over_a_diamond_or_club"), find(done["evidence"], "spade_worth"), None, "apart"
    )


def _green_ban(done: Mapping[str, Estimates]) -> Iterator[Part]:
    yield Part(N_("worth_of_a_green_ban"), find(done["evidence"], "card_worth", YARDSTICK), None, UNTESTABLE)


CLAIMS = {
    "claim_1": Claim(
        N_("Function cards leave the odds of each kind of play unchanged."),
        N_("the chance that a UNO-Guandan hand can form the play, or its mean of natural bombs"),
        N_("the same in Guandan"),
        N_(
            "A hand still holds 27 base cards on average. It now holds sometimes more and sometimes fewer, "
            "which moves the odds a little."
        ),
        _odds_unchanged,
    ),
    "claim_2": Claim(
        N_("Red restricts slightly less than yellow and blue, and bans behave like reverses in this."),
        N_("the share of turns under a red reverse or ban on which it took away every legal play"),
        N_("the same for yellow and blue"),
        N_(
            "More cards are red, the big jokers and the wilds among them. That should make a demand for red "
            "easier to meet, but give a ban on red more to take away, so the two need not agree."
        ),
        _red_restricts_less,
    ),
    "claim_3": Claim(
        N_("Treating cards as independent draws is a good approximation."),
        N_("the exact chance that so many cards lack the colour"),
        N_("the paper's formula"),
        N_("A play takes few cards from 108, so one card hardly changes the odds of the next."),
        _independent_draws,
    ),
    "claim_4": Claim(
        N_("Table 2 approximates the risk of being unable to answer a reverse."),
        N_("the share of turns on which a demand took away every legal play"),
        N_("Table 2"),
        N_(
            "Table 2 asks about one play drawn blind. A seat chooses among all its plays that beat the "
            "table, bombs included. Those may be many or few, so the real risk can lie on either side."
        ),
        _table_2_in_play,
    ),
    "claim_5": Claim(
        N_("1 − (1 − p)^(4n) approximates the risk under a ban."),
        N_("the share of bans that restricted at least one of their four turns"),
        N_("the formula, with n the measured cards a turn"),
        N_(
            "The formula counts any card of the colour as a stoppage. A seat is stopped only if it could "
            "have played and all its plays show the colour."
        ),
        _ban_formula_in_play,
    ),
    "claim_6": Claim(
        N_("Function cards give control of the lead without card strength, and make suits matter."),
        N_("three figures that would be zero without function cards"),
        N_("zero"),
        N_(
            "A forced yield moves the lead though the seat could have played. Spades, diamonds and clubs are "
            "alike in Guandan, but no function card names spades."
        ),
        _control_and_suits,
    ),
    "claim_7": Claim(
        N_("The green ban deters."),
        N_("the change in the chance of winning from a green ban in place of an average base card"),
        N_("zero"),
        N_(
            "Scripted players neither bluff nor take fright, so they cannot test this. What can be measured "
            "is its effect through hand length: it makes a hand look longer than it is, and it takes the "
            "place of a base card, which has to be shed but might have helped to form a play."
        ),
        _green_ban,
    ),
}


def _rows(name: str, part: Part) -> Iterator[ResultRow]:
    if part.found is None:
        return
    found = part.found
    reference = part.reference or computed(found.variant, name, None, 0, "exact", found.scale)
    low, high = (None if end is None else end - reference.estimate for end in (found.low, found.high))
    difference = part.difference or replace(
        found,
        estimate=found.estimate - reference.estimate,
        low=low,
        high=high,
        scale="signed" if found.scale == "count" else "gap",
    )
    margin = margin_of(found.scale, reference.estimate) if part.test == "near" else 0.0
    judged = (
        UNTESTABLE if part.test == UNTESTABLE else verdict(difference.low, difference.high, part.test, margin)
    )
    yield replace(found, metric=name + FOUND, key=part.key)
    yield replace(reference, metric=name + REFERENCE, key=part.key)
    yield replace(
        difference, metric=name, key=part.key, more={"test": part.test, "margin": margin, "verdict": judged}
    )


def judge_claims(done: Mapping[str, Estimates]) -> Estimates:
    """Judge each claim by the other parts of a reproduction."""
    rows = [row for name, claim in CLAIMS.items() for part in claim.parts(done) for row in _rows(name, part)]
    judged = Estimates({}, rows)
    claims = {
        name: {
            "claim": claim.text,
            "found": claim.found,
            "reference": claim.reference,
            "reason": claim.reason,
        }
        | {"verdict": overall([row.more["verdict"] for row in rows_of(judged, name)])}
        for name, claim in CLAIMS.items()
    }
    return Estimates(stamp("claims") | {"claims": claims}, rows)
