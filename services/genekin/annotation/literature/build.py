"""Pools the texts about each gene and its closest orthologs, and indexes them."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genekin.annotation.identify import own_rows
from genekin.annotation.literature import semantics
from genekin.annotation.literature.cohesion import stratify
from genekin.annotation.literature.index import Literature
from genekin.annotation.matrices import Matrix, incidence
from genekin.base.arrays import SparseRows
from genekin.corpus.corpus import Species
from genekin.corpus.draft import Draft
from genekin.formats.pubmed import Abstract, read_abstracts, read_descriptions, read_gene2pubmed

# A paper about more genes than this is a screen, and says little about any one of them.
MOST_GENES_IN_PAPER = 10
FEWEST_DOCUMENTS = 3


def build_literature(draft: Draft) -> None:
    corpus, entries = draft.corpus, draft.manifest.species
    citations = {
        name: _citations(draft, corpus.species[name])
        for name, entry in entries.items()
        if entry.gene2pubmed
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

    own = {name: matrix(name) for name in about}
    counts, words = semantics.count_words(texts)
    for name in own:
        draft.progress(f"Indexing the literature of {name}")
        species, pooled = corpus.species[name], own[name]
        for other in filter(species.info.orthologs.get, own):
            pooled = pooled + close_orthologs(species, corpus.species[other]) @ own[other]
        _index(species, pooled, counts, words, papers)


def _citations(draft: Draft, species: Species) -> pl.DataFrame:
    path = draft.manifest.species[species.name].gene2pubmed
    assert path
    links = read_gene2pubmed(path).with_columns(genes=pl.len().over("pmid"))
    links = own_rows(links, species, path)
    specific = links.filter(pl.col("genes") <= MOST_GENES_IN_PAPER)
    if screens := links["pmid"].n_unique() - specific["pmid"].n_unique():
        species.info.notes.append(
            f"{path.name}: papers about over {MOST_GENES_IN_PAPER} genes left out: {screens:,}."
        )
    return specific.select("row", "pmid")


def _papers(draft: Draft, wanted: set[int]) -> list[Abstract]:
    """Newest first. Of two records of a paper the later one stands, as in PubMed's updates."""
    found = {
        paper.pmid: paper
        for path in draft.manifest.abstracts
        for paper in read_abstracts(path, wanted)
    }
    if wanted or draft.manifest.abstracts:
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


def _index(
    species: Species, texts_of: Matrix, counts: Matrix, words: list[str], papers: list[Abstract]
) -> None:
    counts = texts_of.astype(np.float32) @ counts
    # A word of one gene alone ties it to nothing.
    shared = np.flatnonzero(np.bincount(counts.indices, minlength=len(words)) > 1)
    counts = counts[:, shared]
    genes = np.flatnonzero(np.diff(counts.indptr))
    if len(genes) < FEWEST_DOCUMENTS:
        species.info.notes.append("Too few genes have abstracts or descriptions for `cohesion`.")
        return
    texts = np.diff(texts_of.indptr)
    genes = genes[np.argsort(texts[genes], kind="stable")]
    documents = np.full(texts_of.shape[0], -1)
    documents[genes] = np.arange(len(genes))
    weights = semantics.log_entropy(counts[genes])
    vectors = semantics.latent_vectors(weights)
    threshold = semantics.link_threshold(vectors)
    links = semantics.link_bits(vectors, threshold)
    papers_of = texts_of[genes][:, : len(papers)]
    cited = np.unique(papers_of.indices)
    papers_of = papers_of[:, cited].sorted_indices()
    Literature(
        documents=documents,
        texts=texts[genes],
        strata=stratify(texts[genes]),
        vectors=vectors,
        threshold=threshold,
        links=links,
        degrees=np.bitwise_count(links).sum(axis=1, dtype=np.int32),
        words=[words[word] for word in shared],
        weights=SparseRows(weights.indptr, weights.indices, weights.data),
        usual_weights=weights.mean(axis=0),
        papers=SparseRows(papers_of.indptr, papers_of.indices, papers_of.data),
        pmids=[papers[paper].pmid for paper in cited],
        titles=[papers[paper].title for paper in cited],
    ).write(species.folder / "annotation" / "literature")
    species.info.analyses.append("cohesion")
