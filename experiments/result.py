"""The public `Result`: an experiment's figures, with the means to plot and show them."""

from pathlib import Path
from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates
from sim.errors import InputError
from sim.parsing import match_name

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Result(Estimates):
    """What every experiment returns. In a notebook it shows as tables.

    Attributes:
        table: A polars DataFrame with a row for each figure, with its 95% interval and sample size.
        run: A dictionary of all that is needed to repeat the run. `docs/formats.md` describes both.

    Example:
        >>> import cardlab
        >>> result = cardlab.odds("guandan", deals=100, metrics="natural_bombs", jobs=1)
        >>> result.run["repeat"]
        'cardlab odds guandan --deals 100 --metric natural_bombs --seed 1'
        >>> result.table.columns[:6]
        ['variant', 'metric', 'key', 'estimate', 'low', 'high']
    """

    def plot(self, metric: str | None = None, *, lang: str = "en", ax: "Axes | None" = None) -> "Figure":
        """Plot figures with their intervals, and any exact values.

        Args:
            metric: The metric to plot. By default all are plotted, in a grid. A comparison also has
                "differences", and overlays such as "turns_distribution".
            lang: The language of the labels, "en" or "zh".
            ax: Matplotlib axes to draw on, in place of a new figure. They hold one panel.

        Returns:
            A matplotlib figure.

        Raises:
            InputError: The metric or the language is unknown, the result has nothing to plot, or the
                plot has more panels than `ax` holds.

        Example:
            >>> import cardlab
            >>> result = cardlab.odds("guandan", deals=100, metrics="natural_bombs", jobs=1)
            >>> len(result.plot("natural_bombs").axes)
            1
        """
        from experiments.reports.pages import plot

        return plot(self, metric, lang, ax)

    def distribution(self, metric: str) -> "pl.DataFrame":
        """Return a distribution with its values as numbers.

        Args:
            metric: A metric whose keys are whole numbers, such as "turns".

        Returns:
            Its rows of `table`, without the mean. In place of `key` they have an integer `value`, and
            `or_more`, which is true where the row also gathers all larger values.

        Raises:
            InputError: The result has no such distribution.

        Example:
            >>> import cardlab
            >>> result = cardlab.odds("guandan", deals=100, metrics="wilds", jobs=1)
            >>> result.distribution("wilds").filter(method="exact")["value"].to_list()
            [0, 1, 2]
        """
        import polars as pl

        key = pl.col("key")
        value = key.str.strip_suffix("+").cast(pl.Int64, strict=False)
        rows = self.table.filter(key.is_not_null()).filter(value.is_not_null().all().over("metric"))
        names = {
            name.removesuffix("_distribution"): name for name in rows["metric"].unique(maintain_order=True)
        }
        if not names:
            raise InputError(
                "This result has no distribution. A comparison keeps one for turns_distribution."
            )
        name = names[match_name("distribution", str(metric).removesuffix("_distribution"), names)]
        rows = rows.filter(metric=name).with_columns(value=value, or_more=key.str.ends_with("+"))
        return rows.select(*(first := ["variant", "metric", "value", "or_more"]), pl.exclude("key", *first))

    def __repr__(self) -> str:
        return f"Result({self.run['command']}, {len(self.rows)} figures: see .table and .plot())"

    def _repr_html_(self) -> str:
        """Return the tables that a notebook shows."""
        from experiments.render.html import fragment
        from experiments.reports.pages import page_of

        return fragment(page_of(self).brief)


def read_result(path: str | Path) -> Result:
    """Open a saved result.

    Args:
        path: A JSON file that `--out`, `--format json` or `Result.to_json` wrote.

    Returns:
        The result as it was saved. Nothing is simulated.

    Raises:
        InputError: The file cannot be read, is damaged, or is in a newer format.

    Example:
        >>> import cardlab, pathlib
        >>> result = cardlab.odds("guandan", deals=100, metrics="natural_bombs", jobs=1)
        >>> _ = pathlib.Path("odds.json").write_text(result.to_json(), encoding="utf-8")
        >>> cardlab.read_result("odds.json").table.equals(result.table)
        True
    """
    from experiments.core.storage import read_estimates

    return Result.of(read_estimates(path))
