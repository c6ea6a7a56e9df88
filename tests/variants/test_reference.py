"""The public interface against the reference files, where they are at hand."""

import json

import pytest

from experiments import odds
from tests.support import REFERENCE, shapes
from variants import load

pytestmark = pytest.mark.skipif(not REFERENCE.is_dir(), reason="the reference files are not here")


def test_every_reference_position():
    positions = [
        json.loads(line) for line in (REFERENCE / "legal_plays.jsonl").read_text("utf-8").splitlines()
    ]
    assert len(positions) == 388
    for position in positions:
        top = position["to_beat"] and tuple(position["to_beat"][part] for part in ("kind", "rank", "size"))
        plays = load("guandan", level=position["level"]).legal_plays(position["hand"], top)
        assert len(plays) == len(position["plays"]), position
        assert shapes(plays) == set(map(tuple, position["plays"])), position


@pytest.mark.parametrize("game", ["guandan", "uno-guandan"])
def test_reference_odds_by_counting_and_by_dealing(game):
    reference = json.loads((REFERENCE / "deal_odds.json").read_text("utf-8"))[game]
    table = odds(game, 400_000, metrics=list(reference), jobs=1).table
    rows = {(row["metric"], row["key"], row["method"]): row for row in table.to_dicts()}
    for metric, figures in reference.items():
        for key, value in figures.items() if isinstance(figures, dict) else [(None, figures)]:
            assert rows[metric, key, "exact"]["estimate"] == pytest.approx(value, rel=1e-9, abs=0)
            dealt = rows[metric, key, "simulated"]
            # Twice a 95% interval is about four standard errors.
            assert 2 * dealt["low"] - dealt["estimate"] <= value <= 2 * dealt["high"] - dealt["estimate"]
