"""Runs one part of a job: claim it, keep the claim alive, record what came of it."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from genekin.base.caller import serving
from genekin.base.errors import BusyError, UnavailableError
from genekin.coordinator.jobs.database import DiskError
from genekin.coordinator.jobs.store import Claim, Store, Ticket
from genekin.rpc.logs import request_scope
from genekin.rpc.problems import to_problem

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass
class Runner:
    store: Store
    execute: Callable[[Claim], bytes]
    publish: Callable[[Iterable[Ticket]], None]

    def run(self, job_id: str, number: int) -> None:
        # If the store stays down, the part is left for the sweeper to find.
        with suppress(UnavailableError):
            if claim := _patiently(lambda: self.store.claim(job_id, number)):
                with request_scope(claim.request_id), self._lease(claim):
                    start = time.monotonic()
                    fields = {"outcome": self._attempt(claim), "attempt": claim.attempt}
                    fields |= {"job": job_id[:8], "task": claim.task, "part": number}
                    log.info("part", extra=fields | {"ms": round(1e3 * (time.monotonic() - start))})

    def _attempt(self, claim: Claim) -> str:
        part = claim.job_id, claim.number
        try:
            result = self.execute(claim)
        except Exception as error:  # noqa: BLE001 - to_problem logs the unforeseen
            problem = to_problem(error)
            if isinstance(error, UnavailableError | BusyError):
                _patiently(lambda: self.store.release(*part, claim.attempt, problem))
            else:
                _patiently(lambda: self.store.finish(*part, problem))
            return problem.kind
        try:
            self.publish(_patiently(lambda: self.store.finish(*part, result)))
        except DiskError as error:
            # Doing the work again would not free the disk, and a failure takes little room.
            self.store.fail(claim.job_id, to_problem(error))
            return "unavailable"
        return "ok"

    @contextmanager
    def _lease(self, claim: Claim) -> Iterator[None]:
        """Keeps the claim, and stops the work if it is lost, as to a cancellation."""
        ended, lost = threading.Event(), threading.Event()

        def renew() -> None:
            while not ended.wait(self.store.policy.beat_seconds):
                with suppress(UnavailableError):
                    if not self.store.renew(claim):
                        lost.set()

        keeper = threading.Thread(target=renew, name="lease", daemon=True)
        keeper.start()
        try:
            with serving(float("inf"), lost.is_set, is_long=True):
                yield
        finally:
            ended.set()
            # A renewal under way must not outlive the part, and with it perhaps the store.
            keeper.join()


def _patiently(change: Callable[[], T]) -> T:
    """Wait out a restart of the database, rather than throw finished work away."""
    for _ in range(30):
        try:
            return change()
        except DiskError:
            raise
        except UnavailableError:
            time.sleep(1)
    return change()
