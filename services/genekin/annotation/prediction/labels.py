"""What prediction learns from: one namespace's terms of middling size, and their genes."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from genekin.annotation.go.annotations import Annotations
from genekin.annotation.matrices import Matrix
from genekin.annotation.prediction.heldout import path_lengths
from genekin.annotation.prediction.neighbours import labelled
from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.memo import cached_property

# Smaller terms cannot be learned, and larger ones say little.
SMALLEST_TERM, LARGEST_TERM = 5, 300


@dataclass(frozen=True, eq=False)
class Labels:
    annotations: Annotations
    namespace: int
    # The ontology's terms by their parents: by is_a alone, and by is_a or part_of.
    is_a: Matrix
    parents: Matrix
    # For each gene row, its family of paralogs.
    families: Ints

    @property
    def name(self) -> str:
        return self.annotations.terms.namespaces[self.namespace]

    @cached_property
    def terms(self) -> Ints:
        """The terms that are predicted, smallest first: the columns of `matrix`."""
        _, terms, sound = self.annotations.terms_of
        sizes = np.bincount(terms[sound], minlength=len(self._inside))
        # Where few genes are annotated, even the root would be small enough.
        largest = min(LARGEST_TERM, int(np.sum(~self.unannotated)) // 2)
        chosen = np.flatnonzero(self._inside & (sizes >= SMALLEST_TERM) & (sizes <= largest))
        return chosen[np.argsort(sizes[chosen], kind="stable")]

    @cached_property
    def _annotated(self) -> Matrix:
        """Gene rows by all terms, with a stored False where the evidence does not count."""
        indptr, terms, sound = self.annotations.terms_of
        # With wider offsets, SciPy would copy the mapped terms to match them.
        indptr = indptr.astype(terms.dtype)
        return csr_array((sound, terms, indptr), (len(indptr) - 1, len(self._inside)))

    @cached_property
    def matrix(self) -> Matrix:
        matrix = self._annotated[:, self.terms]
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix

    @cached_property
    def sizes(self) -> Ints:
        """For each of `terms`, its genes."""
        return np.bincount(self.matrix.indices, minlength=len(self.terms))

    @cached_property
    def genes(self) -> Ints:
        """The rows that have a label."""
        return np.flatnonzero(labelled(self.matrix))

    @cached_property
    def unannotated(self) -> Mask:
        """For each row, whether it has no term of the namespace, whatever the evidence."""
        return ~labelled(self._annotated[:, np.flatnonzero(self._inside)])

    def known(self, genes: Ints) -> Mask:
        """These genes by `terms`: whether a gene has the term, whatever the evidence."""
        return self.annotations.members(self.terms, genes).T

    def of(self, genes: Ints) -> Matrix:
        """These genes by all terms: what they have in the namespace, whatever the evidence."""
        held = self._annotated[genes]
        held.data = self._inside[held.indices]
        held.eliminate_zeros()
        return held

    def count_specific(self, held: Matrix) -> Ints:
        """How well each gene is annotated: how many of its terms no other of its terms implies."""
        return np.diff(self._specific(held).indptr)

    def thinned(self, genes: Ints, random: np.random.Generator) -> Matrix:
        """Like `of`, after each gene has lost a random share of its annotations, up to all."""
        left = self._specific(self.of(genes))
        shares = np.repeat(random.random(len(genes)), np.diff(left.indptr))
        left.data = random.random(left.nnz) > shares
        left.eliminate_zeros()
        while (wider := left + left @ self.parents).nnz > left.nnz:
            left = wider
        return csr_array(left * self._inside)

    def _specific(self, held: Matrix) -> Matrix:
        return csr_array(held > held @ self.parents)

    def most_specific(self, scores: Floats) -> Floats:
        """Scores with 0 for each term that one of its children implies, by scoring as well."""
        children, parents = self._edges
        below = scores.take(children, axis=1)
        implied = (below > 0) & (below >= scores.take(parents, axis=1))
        genes, edges = np.divmod(np.flatnonzero(implied), len(children))
        specific = scores.copy()
        specific[genes, parents[edges]] = 0
        return specific

    def distances(self, genes: Ints) -> Floats:
        """These genes by `terms`: the is_a steps to the gene's nearest label, or NaN."""
        used = np.flatnonzero(self._inside & (self.annotations.sizes > 0))
        places = np.searchsorted(used, self.terms)
        known = np.zeros((len(used), len(genes)), bool)
        known[places] = self.matrix[genes].toarray().T
        return path_lengths(self.is_a[used][:, used], known)[places].T

    @cached_property
    def _inside(self) -> Mask:
        inside: Mask = self.annotations.terms.namespace_of == self.namespace
        return inside

    @cached_property
    def _edges(self) -> tuple[Ints, ...]:
        return self.parents[self.terms][:, self.terms].nonzero()
