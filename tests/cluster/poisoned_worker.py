"""A worker whose process dies on any part that names the gene POISON."""

import os
import signal

from genekin.cli.main import main
from genekin.coordinator.jobs import parts

execute = parts.execute


def execute_or_die(backends, part):
    if b"POISON" in part.request:
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(backends, part)


if __name__ == "__main__":
    parts.execute = execute_or_die
    main()
