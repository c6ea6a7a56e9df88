"""Measures how soon the page shows a move: `python -m tests.cardlab.web.timing GAME PLAYER`."""

import os
import sys
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from cardlab.web.lobby import Lobby
from tests.cardlab.web.browsing import finish, launch
from tests.cardlab.web.serving import serving

# A task that is posted from an animation frame runs once the browser has laid out and painted that frame.
STOPWATCH = """
localStorage.pace = 300;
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


def main(game, player):
    with serving(Lobby()) as ask, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(STOPWATCH)
        page.goto(f"{ask.address}#screen=play&id={ask.start(game, player=player)}")
        finish(page)
        times = page.evaluate("times")
    print(f"{len(times)} moves, request to paint: median {median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["CARDLAB_GAMES"]:
        main(*sys.argv[1:])
