"""Requests to providers: paced, tried again when they fail, and optionally sent to a mirror."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urlsplit

import requests
import urllib3

from genekin.base.errors import GenekinError, InputError, UnavailableError

T = TypeVar("T")

ATTEMPTS = 6
# To connect, and between two reads.
_TIMEOUT_SECONDS = (15, 120)
_LONGEST_WAIT_SECONDS = 300
_PASSING_STATUSES = {408, 425, 429}
_REFUSALS = {400, 403, 405, 501}


class AbsentError(GenekinError):
    """The provider has no such file or record, so trying again will not help."""


class MethodRefusedError(AbsentError):
    """The provider may have the file, but does not answer this kind of request."""


class BadReplyError(Exception):
    """A reply that is not what was asked for; the next one may be."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


@dataclass
class Web:
    # With a mirror, https://HOST/PATH is asked for as MIRROR/HOST/PATH.
    mirror: str = ""
    sleep: Callable[[float], None] = time.sleep
    _session: requests.Session = field(default_factory=requests.Session)
    _next_turn: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.mirror and not self.mirror.startswith(("http://", "https://")):
            raise InputError("The mirror must be a URL that starts with http:// or https://.")
        self._session.headers["User-Agent"] = f"genekin/{version('genekin')}"

    def close(self) -> None:
        self._session.close()

    def ask(
        self,
        method: str,
        url: str,
        read: Callable[[requests.Response], T],
        *,
        headers: Callable[[], Mapping[str, str]] = dict,
        form: Mapping[str, str] | None = None,
        per_second: float = 10,
    ) -> T:
        """What `read` makes of the reply. It raises BadReplyError to have the request repeated."""
        address = f"{self.mirror.rstrip('/')}/{url.partition('://')[2]}" if self.mirror else url
        for attempt in range(1, ATTEMPTS + 1):
            self._wait_for_turn(urlsplit(url).netloc, per_second)
            try:
                with self._session.request(
                    method,
                    address,
                    headers=headers(),
                    data=form,
                    stream=True,
                    timeout=_TIMEOUT_SECONDS,
                ) as response:
                    _check_status(response, url)
                    return read(response)
            except BadReplyError as error:
                reason, wait = str(error), error.wait
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                reason, wait = f"the connection failed ({type(error).__name__})", 0
            if attempt < ATTEMPTS:
                self.sleep(min(max(wait, 2 ** (attempt - 1)), _LONGEST_WAIT_SECONDS))
        raise UnavailableError(f"Gave up on {url} after {ATTEMPTS} attempts: {reason}.")

    def _wait_for_turn(self, host: str, per_second: float) -> None:
        if (wait := self._next_turn.get(host, 0) - time.monotonic()) > 0:
            self.sleep(wait)
        # A tenth more, since requests that leave evenly do not arrive so.
        self._next_turn[host] = time.monotonic() + 1.1 / per_second


def _check_status(response: requests.Response, url: str) -> None:
    status = response.status_code
    # 416 answers a range past the end of a file, which whoever asked for the range deals with.
    if response.ok or status == requests.codes.range_not_satisfiable:
        return
    if response.request.method == "HEAD" and status in _REFUSALS:
        raise MethodRefusedError(f"{url} answers HTTP {status}.")
    if status < 500 and status not in _PASSING_STATUSES:
        raise AbsentError(f"{url} answers HTTP {status}.")
    wait = response.headers.get("Retry-After", "")
    raise BadReplyError(f"HTTP {status}", int(wait) if wait.isdecimal() else 0)
