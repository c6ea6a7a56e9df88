"""Stored playthroughs: match 0 of seed 1 for each preset and player, filed under the game's two versions.

A stored playthrough is never rewritten. To change a game on purpose, raise its `rules_version` or its
`players_version`, and run `python -m tests.variants.playthroughs` to store the new version's files.
"""

import json
from hashlib import sha256
from itertools import product

from tests.support import PRESETS, ROOT, transcript
from variants import load

FOLDER = ROOT / "tests" / "stored" / "playthroughs"
CASES = list(
    product(
        dict.fromkeys([*PRESETS, "doudizhu", "paodekuai"]),
        ("random", "greedy", "planner", "search:2", "learned"),
    )
)


def path_of(variant, player):
    versions = f"rules-{variant.rules_version}-players-{variant.players_version}"
    return FOLDER / variant.preset / versions / f"{player.replace(':', '-')}.txt"


def _digest(events):
    return sha256(json.dumps(events, sort_keys=True).encode()).hexdigest()[:16]


def _line(event):
    return " ".join(value if isinstance(value, str) else json.dumps(value) for value in event.values())


def playthrough(variant, player):
    """Return the first round in full, the result and digest of each round, and the match's digest."""
    events = transcript(variant, player, 0, matches=True)
    ends = [place + 1 for place, event in enumerate(events) if event["event"] == "result"]
    lines = [_line(event) for event in events[: ends[0] - 1]]
    for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        lines.append(f"round {number} {_digest(events[start:end])} {_line(events[end - 1])}")
    return "\n".join([*lines, f"match {_digest(events)}"]).replace('"', "") + "\n"


def store_missing():
    for preset, player in CASES:
        variant = load(preset)
        path = path_of(variant, player)
        if not path.exists():
            text = playthrough(variant, player)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8", newline="\n")
            print(f"Stored {path.relative_to(ROOT)}")


if __name__ == "__main__":
    store_missing()
