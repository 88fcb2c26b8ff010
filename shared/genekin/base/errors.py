"""Errors that users can act on. Each message names the cause and the fix."""

from collections.abc import Iterable


class GenekinError(Exception):
    """Any failure that is shown as a message, not as a traceback."""


class InputError(GenekinError):
    """A request, an option or a file is wrong."""


class LimitError(InputError):
    """Input is past a stated limit."""


class NotFoundError(GenekinError):
    """No such job."""


class MissingDataError(GenekinError):
    """The corpus lacks the data for an analysis; the message names the manifest key to add."""


class CorpusError(GenekinError):
    """The corpus is missing, damaged, or not the build that the caller has."""


class UnavailableError(GenekinError):
    """A service did not answer in time; the same request may succeed later."""


class BusyError(GenekinError):
    """A queue is full; the same request may succeed later."""


def choose(kind: str, name: str, choices: Iterable[str]) -> str:
    """The choice that `name` means, whatever its case, or an error that lists the choices."""
    choices = list(choices)
    if name in choices:
        return name
    for choice in choices:
        if choice.casefold() == name.strip().casefold():
            return choice
    shown = ", ".join(choices[:40]) + (", ..." if len(choices) > 40 else "")
    fix = f"Choose from: {shown}." if choices else "This corpus has none."
    raise InputError(f"Unknown {kind} {name[:80]!r}. {fix}")
