"""Repairs what crashes leave behind, and deletes old jobs. Every coordinator runs one."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql
from prometheus_client import Gauge
from sqlalchemy import func, select

from genekin.base.errors import UnavailableError
from genekin.coordinator.jobs.broker import QUEUES
from genekin.coordinator.jobs.schema import jobs, parts
from genekin.coordinator.jobs.store import Store, Ticket
from genekin.v1.common_pb2 import Problem

log = logging.getLogger(__name__)

# A part that waits in a long queue is published again ever more seldom, down to this.
LONGEST_PAUSE_SECONDS = 300
# Parts this overdue have no sweeper: their corpus version is no longer served.
ORPHANED_SECONDS = 120
_PURGED_AT_ONCE = 500

_PARTS = Gauge(
    "genekin_job_parts",
    "Parts of jobs, queued or running.",
    ["queue", "state"],
    multiprocess_mode="mostrecent",
)
_STORED = Gauge("genekin_job_store_bytes", "What stored jobs hold.", multiprocess_mode="mostrecent")


@dataclass
class Sweeper:
    """`versions` are the corpus versions that this process serves, at any moment."""

    store: Store
    versions: Collection[str]
    publish: Callable[[Iterable[Ticket]], None]

    @property
    def _ours(self) -> sql.ColumnElement[bool]:
        return jobs.c.corpus_version.in_(list(self.versions))

    def run(self, stop: threading.Event) -> None:
        # What the last process had yet to publish, or held in an in-memory queue, is gone.
        restarted = True
        while True:
            try:
                self.sweep(time.time(), restarted=restarted)
                restarted = False
            except UnavailableError:
                pass  # Logged by the database; the next sweep tries again.
            except Exception:
                log.exception("sweep failed")
            if stop.wait(min(1.0, self.store.policy.beat_seconds)):
                return

    def sweep(self, now: float, *, restarted: bool = False) -> None:
        self._fail_hopeless(now)
        self._release_abandoned(now)
        self._republish(now, restarted)
        self._purge(now)
        self._count()

    def _fail_hopeless(self, now: float) -> None:
        seconds = self.store.policy.deadline_seconds
        late = select(jobs.c.id).where(jobs.c.ended_at.is_(None), jobs.c.created_at < now - seconds)
        for job in self._rows(late):
            detail = f"The job passed its deadline of {seconds / 3600:g} hours. Submit it again."
            self.store.fail(job.id, Problem(kind="unavailable", detail=detail))

        overdue = (parts.c.state == "queued") & (parts.c.due_at < now - ORPHANED_SECONDS)
        for job in self._rows(select(jobs.c.id).join(parts).where(~self._ours, overdue).distinct()):
            detail = "The corpus was replaced before this job finished. Submit it again."
            self.store.fail(job.id, Problem(kind="corpus", detail=detail))

    def _release_abandoned(self, now: float) -> None:
        lapsed = select(parts.c.job_id, parts.c.number, parts.c.attempts).where(
            parts.c.state == "running", parts.c.due_at < now
        )
        for job_id, number, attempt in self._rows(lapsed):
            log.warning("worker lost", extra={"job": job_id[:8], "part": number})
            detail = f"The worker died on each of {attempt} attempts. It may need more memory."
            self.store.release(job_id, number, attempt, Problem(kind="internal", detail=detail))

    def _republish(self, now: float, restarted: bool) -> None:
        queued = parts.c.state == "queued"
        due = select(parts.c.job_id, parts.c.number, parts.c.queue, jobs.c.created_at).join(jobs)
        due = due.where(self._ours, queued, sql.true() if restarted else parts.c.due_at < now)
        for job_id, number, queue, created_at in self._rows(due.order_by(jobs.c.created_at)):
            pause = max(self.store.policy.beat_seconds, (now - created_at) / 2)
            postpone = parts.update().values(due_at=now + min(pause, LONGEST_PAUSE_SECONDS))
            with self.store.database.transaction() as db:
                db.execute(
                    postpone.where(queued, parts.c.job_id == job_id, parts.c.number == number)
                )
            self.publish([Ticket(job_id, number, queue)])

    def _purge(self, now: float) -> None:
        old = select(jobs.c.id).where(jobs.c.ended_at < now - self.store.policy.retention_seconds)
        if ids := [job.id for job in self._rows(old.limit(_PURGED_AT_ONCE))]:
            with self.store.database.transaction() as db:
                db.execute(jobs.delete().where(jobs.c.id.in_(ids)))

    def _count(self) -> None:
        _STORED.set(self.store.size())
        for state in ("queued", "running"):
            by_queue = select(parts.c.queue, func.count()).join(jobs).group_by(parts.c.queue)
            rows = self._rows(by_queue.where(self._ours, parts.c.state == state))
            counts = {row[0]: row[1] for row in rows}
            for queue in QUEUES:
                _PARTS.labels(queue, state).set(counts.get(queue, 0))

    def _rows(self, query: sql.Executable) -> Sequence[Any]:
        with self.store.database.transaction() as db:
            return db.execute(query).all()
