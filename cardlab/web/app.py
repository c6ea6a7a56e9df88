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

from cardlab.web.actions import Actions
from cardlab.web.guards import MOST_BYTES, OwnPageOnly
from cardlab.web.lobby import Lobby
from experiments.render.i18n import tr, use_language
from experiments.render.messages import error_text
from sim.errors import GameError, InputError, RunError

_REPORT_POLICY = (
    "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
)
# Windows takes these from its registry, where any program may have changed them.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def answer(lobby: Lobby, name: str, body: bytes, language: str) -> Response:
    """Do what a request to /api/NAME asks."""
    if name.startswith("_") or not hasattr(Actions, name):
        raise HTTPException(404)
    action = getattr(Actions(lobby), name)
    expected = action.__annotations__["asked"]
    with use_language(language):
        try:
            content, status = action(body if expected is bytes else expected.model_validate_json(body)), 200
        except ValidationError:
            content, status = {"error": tr("cardlab cannot read this request.")}, 400
        except (InputError, GameError, RunError) as error:
            content, status = {"error": error_text(error), "option": getattr(error, "option", None)}, 400
    # All but ASCII is escaped, since a name from a file may hold half a character that UTF-8 cannot write.
    return Response(json.dumps(content), status, media_type="application/json")


def make_app(lobby: Lobby, token: str) -> ASGIApp:
    """Everything is served under /TOKEN/."""

    async def api(request: Request) -> Response:
        name, language = request.path_params["name"], request.query_params.get("lang")
        body = await request.body()
        return await run_in_threadpool(answer, lobby, name, body, "zh" if language == "zh" else "en")

    def report(request: Request) -> Response:
        try:
            html = lobby.jobs[request.path_params["id"]].result
        except InputError as error:
            raise HTTPException(404, str(error)) from None
        if not isinstance(html, str):
            raise HTTPException(404)
        return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})

    for ending, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    routes = [
        Route("/api/{name}", api, methods=["POST"]),
        Route("/report/{id}", report),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return OwnPageOnly(Starlette(routes=[Mount(f"/{token}", routes=routes)], max_body_size=MOST_BYTES), token)
