"""Celery, as far as jobs use it: one task, whose message is a job id and a part number."""

import logging
import threading
from collections.abc import Callable, Iterable
from typing import Any

from celery import Celery
from kombu import Exchange, Queue

from genekin.base.errors import InputError
from genekin.coordinator.jobs.store import Ticket

log = logging.getLogger(__name__)

# Most urgent first.
QUEUES = ("search", "report", "batch")
IN_MEMORY = "memory://localhost"
_TASK = "genekin.run_part"
_EXCHANGE = Exchange("genekin", type="topic")

_SETTINGS = {
    "accept_content": ["json"],
    "task_serializer": "json",
    "task_ignore_result": True,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "worker_enable_remote_control": False,
}
_RABBITMQ_SETTINGS = {
    # Without the timeouts, publishing to a frozen broker hangs for good.
    "broker_transport_options": {"confirm_publish": True, "read_timeout": 5, "write_timeout": 5},
    "broker_heartbeat": 20,
    # A busy worker holds no message that an idle one could take.
    "task_acks_late": True,
    "worker_prefetch_multiplier": 1,
    # A part under way needs only the store, so it can finish while the broker is down.
    "worker_cancel_long_running_tasks_on_connection_loss": False,
}
_IN_MEMORY_SETTINGS = {
    "broker_transport_options": {"polling_interval": 0.01},
    # Without an event loop, Celery acknowledges only between two-second waits for a message.
    "worker_prefetch_multiplier": 0,
}


class Broker:
    """Queues carry the corpus version in their names, so that two versions never share work."""

    def __init__(self, url: str, corpus_version: str) -> None:
        if url != IN_MEMORY and not url.startswith(("amqp://", "amqps://")):
            raise InputError("GENEKIN_BROKER_URL must look like amqp://user:password@host:5672//.")
        self._url = url
        self._version = corpus_version

    def queue_name(self, queue: str) -> str:
        return f"genekin.{self._version}.{queue}"

    def app(self, queues: Iterable[str] = QUEUES) -> Any:
        app = Celery("genekin", broker=self._url, set_as_current=False)
        app.conf.update(_SETTINGS)
        app.conf.update(_IN_MEMORY_SETTINGS if self._url == IN_MEMORY else _RABBITMQ_SETTINGS)
        if self._url.startswith("amqps://"):
            # Celery would otherwise accept any certificate.
            app.conf.broker_use_ssl = {"context": {"check_hostname": True}, "server_hostname": None}
        names = [self.queue_name(queue) for queue in queues]
        app.conf.task_default_queue = names[0]
        app.conf.task_queues = [
            Queue(name, _EXCHANGE, name, queue_arguments={"x-queue-type": "quorum"})
            for name in names
        ]
        return app

    def worker_app(self, queues: Iterable[str], run: Callable[[str, int], None]) -> Any:
        app = self.app(queues)

        def run_part(job_id: str, number: int) -> None:
            run(job_id, number)

        app.task(run_part, name=_TASK, shared=False)
        return app


class Publisher:
    """Publishes from a thread of its own, so that a broker that is down delays no caller."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        # Ordered sets: however long the broker is down, a part waits here once.
        self._pending: dict[str, dict[Ticket, None]] = {queue: {} for queue in QUEUES}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="publisher", daemon=True)
        self._thread.start()

    def publish(self, tickets: Iterable[Ticket]) -> None:
        with self._changed:
            for ticket in tickets:
                self._pending[ticket.queue][ticket] = None
                self._changed.notify()

    def close(self) -> None:
        """Whatever is not published within a second is left to a sweeper."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(1)

    def _run(self) -> None:
        app = self._broker.app()
        while self._next():
            connection = app.connection_for_write(heartbeat=0)
            try:
                connection.ensure_connection(max_retries=0)
                self._send_all(app, app.amqp.Producer(connection, auto_declare=False))
                connection.release()
            except Exception as error:  # noqa: BLE001 - each layer under Celery has its own errors
                log.warning("broker unavailable", extra={"cause": repr(error)})
                connection.collect(socket_timeout=1)
                with self._changed:
                    if self._changed.wait_for(lambda: self._closed, timeout=0.5):
                        return

    def _send_all(self, app: Any, producer: Any) -> None:
        while ticket := self._next():
            queue = self._broker.queue_name(ticket.queue)
            arguments = (ticket.job_id, ticket.number)
            app.send_task(_TASK, arguments, queue=queue, producer=producer, retry=False)
            with self._changed:
                del self._pending[ticket.queue][ticket]

    def _next(self) -> Ticket | None:
        """Wait for the most urgent ticket; None once closed with nothing left."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or any(self._pending.values()))
            return next((ticket for queue in self._pending.values() for ticket in queue), None)
