import pytest

from cardlab.web.lobby import Lobby
from tests.cardlab.web.serving import serving


@pytest.fixture(scope="module")
def lobby():
    return Lobby()


@pytest.fixture(scope="module")
def ask(lobby):
    with serving(lobby) as client:
        yield client
