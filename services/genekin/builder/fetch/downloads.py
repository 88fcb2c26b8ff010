"""A folder of downloads that resume, are verified, and are recorded with their origin."""

import csv
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import requests

from genekin.base.errors import InputError
from genekin.builder.fetch.web import BadReplyError, MethodRefusedError, Web
from genekin.corpus.checksums import sha256
from genekin.formats.text import open_bytes, read_start

LEDGER = "downloads.tsv"
_COLUMNS = ["file", "url", "date", "bytes", "sha256"]
_CHUNK = 2**16
# A range counts the bytes as they are sent, so the server must not compress them on the way.
AS_STORED = {"Accept-Encoding": "identity"}


class Download(NamedTuple):
    url: str
    # Relative to the folder of downloads.
    file: str


class _Origin(NamedTuple):
    url: str
    sha256: str


class Downloads:
    """A file has its final name only once it is whole, and is in the ledger only after that."""

    def __init__(self, web: Web, folder: Path, *, refresh: bool = False) -> None:
        self.web, self.folder = web, folder
        self._recorded = {} if refresh else self._read_ledger()
        self._sound: set[str] = set()
        self._sizes: dict[str, int | None] = {}

    def holds(self, file: str) -> bool:
        """Whether the file is here, with the hash that it had when it arrived."""
        path = self.folder / file
        unchecked = file not in self._sound and file in self._recorded
        if unchecked and path.is_file() and sha256(path) == self._recorded[file].sha256:
            self._sound.add(file)
        return file in self._sound

    def has(self, download: Download) -> bool:
        """Whether it is here, and is from this address, not from one that has been replaced."""
        return self.holds(download.file) and self._recorded[download.file].url == download.url

    def size(self, download: Download) -> int | None:
        """Bytes to download: 0 if it is here, None if the provider does not say."""
        if self.has(download):
            return 0
        if download.url not in self._sizes:
            try:
                length = self.web.ask("HEAD", download.url, _length, headers=AS_STORED.copy)
            except MethodRefusedError:  # the headers of a GET do as well
                length = self.web.ask("GET", download.url, _length, headers=AS_STORED.copy)
            self._sizes[download.url] = length
        return self._sizes[download.url]

    def get(self, download: Download) -> Path:
        path = self.folder / download.file
        if not self.has(download):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = _Partial(path, self._sizes.get(download.url))
            self.web.ask("GET", download.url, partial.receive, headers=partial.headers)
            self.record(download)
        return path

    def record(self, download: Download) -> None:
        path, ledger = self.folder / download.file, self.folder / LEDGER
        date = datetime.now(UTC).isoformat(timespec="seconds")
        rows = [] if ledger.exists() else [_COLUMNS]
        digest = sha256(path)
        rows.append([download.file, download.url, date, str(path.stat().st_size), digest])
        with ledger.open("a", newline="") as file:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)
        self._recorded[download.file] = _Origin(download.url, digest)
        self._sound.add(download.file)

    def _read_ledger(self) -> dict[str, _Origin]:
        if not (ledger := self.folder / LEDGER).exists():
            return {}
        with ledger.open(newline="") as file:
            rows = csv.reader(file, delimiter="\t")
            return {row[0]: _Origin(row[1], row[-1]) for row in rows if len(row) == len(_COLUMNS)}


class _Partial:
    """What has arrived of one file, and the mark of the version that it is part of."""

    def __init__(self, path: Path, announced: int | None) -> None:
        self._path, self._announced = path, announced
        self._part = path.with_name(f".{path.name}.partial")
        self._version = path.with_name(f".{path.name}.version")

    def headers(self) -> dict[str, str]:
        version = self._version.read_text() if self._version.exists() else ""
        if not version or not self._size():
            return AS_STORED
        # If the file has changed since, the server sends all of the new one.
        return {**AS_STORED, "Range": f"bytes={self._size()}-", "If-Range": version}

    def receive(self, response: requests.Response) -> None:
        try:
            self._append(response)
            self._verify(response)
        except BadReplyError:
            self._discard()
            raise
        self._part.replace(self._path)
        self._discard()

    def _append(self, response: requests.Response) -> None:
        if response.status_code == requests.codes.ok:
            self._discard()
            etag = response.headers.get("ETag", "")
            strong = etag if etag.startswith('"') else response.headers.get("Last-Modified", "")
            self._version.write_text(strong)
        elif not response.headers.get("Content-Range", "").startswith(f"bytes {self._size()}-"):
            raise BadReplyError("the server could not resume the download")
        with self._part.open("ab") as part:
            part.writelines(response.raw.stream(_CHUNK, decode_content=False))

    def _verify(self, response: requests.Response) -> None:
        # A reply that states no length can only be held to the one that was announced.
        least = 1 if _length(response) is not None else self._announced or 1
        if self._size() < least:
            raise BadReplyError("the file was cut short")
        if self._path.suffix == ".zip":
            _verify_archive(self._part)
        else:
            self._verify_text()

    def _verify_text(self) -> None:
        try:
            start = read_start(self._part, 512).lstrip(b"\xef\xbb\xbf \t\r\n")
            with open_bytes(self._part) as content:
                while content.read(_CHUNK):  # gzip checks its own length and CRC at the end
                    pass
        except InputError:
            raise BadReplyError("the file was damaged or cut short") from None
        # No file that is fetched is markup, so this is an error page or a login page.
        if start.startswith(b"<"):
            raise BadReplyError("the server sent a web page, not the file")
        with self._part.open("rb") as part:
            if self._path.suffix == ".gz" and part.read(2) != b"\x1f\x8b":
                raise BadReplyError("the server sent something other than a gzip file")

    def _size(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def _discard(self) -> None:
        self._part.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)


def _verify_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            sound = archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        sound = False
    if not sound:
        raise BadReplyError("the server sent something other than a whole zip file")


def _length(response: requests.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None
