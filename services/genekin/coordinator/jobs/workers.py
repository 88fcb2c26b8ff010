"""Celery workers: processes on RabbitMQ, or threads on the in-memory transport."""

import threading
from collections.abc import Callable, Sequence

from celery import signals

from genekin.coordinator.jobs.broker import Broker

RunPart = Callable[[str, int], None]

_ALONE = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}


def run_processes(
    broker: Broker, queues: Sequence[str], run: RunPart, count: int, ready: threading.Event
) -> None:
    """Work until SIGTERM, then finish the parts in hand. A part can kill only its own process."""

    def keep_our_logs(**_: object) -> None:
        """Celery leaves logging alone when this signal has a receiver."""

    signals.setup_logging.connect(keep_our_logs, weak=False)
    signals.worker_ready.connect(lambda **_: ready.set(), weak=False)
    signals.worker_shutting_down.connect(lambda **_: ready.clear(), weak=False)
    app = broker.worker_app(queues, run)
    worker = app.Worker(
        pool_cls="prefork", concurrency=count, quiet=True, redirect_stdouts=False, **_ALONE
    )
    worker.start()
    raise SystemExit(worker.exitcode)


def start_threads(broker: Broker, queues: Sequence[str], run: RunPart, count: int) -> None:
    """Work in this process for as long as it lives."""
    app = broker.worker_app(queues, run)
    # The pool's threads look the task up there.
    app.set_default()
    worker = app.WorkController(pool_cls="threads", concurrency=count, **_ALONE)
    threading.Thread(target=worker.start, name="celery", daemon=True).start()
