import pytest

from cardlab.web.lobby import Lobby
from experiments import defaults
from tests.cardlab.web.serving import Client, serving


@pytest.fixture(scope="module", autouse=True)
def _cheap_player_and_own_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(defaults, "PLAYER", "greedy")
        patch.setenv("CARDLAB_GAMES", str(tmp_path_factory.mktemp("games")))
        yield


@pytest.fixture(scope="module")
def lobby():
    return Lobby()


@pytest.fixture(scope="module")
def ask(lobby):
    return Client(lobby)


@pytest.fixture(scope="module")
def server(lobby):
    with serving(lobby) as client:
        yield client
