"""Opens a port that only programs on this machine can reach."""

import errno
import re
import socket

from experiments import defaults
from sim.errors import InputError

HOST = "127.0.0.1"
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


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
