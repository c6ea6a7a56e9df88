"""The WebSocket server that outside bots connect to. It runs in a thread, on this machine only."""

import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.routing import WebSocketRoute
from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from experiments.core.loopback import HOST, OWN_HOST, listen
from experiments.render.i18n import tr
from sim.errors import excerpt
from variants.interactive.bot_runner import Forfeit

Frame = dict[str, Any]
ANSWER_SECONDS = 30.0
_POLL = 0.05  # seconds
_LONGEST_ANSWER, _LONGEST_REASON = 1 << 16, 123  # bytes
_DONE, _REFUSED = 1000, 1008  # codes of a closing frame


def _is_a_program(headers: Headers) -> bool:
    """A browser names the page's site as the origin. A library names none, or this server, which has no page.

    Another site may point its own name at this machine, so the host's name is checked too.
    """
    host, origin = headers.get("host", ""), headers.get("origin", "ws://")
    return OWN_HOST.fullmatch(host) is not None and (origin.startswith("ws://") or origin == f"http://{host}")


def _one_line(text: object) -> str:
    return "".join(filter(str.isprintable, excerpt(text)))


class Connection:
    """One bot. It is made in the server's thread, and used in the game's."""

    def __init__(self, socket: WebSocket, position: int) -> None:
        self.name, self.inbox = _one_line(socket.path_params["name"]), SimpleQueue[Message]()
        self.winners = Counter[int | None]()  # of the games or matches that it was told of
        self._socket, self._position, self._loop = socket, position, asyncio.get_running_loop()

    def _wait_for(self, sending: Coroutine[Any, Any, None]) -> None:
        """A bot that has left, or that reads nothing, is noticed when its answer is due."""
        with suppress(WebSocketDisconnect, RuntimeError, OSError):
            asyncio.run_coroutine_threadsafe(sending, self._loop).result(ANSWER_SECONDS)

    def send(self, frames: Sequence[Frame]) -> None:
        async def send_all() -> None:
            for frame in frames:
                await self._socket.send_json(frame)
                await asyncio.sleep(0)  # Otherwise asyncio would warn of writes to a bot that has left.

        self._wait_for(send_all())

    def close(self, code: int, reason: str) -> None:
        self._wait_for(self._socket.close(code, reason.encode()[:_LONGEST_REASON].decode(errors="ignore")))

    def ask(self, frames: Sequence[Frame]) -> int:
        """Send frames of which the last is an `act`, and return the bot's index."""
        try:
            return self._answer_to(frames)
        except Forfeit as what:
            self.close(_REFUSED, f"This bot {what}")
            raise Forfeit(f"the outside bot '{self.name}' in seat {self._position} {what}") from None

    def _answer_to(self, frames: Sequence[Frame]) -> int:
        is_early, last = not self.inbox.empty(), frames[-1]["indexRange"]
        self.send(frames)
        try:
            message = self.inbox.get(timeout=ANSWER_SECONDS)
        except Empty:
            raise Forfeit(f"did not answer within {ANSWER_SECONDS:g} seconds.") from None
        if message["type"] == "websocket.disconnect":
            raise Forfeit("left.")
        text = message.get("text") or (message.get("bytes") or b"").decode(errors="replace")
        if is_early:
            raise Forfeit(f"sent '{_one_line(text)}' when it was not asked to act.")
        with suppress(ValueError, RecursionError):
            match json.loads(text):
                case {"actIndex": index} if type(index) is int and 0 <= index <= last:
                    return index
        raise Forfeit(f"must send {{\"actIndex\": N}} with N from 0 to {last}, but sent '{_one_line(text)}'.")


class Server:
    """Each bot keeps one *position*, which is its seat as it is told. They take them as they connect."""

    def __init__(self) -> None:
        self.positions: Sequence[int] = ()
        self.bots: dict[int, Connection] = {}
        self.games = 0  # or matches, that they are to play in all

    async def _serve(self, socket: WebSocket) -> None:
        if not _is_a_program(socket.headers):
            return await socket.close()
        await socket.accept()
        if len(self.bots) == len(self.positions):
            return await socket.close(_REFUSED, "Every seat is taken.")
        position = self.positions[len(self.bots)]
        bot = self.bots[position] = Connection(socket, position)
        while True:
            message = await socket.receive()
            if bot.inbox.empty():  # One that is unread already stops the run.
                bot.inbox.put(message)
            if message["type"] == "websocket.disconnect":
                return None

    def _wait_for_bots(self, port: int) -> list[str]:
        url, seats = f"ws://{HOST}:{port}/game/NAME", list(self.positions)
        text = tr("Waiting at {address} for a bot in each of these seats: {seats}.", address=url, seats=seats)
        print(text, file=sys.stderr, flush=True)
        for seat in seats:
            while seat not in self.bots:
                time.sleep(_POLL)
            print(tr("{name} has seat {seat}.", name=self.bots[seat].name, seat=seat), file=sys.stderr)
        return [bot.name for bot in self.bots.values()]

    @contextmanager
    def with_bots(self, port: int) -> Iterator[list[str]]:
        """Wait until every position has a bot, and give their names. At the end the bots are sent away."""
        config = uvicorn.Config(
            Starlette(routes=[WebSocketRoute("/game/{name:path}", self._serve)]),
            log_config=None,
            lifespan="off",
            ws_max_size=_LONGEST_ANSWER,
            ws_ping_interval=None,  # A bot that is thinking may answer no ping.
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        server, reason = uvicorn.Server(config), "The run was stopped."
        with listen(port) as listening:
            thread = Thread(target=server.run, args=[[listening]], daemon=True)
            port = listening.getsockname()[1]
            thread.start()
            try:
                yield self._wait_for_bots(port)
                reason = "The run is over."
            finally:
                for bot in list(self.bots.values()):
                    bot.close(_DONE, reason)
                server.should_exit = True
                thread.join()
