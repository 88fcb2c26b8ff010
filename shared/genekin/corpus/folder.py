"""A folder of a corpus: arrays and JSON tables by name, written once and then only read."""

import gzip
import io
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from genekin.base.arrays import SparseRows
from genekin.base.errors import CorpusError
from genekin.corpus.contents import REBUILD, Contents

if TYPE_CHECKING:
    from scipy.sparse import csr_array

GZIP = ".gz"
_WORTH_GZIP = 2**16


@dataclass(eq=False)
class Folder:
    """`folder / "name"` is a subfolder. Whatever is read stays open for the next reader."""

    path: Path
    # In a published version, this vouches for each file, and knows the folder by `prefix`.
    contents: Contents | None = None
    prefix: str = ""
    # The prefixes of the files that a deferred step is writing, which are simply there or not.
    unfinished: tuple[str, ...] = ()
    _opened: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def __truediv__(self, name: str) -> "Folder":
        if name not in self._opened:
            self._opened[name] = replace(
                self, path=self.path / name, prefix=f"{self.prefix}{name}/"
            )
        folder: Folder = self._opened[name]
        return folder

    def exists(self) -> bool:
        return self.has("")

    def has(self, filename: str) -> bool:
        """Whether the file is there. Ask this and not the disk: a part may be built on demand."""
        return self._stores(filename) or self._stores(filename + GZIP)

    def array(self, name: str) -> NDArray[Any]:
        """Read-only, and mapped unless gzipped."""
        array: NDArray[Any] = self._read(f"{name}.npy", _read_array)
        return array

    def passing_array(self, name: str) -> NDArray[Any]:
        """Mapped anew, so that its pages and its open file go with it: studies may be thousands."""
        mapped = self._read(f"{name}.npy", _mapper)
        try:
            return np.asarray(mapped())
        except (OSError, ValueError) as error:
            raise self._unreadable(f"{name}.npy") from error

    def json(self, name: str) -> Any:
        return self._read(f"{name}.json", lambda path: json.loads(read_plain(path)))

    def sparse(self, name: str) -> SparseRows:
        return SparseRows(*(self.array(f"{name}.{part}") for part in SparseRows._fields))

    def write_array(self, name: str, array: NDArray[Any], *, gzipped: bool = False) -> None:
        """`gzipped` suits an array that shrinks to a fraction, and that no search reads."""
        if gzipped:
            np.save(content := io.BytesIO(), np.ascontiguousarray(array), allow_pickle=False)
            self._write(f"{name}.npy", content.getvalue(), gzipped)
        else:
            np.save(self.new_file(f"{name}.npy"), np.ascontiguousarray(array), allow_pickle=False)

    def write_json(self, name: str, value: object, *, gzipped: bool = True) -> None:
        self._write(f"{name}.json", json.dumps(value, separators=(",", ":")).encode(), gzipped)

    def write_sparse(
        self, name: str, matrix: "SparseRows | csr_array[Any]", *, gzipped: bool = False
    ) -> None:
        # One index type, so that each kernel is compiled once.
        self.write_array(f"{name}.indptr", matrix.indptr.astype(np.int64), gzipped=gzipped)
        self.write_array(f"{name}.indices", matrix.indices.astype(np.int32), gzipped=gzipped)
        self.write_array(f"{name}.data", matrix.data, gzipped=gzipped)

    def new_file(self, filename: str) -> Path:
        """Where to write a file of this folder."""
        self.path.mkdir(parents=True, exist_ok=True)
        self._opened.pop(filename, None)
        return self.path / filename

    def _write(self, filename: str, content: bytes, gzipped: bool) -> None:
        if gzipped and len(content) >= _WORTH_GZIP:
            # By zlib, since isal's bytes, and so the version, would depend on the processor.
            filename, content = filename + GZIP, gzip.compress(content, 2, mtime=0)
        self.new_file(filename).write_bytes(content)

    def _vouching(self, filename: str) -> Contents | None:
        return None if (self.prefix + filename).startswith(self.unfinished) else self.contents

    def _stores(self, filename: str) -> bool:
        if contents := self._vouching(filename):
            return contents.has(self.prefix + filename)
        return (self.path / filename).exists()

    def _read(self, filename: str, read: Callable[[Path], Any]) -> Any:
        if filename in self._opened:
            return self._opened[filename]
        stored = filename + GZIP if self._stores(filename + GZIP) else filename
        try:
            if contents := self._vouching(stored):
                contents.check(self.prefix + stored)
            self._opened[filename] = read(self.path / stored)
        except (OSError, ValueError, EOFError) as error:
            raise self._unreadable(filename) from error
        return self._opened[filename]

    def _unreadable(self, filename: str) -> CorpusError:
        where = f"{self.path.name}/{filename}"
        return CorpusError(f"The corpus is damaged: cannot read {where}. {REBUILD}")


def read_plain(path: Path) -> bytes:
    """A file's content, as it was before any gzip."""
    content = path.read_bytes()
    return isal_zlib.decompress(content, wbits=31) if path.suffix == GZIP else content


def _read_array(path: Path) -> NDArray[Any]:
    if path.suffix == GZIP:
        array: NDArray[Any] = np.load(io.BytesIO(read_plain(path)))
        # Like a mapped one, so that each kernel is compiled once.
        array.flags.writeable = False
        return array
    # A plain array is quicker to index than a memmap, and np.load is quicker given a str.
    return np.asarray(np.load(str(path), mmap_mode="r"))


def _mapper(path: Path) -> Callable[[], NDArray[Any]]:
    """Reading a header takes five times as long as mapping the file, so it is done once."""
    first = np.load(str(path), mmap_mode="r")
    return partial(np.memmap, str(path), first.dtype, "r", first.offset, first.shape)
