"""The time and peak memory of a corpus build.

python -m tests.benchmarks.build MANIFEST OUT
"""

import resource
import sys
from pathlib import Path

from genekin.builder.build import build_corpus
from genekin.cli.output import show_progress
from tests.benchmarks.timing import timed

if __name__ == "__main__":
    manifest, out = map(Path, sys.argv[1:])
    ms, _ = timed(build_corpus, manifest, out, show_progress())
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{out.name}: built in {ms / 1e3:.0f} s and {gigabytes:.2f} GB")
