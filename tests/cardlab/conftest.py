from tests.experiments.conftest import blank_plots, cardlab, no_embedded_font  # noqa: F401
