"""The compiled gradients agree with finite differences of the losses, written out here in plain numpy."""

import copy

import numpy as np
import pytest
from scipy.special import log_softmax

from sim.compiled.records import aligned_array
from sim.learning.experience import reward
from sim.learning.gradients import Model, Objective, Scratch, add_gradients
from sim.learning.network import LOGIT
from tests.sim.learning.plain import dense, explored, layers_of, outputs
from tests.support import GAMES
from variants import load

OBJECTIVE = Objective(seats=4, decay=0.9, entropy=0.05)


def cost_of_height(layers, inputs):
    first = np.maximum(inputs @ layers["first"] + layers["first_bias"], 0)
    second = first @ layers["second"] + layers["second_bias"]
    return 0.02 * (np.maximum(first - 20, 0).sum() + np.maximum(second - 160, 0).sum())


class Losses:
    def __init__(self, experience, critic):
        counts, listed = experience.counts, experience.listed
        positions = experience.positions[: counts.positions]
        self.positions = np.array([dense(listed, (each.start, each.end)) for each in positions])
        self.order = np.array([[(p.seat + k * p.direction) % 4 for k in range(4)] for p in positions])
        values, self.returns, first = self.values(critic), np.zeros((len(positions), 4)), 0
        for ending in experience.rounds[: counts.rounds]:
            reward = np.array(ending.rewards[:4]) / LOGIT
            own, turns = values[first : ending.positions], positions["turn"][first : ending.positions]
            changes = np.vstack([own[1:], reward]) - own
            for at in range(len(own)):
                self.returns[first + at] = own[at] + 0.9 ** (turns[at:] - turns[at]) @ changes[at:]
            first = ending.positions
        self.choices = []
        for choice in experience.choices[: counts.choices]:
            options = experience.options[choice.options.start : choice.options.end]
            inputs = np.array([dense(listed, (choice.start, choice.end), (o.start, o.end)) for o in options])
            advantage = (self.returns - values)[choice.position, choice.seat]
            self.choices.append((inputs, options["prior"] / LOGIT, advantage))
        self.screenings = []
        for each in experience.screenings[: counts.screenings]:
            options = experience.options[each.options.start : each.options.end]
            inputs = np.array([dense(listed, (each.start, each.end), (o.start, o.end)) for o in options])
            self.screenings.append((inputs, options["odds"] / options["odds"].sum()))

    def screen(self, layers):
        return -sum(wanted @ log_softmax(outputs(layers, inputs)[:, 0]) for inputs, wanted in self.screenings)

    def values(self, layers):
        by_seat = np.zeros(self.order.shape)
        np.put_along_axis(by_seat, self.order, outputs(layers, self.positions)[:, :4], axis=1)
        return by_seat

    def critic(self, layers):
        return ((self.values(layers) - self.returns)[::3] ** 2).sum() / 2 + cost_of_height(
            layers, self.positions[::3]
        )

    def policy(self, layers):
        loss = 0
        for inputs, priors, advantage in self.choices:
            logs = log_softmax(outputs(layers, inputs)[:, 0] + priors)
            loss += -advantage * logs[0] + OBJECTIVE.entropy * (np.exp(logs) * logs).sum()
            loss += cost_of_height(layers, inputs)
        return loss


@pytest.mark.parametrize("game", GAMES)
def test_gradients_agree_with_finite_differences(game):
    batches, rng = explored(load(game), 4), np.random.default_rng(1)
    model, experience = (
        copy.deepcopy(batches.simulation.players[0].networks[0].model),
        batches.learning.experience,
    )
    model["policy"]["first_bias"][0, 0], model["policy"]["second_bias"][0, 0] = 20, 160  # often too high
    stored, gradient = aligned_array(Model, 2)
    (scratch,) = aligned_array(Scratch, 1)
    for network in model.dtype.names:
        stored[network], scratch[network] = model[network], model[network]["first_bias"]
    assert add_gradients(stored, gradient, experience, OBJECTIVE, scratch) > 10
    losses = Losses(experience, layers_of(model["critic"]))
    for network in model.dtype.names:
        loss, layers = getattr(losses, network), layers_of(model[network])
        for name, slopes in layers_of(gradient[network]).items():
            if name == "rules":  # Theirs follows from the bias's.
                continue
            step = 1e-8 * rng.normal(size=slopes.shape)
            up, down = (loss(layers | {name: layers[name] + sign * step}) for sign in (1, -1))
            size = np.linalg.norm(slopes)
            assert size > 0
            assert (up - down) / 2e-8 == pytest.approx((slopes * step).sum() / 1e-8, abs=1e-3 * size)


@pytest.mark.parametrize(("payoff", "expected"), [(0, 0), (4, 1), (-4, -1), (2, 0.8), (-24, -3), (10**15, 3)])
def test_a_reward_is_mostly_for_winning_and_has_a_limit(payoff, expected):
    assert reward(payoff, 4) / LOGIT == pytest.approx(expected, abs=1e-4)
