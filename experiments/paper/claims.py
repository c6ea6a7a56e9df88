"""Tests the paper's claims against figures. A verdict is computed from the interval of a difference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from experiments import defaults
from experiments.comparison.card_value import YARDSTICK
from experiments.comparison.differences import DIFFERENCE, margin_of
from experiments.core.estimates import Estimates, Method, ResultRow, computed, stamp
from experiments.core.marks import N_
from experiments.paper import evidence, formulas
from experiments.paper.choices import GAIN
from experiments.paper.restrictions import ANY, RESTRICTED, UNABLE
from experiments.paper.retraining import GREEN_WORTH

HOLDS, FAILS, UNDECIDED, UNTESTABLE = N_("holds"), N_("fails"), N_("undecided"), N_("not testable")
IN_PART = N_("holds in part")
FOUND, REFERENCE = "_found", "_reference"  # end the names of the two figures whose difference is judged


class Part(NamedTuple):
    key: str
    found: ResultRow | None
    reference: ResultRow | None  # none where it is simply zero
    test: str  # the difference should be "near" zero, "below" it, "above" it or "apart" from it
    difference: ResultRow | None = None  # Without it, the two intervals' widths are added.


class Claim(NamedTuple):
    text: str
    parts: Callable[[Mapping[str, Estimates]], Iterator[Part]]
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
    return next((worst for worst in (UNTESTABLE, FAILS, UNDECIDED, HOLDS) if worst in verdicts), UNDECIDED)


def _studied(
    parts: Mapping[str, Estimates], study: str, metric: str, key: str | None = None
) -> ResultRow | None:
    """Find a figure of a study of turns, if this player had that study."""
    part = parts.get(study)
    return part.find(metric, key) if part else None


def _odds_unchanged(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    uno, plain = parts[f"{formulas.VARIANT} deals"], parts["guandan deals"]
    figures = {
        f"{kind}/{how}": (f"can_form_{how}", kind)
        for how in (N_("natural"), N_("with_wilds"))
        for kind in formulas.KIND_SIZES
    }
    for name, (metric, key) in [*figures.items(), ("natural_bombs", ("natural_bombs", None))]:
        yield Part(name, uno.find(metric, key, "exact"), plain.find(metric, key, "exact"), "near")


def _red_restricts_less(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    for source in evidence.SOURCES:
        red, others, gap = (
            parts["evidence"].find(m, source) for m in ("red_restricts", "others_restrict", "red_less_others")
        )
        yield Part(source, red if gap else None, others, "below", gap)
    red, yellow = (_studied(parts, "turns", f"{colour}_demand_stops") for colour in ("red", "yellow"))
    yield Part(N_("reverse_on_the_same_turns"), red, yellow, "below")
    red, yellow = (parts["paper"].find("ban_formula", f"1/{c}", "formula") for c in ("red", "yellow"))
    yield Part(N_("the_ban_formula"), red, yellow, "below")


def _draw(parts: Mapping[str, Estimates], size: int, colour: str, method: Method) -> ResultRow | None:
    return parts["paper"].find("draw_lacks_colour", f"{size}/{colour}", method)


def _independent_draws(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    for size in sorted(set(formulas.KIND_SIZES.values())):
        for colour in formulas.COLOURS:
            yield Part(
                f"{size}/{colour}",
                _draw(parts, size, colour, "exact"),
                _draw(parts, size, colour, "formula"),
                "near",
            )


def _table_2_in_play(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    for kind, size in formulas.KIND_SIZES.items():
        for colour in formulas.BAN_COLOURS:
            key, formula = f"{kind}/{colour}", _draw(parts, size, colour, "formula")
            restricted = parts[f"{formulas.VARIANT} games"].find("demand_restricted", key)
            yield Part(f"{key}/{UNABLE}", _studied(parts, "turns", "reverse_unable", key), formula, "near")
            yield Part(f"{key}/{RESTRICTED}", restricted, formula, "near")


def ban_formula_at(pace: ResultRow, colour: str, turns: int = formulas.FORMULA_TURNS) -> ResultRow:
    """Return the formula over so many of a player's turns, with n the measured cards a turn."""
    share, ends = formulas.colour_share(colour), (pace.estimate, pace.low, pace.high)
    estimate, low, high = (formulas.ban_risk(share, n or pace.estimate, turns) for n in ends)
    return replace(pace, estimate=estimate, low=low, high=high, scale="share", trials=None)


def _ban_formula_in_play(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    (pace,) = parts["long bans"].rows_of("cards_per_turn")
    for colour in formulas.BAN_COLOURS:
        for share in (UNABLE, RESTRICTED):
            study, key = f"bans {formulas.BAN_TURNS[-1]}", f"{formulas.FORMULA_TURNS}/{colour}"
            found = _studied(parts, study, f"player_{share}", key)
            yield Part(f"{colour}/{share}", found, ban_formula_at(pace, colour), "near")


def _control_and_suits(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    yield Part(N_("tricks_ended_by_a_forced_yield"), parts["evidence"].find("leads_by_yield"), None, "above")
    yield Part(
        N_("edge_from_using_function_cards"),
        parts["evidence"].find("use_worth", "no-function-cards"),
        None,
        "above",
    )
    yield Part(
        N_("worth_of_a_spade_over_a_diamond_or_club"), parts["evidence"].find("spade_worth"), None, "apart"
    )


def _green_ban(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    """Only the full run can test this, since it takes players trained with the cards hidden and shown."""
    if bluffing := parts.get("bluffing"):
        (shown, hidden), (gap,) = (bluffing.rows_of(GREEN_WORTH + end) for end in ("", DIFFERENCE))
        yield Part(N_("worth_of_a_green_ban_hidden_against_shown"), hidden, shown, "above", gap)
        return
    yield Part(N_("worth_of_a_green_ban"), parts["evidence"].find("card_worth", YARDSTICK), None, UNTESTABLE)


def _endgame_control(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    for card in evidence.SOURCES:
        yield Part(card, _studied(parts, "choices", f"endgame_{card}{GAIN}"), None, "above")


def _break_up_or_yield(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    """The choice is a real one if each way is the better in positions that a player can tell apart."""
    yield Part(
        N_("gain_from_breaking_up"), _studied(parts, "choices", "answer" + GAIN, "breaking_up"), None, "above"
    )
    yield Part(N_("gain_from_yielding"), _studied(parts, "choices", "yield" + GAIN), None, "above")


def _compound_restrictions(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    found = _studied(parts, "turns", "stopped_only_by_both")
    yield Part(N_("stopped_by_both_and_by_neither_alone"), found, None, "above")


def _punishment(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    yield Part(N_("cost_of_a_yield"), _studied(parts, "choices", "answer" + GAIN), None, "above")


def _ban_outweighs_reverse(parts: Mapping[str, Estimates]) -> Iterator[Part]:
    reverse = _studied(parts, "turns", "reverse_stops")
    for turns in formulas.BAN_TURNS:
        ban = _studied(
            parts, f"bans {turns}", "player_restricted", f"{turns // formulas.FORMULA_TURNS}/{ANY}"
        )
        yield Part(f"ban_turns={turns}", ban, reverse, "above")


CLAIMS = {
    "claim_1": Claim(N_("Function cards leave the odds of each kind of play unchanged."), _odds_unchanged),
    "claim_2": Claim(
        N_("Red restricts slightly less than yellow and blue, and bans behave like reverses in this."),
        _red_restricts_less,
        is_divisible=True,
    ),
    "claim_3": Claim(N_("Treating cards as independent draws is a good approximation."), _independent_draws),
    "claim_4": Claim(
        N_("Table 2 approximates the risk of being unable to answer a reverse."), _table_2_in_play
    ),
    "claim_5": Claim(
        N_("The ban formula gives one player's risk over four rounds of a ban."), _ban_formula_in_play
    ),
    "claim_6": Claim(
        N_("Function cards give control of the lead without card strength, and make suits matter."),
        _control_and_suits,
    ),
    "claim_7": Claim(N_("The green ban deters."), _green_ban),
    "claim_8": Claim(N_("Function cards give control of the endgame."), _endgame_control, is_divisible=True),
    "claim_9": Claim(N_("Breaking up a hand or yielding is a real choice."), _break_up_or_yield),
    "claim_10": Claim(N_("Restrictions combine into something new."), _compound_restrictions),
    "claim_11": Claim(N_("A yield is a real punishment."), _punishment),
    "claim_12": Claim(
        N_("A ban's cumulative risk is markedly higher than a reverse's."),
        _ban_outweighs_reverse,
        is_divisible=True,
    ),
}


def _less(end: float | None, other: float | None) -> float | None:
    return None if end is None or other is None else end - other


def _rows(name: str, part: Part) -> Iterator[ResultRow]:
    if part.found is None:
        return
    found = part.found
    reference = part.reference or computed(found.variant, name, None, 0, "exact", found.scale)
    difference = part.difference or replace(
        found,
        estimate=found.estimate - reference.estimate,
        low=_less(found.low, reference.high),
        high=_less(found.high, reference.low),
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


def judge_claims(parts: Mapping[str, Estimates], player: str = defaults.PLAYER) -> Estimates:
    """Judge each claim by the other parts of a reproduction, with this player's studies of turns."""
    own = {name.removesuffix(f" {player}"): part for name, part in parts.items()}
    rows = [row for name, claim in CLAIMS.items() for part in claim.parts(own) for row in _rows(name, part)]
    judged = Estimates({}, rows)
    claims = {
        name: {
            "claim": claim.text,
            "verdict": overall([row.more["verdict"] for row in judged.rows_of(name)], claim.is_divisible),
        }
        for name, claim in CLAIMS.items()
    }
    return Estimates(stamp("claims") | {"claims": claims}, rows)
