"""Pools the texts about each gene and its closest orthologs, and indexes them."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genekin.annotation.literature import semantics
from genekin.annotation.literature.index import MOST_GENES_IN_TEXT, Documents, Literature, by_texts
from genekin.annotation.matrices import Matrix, incidence
from genekin.annotation.own_genes import own_rows, paper_links
from genekin.base.arrays import SparseRows
from genekin.corpus.corpus import Species
from genekin.corpus.draft import Draft, Inherited, check_stored, stored_pairs
from genekin.formats.pubmed import Abstract, read_abstracts, read_descriptions

FEWEST_DOCUMENTS = 3


class _Library(NamedTuple):
    """Every species' texts: the papers first, and then the descriptions."""

    # By species, its genes by the texts about them.
    about: dict[str, Matrix]
    # Texts by words.
    counts: Matrix
    words: list[str]
    papers: list[Abstract]


def build_literature(draft: Draft, species: Species) -> None:
    entry, documents = draft.manifest.species[species.name], None
    if entry.descriptions or (entry.gene2pubmed and draft.manifest.abstracts):
        library = draft.once(_read_library)
        draft.progress(f"Indexing the literature of {species.name}")
        pooled = library.about[species.name]
        for name in filter(species.info.orthologs.get, library.about):
            orthologs = close_orthologs(species, draft.corpus.species[name])
            pooled = pooled + orthologs @ library.about[name]
        if not (documents := _documents(pooled, library)):
            species.info.notes.append("Too few genes have abstracts or descriptions to compare.")
    base = draft.inherited.get(species.name)
    if base and Documents.are_in(base.species):
        if documents:
            species.info.notes.append("The manifest's texts replace the base's, for `cohesion`.")
        documents = documents or _stored_documents(base, species.info.genes)
    if documents:
        index(documents).write(species)
    if documents or species.info.papers:
        species.info.analyses.append("cohesion")


def index(documents: Documents) -> Literature:
    vectors = semantics.latent_vectors(documents.weights.csr(len(documents.words)))
    threshold = semantics.link_threshold(vectors)
    return Literature.of(documents, vectors, threshold, semantics.link_bits(vectors, threshold))


def _stored_documents(base: Inherited, genes: int) -> Documents:
    stored, what = Documents.read(base.species), f"the literature of {base.species.name}"
    count = len(stored.texts)
    for matrix, columns in ((stored.weights, stored.words), (stored.papers, stored.pmids)):
        stored_pairs(matrix, (count, len(columns)), what)
        check_stored(len(matrix.indptr) == count + 1, what)
    used = stored.places[stored.places != -1]
    check_stored(np.array_equal(np.sort(used), np.arange(count)), what)
    return stored._replace(places=base.by_new_row(stored.places, genes))


def _read_library(draft: Draft) -> _Library:
    corpus, entries = draft.corpus, draft.manifest.species
    citations = {
        name: _citations(draft, corpus.species[name])
        for name, entry in entries.items()
        if entry.gene2pubmed and draft.manifest.abstracts
    }
    papers = _papers(draft, {pmid for rows in citations.values() for pmid in rows["pmid"].unique()})
    texts = [f"{paper.title} {paper.text}" for paper in papers]
    numbers = pl.DataFrame({"pmid": [paper.pmid for paper in papers]}, {"pmid": pl.Int64})
    # By species, the `row` of a gene and the `index` of a text about it.
    about: dict[str, list[pl.DataFrame]] = {}
    for name, entry in entries.items():
        if name in citations:
            about[name] = [citations[name].join(numbers.with_row_index(), "pmid")]
        if path := entry.descriptions:
            rows = own_rows(read_descriptions(path), corpus.species[name], path)
            about.setdefault(name, []).append(rows.with_row_index(offset=len(texts)))
            texts.extend(rows["text"])

    def matrix(name: str) -> Matrix:
        pairs = pl.concat(rows.select("row", "index") for rows in about[name])
        shape = len(corpus.species[name].genes.ids), len(texts)
        return incidence(pairs["row"].to_numpy(), pairs["index"].to_numpy(), shape)

    return _Library({name: matrix(name) for name in about}, *semantics.count_words(texts), papers)


def _citations(draft: Draft, species: Species) -> pl.DataFrame:
    path = draft.manifest.species[species.name].gene2pubmed
    assert path
    links = draft.once(paper_links)[species.name]
    specific = links.filter(pl.col("genes") <= MOST_GENES_IN_TEXT)
    if screens := links["pmid"].n_unique() - specific["pmid"].n_unique():
        species.info.notes.append(
            f"{path.name}: papers about over {MOST_GENES_IN_TEXT} genes left out: {screens:,}."
        )
    return specific.select("row", "pmid")


def _papers(draft: Draft, wanted: set[int]) -> list[Abstract]:
    """Newest first. Of two records of a paper the later one stands, as in PubMed's updates."""
    found = {
        paper.pmid: paper
        for path in draft.manifest.abstracts
        for paper in read_abstracts(path, wanted)
    }
    if draft.manifest.abstracts:
        draft.corpus.info.notes.append(
            f"`abstracts` has {len(found):,} of the {len(wanted):,} papers of `gene2pubmed`."
        )
    return sorted(found.values(), reverse=True)


def close_orthologs(species: Species, other: Species) -> Matrix:
    """The pairs in which each gene is the other's best-supported ortholog."""
    forward, back = _best_links(species, other), _best_links(other, species)
    return csr_array(forward * back.T)


def _best_links(species: Species, other: Species) -> Matrix:
    indptr, targets, support = species.orthologs(other.name)
    rows = np.repeat(np.arange(len(indptr) - 1), np.diff(indptr))
    best = np.full(len(indptr), -np.inf)
    np.maximum.at(best, rows, support)
    shape = len(species.genes.ids), len(other.genes.ids)
    return incidence(rows, np.where(support == best[rows], targets, -1), shape)


def _documents(texts_of: Matrix, library: _Library) -> Documents | None:
    _, counts, words, papers = library
    counts = texts_of.astype(np.float32) @ counts
    # A word of one gene alone ties it to nothing.
    shared = np.flatnonzero(np.bincount(counts.indices, minlength=len(words)) > 1)
    counts = counts[:, shared]
    texts = np.diff(texts_of.indptr) * (np.diff(counts.indptr) > 0)
    genes, places = by_texts(texts)
    if len(genes) < FEWEST_DOCUMENTS:
        return None
    papers_of = texts_of[genes][:, : len(papers)]
    cited = np.unique(papers_of.indices)
    return Documents(
        places=places,
        texts=texts[genes],
        words=[words[word] for word in shared],
        weights=SparseRows.of(semantics.log_entropy(counts[genes])),
        papers=SparseRows.of(papers_of[:, cited].sorted_indices()),
        pmids=[papers[paper].pmid for paper in cited],
        titles=[papers[paper].title for paper in cited],
    )
