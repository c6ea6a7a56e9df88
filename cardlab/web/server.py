"""Serves the page on this machine only, until Ctrl-C."""

import errno
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn

from cardlab.web.app import make_app
from cardlab.web.lobby import Lobby
from experiments import defaults
from experiments.render.i18n import tr
from sim.errors import InputError
from sim.execution.interrupts import interruptible

HOST = "127.0.0.1"


def listen(port: int | None) -> socket.socket:
    """Open a port. With none given, that is the usual one, or any if that is taken."""
    try:
        listening = socket.create_server((HOST, defaults.PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        # Windows has error numbers of its own for sockets, which `os.strerror` cannot put into words.
        is_taken = error.errno == errno.EADDRINUSE
        reason = "another program is using it" if is_taken else "the system does not allow it"
        raise InputError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # Else an answer can lag by 40 ms.
    return listening


def server_for(lobby: Lobby) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(lobby), log_level="warning", ws="none", lifespan="off", proxy_headers=False
    )
    return uvicorn.Server(config)


def serve(lobby: Lobby, listening: socket.socket, opens_browser: bool) -> None:
    address = f"http://{HOST}:{listening.getsockname()[1]}/"
    print(tr("The table is at {address} until you press Ctrl-C.", address=address), flush=True)
    if opens_browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server = server_for(lobby)
    with suppress(KeyboardInterrupt):  # In another thread, so that Ctrl-C need not wait for the compiler.
        interruptible(lambda: server.run([listening]))
