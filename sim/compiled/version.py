"""Refuses a version of numba whose internals cardlab does not know."""

import numba

from sim.errors import RunError

_KNOWN = "0.68."

if not numba.__version__.startswith(_KNOWN):
    raise RunError(
        f"cardlab needs numba {_KNOWN}x, but {numba.__version__} is installed. "
        f'Run: pip install "numba=={_KNOWN}*"'
    )
