"""Chances in integers, so that every machine makes the same decisions."""

from math import exp
from typing import Final

import numpy as np

from sim.compiled import rule

SURE: Final = 256
# A hazard is minus the logarithm of a chance, so hazards add where chances multiply. This is one nat.
NAT: Final = 64

_MOST_HAZARD: Final = 8 * NAT - 1
_SURVIVAL: Final = np.array([int(SURE * exp(-hazard / NAT)) for hazard in range(_MOST_HAZARD + 1)])


@rule
def survival(hazard: int) -> int:
    """Return the chance of escaping a hazard, which is not negative. It is sure only for a hazard of 0."""
    return int(_SURVIVAL[min(hazard, _MOST_HAZARD) & _MOST_HAZARD])  # The mask spares a check of the sign.


@rule
def times(amount: int, chance: int) -> int:
    return (amount * chance) >> 8
