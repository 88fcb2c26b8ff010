"""One species' literature, as a corpus keeps it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from genekin.annotation.bits import Bits
from genekin.base.arrays import Floats, Ints, SparseRows
from genekin.corpus.corpus import Species
from genekin.corpus.folder import Folder

if TYPE_CHECKING:
    from collections.abc import Sequence

    from genekin.annotation.matrices import Matrix

# A paper about more genes than this is a screen, and says little about any one of them.
MOST_GENES_IN_TEXT = 10


class Documents(NamedTuple):
    """A document pools the texts about one gene. Documents run from fewest texts to most."""

    # For each gene row, its document, or -1.
    places: Ints
    texts: Ints
    words: list[str]
    # Documents by words.
    weights: SparseRows
    # Documents by papers, which run from the newest.
    papers: SparseRows
    pmids: Sequence[int]
    # Empty where no abstract was read.
    titles: Sequence[str]

    @staticmethod
    def are_in(species: Species) -> bool:
        return _folder(species).has("documents.npy")

    @classmethod
    def read(cls, species: Species) -> Documents:
        folder = _folder(species)
        return cls(
            places=folder.array("documents"),
            texts=folder.array("texts"),
            words=folder.json("words"),
            weights=folder.sparse("weights"),
            papers=folder.sparse("papers"),
            pmids=folder.json("pmids"),
            titles=folder.json("titles"),
        )


class Literature(NamedTuple):
    documents: Documents
    # A unit row for each document: its factors, or without any text its papers.
    vectors: Floats | Matrix
    threshold: float
    links: Bits
    degrees: Ints
    # Each word's mean weight over all documents.
    usual_weights: Floats

    @classmethod
    def of(
        cls, documents: Documents, vectors: Floats | Matrix, threshold: float, links: Bits
    ) -> Literature:
        _, words, weights = documents.weights
        usual = np.bincount(words, weights, len(documents.words)) / len(documents.texts)
        degrees = np.bitwise_count(links).sum(axis=1, dtype=np.int32)
        return cls(documents, vectors, threshold, links, degrees, usual.astype(np.float32))

    @classmethod
    def read(cls, species: Species) -> Literature:
        folder = _folder(species)
        return cls(
            documents=Documents.read(species),
            vectors=folder.array("vectors"),
            threshold=folder.json("threshold"),
            links=folder.array("links"),
            degrees=folder.array("degrees"),
            usual_weights=folder.array("usual_weights"),
        )

    def write(self, species: Species) -> None:
        folder, documents = _folder(species), self.documents
        folder.write_array("documents", documents.places)
        folder.write_array("texts", documents.texts)
        for name in ("weights", "papers"):
            folder.write_sparse(name, getattr(documents, name))
        for name in ("words", "pmids", "titles"):
            folder.write_json(name, getattr(documents, name))
        for name in ("vectors", "links", "degrees", "usual_weights"):
            folder.write_array(name, getattr(self, name), gzipped=name == "links")
        folder.write_json("threshold", self.threshold)

    @property
    def has_text(self) -> bool:
        return bool(self.documents.words)

    def similarity(self, first: Ints, second: Ints | slice = slice(None)) -> Floats:
        """The cosines between some documents and others, or all."""
        # In 32 bits, the order of near ties would depend on how BLAS divides the work.
        cosines = (self.vectors[first].astype(float) @ self.vectors[second].T).astype(np.float32)
        return cosines if isinstance(cosines, np.ndarray) else cosines.toarray()

    def total(self, documents: Ints) -> Floats:
        """The sum of some documents' vectors."""
        return np.asarray(self.vectors[documents].sum(axis=0))


def by_texts(texts: Ints) -> tuple[Ints, Ints]:
    """The genes that have texts, fewest first, and each gene's place among them, or -1."""
    genes = np.argsort(texts, kind="stable")[np.count_nonzero(texts == 0) :]
    places = np.full(len(texts), -1)
    places[genes] = np.arange(len(genes))
    return genes, places


def _folder(species: Species) -> Folder:
    return species.folder / "annotation" / "literature"
