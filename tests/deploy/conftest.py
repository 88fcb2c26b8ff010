import os
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

from deploy.stack.process import LOOPBACK, Process, accepts, free_ports

ROOT = Path(__file__).parents[2]


def tool(name):
    path = os.pathsep.join([str(ROOT / ".tools/kubernetes/bin"), os.environ["PATH"], "/usr/sbin"])
    if found := shutil.which(name, path=path):
        return found
    pytest.fail(f"{name} is missing. tests/deploy/install-tools.sh installs it.", pytrace=False)


@pytest.fixture(scope="session")
def run():
    """Runs a tool from the repository's root, and gives what it printed."""

    def run(name, *arguments, **options):
        command = [tool(name), *map(str, arguments)]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return done.stdout

    return run


@pytest.fixture(scope="session")
def kubectl(run, tmp_path_factory):
    """kubectl on a private etcd and kube-apiserver. There is no node, so no pod runs."""
    folder = tmp_path_factory.mktemp("kubernetes")
    client_port, peer_port, api_port = free_ports(3)
    clients, peers = f"http://{LOOPBACK}:{client_port}", f"http://{LOOPBACK}:{peer_port}"
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    (folder / "config").touch()
    run("openssl", "genrsa", "-out", folder / "accounts.key", 2048)

    def kubectl(*arguments, **options):
        server = [f"--server=https://{LOOPBACK}:{api_port}", f"--token={token}"]
        server += [f"--certificate-authority={folder}/certs/apiserver.crt"]
        private = [f"--kubeconfig={folder}/config", f"--cache-dir={folder}/cache"]
        return run("kubectl", *server, *private, *arguments, **options)

    def is_ready():
        try:
            return accepts(api_port) and kubectl("get", "--raw=/readyz") == "ok"
        except AssertionError:
            return False

    etcd = [
        tool("etcd"),
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
        "--unsafe-no-fsync",
    ]
    apiserver = [
        tool("kube-apiserver"),
        f"--etcd-servers={clients}",
        f"--bind-address={LOOPBACK}",
        f"--advertise-address={LOOPBACK}",
        "--endpoint-reconciler-type=none",
        f"--secure-port={api_port}",
        "--cert-dir=certs",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-account-issuer=genekin",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
        "--service-cluster-ip-range=10.96.0.0/24",
    ]
    servers = [
        Process("etcd", etcd, folder, lambda: accepts(client_port)),
        Process("kube-apiserver", apiserver, folder, is_ready),
    ]
    try:
        for server in servers:
            server.start()
            server.wait_until_ready()
        yield kubectl
    finally:
        for server in reversed(servers):
            if server.is_running:
                server.kill()
