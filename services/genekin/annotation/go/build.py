"""Writes the ontology, and each species' annotations with all their ancestors."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array

from genekin.annotation.go.annotations import Annotations
from genekin.annotation.go.ontology import OBSOLETE, Hierarchy, Terms
from genekin.annotation.matrices import Matrix, incidence
from genekin.annotation.own_genes import own_rows
from genekin.base.arrays import SparseRows
from genekin.base.errors import InputError
from genekin.corpus.corpus import Corpus, Species
from genekin.corpus.draft import Draft, Inherited, check_stored, stored_pairs
from genekin.corpus.names import UNKNOWN
from genekin.formats.go_annotations import read_go_annotations
from genekin.formats.obo import read_obo

# Prediction does not learn from other predictions, nor from expression, which is its own input.
CIRCULAR_EVIDENCE = ("IEA", "IEP", "HEP")


def build_ontology(draft: Draft) -> None:
    manifest, corpus = draft.manifest, draft.corpus
    if draft.base and Terms.are_in(draft.base):
        if not manifest.ontology:
            _keep_ontology(draft.base, corpus)
            return
    elif not any(entry.go for entry in manifest.species.values()):
        return
    if not manifest.ontology:
        corpus.info.notes.append("`go` annotations are not used, since there is no `ontology`.")
        return
    draft.progress("Reading the ontology")
    everything = read_obo(manifest.ontology)
    live = [term for term in everything if not term.obsolete]
    former = {
        name: OBSOLETE for old in everything if old.obsolete for name in (old.id, *old.alt_ids)
    }
    former |= {name: number for number, term in enumerate(live) for name in term.alt_ids}
    namespaces, namespace_of = np.unique([term.namespace for term in live], return_inverse=True)
    ids, names = [term.id for term in live], [term.name or term.id for term in live]
    terms = Terms(ids, names, namespaces.tolist(), namespace_of.astype(np.int32), former)

    def links(targets: list[list[str]]) -> Matrix:
        children = np.repeat(np.arange(len(live)), list(map(len, targets)))
        parents = [terms.numbers.get(name, UNKNOWN) for own in targets for name in own]
        return incidence(children, np.array(parents, int), (len(live), len(live)))

    is_a = links([term.is_a for term in live])
    parents = is_a + links([term.part_of for term in live])
    terms.write(corpus)
    Hierarchy(SparseRows.of(is_a), SparseRows.of(parents)).write(corpus)


def build_terms(draft: Draft, species: Species) -> None:
    path, base = draft.manifest.species[species.name].go, draft.inherited.get(species.name)
    base = base if base and Annotations.are_in(base.species) else None
    if (path or base) and Terms.are_in(draft.corpus):
        draft.progress(f"Indexing the GO terms of {species.name}")
        terms, ancestors = draft.once(_ancestors)
        found = [_read_annotations(species, path, terms)] if path else []
        if base and draft.base:
            found.append(_stored_annotations(species, draft.base, base, terms))
        rows = pl.concat(found, how="vertical_relaxed")
        Annotations(terms, _propagate(rows, len(species.genes.ids), ancestors)).write(species)


def _keep_ontology(base: Corpus, corpus: Corpus) -> None:
    terms, hierarchy = Terms.read(base), Hierarchy.read(base)
    count = len(terms.ids)
    for links in hierarchy:
        stored_pairs(links, (count, count), "the ontology")
        check_stored(len(links.indptr) - 1 == len(terms.namespace_of) == count, "the ontology")
    terms.write(corpus)
    hierarchy.write(corpus)


def _stored_annotations(
    species: Species, corpus: Corpus, base: Inherited, terms: Terms
) -> pl.DataFrame:
    """As `_read_annotations` gives them. The ontology may be a newer one."""
    stored = Annotations.read(corpus, base.species)
    shape = len(base.rows), len(stored.terms.ids)
    rows, old = stored_pairs(stored.terms_of, shape, f"the GO terms of {species.name}")
    new = np.array([terms.numbers.get(name, UNKNOWN) for name in stored.terms.ids])[old]
    if lost := np.count_nonzero(new < 0):
        species.info.notes.append(
            f"The base's annotations to terms that are not in `ontology` left out: {lost:,}."
        )
    return pl.DataFrame({"row": base.rows[rows], "term": new, "sound": stored.terms_of.data > 0})


def closure(parents: Matrix) -> Matrix:
    """Whatever each node reaches in any number of steps. Each squaring doubles the steps."""
    reached = csr_array(parents + eye_array(parents.shape[0], dtype=bool))
    while (further := reached @ reached).nnz > reached.nnz:
        reached = further
    return reached


def _ancestors(draft: Draft) -> tuple[Terms, Matrix]:
    terms = Terms.read(draft.corpus)
    return terms, closure(Hierarchy.read(draft.corpus).parents.csr(len(terms.ids)))


def _read_annotations(species: Species, path: Path, terms: Terms) -> pl.DataFrame:
    """The usable rows, each with its gene's `row`, its `term`, and whether it is `sound`."""
    rows = own_rows(read_go_annotations(path), species, path).with_columns(
        term=pl.col("go_id").replace_strict(terms.numbers, default=UNKNOWN)
    )
    for reason, unusable in {
        "that say NOT": pl.col("negated"),
        "that say no data (ND)": pl.col("evidence") == "ND",
        "to obsolete terms": pl.col("term") == OBSOLETE,
        "to terms that the ontology lacks": pl.col("term") == UNKNOWN,
    }.items():
        if count := rows.select(unusable.sum()).item():
            species.info.notes.append(f"{path.name}: annotations {reason} left out: {count:,}.")
            rows = rows.filter(~unusable)
    if rows.is_empty():
        raise InputError(f"{path.name} has no usable annotation. Check that `ontology` is its own.")
    return rows.select("row", "term", sound=~pl.col("evidence").is_in(CIRCULAR_EVIDENCE))


def _propagate(rows: pl.DataFrame, genes: int, ancestors: Matrix) -> SparseRows:
    def reached(rows: pl.DataFrame) -> Matrix:
        shape = genes, ancestors.shape[0]
        return incidence(rows["row"].to_numpy(), rows["term"].to_numpy(), shape) @ ancestors

    terms_of = reached(rows).astype(np.int8) + reached(rows.filter("sound"))
    terms_of.sort_indices()
    return SparseRows(terms_of.indptr, terms_of.indices, terms_of.data > 1)
