"""Measures how soon the page shows a move: `python -m tests.experiments.web.timing [PLAYER...]`."""

import sys

import numpy as np
from playwright.sync_api import sync_playwright

from experiments.web.lobby import Lobby
from tests.experiments.web.browsing import finish, launch
from tests.experiments.web.serving import serving
from tests.support import GAMES

SEEDS = (1, 2)
# A task that is posted from an animation frame runs once the browser has laid out and painted that frame.
STOPWATCH = """
sessionStorage.pace = 60;
window.times = [];
const send = fetch;
window.fetch = async (address, request) => {
  const [start, response] = [performance.now(), await send(address, request)];
  const answer = await response.json();
  const note = () => times.push(performance.now() - start);
  if (/move|step/.test(address) && answer.seats) requestAnimationFrame(() => setTimeout(note));
  return { ok: response.ok, json: async () => answer };
};
"""


def main(players):
    with serving(Lobby()) as ask, sync_playwright() as playwright:
        browser = launch(playwright)
        for game in GAMES:
            for player in players:
                times = []
                for seed in SEEDS:
                    page = browser.new_page(viewport={"width": 1280, "height": 720})
                    page.add_init_script(STOPWATCH)
                    page.goto(f"{ask.address}#screen=play&id={ask.start(game, seed=seed, player=player)}")
                    finish(page)
                    times += page.evaluate("times")
                    page.close()
                median, high, most = np.percentile(times, [50, 95, 100])
                print(f"| {game} | {player} | {len(times)} | {median:.0f} | {high:.0f} | {most:.0f} |")


if __name__ == "__main__":
    main(sys.argv[1:] or ["planner", "learned"])
