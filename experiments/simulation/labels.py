"""The titles and keys of metrics, as tables and plots show them."""

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.i18n import pgettext, player_text, translate


def title_of(result: Estimates, metric: str) -> str:
    about = result.run["metrics"][metric]
    return translate(about["title"], **about.get("quoting", {}))


def key_text(result: Estimates, metric: str, key: str) -> str:
    axis = result.run["metrics"][metric]["axis"]
    return player_text(key) if axis in (N_("Player"), "player") else pgettext(axis, key)
