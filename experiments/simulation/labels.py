"""The titles and keys of metrics, as tables and plots show them."""

from experiments.core.estimates import Estimates
from experiments.render.i18n import key_under, player_text, tr


def title_of(result: Estimates, metric: str) -> str:
    about = result.run["metrics"][metric]
    return tr(about["title"], **about.get("quoting", {}))


def key_text(result: Estimates, metric: str, key: str) -> str:
    axis = result.run["metrics"][metric]["axis"]
    return player_text(key) if axis in ("Player", "player") else key_under(axis, key)
