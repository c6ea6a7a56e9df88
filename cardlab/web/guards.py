"""Keeps others out. Any account on this machine, and any site in its browser, can reach its ports."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from experiments.core.loopback import OWN_HOST

MOST_BYTES = 50_000_000  # in a request
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSAL = "Open the address that `cardlab play` printed.\n请打开 `cardlab play` 显示的地址。"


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

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        token = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        is_allowed = compare_digest(token, self._token) and _is_own(Headers(scope=scope))
        await (self._app if is_allowed else PlainTextResponse(_REFUSAL, 403))(scope, receive, with_headers)
