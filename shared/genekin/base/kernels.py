"""Compiled kernels, and the threads that run them.

Kernels release the GIL and run on a plain thread pool. Numba's own `parallel=True` is not used:
its threading layers abort either after a fork or when called from several threads.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from itertools import pairwise
from operator import length_hint
from typing import ParamSpec, TypeVar, cast

import numba
import numpy as np

from genekin.base.caller import check_caller
from genekin.base.folders import spare_folder

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise every search
# hands its few megabytes back to the system, and the next one takes a page fault for each 4 KB.
np.empty(30 * 2**20, np.uint8)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use and keep the machine code on disk."""
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath={"contract"}, cache=True)
    try:
        return cast("Callable[P, R]", compiled(function))
    except RuntimeError:
        # Numba can write neither beside the source nor in the user's home.
        numba.config.CACHE_DIR = str(spare_folder() / "numba")
        return cast("Callable[P, R]", compiled(function))


def core_count() -> int:
    return int(numba.config.NUMBA_DEFAULT_NUM_THREADS)


def thread_count() -> int:
    return max(1, int(os.environ.get("GENEKIN_THREADS") or core_count()))


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), thread_name_prefix="kernel")


# A forked child inherits the pool but none of its threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def in_parallel(work: Callable[[int, int], object], count: int, *, grain: int = 1) -> None:
    """Call `work(start, stop)` on slices of `range(count)` of at least `grain`, one a thread."""
    check_caller()
    if count < 2 * grain:
        work(0, count)
        return
    parts = max(1, min(thread_count(), count // max(grain, 1)))
    own, *others = pairwise(count * part // parts for part in range(parts + 1))
    futures = [_pool().submit(copy_context().run, partial(work, *span)) for span in others]
    work(*own)
    for future, span in zip(futures, others, strict=True):
        # Taking back what no thread has started keeps a busy pool from stalling its callers.
        if future.cancel():
            work(*span)
        else:
            future.result()


def shared_out(call: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map` for work that is mostly kernels: each thread takes the next item when it is free."""
    waiting, results = iter(list(enumerate(items))), {}

    def work(*_: int) -> None:
        for number, item in waiting:
            check_caller()
            results[number] = call(item)

    in_parallel(work, length_hint(waiting))
    return [results[number] for number in range(len(results))]
