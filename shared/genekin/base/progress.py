"""How long work tells its caller where it is."""

from collections.abc import Callable

# Called with a few words as each step starts.
Progress = Callable[[str], None]


def silent(step: str) -> None:
    """Progress that nobody watches."""
