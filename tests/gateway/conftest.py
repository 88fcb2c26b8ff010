import pytest
from google.protobuf.message_factory import GetMessageClass

from genekin.gateway.app import create_app
from genekin.gateway.routes import SERVICE


class Recorder:
    """A coordinator that keeps its calls, and answers with `result` or an empty message."""

    def __init__(self):
        self.calls, self.result = [], None

    def __getattr__(self, name):
        empty = GetMessageClass(SERVICE.methods_by_name[name].output_type)()

        def call(request):
            self.calls.append((name, request))
            if isinstance(self.result, Exception):
                raise self.result
            return self.result or empty

        return call


@pytest.fixture
def recorder():
    return Recorder()


@pytest.fixture
def http(recorder):
    return create_app(recorder).test_client()
