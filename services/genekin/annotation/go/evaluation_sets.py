"""GO terms that make a fair test of a search."""

import zlib

import numpy as np

from genekin.annotation.go.annotations import Annotations
from genekin.annotation.go.enrichment import fold
from genekin.base.arrays import Ints, Mask, places_of

# A smaller set cannot be cross-validated with any power, and a larger one is no single function.
SMALLEST, LARGEST = 10, 200


def evaluation_sets(
    annotations: Annotations, namespace: int, has_evidence: Mask, count: int | None
) -> dict[int, Ints]:
    """By term, the genes that a search can rank and that have it on independent evidence.

    Terms are taken in the order of their ids' hashes, so that two corpora choose much the same.
    """
    indptr, terms, sound = annotations.terms_of
    genes = np.repeat(np.arange(len(has_evidence)), np.diff(indptr[: len(has_evidence) + 1]))
    terms = terms[: len(genes)]
    kept = sound[: len(genes)] & has_evidence[genes]
    kept &= annotations.terms.namespace_of[terms] == namespace
    sizes = np.bincount(terms[kept], minlength=len(annotations.terms.ids))
    fitting = np.flatnonzero((sizes >= SMALLEST) & (sizes <= LARGEST)).tolist()
    fitting.sort(key=lambda term: zlib.crc32(annotations.terms.ids[term].encode()))

    place = places_of(np.array(fitting, np.int32), len(sizes))
    kept &= place[terms] >= 0
    members = np.zeros((len(fitting), len(has_evidence)), bool)
    members[place[terms[kept]], genes[kept]] = True
    folded = fold(members, np.zeros(len(fitting), np.int32))
    distinct = np.flatnonzero(folded < 0)[:count].tolist()
    distinct.sort(key=fitting.__getitem__)
    return {fitting[first]: np.flatnonzero(members[first]) for first in distinct}
