"""Keeps other sites out. Any page that is open in the browser can send requests to this machine's ports."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from experiments.core.loopback import OWN_HOST

MOST_BYTES = 1_000_000  # in a request
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _is_own(headers: Headers) -> bool:
    """Another site may point its own name at this machine, so the host's name is checked too."""
    host = headers.get("host", "")
    return (
        OWN_HOST.fullmatch(host) is not None
        and headers.get("origin") in (None, f"http://{host}")
        and headers.get("sec-fetch-site") in (None, "none", "same-origin")
    )


class OwnPageOnly:
    """Refuses a request that is not the page's own, and tells the browser to trust nothing from elsewhere."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = PlainTextResponse("Open the address that `cardlab play` printed.", 403)
        await (self._app if _is_own(Headers(scope=scope)) else refusal)(scope, receive, with_headers)
