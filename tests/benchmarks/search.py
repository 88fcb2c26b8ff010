"""Search speed through the Python client, beside the NumPy baseline. No query is sent twice.

python -m tests.benchmarks.search CORPUS QUERIES.gmt BASELINE.py [--scale 10 --beside CORPUS]
"""

import argparse
import random
import resource
from functools import partial
from pathlib import Path
from statistics import median

from genekin.client import connect
from genekin.formats.gmt import read_gmt
from tests.benchmarks.timing import baseline_ms, median_ms, timed


def slowdown(call, inputs, other, other_inputs):
    """The median ratio of two calls' times, taken in turns so that a noisy machine hits both."""
    pairs = zip(inputs, other_inputs, strict=False)
    return median([timed(call, one)[0] / timed(other, two)[0] for one, two in pairs][3:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("queries", type=Path)
    parser.add_argument("baseline")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--beside", help="a smaller corpus with the same genes")
    args = parser.parse_args()
    sets = list(read_gmt(args.queries))
    queries = [genes for _, genes in sets]
    baseline = baseline_ms(args.baseline, "--scale", args.scale)
    print(f"baseline: {baseline:.1f} ms")

    def report(name, ms):
        print(f"{name}: {ms:.2f} ms, {baseline / ms:.1f} times the baseline")

    with connect(args.corpus) as kin:
        genome = [hit.gene_id for hit in kin.search(queries[0], top="all").hits]
        large = [random.Random(seed).sample(genome, 2000) for seed in range(20)]
        for method, small in (("network", queries[:200]), ("msgr", queries[200:240])):
            search = partial(kin.search, method=method)
            report(method, median_ms(search, small))
            ratio = slowdown(search, large, search, small)
            print(f"{method}, 2,000 genes: {ratio:.1f} times as long")
        if args.beside:
            ratio = slowdown(kin.search, queries[:200], connect(args.beside).search, queries[:200])
            print(f"network: {ratio:.2f} times as long as on {Path(args.beside).name}")
        list(kin.batch(sets[240:260]))
        rest = sets[260:]
        report("batch, a set", timed(lambda: sum(1 for _ in kin.batch(rest)))[0] / len(rest))
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10:.0f} MB")


if __name__ == "__main__":
    main()
