"""Searches over HTTP, under `genekin serve` and under the stack, beside the NumPy baseline.

    python -m tests.benchmarks.service CORPUS QUERIES.gmt BASELINE.py [--seconds 60]

BASELINE.py prints JSON with `total_ms`. No query is sent twice. The clients share the machine
with the servers, so throughput is a floor.
"""

import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from deploy.stack.process import scratch_folder
from deploy.stack.stack import running_stack
from genekin.formats.gmt import read_gmt
from tests.benchmarks.timing import baseline_ms, median_ms, timed
from tests.servers import Http, running_serve

CLIENTS = 32


class Queries:
    """The file's sets, each time with another gene left out and one from another set put in."""

    def __init__(self, path, method):
        self._method = method
        self._sets = [list(genes) for _, genes in read_gmt(path)]
        self._rng = random.Random(0)

    def __call__(self):
        own, other = self._rng.sample(self._sets, 2)
        genes = [*self._rng.sample(own, len(own) - 1), self._rng.choice(other)]
        return {"genes": genes, "method": self._method}


def cpu_seconds(server):
    return {
        name: sum(sum(member.cpu_times()[:2]) for member in process.family())
        for name, process in server.processes.items()
    }


def one_at_a_time(server, query, baseline):
    with Http(server.port) as http:

        def search(body):
            assert http.send("POST", "/v1/search", body).status == 200

        def job(work):
            assert http.ended(http.submit(**work))["state"] == "succeeded"

        before = baseline_ms(baseline)
        direct = median_ms(search, [query() for _ in range(200)])
        numpy = min(before, baseline_ms(baseline))
        queued = median_ms(job, [{"search": query()} for _ in range(50)])
        report = median_ms(job, [{"report": query()} for _ in range(20)])
    print(f"  POST /v1/search   {direct:.1f} ms: {numpy / direct:.1f} times NumPy ({numpy:.0f} ms)")
    print(f"  search job        {queued:.1f} ms: {queued - direct:.1f} ms of overhead")
    print(f"  report job        {report:.1f} ms: {report / numpy:.2f} of NumPy's time")


def under_load(server, query, seconds):
    end = time.monotonic() + seconds

    def keep_calling(verb, path, body, pause):
        answers = []
        with Http(server.port) as http:
            while time.monotonic() < end:
                answers.append(timed(lambda: http.send(verb, path, body()).status))
                time.sleep(pause)
        return answers

    before = cpu_seconds(server)
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        probe = pool.submit(keep_calling, "GET", "/healthz", lambda: None, 0.25)
        clients = [
            pool.submit(keep_calling, "POST", "/v1/search", query, 0) for _ in range(CLIENTS)
        ]
    after = cpu_seconds(server)

    answers = [answer for client in clients for answer in client.result()]
    served = [ms for ms, status in answers if status == 200]
    statuses = Counter(status for _, status in answers)
    health = Counter(status for _, status in probe.result())
    p50, p99 = np.percentile(served, [50, 99])
    print(f"  {CLIENTS} clients        {len(served) / seconds:.0f} searches a second, ", end="")
    print(f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, statuses {dict(statuses)}")
    print(f"  /healthz          slowest {max(probe.result())[0]:.0f} ms, statuses {dict(health)}")
    print("  process                CPU ms a search   resident MB")
    for name, process in server.processes.items():
        cpu = 1e3 * (after[name] - before[name]) / len(served)
        memory = max(member.memory_info().rss for member in process.family()) / 2**20
        print(f"  {name:<22} {cpu:>15.2f} {memory:>13.0f}")
    return set(statuses) <= {200, 429} and set(health) == {200}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of load, for each wiring")
    parser.add_argument("--method", default="network")
    parser.add_argument("--only", choices=["serve", "stack"])
    options = parser.parse_args()
    query = Queries(options.queries, options.method)
    corpus, sound = options.corpus.resolve(), True
    with scratch_folder() as folder:
        wirings = {"serve": running_serve(corpus, folder), "stack": running_stack(corpus)}
        for name in [options.only] if options.only else wirings:
            with wirings[name] as server:
                print(name)
                one_at_a_time(server, query, options.baseline)
                sound &= under_load(server, query, options.seconds)
    sys.exit(0 if sound else "Some requests failed under load.")


if __name__ == "__main__":
    main()
