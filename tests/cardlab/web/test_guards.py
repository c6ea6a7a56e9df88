"""What the server refuses. Every request here goes to the test's own server."""

import json
import mimetypes
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cardlab.web.lobby import Lobby
from experiments.core.loopback import listen
from tests.cardlab.web.serving import Client, HttpClient, Refused, serving
from tests.experiments.processes import ENVIRONMENT

BOT = "open(__file__ + '.ran', 'w')\nclass Bot:\n    def choose(self, view): return 'pass'\n"


@pytest.fixture
def ask(server):
    return server


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
@pytest.mark.parametrize(("method", "path"), [("GET", "/"), ("POST", "/api/welcome")])
def test_other_sites_and_host_names_are_refused(ask, method, path, headers):
    own = {"Host": f"localhost:{ask.port}", "Origin": f"http://localhost:{ask.port}"}
    assert ask.send(method, path, "{}", own)[0].status == 200
    assert ask.send(method, path, "{}", headers)[0].status == 403


@pytest.mark.parametrize("root", ["", "/toke", "/token2", "/%E4%B8%AD"])
def test_nothing_is_served_without_the_token(ask, root):
    stranger = HttpClient(ask.address.replace("/token", root))
    assert {stranger.send(*each, "{}")[0].status for each in (("GET", "/"), ("POST", "/api/games"))} == {403}


def test_the_page_may_not_be_framed_or_load_from_elsewhere(ask):
    policy = ask.send("GET", "/")[0].getheader("Content-Security-Policy").split("; ")
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy)


@pytest.mark.parametrize("path", ["/../app.py", "/%2e%2e/app.py", "/js/../../app.py", "/report/app.py"])
def test_only_the_pages_own_files_are_served(ask, path):
    assert ask.send("GET", path)[0].status == 404


@pytest.mark.parametrize("name", ["nothing", "lobby", "_choice", "__init__"])
def test_only_the_pages_own_requests_are_answered(ask, name):
    assert ask.send("POST", f"/api/{name}", "{}")[0].status == 404


def test_no_request_can_name_a_file_or_run_a_bot(ask, tmp_path):
    (variant := tmp_path / "ours.toml").write_text('base = "guandan"')
    (bot := tmp_path / "bot.py").write_text(BOT)
    for action, fields in [
        ("form", {"base": str(variant)}),
        ("compare", {"rules": {"base": str(variant), "options": {"wilds": False}}, "games": 100}),
        ("open_rules", {"data": f"base = {json.dumps(str(variant))}"}),
    ]:
        with pytest.raises(Refused, match="Unknown variant"):
            ask(action, **fields)
    for player in (f"{bot}:Bot", str(tmp_path / "mine.npz"), "search:100000"):
        with pytest.raises(Refused, match="listed players"):
            ask.start("gandengyan", player=player)
    text = ask("save", id=ask.start("gandengyan", seat=None))["text"]
    with pytest.raises(Refused, match="Unknown variant"):
        ask("open_game", text.replace('"base": "gandengyan"', f'"base": {json.dumps(str(variant))}'))
    watched = ask("open_game", text.replace('"greedy"', json.dumps(f"{bot}:Bot")))["id"]
    last = ask.after(ask("take_over", id=watched)["id"], 6)
    assert last["players"] == ["person", "greedy", "greedy", "greedy"]
    assert not Path(f"{bot}.ran").exists()


def test_too_large_an_upload_is_refused(ask):
    file = b'base = "guandan"\n'.ljust(1_000_000)
    assert ask("open_rules", file)["rules"]["base"] == "guandan"
    with pytest.raises(Refused, match="over 1 MB"):
        ask("open_rules", file + b"\n")
    assert ask.send("POST", "/api/open_game", headers={"Content-Length": "50000001"})[0].status == 413


def test_the_watched_game_that_was_used_longest_ago_is_closed(monkeypatch):
    monkeypatch.setattr("cardlab.web.lobby.MOST_GAMES", 3)
    ask = Client(Lobby())
    kept, closed = ask.start("gandengyan", seat=None), ask.start("gandengyan", seat=None)
    ask("view", id=kept)
    for _ in range(2):
        ask.start("gandengyan")
    ask("view", id=kept)
    with pytest.raises(Refused, match="no longer open"):
        ask("view", id=closed)


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("start", "not JSON"),
        ("start", '{"rules": {"base": "guandan"}, "players": [null]}'),
        ("start", '{"rules": {"base": "guandan"}, "players": [null, null, "greedy", "greedy"]}'),
        (
            "start",
            '{"rules": {"base": "guandan"}, "players": [null, "greedy", "greedy", "greedy"], "seed": "x"}',
        ),
        ("check", '{"base": "guandan", "options": {"level": {"a": []}, "wilds": null}}'),
        ("check", '{"base": "uno-guandan", "options": {"cards": [1], "cards.ban.ban": 3}}'),
        ("check", '{"base": "guandan", "name": "two\\nlines"}'),
        ("view", '{"id": "x", "stop": -1}'),
        ("progress", '{"id": "x"}'),
        ("open_rules", b"\x89PNG\x00\xff\xfe\xfd"),
        ("open_rules", "{"),
        ("open_game", '{"event"'),
        ("open_rules", f'base = "guandan"\nlevel_steps = [{"9" * 5000}]'),
        *(("check", f'{{"base": "guandan", "options": {{"level": [{"9" * n}]}}}}') for n in (4000, 5000)),
        ("check", f'{{"base": "uno-guandan", "options": {{"{"cards." * 20_000}": 1}}}}'),
        ("view", f'{{"id": "x", "stop": {"9" * 5000}}}'),
    ],
    ids=lambda given: given[:40],
)
def test_a_bad_request_gets_a_short_message(ask, action, body):
    with pytest.raises(Refused) as refusal:
        ask(action, body)
    assert len(str(refusal.value)) < 400


def test_a_files_type_does_not_depend_on_the_systems_list(lobby):
    types = {"index.html": "text/html", "css/page.css": "text/css", "js/main.js": "text/javascript"}
    types |= {"favicon.svg": "image/svg+xml"}
    for path in types:
        mimetypes.add_type("text/plain", Path(path).suffix)  # as a wrong entry in Windows' registry does
    with serving(lobby) as ask:
        for path, media_type in types.items():
            assert ask.send("GET", f"/{path}")[0].getheader("Content-Type").startswith(media_type)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("play guandn", "Did you mean 'guandan'"),
        ("play --set level=7", "needs a variant"),
        ("play --players bot.py:Bot", "no bot written in Python"),
        ("play guandan --players greedy,random,greedy", "one for each of the 4 seats"),
        ("play --port 70000", "The port"),
        ("play --port {port}", "another program is using it. Choose another with --port"),
    ],
)
def test_the_command_refuses(cardlab, line, why):
    Path("bot.py").write_text(BOT)
    with listen(0) as taken:
        code, _, err = cardlab(line.format(port=taken.getsockname()[1]), "--no-browser")
    assert (code, why in err) == (2, True), err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_listens_on_loopback_until_ctrl_c():
    line = "play guandan --set level=7 --players greedy,planner:5% --port 0 --no-browser"
    with subprocess.Popen(
        [sys.executable, "-m", "cardlab", *line.split()],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # Background jobs ignore it.
    ) as process:
        try:
            ask = HttpClient(process.stdout.readline().split()[4])
            port, given = ask.port, ask("welcome")["given"]
            open_ports = psutil.Process(process.pid).net_connections()
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert [tuple(each.laddr) for each in open_ports if each.status == "LISTEN"] == [("127.0.0.1", port)]
    assert (given["title"], given["players"]) == ("guandan level=7", ["greedy", "planner:5%"] * 2)
    assert (len(ask.root) > 20, given["match"]) == (True, False)
    assert (process.returncode, err) == (0, "")
