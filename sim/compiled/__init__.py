"""Compiles the rules with numba, and keeps the machine code."""

from sim.compiled.kernel import Kernel, hot_rule, loop_rule, rare_rule, rule

__all__ = ["Kernel", "hot_rule", "loop_rule", "rare_rule", "rule"]
