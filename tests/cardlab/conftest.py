from tests.experiments.conftest import blank_plots, cardlab  # noqa: F401
