"""The literature of a species that has links to papers but no text: genes named together."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from genekin.annotation.literature.index import (
    MOST_GENES_IN_TEXT,
    Documents,
    Literature,
    by_texts,
)
from genekin.base.arrays import SparseRows
from genekin.corpus.knowledge import Citations


def from_citations(citations: Citations) -> Literature | None:
    """Two genes are linked when a paper about a few genes names both."""
    (indptr, papers, _), pmids, sizes = citations
    kept = np.flatnonzero(sizes <= MOST_GENES_IN_TEXT)
    if not len(kept):
        return None
    kept = kept[np.argsort(-pmids[kept])]
    shape = len(indptr) - 1, len(pmids)
    cited = csr_array((np.ones(len(papers), np.float32), papers, indptr), shape)[:, kept]
    counts = np.diff(cited.indptr)
    genes, places = by_texts(counts)
    cited, counts = cited[genes].sorted_indices(), counts[genes]

    first, second = (cited @ cited.T).nonzero()
    first, second = first[first != second], second[first != second]
    links = np.zeros((len(genes), -(-len(genes) // 64)), np.uint64)
    np.bitwise_or.at(links, (first, second >> 6), np.uint64(1) << (second & 63).astype(np.uint64))
    no_words = SparseRows(np.zeros(len(genes) + 1, int), np.empty(0, int), np.empty(0))
    documents = Documents(
        places, counts, [], no_words, SparseRows.of(cited), pmids[kept].tolist(), []
    )
    vectors = csr_array(diags_array(counts**-0.5, dtype=np.float32) @ cited)
    return Literature.of(documents, vectors, 0, links)
