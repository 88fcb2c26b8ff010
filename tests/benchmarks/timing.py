"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time

import numpy as np


def timed(call, *arguments):
    """Milliseconds, and the call's result."""
    start = time.perf_counter()
    result = call(*arguments)
    return 1e3 * (time.perf_counter() - start), result


def median_ms(call, inputs, warm_up=3):
    """The median time of `call` on each input; the first few only warm it up."""
    return float(np.median([timed(call, value)[0] for value in inputs][warm_up:]))


def baseline_ms(script, *arguments):
    """The NumPy baseline's time for one search, measured now, with BLAS at its own best."""
    environment = {key: value for key, value in os.environ.items() if "OPENBLAS" not in key}
    printed = subprocess.check_output([sys.executable, script, *arguments], env=environment)
    return json.loads(printed)["total_ms"]
