"""Phrases for notes and errors."""

from collections.abc import Iterable
from itertools import islice


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def examples(names: Iterable[str], limit: int = 5) -> str:
    """The first few names, each cut to a length that fits a message."""
    first = list(islice(names, limit + 1))
    shown = [name if len(name) <= 40 else f"{name[:37]}..." for name in first[:limit]]
    return ", ".join(name or '""' for name in shown) + (" and more" if len(first) > limit else "")
