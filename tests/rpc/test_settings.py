from pathlib import Path

import pytest

from genekin.base.errors import InputError
from genekin.rpc.settings import Settings

TOKEN = "sixteen-characters"


@pytest.fixture
def load(monkeypatch):
    def from_environment(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"GENEKIN_{name}", value)
        return Settings.load()

    return from_environment


def test_the_default_is_loopback_with_no_token(load):
    assert (load().host, load().required_token) == ("127.0.0.1", None)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "example.org"])
def test_a_wider_address_needs_a_token_or_the_choice_to_be_public(load, host):
    with pytest.raises(InputError, match=r"GENEKIN_TOKEN.*GENEKIN_PUBLIC"):
        load(HOST=host, TOKEN="")
    assert load(TOKEN=TOKEN).required_token == TOKEN
    assert load(TOKEN="", PUBLIC="true").required_token is None


def test_an_empty_host_does_not_mean_every_address():
    with pytest.raises(InputError, match="GENEKIN_TOKEN"):
        Settings.load(host="")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "tcp://secret:80"),
        ("GRPC_PORT", "70000"),
        ("TOKEN", "secret"),
        ("TOKEN", "secret with spaces in it"),
        ("TLS_CA", "no-such-file"),
        ("TLS_CERT", __file__),
        ("SEARCH_ADDRESSES", "human=secret:1"),
        ("JOB_ATTEMPTS", "0"),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not_shown(load, name, value):
    with pytest.raises(InputError, match=f"GENEKIN_{name}") as raised:
        load(**{name: value})
    assert "secret" not in str(raised.value)


def test_an_option_beats_its_variable(load):
    load(PORT="1", GRPC_PORT="2")
    settings = Settings.load(port=3, grpc_port=None)
    assert (settings.port, settings.grpc_port) == (3, 2)


def test_the_operators_page_lists_every_setting():
    page = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []
