"""Terms and the genes that have them: GO as a corpus keeps it, or a user's own sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from genekin.annotation.go.ontology import Terms
from genekin.base.arrays import Ints, Mask, SparseRows
from genekin.base.errors import MissingDataError
from genekin.base.kernels import kernel
from genekin.base.memo import cached_property
from genekin.corpus.corpus import Corpus, Species


@dataclass(frozen=True)
class Annotations:
    terms: Terms
    # For each gene row, its terms with all their ancestors. A value is true where the evidence
    # is of a kind that prediction may learn from.
    terms_of: SparseRows

    @classmethod
    def read(cls, corpus: Corpus, species: Species) -> Self:
        if not cls.are_in(species):
            raise MissingDataError(
                f"This corpus has no GO annotations for {species.name}. Add `ontology` and `go` to "
                "its manifest and build it again."
            )
        return cls(Terms.read(corpus), (species.folder / "annotation").sparse("terms"))

    @staticmethod
    def are_in(species: Species) -> bool:
        return (species.folder / "annotation").has("terms.indptr.npy")

    def write(self, species: Species) -> None:
        (species.folder / "annotation").write_sparse("terms", self.terms_of, gzipped=True)
        species.info.analyses.append("enrich")

    @classmethod
    def of_sets(cls, names: list[str], members: Sequence[set[int]], genes: int) -> Self:
        rows = np.fromiter(chain.from_iterable(members), np.int64)
        sets = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, members)))
        indptr = np.append(0, np.bincount(rows, minlength=genes).cumsum())
        terms_of = SparseRows(indptr, sets[np.argsort(rows)], np.ones(len(rows), bool))
        return cls(Terms(names, names, [""], np.zeros(len(names), np.int32)), terms_of)

    @cached_property
    def annotated(self) -> Mask:
        return np.diff(self.terms_of.indptr) > 0

    @cached_property
    def sizes(self) -> Ints:
        """For each term, its genes in the whole genome."""
        return self.count(np.flatnonzero(self.annotated))

    def count(self, rows: Ints) -> Ints:
        """For each term, how many of these genes have it."""
        counts = np.zeros(len(self.terms.ids), np.int32)
        _count(self.terms_of.indptr, self.terms_of.indices, rows.astype(np.int64), counts)
        return counts

    def genes_of(self, term: int) -> Ints:
        indptr, terms, _ = self.terms_of
        return np.searchsorted(indptr, np.flatnonzero(terms == term), side="right") - 1

    def members(self, terms: Ints, rows: Ints) -> Mask:
        """These terms by these genes."""
        # Every other term shares one last place.
        place = np.full(len(self.terms.ids), len(terms))
        place[terms] = np.arange(len(terms))
        held = [self.terms_of.columns(row) for row in rows.tolist()]
        genes = np.repeat(np.arange(len(rows)), list(map(len, held)))
        members = np.zeros((len(terms) + 1, len(rows)), bool)
        members[place[np.concatenate(held)], genes] = True
        return members[:-1]


@kernel
def _count(indptr: Ints, indices: Ints, rows: Ints, counts: Ints) -> None:
    for row in rows:
        for entry in range(indptr[row], indptr[row + 1]):
            counts[indices[entry]] += 1
