"""Bytes and text from a user's file: gzipped or not, in any usual encoding, within limits."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from genekin.base.errors import InputError, LimitError

LINE_BYTES = 16 * 2**20
# For files that are read whole.
FILE_BYTES = 2 * 2**30
# Real tables shrink at most some tens of times; deflate can reach a thousand.
EXPANSION = 200
_ALWAYS_SAFE_BYTES = 32 * 2**20

_CHUNK = 2**20
_GZIP = b"\x1f\x8b"
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content as a stream, unpacked if it is gzipped."""
    with _opened(path) as file:
        yield io.BufferedReader(_Unpacked(file, path.name, lines=False), _CHUNK)


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """The file's text as a stream of lines, each ending in a line feed."""
    with _opened(path) as file:
        stream = io.BufferedReader(_Unpacked(file, path.name), _CHUNK)
        start = stream.peek()
        # Whole lines only: a character that is cut in two would rule out its encoding.
        sample = start if b"\0" in start else start[: start.rfind(b"\n") + 1] or start
        yield io.TextIOWrapper(stream, _encoding(sample, path.name), errors="replace")


def read_start(path: Path, size: int = 2**16) -> bytes:
    """The first bytes of the content, to tell its format by."""
    with _opened(path) as file:
        return _Unpacked(file, path.name).read(size) or b""


def read_bytes(path: Path) -> bytes:
    with _opened(path) as file:
        return unpack(file, path.name)


def read_text(path: Path) -> str:
    return to_utf8(read_bytes(path), path.name).decode().replace("\r\n", "\n")


def unpack(file: IO[bytes], name: str, limit: int = FILE_BYTES) -> bytes:
    """All the content of an open file, unpacked if it is gzipped."""
    stream = _Unpacked(file, name, lines=False, limit=limit)
    if not stream.gzipped:
        check_size(stream.stored, stream.stored, name, limit)
        return file.read()
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        content.write(chunk)
    return content.getvalue()


def to_utf8(content: bytes, name: str) -> bytes:
    """Text as UTF-8 with no byte order mark, in lines that end in LF or CRLF."""
    if not content.isascii() or b"\0" in content[:_CHUNK]:
        content = content.decode(_encoding(content, name), errors="replace").encode()
    # Where there are line feeds, a lone carriage return is part of a cell.
    if content.find(b"\n", 0, len(content) - 1) < 0:
        content = content.replace(b"\r", b"\n")
    start = 0
    while len(content) - start > LINE_BYTES:
        start = content.rfind(b"\n", start, start + LINE_BYTES + 1) + 1
        if not start:
            raise _endless_line(name)
    return content


def check_size(unpacked: int, stored: int, name: str, limit: int | None = FILE_BYTES) -> None:
    if unpacked > max(_ALWAYS_SAFE_BYTES, EXPANSION * stored):
        raise LimitError(
            f"{name} unpacks to over {EXPANSION} times its size, which is the limit. "
            "If it is real data, unpack it first."
        )
    if limit is not None and unpacked > limit:
        raise LimitError(f"{name} holds over {limit // 2**20:,} MB, which is the limit. Split it.")


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        if file.seekable():
            yield file
        else:
            yield io.BytesIO(file.read(FILE_BYTES + 1))


def _encoding(content: bytes, name: str) -> str:
    # Valid UTF-8 is never anything else, although a detector may find cp1252 the likelier prose.
    with suppress(UnicodeDecodeError):
        if "\0" not in content.decode():
            return "utf_8_sig"
    from charset_normalizer import from_bytes

    # Tables are not prose, so no text is too odd; and only these encodings can be told apart.
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1e9).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not text. Save it as UTF-8 text, plain or gzipped.")
    return match.encoding


def _endless_line(name: str) -> LimitError:
    return LimitError(
        f"{name} has a line of over {LINE_BYTES // 2**20} MB, which is the limit. "
        "Check that it is the right file."
    )


class _Unpacked(io.RawIOBase):
    """Unpacks gzip, and stops as soon as the content is past a limit."""

    def __init__(
        self, file: IO[bytes], name: str, *, lines: bool = True, limit: int | None = None
    ) -> None:
        self.gzipped = file.read(2) == _GZIP
        self.stored = file.seek(0, os.SEEK_END)
        file.seek(0)
        self._file = file
        self._content: Any = igzip.IGzipFile(fileobj=file) if self.gzipped else file  # type: ignore[no-untyped-call]
        self._name, self._lines, self._limit = name, lines, limit
        self._size = self._line = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._content.read(min(len(buffer), _CHUNK))
        except (OSError, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
            raise InputError(
                f"{self._name} is damaged or cut short ({error}). Download or save it again."
            ) from error
        self._size += len(chunk)
        check_size(self._size, self._file.tell(), self._name, self._limit)
        if self._lines:
            end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
            self._line = len(chunk) - end - 1 if end >= 0 else self._line + len(chunk)
            if self._line > LINE_BYTES:
                raise _endless_line(self._name)
        buffer[: len(chunk)] = chunk
        return len(chunk)
