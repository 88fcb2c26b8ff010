import threading

import pytest

from genekin.builder.fetch.web import Web
from tests.builder.fetch import providers
from tests.builder.fetch.replay import Replay


@pytest.fixture(scope="session")
def published():
    providers.publish(files := {})
    return files


@pytest.fixture
def replay(published):
    with Replay() as server:
        server.files.update(published)
        thread = threading.Thread(target=server.serve_forever, args=[0.005])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def waits():
    """The seconds that `web` would have slept."""
    return []


@pytest.fixture
def web(replay, waits):
    web = Web(replay.url, waits.append)
    yield web
    web.close()
