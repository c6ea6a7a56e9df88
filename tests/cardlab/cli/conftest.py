from tests.experiments.conftest import blank_plots, cardlab

__all__ = ["blank_plots", "cardlab"]
