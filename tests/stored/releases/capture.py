"""Stores what a release writes, for `test_migrations.py`: `python capture.py CHECKOUT NAME.zip`.

Each folder of the archive has the files that one command left, and that command in `command.txt`.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

UNO = "'uno-guandan bans_per_colour=1 ban_turns=4'"
GREEDY = "--players greedy --jobs 1 --out out"
COMPARE = "compare gandengyan 'gandengyan hand_size=6' --metric turns --metric skill_win_rate"
# A command whose name begins with "stopped" gets Ctrl-C after two pieces of its work.
COMMANDS = {
    "result-odds": "odds gandengyan --deals 100 --event 'jokers >= 1' --jobs 1 --out out",
    "result-simulate": f"simulate {UNO} --games 100 --metric turns --metric bans {GREEDY}",
    "result-compare": f"compare gandengyan 'gandengyan seats=3' --games 100 {GREEDY}",
    "result-sweep": f"sweep gandengyan --vary hand_size=5,6 --games 100 --metric turns {GREEDY}",
    "result-hand": f"hand 3 --others 4/5/6 --variant gandengyan --games 20 {GREEDY}",
    "result-design": f"design gandengyan --vary seats=2,6 --minimize turns --budget 9k {GREEDY}",
    "result-train": "train gandengyan --save mine.npz --games 1000 --jobs 1 --out out",
    "stopped-simulate": f"simulate {UNO} --games 12k --metric finish {GREEDY}",
    "stopped-matches": f"simulate gandengyan --set match_games=2 --matches 20k --metric turns {GREEDY}",
    "stopped-compare": f"{COMPARE} --games 3k {GREEDY}",
    "stopped-saving": f"simulate gandengyan --games 2500 --metric turns --save-games games.parquet {GREEDY}",
    "stopped-train": "train gandengyan --save mine.npz --games 3000 --jobs 1",
    "transcript-uno": f"replay {UNO} --game 3 --players greedy --format json",
    "transcript-match": "replay 'gandengyan match_games=2' --match 0 --players greedy --format json",
    "variant-uno": f"variants {UNO} --toml",
    "variant-gandengyan": "variants 'gandengyan seats=3' --toml",
}
STOPPING = """
import sys
from rich.progress import Progress
steps = []
def update(self, task, advance=0, **rest):
    steps.extend([advance] if advance else [])
    if len(steps) == STEPS:
        steps.append(0)
        raise KeyboardInterrupt
Progress.update = update
"""


def capture(checkout: Path, archive: zipfile.ZipFile) -> None:
    script = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]["cardlab"]
    start = f"from {script.replace(':', ' import ')}\nmain()"
    for name, line in COMMANDS.items():
        is_stopped = name.startswith("stopped")
        code = STOPPING.replace("STEPS", "1" if "sav" in line else "2") * is_stopped + start
        with tempfile.TemporaryDirectory() as folder:
            ran = subprocess.run(
                [sys.executable, "-c", code, *shlex.split(line)],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(checkout)},
                capture_output=True,
            )
            if ran.returncode != (130 if is_stopped else 0):
                print(f"Left out {name}: {ran.stderr.decode().strip()}")
                continue
            archive.writestr(f"{name}/command.txt", line)
            if not any(Path(folder).iterdir()):
                archive.writestr(f"{name}/printed.{'toml' if '--toml' in line else 'jsonl'}", ran.stdout)
            for path in sorted(Path(folder).rglob("*")):
                if path.is_file() and (is_stopped or path.suffix in (".json", ".npz", ".toml")):
                    archive.write(path, f"{name}/{path.relative_to(folder).as_posix()}")


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[2], "w", zipfile.ZIP_LZMA) as opened:
        capture(Path(sys.argv[1]).resolve(), opened)
