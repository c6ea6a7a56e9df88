"""Installs as a user would, and runs the main job outside the checkout: `pytest --install -m install`."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.cardlab.web.serving import Client
from tests.support import PRESETS, ROOT

pytestmark = pytest.mark.install
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def call(*command, cwd):
    # The compile cache goes by the code alone, so an install with all the checkout's code compiles nothing.
    return subprocess.check_output(command, cwd=cwd, env=ENVIRONMENT, encoding="utf-8")


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The programs of an environment that has only pip."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True, symlinks=os.name == "posix")
    return folder / ("Scripts" if os.name == "nt" else "bin")


def wheel(folder):
    """Built from the source distribution, so that is tried too."""
    call(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, cwd=folder)
    (built,) = folder.glob("dist/*.whl")
    return built


def git_url(_):
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


def check_the_networks(installed):
    networks = list((ROOT / "variants").rglob("*.npz"))
    assert {network.stem for network in networks} == set(PRESETS)
    for network in networks:
        assert (installed / network.relative_to(ROOT)).read_bytes() == network.read_bytes()


def check_the_page(program, cwd):
    """Every file of the page is served, and a game against the learned player can be finished."""
    command, static = [program, "play", "--port", "0", "--no-browser"], ROOT / "cardlab/web/static"
    with subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            ask = Client(urlsplit(server.stdout.readline().split()[4]).port)
            for file in static.rglob("*.*"):
                assert ask.send("GET", f"/{file.relative_to(static).as_posix()}")[1] == file.read_bytes()
            assert ask("welcome", lang="zh")["texts"]["Hint"] == "提示"
            *_, last = ask.frames(ask.start("gandengyan", player="learned"))
            assert last["result"]["is_over"]
        finally:
            server.kill()


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_serves_the_page_and_reproduces_the_tables(scripts, source, tmp_path):
    pip = scripts / "python", "-m", "pip", "--quiet"
    call(*pip, "uninstall", "--yes", "cardlab", cwd=tmp_path)
    call(*pip, "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    home = call(scripts / "python", "-c", "import sim; print(sim.__file__)", cwd=tmp_path)
    assert Path(home.strip()).resolve().is_relative_to(scripts.parent.resolve())
    check_the_networks(Path(home.strip()).parents[1])
    call(scripts / "python", "-c", "from cardlab import load, simulate", cwd=tmp_path)
    assert "掼蛋" in call(scripts / "cardlab", "variants", "--lang", "zh", cwd=tmp_path)
    check_the_page(scripts / "cardlab", tmp_path)
    assert "75.926%" in call(scripts / "cardlab", "reproduce", "--quick", cwd=tmp_path)
    assert all(
        (tmp_path / "results" / f"table-2.{kind}").stat().st_size for kind in ("csv", "md", "png", "svg")
    )
