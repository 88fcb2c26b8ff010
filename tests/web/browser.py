"""A real server and a real browser, for the page's tests and its benchmark."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

GENEKIN = Path(sys.executable).with_name("genekin")
DESKTOP = {"width": 1360, "height": 900}
PHONE = {"width": 375, "height": 740}
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_START_SECONDS = 600


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        raise RuntimeError("No Chromium is on PATH. On Debian, run tests/web/install.sh.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@contextmanager
def serving(corpus=None, environment=None):
    """Runs `genekin serve` on free ports, and gives the page's address."""
    with tempfile.TemporaryDirectory() as state:
        log = Path(state, "log")
        command = [GENEKIN, "serve", "--port", "0", "--grpc-port", "0", "--state", state]
        command += ["--corpus", corpus] if corpus else []
        with log.open("w") as out, subprocess.Popen(command, stderr=out, env=environment) as server:
            try:
                yield _address(server, log)
            finally:
                server.terminate()


def _address(server, log):
    deadline = time.monotonic() + _START_SECONDS
    while not (ready := re.search(r"Ready: (http://\S+)", log.read_text())):
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"The server did not start:\n{log.read_text()}")
        time.sleep(0.1)
    return f"{ready[1]}/"
