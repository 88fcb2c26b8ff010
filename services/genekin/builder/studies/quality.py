"""Whether each study agrees with the other studies of its species and assay."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.errors import InputError
from genekin.base.wording import examples
from genekin.corpus.assays import Assay
from genekin.corpus.corpus import Species
from genekin.corpus.studies import Study, paired_correlations

# All pairs of this many genes stand in for the genome's.
_GENES = 500
_LEAST_PAIRS = 1_000
# A study with shuffled genes falls below this, and so may a small or noisy one.
POOR_AGREEMENT = 0.02
DISAGREES = (
    "It does not agree with the other studies. It may be just small or noisy, "
    "but check its species, ids and `values`."
)
_LEAST_SHARED = 0.02


def check_shared_ids(species: Species) -> None:
    """With no gene table, a study with another kind of id would add a second genome."""
    ids = species.genes.ids
    for study in species.studies if len(species.studies) > 1 else ():
        shared = np.count_nonzero(species.studies_measured[study.rows] > 1)
        others = np.setdiff1d(np.arange(species.measured), study.rows)
        if shared < _LEAST_SHARED * min(study.info.genes, len(others)):
            raise InputError(
                f"The study {study.info.name} has ids like "
                f"{examples((ids[row] for row in study.rows), 3)}, but the other studies of "
                f"{species.name} have {examples((ids[row] for row in others), 3)}. For probes, set "
                "the study's `platform`. Otherwise give the species a `genes` table with both."
            )


def measure_agreement(assay: Assay) -> None:
    """Correlate each study's gene-gene correlations with the mean of the other studies'.

    Genes that are lost together need not be expressed together, so each assay stands apart.
    """
    counts = np.bincount(np.concatenate([study.rows for study in assay.studies]))
    common = np.flatnonzero(counts >= max(2, np.median(counts[counts > 0])))
    genes = np.sort(np.random.default_rng(0).permutation(common)[:_GENES])
    total, studies = np.zeros((2, len(genes) * (len(genes) - 1) // 2))
    for study in assay.studies:
        own = _coexpression(study, genes)
        total += np.nan_to_num(own)
        studies += ~np.isnan(own)
    for study in assay.studies:
        own = _coexpression(study, genes)
        both = ~np.isnan(own) & (studies > 1)
        if np.count_nonzero(both) < _LEAST_PAIRS:
            continue
        agreement = paired_correlations(own[both], (total - own)[both] / (studies[both] - 1))
        study.info.agreement = round(float(np.nan_to_num(agreement)), 3)
        if study.info.agreement < POOR_AGREEMENT:
            study.info.notes.append(DISAGREES)


def _coexpression(study: Study, genes: Ints) -> Floats:
    """The correlation of each pair of `genes`; NaN where the study lacks one."""
    _, places, found = np.intersect1d(study.rows, genes, assume_unique=True, return_indices=True)
    values = study.centred(places)
    values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    units = np.full((len(genes), study.info.samples), np.nan, np.float32)
    units[found] = values / np.linalg.norm(values, axis=1, keepdims=True)
    return np.asarray((units @ units.T)[np.tri(len(genes), k=-1, dtype=bool)])
