"""Rule sets drawn at random, on which the shipped networks are trained and checked."""

from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from sim.cards.functions import COLOUR_NAMES
from sim.errors import InputError
from variants import Variant

_MOST_VALUES = 60  # of one option that are considered
_ANOTHER_CHANGE = 0.6  # the chance of it, after each


def random_variant(preset: Variant[Any], rng: Random) -> Variant[Any]:
    """Make a few changes to a preset, as a designer might: to options, kinds of play and function cards."""
    variant = preset
    ways = [_option] * 6 + [_kind] + [_card] * 4 * hasattr(preset.options, "cards")
    while variant.options == preset.options or rng.random() < _ANOTHER_CHANGE:
        with suppress(InputError):
            variant = variant.with_options(**rng.choice(ways)(variant, rng))
    return variant


def _option(variant: Variant[Any], rng: Random) -> dict[str, object]:
    """Of the rules of matches, only the levels gained change how a round is best played."""
    options = variant.options
    ignored = {"kinds", "cards", *options.of_matches} - {"level_steps"}
    name = rng.choice([name for name in type(options).model_fields if name not in ignored])
    now = getattr(options, name)
    if name == "level_steps":
        return {name: sorted((rng.randint(1, 5) for _ in now), reverse=True)}
    if name == "without_kinds":
        return {name: rng.sample(variant.kind_names[1:], rng.randint(1, 2))}
    if name == "leave_out":
        return {name: rng.choice(["JOKER_S", "JOKER_S,JOKER_B", "H2,D2,C2", "S3,H3,D3,C3", "none"])}
    values: list[Any] = [
        value for value in islice(options.values(name).every(), _MOST_VALUES) if value != now
    ]
    first, second = rng.choice(values), rng.choice(values)
    if {type(now), type(first), type(second)} == {int} and len(values) > 16:  # Small changes are commoner.
        return {name: min(first, second, key=lambda value: abs(value - now))}
    return {name: first}


def _kind(variant: Variant[Any], rng: Random) -> dict[str, object]:
    """Change the lengths of a run, or add a row."""
    least, runs = rng.choice([2, 2, 3, 3, 4, 5]), variant.kinds.in_play()
    ranks = rng.choice([least, (least, least + 2), (least, 12)])
    if (name := rng.choice([*runs])) and runs[name].lengths[0] > 1:
        return {"kinds": {name: {"ranks": ranks}}}
    attached = rng.choice([{}, {"singles": 1}, {"singles": 2}, {"pairs": 1}])
    row = {"each": rng.choice([2, 3, 3, 3, 4]), "ranks": rng.choice([1, 1, ranks]), **attached}
    return {"kinds": {f"kind_{len(variant.kind_names)}": row}}


def _card(variant: Variant[Any], rng: Random) -> dict[str, object]:
    """Change a row of function cards, or add one with one or two effects."""
    kinds = [name for name in variant.kind_names if name not in variant.kinds.absent]
    barred = rng.choice(["colour", rng.sample(kinds[:4], 2), rng.sample(kinds, rng.randint(1, 3))])
    lasting = {"turns": rng.choice([1, 2, 4, 4, 8, 16]), "binds": rng.choice(["all", "opponents"])}
    ban, timing = (
        {"ban": barred, **lasting},
        rng.choice(["before_turn", "before_turn", "with_play", "as_turn"]),
    )
    effects: list[dict[str, Any]] = [ban, ban, {"draw": rng.randint(1, 4)}]
    effects += [{effect: True} for effect in ("reverse", "demand", "paint", "skip")]
    if rng.random() < 0.25:
        row = rng.choice(["ban", "ban", "reverse", "green_ban"])
        return {"cards": {row: rng.choice([lasting, {"timing": timing}, rng.choice(effects)])}}
    keys = {
        key: value for effect in rng.sample(effects, rng.choice([1, 1, 2])) for key, value in effect.items()
    }
    colours = COLOUR_NAMES[1 : rng.randint(2, 4)] if barred == "colour" or "demand" in keys else ()
    keys |= {"timing": timing, "colours": colours, "copies": rng.randint(1, 2 if colours else 4)}
    return {"cards": {f"card_{len(variant.options.tables())}": keys}}
