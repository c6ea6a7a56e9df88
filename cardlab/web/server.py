"""Serves the page on this machine only, until Ctrl-C."""

import secrets
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn

from cardlab.web.app import make_app
from cardlab.web.lobby import Lobby
from experiments.core.loopback import HOST
from experiments.render.i18n import tr
from sim.execution.interrupts import interruptible


def server_for(lobby: Lobby, token: str) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(lobby, token), log_level="warning", ws="none", lifespan="off", proxy_headers=False
    )
    return uvicorn.Server(config)


def serve(lobby: Lobby, listening: socket.socket, opens_browser: bool) -> None:
    token = secrets.token_hex(12)
    address = f"http://{HOST}:{listening.getsockname()[1]}/{token}/"
    print(tr("The table is at {address} until you press Ctrl-C.", address=address), flush=True)
    if opens_browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server = server_for(lobby, token)
    with suppress(KeyboardInterrupt):  # In another thread, so that Ctrl-C need not wait for the compiler.
        interruptible(lambda: server.run([listening]))
