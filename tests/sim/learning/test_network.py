"""The integer network that plays agrees with the float one that is trained."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.compiled import Kernel
from sim.compiled.records import blank
from sim.compiled.vectors import row_of
from sim.learning.inputs import INPUTS, LARGEST_INPUT, MOST_OF_OPTION, ONE, RULE_INPUTS, amount
from sim.learning.network import (
    FIRST,
    FIRST_BITS,
    LARGEST_WEIGHT,
    LOGIT,
    SECOND,
    Parameters,
    add_rows,
    output,
    quantize,
    screen_output,
    show_rules,
)
from tests.sim.learning.plain import dense, explored, layers_in, outputs
from tests.support import GAMES, PRESETS
from variants import load


def described(learning):
    """Yield the spans of inputs of each decision's options."""
    experience = learning.experience
    for choice in experience.choices[: experience.counts.choices]:
        options = experience.options[choice.options.start : choice.options.end]
        yield [((choice.start, choice.end), (option.start, option.end)) for option in options]


@Kernel
def output_of(learning, start, end, option_start, option_end):
    network, listed = learning.slots[0].policies[0], learning.experience.listed
    sums = add_rows(row_of(network.first_bias, 0), network.first, listed, start, end)
    return output(
        network, add_rows(sums, network.first, listed, option_start, option_end), 0, learning.hidden
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_integer_outputs_are_close_to_the_float_ones(preset):
    """Most of the difference comes from rounding the first layer, so the rest is also checked without it."""
    errors, later_errors, spreads = [], [], []
    for seed in range(5):
        batches = explored(load(preset), 16, seed)
        learning, layers = batches.learning, layers_in(batches)
        rounded = layers | {"first": np.rint(layers["first"] * 2**FIRST_BITS) / 2**FIRST_BITS}
        for options in islice(described(learning), 60):
            inputs = np.array([dense(learning.experience.listed, *spans) for spans in options])
            integers = np.array([output_of(learning, *seen, *option) for seen, option in options]) / LOGIT
            assert all(end - start <= MOST_OF_OPTION for _, (start, end) in options)
            errors.append(np.ptp(integers - outputs(layers, inputs)[:, 0]))
            later_errors.append(np.ptp(integers - outputs(rounded, inputs)[:, 0]))
            spreads.append(np.ptp(outputs(layers, inputs)[:, 0]))
    assert len(errors) > 50
    assert np.mean(later_errors) < 0.05 < np.mean(spreads) / 10
    assert max(later_errors) < 0.4
    assert np.mean(errors) < np.mean(spreads) / 20


@given(st.integers(-200_000, 200_000) | st.integers(-50, 50), st.integers(1, 1024))
def test_an_amount_is_a_floored_quotient(value, usual):
    expected = np.clip(value * ONE // usual, -4 * ONE, 4 * ONE)
    assert amount(value, usual) == (1, 0, expected, expected != 0)


@pytest.mark.parametrize("game", GAMES)
def test_the_integer_screen_is_close_to_the_float_one(game):
    batches, errors = explored(load(game), 8), []
    screen, experience = batches.learning.slots[0].screens[0], batches.learning.experience
    for each in experience.screenings[:40]:
        seen = add_rows(row_of(screen.first_bias, 0), screen.first, experience.listed, each.start, each.end)
        for option in experience.options[each.options.start : each.options.end]:
            sums = add_rows(seen, screen.first, experience.listed, option.start, option.end)
            inputs = dense(experience.listed, (each.start, each.end), (option.start, option.end))
            errors.append(
                screen_output(screen, sums) / LOGIT - outputs(layers_in(batches, "screen"), inputs)[0, 0]
            )
    assert len(errors) > 80
    assert np.std(errors) < 0.15


def test_the_vector_instructions_give_exactly_numpys_integers():
    learning = explored(load("guandan"), 1).learning
    network, listed = learning.slots[0].policies[0], learning.experience.listed
    for seen, option in next(described(learning)):
        sums = add_rows(
            add_rows(row_of(network.first_bias, 0), network.first, listed, *seen),
            network.first,
            listed,
            *option,
        )
        assert output(network, sums, 0, learning.hidden) == output_of(learning, *seen, *option) != 0


@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_no_sum_wraps_under_the_largest_weights_and_inputs(signs):
    learning = explored(load("guandan"), 1).learning
    parameters, listed = blank(Parameters), learning.experience.listed
    for name in parameters.dtype.names:
        parameters[name] = LARGEST_WEIGHT * signs[name.startswith("last")]
    parameters["second"] = LARGEST_WEIGHT
    quantize(parameters, learning.slots[0].policies[0])
    show_rules(parameters, learning.slots[0].policies[0], [4] * RULE_INPUTS)
    listed[:INPUTS] = [(row, LARGEST_INPUT) for row in range(INPUTS)]
    first = 32 if signs[0] > 0 else 0  # Hidden units stop at 32 and at 256.
    second = np.clip(LARGEST_WEIGHT * (FIRST * first + signs[0]), 0, 256)
    expected = signs[1] * LARGEST_WEIGHT * SECOND * second
    assert output_of(learning, 0, INPUTS, 0, 0) / LOGIT == pytest.approx(expected, rel=0.001)


def test_large_sums_are_those_of_the_float_network():
    batches = explored(load("uno-guandan"), 1)
    learning, layers = batches.learning, layers_in(batches)
    highest = np.argsort(layers["first"][:, 0])[::-1]
    count = np.searchsorted(np.cumsum(4 * layers["first"][highest[:40], 0]), 17) + 1
    learning.experience.listed[:count] = [(row, 4 * ONE) for row in highest[:count]]
    inputs = dense(learning.experience.listed, (0, count))
    assert 16 < (inputs @ layers["first"])[0] == (inputs @ layers["first"]).max() < 30
    expected = outputs(layers, inputs[None])[0, 0]
    assert output_of(learning, 0, count, 0, 0) / LOGIT == pytest.approx(expected, rel=0.02, abs=0.1)
