"""The web application: the page's files, its requests, and the report of a comparison."""

import json
import mimetypes
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from cardlab.web.actions import ACTIONS
from cardlab.web.comparing import Report
from cardlab.web.guards import MOST_BYTES, OwnPageOnly
from cardlab.web.lobby import Closed, Lobby
from experiments.render.i18n import tr, use_language
from experiments.render.messages import error_text
from sim.errors import GameError, InputError, RunError

_REPORT_POLICY = (
    "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
)
# Windows takes these from its registry, where any program may have changed them.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def make_app(lobby: Lobby, token: str) -> ASGIApp:
    """Everything is served under /TOKEN/."""

    def answer(name: str, body: bytes, language: str) -> Response:
        action, expected = ACTIONS[name], ACTIONS[name].__annotations__["asked"]
        with use_language(language):
            try:
                return _json(action(lobby, body if expected is bytes else expected.model_validate_json(body)))
            except ValidationError:
                return _json({"error": tr("cardlab cannot read this request.")}, 400)
            except (InputError, GameError, RunError) as error:
                refusal = {"error": error_text(error), "option": getattr(error, "option", None)}
                return _json(refusal, 404 if isinstance(error, Closed) else 400)

    async def api(request: Request) -> Response:
        if request.path_params["name"] not in ACTIONS:
            raise HTTPException(404)
        language = "zh" if request.query_params.get("lang") == "zh" else "en"
        return await run_in_threadpool(answer, request.path_params["name"], await request.body(), language)

    def report(request: Request) -> Response:
        try:
            result = lobby.jobs[request.path_params["id"]].result
        except InputError as error:
            raise HTTPException(404, str(error)) from None
        if not isinstance(result, Report):
            raise HTTPException(404)
        return HTMLResponse(result.html, headers={"Content-Security-Policy": _REPORT_POLICY})

    for ending, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    routes = [
        Route("/api/{name}", api, methods=["POST"]),
        Route("/report/{id}", report),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return OwnPageOnly(Starlette(routes=[Mount(f"/{token}", routes=routes)], max_body_size=MOST_BYTES), token)


def _json(content: object, status: int = 200) -> Response:
    """Escape all but ASCII, since a name from a file may hold half a character that UTF-8 cannot write."""
    return Response(json.dumps(content), status, media_type="application/json")
