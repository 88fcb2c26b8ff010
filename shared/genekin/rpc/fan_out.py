"""Calls to several services at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class FanOut(Protocol):
    """`map`, or `SideBySide`: remote calls should overlap, calls in this process need not."""

    def __call__(self, call: Callable[[T], R], items: Iterable[T], /) -> Iterable[R]: ...


class SideBySide:
    """`map` on threads, each call under its caller's deadline and request id."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="fan-out")

    def __call__(self, call: Callable[[T], R], items: Iterable[T], /) -> list[R]:
        items = list(items)
        futures = [self._pool.submit(copy_context().run, call, item) for item in items[1:]]
        results = [call(item) for item in items[:1]]
        # Taking back what no thread has started keeps nested calls from filling the pool for good.
        for item, future in zip(items[1:], futures, strict=True):
            results.append(call(item) if future.cancel() else future.result())
        return results
