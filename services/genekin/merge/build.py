"""Writes each species' neighbour graph, and the strata of its p-value."""

import numpy as np
from scipy import sparse

from genekin.base.arrays import Floats
from genekin.base.factorisation import unit_rows
from genekin.corpus.corpus import Corpus, Species
from genekin.corpus.draft import Draft
from genekin.merge import graph
from genekin.merge.confidence import stratify
from genekin.merge.joint_factors import joint_factors, through_orthologs

# With many species each brings fewer of its leading factors, which bounds time and memory.
_JOINT_WIDTH = 3072


def build(draft: Draft) -> None:
    corpus = draft.corpus
    for source in corpus.species.values():
        draft.progress(f"Finding neighbours in {source.name}")
        folder = source.folder / "merge"
        own = unit_rows(_whitened(source)) if source.measured else np.empty((0, 0), np.float32)
        edges = graph.neighbour_graph(_joint_factors(corpus, source), own, source.paralogs)
        folder.write_sparse("graph", edges)
        others = (other.name for other in corpus.expressed if other is not source)
        conserved = [np.diff(source.orthologs(name).indptr) > 0 for name in others]
        strata = stratify(conserved, source.studies_measured)
        folder.write_array("strata", strata)
        folder.write_array("stratum_order", np.argsort(strata, kind="stable").astype(np.int32))


def _whitened(species: Species) -> Floats:
    folder = species.folder / "search"
    factors: Floats = folder.array("factors") * folder.array("factor_scales")[:, None]
    return factors


def _joint_factors(corpus: Corpus, source: Species) -> Floats:
    linked = [s for s in corpus.expressed if s is source or source.info.orthologs[s.name]]
    blocks = []
    for species in linked:
        factors = _whitened(species) * (species.folder / "search").array("factor_spreads")
        factors = factors[:, : _JOINT_WIDTH // len(linked)]
        links = sparse.eye_array(source.rankable, source.measured, dtype=np.float32, format="csr")
        if species is not source:
            links = (source.folder / "orthology").csr(f"links.{species.name}", species.rankable)
        blocks.append(through_orthologs(links[:, : species.measured], factors))
    joint = joint_factors(blocks or [np.zeros((source.rankable, 1), np.float32)])
    # Centring gives genes without evidence one and the same row, which must link nothing.
    joint[~source.has_evidence] = 0
    return joint
