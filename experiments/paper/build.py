"""Checks the arguments of `reproduce`, and makes its experiment."""

from experiments.core.commands import ReproduceArguments
from experiments.paper.experiment import PaperExperiment
from sim.errors import InputError


def paper_experiment(asked: ReproduceArguments) -> PaperExperiment:
    if asked.quick and asked.full:
        raise InputError("Give --quick or --full, not both.")
    return PaperExperiment("quick" if asked.quick else "full" if asked.full else "standard")
