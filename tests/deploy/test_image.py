import json
import shutil
import ssl
from functools import partial

import pytest

# No engine, no registry and no privileges beyond root's.
ISOLATED = ["--isolation", "chroot"]


@pytest.fixture(scope="module")
def buildah(run, tmp_path_factory):
    store = tmp_path_factory.mktemp("images")
    yield partial(
        run, "buildah", "--storage-driver=vfs", f"--root={store}/root", f"--runroot={store}/run"
    )
    shutil.rmtree(store)


@pytest.fixture(scope="module")
def container(run, buildah):
    base = buildah("from", "scratch").strip()
    root = buildah("mount", base).strip()
    run("debootstrap", "--variant=minbase", "--include=python3-venv", "bookworm", root)
    # pip must trust what this machine trusts, which behind a proxy is more than Debian does.
    shutil.copy(ssl.get_default_verify_paths().cafile, f"{root}/etc/ssl/certs/ca-certificates.crt")
    buildah("commit", "--rm", base, "debian-base")
    options = ["--pull-never", "--build-arg=BASE=localhost/debian-base", "--tag=genekin"]
    buildah("bud", *ISOLATED, *options, "--file=deploy/Dockerfile", ".")
    return buildah("from", "--pull-never", "localhost/genekin").strip()


def test_the_image_runs_a_search(buildah, container):
    query = ["PSMA1", "PSMA2", "PSMA3", "PSMB1", "PSMB2", "PSMC1"]
    printed = buildah("run", *ISOLATED, container, "genekin", "search", *query, "--format=json")
    assert sum(hit["symbol"].startswith("PSM") for hit in json.loads(printed)["hits"][:20]) >= 10


def test_the_image_is_not_root_and_has_the_page_and_the_protos(buildah, container):
    script = (
        "import os; from genekin.gateway.app import create_app\n"
        "get = create_app(None).test_client().get\n"
        "print(os.getuid(), *(get(path).status_code for path in ['/', '/openapi.json']))"
    )
    assert buildah("run", *ISOLATED, container, "python", "-c", script).split() == [
        "10001",
        "200",
        "200",
    ]
