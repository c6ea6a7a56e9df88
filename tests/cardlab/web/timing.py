"""Measures how soon the page shows a move: `python -m tests.cardlab.web.timing GAME PLAYER`."""

import os
import sys
import time
from functools import wraps
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from cardlab.web.actions import ACTIONS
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


def timed(action, times):
    @wraps(action)
    def call(*arguments):
        start = time.thread_time()
        answer = action(*arguments)
        times.append(1000 * (time.thread_time() - start))
        return answer

    return call


def main(game, player):
    in_server = []
    ACTIONS.update({name: timed(ACTIONS[name], in_server) for name in ("move", "step")})
    with serving(Lobby()) as ask, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(STOPWATCH)
        page.goto(f"{ask.address}#screen=play&id={ask.start(game, player=player)}")
        finish(page)
        in_all = page.evaluate("times")
    for what, times in (("From request to paint", in_all), ("The server's processor time", in_server)):
        median, high, most = np.percentile(times, [50, 95, 100])
        print(f"{what}, {len(times)} moves: median {median:.0f} ms, 95% {high:.0f} ms, most {most:.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["CARDLAB_GAMES"]:
        main(*sys.argv[1:])
