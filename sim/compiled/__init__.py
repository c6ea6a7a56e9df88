"""Compiles the rules with numba, and keeps the machine code."""

from sim.compiled import version as _version  # noqa: F401 (refuses another numba before its internals load)
from sim.compiled.kernel import Kernel, hot_rule, loop_rule, rare_rule, rule

__all__ = ["Kernel", "hot_rule", "loop_rule", "rare_rule", "rule"]
