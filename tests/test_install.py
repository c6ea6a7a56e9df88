"""Installs as a user would, and runs the main job outside the checkout: `pytest --install -m install`."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.cardlab.web.serving import HttpClient
from tests.support import ROOT

pytestmark = [pytest.mark.install, pytest.mark.first]
PACKAGES = ("cardlab", "experiments", "variants", "sim")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def call(*command, cwd):
    # The compile cache goes by the code alone, so an install with all the checkout's code compiles nothing.
    return subprocess.check_output(command, cwd=cwd, env=ENVIRONMENT, encoding="utf-8")


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The programs of an environment that has only the dependencies, which pip installs if uv cannot."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=os.name == "posix")
    subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", "--python", folder, "-r", ROOT / "pyproject.toml"]
    )
    return folder / ("Scripts" if os.name == "nt" else "bin")


def wheel(folder):
    """Built from the source distribution, so that is tried too."""
    call(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT, cwd=folder)
    (built,) = folder.glob("dist/*.whl")
    return built


def installed(scripts, source, folder):
    """Install in place of any earlier install, and return the contents of the packages' files."""
    pip = sys.executable, "-m", "pip", "--python", scripts.parent, "--quiet"
    call(*pip, "uninstall", "--yes", "cardlab", cwd=folder)
    call(*pip, "install", "--no-compile", source, cwd=folder)
    home = Path(call(scripts / "python", "-c", "import sim; print(sim.__file__)", cwd=folder).strip())
    assert home.resolve().is_relative_to(scripts.parent.resolve())
    return contents(home.parents[1])


def contents(root):
    files = (file for name in PACKAGES for file in (root / name).rglob("*.*"))
    return {file.relative_to(root): file.read_bytes() for file in files if file.suffix != ".pyc"}


def check_the_page(program, cwd):
    """Every file of the page is served, and a game against the learned player can be finished."""
    command, static = [program, "play", "--port", "0", "--no-browser"], ROOT / "cardlab/web/static"
    environment = ENVIRONMENT | {"CARDLAB_GAMES": str(cwd / "games")}
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            ask = HttpClient(server.stdout.readline().split()[4])
            for file in static.rglob("*.*"):
                assert ask.send("GET", f"/{file.relative_to(static).as_posix()}")[1] == file.read_bytes()
            assert ask("welcome", lang="zh")["texts"]["Hint"] == "提示"
            *_, last = ask.frames(ask.start("gandengyan", player="learned"))
            assert last["result"]["is_over"]
        finally:
            server.kill()


def test_an_install_from_git_has_every_file(scripts, tmp_path):
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("this is not a git checkout")
    assert installed(scripts, f"git+{ROOT.as_uri()}", tmp_path) == contents(ROOT)


def test_a_wheel_has_every_file_serves_the_page_and_reproduces_the_tables(scripts, tmp_path):
    assert installed(scripts, wheel(tmp_path), tmp_path) == contents(ROOT)
    call(scripts / "python", "-c", "from cardlab import load, simulate", cwd=tmp_path)
    assert "掼蛋" in call(scripts / "cardlab", "variants", "--lang", "zh", cwd=tmp_path)
    check_the_page(scripts / "cardlab", tmp_path)
    assert "75.926%" in call(scripts / "cardlab", "reproduce", "--quick", cwd=tmp_path)
    assert all(
        (tmp_path / "results" / f"table-2.{kind}").stat().st_size for kind in ("csv", "md", "png", "svg")
    )
