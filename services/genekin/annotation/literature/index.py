"""One species' literature, as a corpus keeps it."""

from typing import Any, NamedTuple, Self

from genekin.annotation.bits import Bits
from genekin.base.arrays import Floats, Ints, SparseRows
from genekin.corpus.folder import Folder

_ARRAYS = ("documents", "texts", "strata", "vectors", "links", "degrees", "usual_weights")
_SPARSE = ("weights", "papers")
_JSON = ("threshold", "words", "pmids", "titles")


class Literature(NamedTuple):
    """A document pools the texts about one gene. Documents run from fewest texts to most."""

    # For each gene row, its document, or -1.
    documents: Ints
    texts: Ints
    strata: Ints
    vectors: Floats
    threshold: float
    links: Bits
    degrees: Ints
    words: list[str]
    # Documents by words, and each word's mean over all documents.
    weights: SparseRows
    usual_weights: Floats
    # Documents by papers, which run from the newest.
    papers: SparseRows
    pmids: list[int]
    titles: list[str]

    @classmethod
    def read(cls, folder: Folder) -> Self:
        parts: dict[str, Any] = {name: folder.array(name) for name in _ARRAYS}
        parts |= {name: folder.sparse(name) for name in _SPARSE}
        parts |= {name: folder.json(name) for name in _JSON}
        return cls(**parts)

    def write(self, folder: Folder) -> None:
        for name in _ARRAYS:
            folder.write_array(name, getattr(self, name))
        for name in _SPARSE:
            folder.write_sparse(name, getattr(self, name))
        for name in _JSON:
            folder.write_json(name, getattr(self, name))
