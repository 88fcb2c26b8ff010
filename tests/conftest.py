import pytest

from genekin.client import connect
from genekin.embedded.locate import example_corpus


@pytest.fixture(scope="session")
def example():
    """The bundled example, built into the user's cache by the first test run that needs it."""
    return example_corpus()


@pytest.fixture(scope="session")
def kin(example):
    with connect(example.folder.path) as client:
        yield client
