import pytest

from deploy.stack.stack import running_stack
from tests.servers import Http

# Shorter waits than the defaults, so that recovery takes seconds.
SETTINGS = {"GENEKIN_JOB_LEASE_SECONDS": "4", "GENEKIN_RETRY_SECONDS": "2"}


@pytest.fixture(scope="package")
def running(example):
    with running_stack(example.folder.path, settings=SETTINGS) as stack:
        yield stack


@pytest.fixture
def stack(running):
    """The stack, which is whole again after each test."""
    yield running
    for process in running.processes.values():
        if not process.is_running:
            process.start()
    for process in running.processes.values():
        process.wait_until_ready()


@pytest.fixture
def http(stack):
    with Http(stack.port) as client:
        client("GET", "/readyz")
        yield client
