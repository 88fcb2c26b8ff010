"""How coherently a query moves in each study and in each sample."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.corpus.studies import MISSING, Study

# Enough for the mean and spread of a study's correlations, from 8,128 pairs.
REFERENCE_GENES = 128
# A sample needs this many query genes, or as many as any sample has.
FEWEST_GENES = 5
# While other studies have samples left, none takes more than this share of those shown.
STUDY_SHARE = 0.25


class Chance(NamedTuple):
    """What arbitrary genes do in one study."""

    mean_r: float
    spread_r: float
    variance: float


class Movement(NamedTuple):
    """What the query does in one study."""

    genes: int
    # NaN with fewer than two genes.
    coherence: float
    chance_coherence: float
    score: float
    # By sample.
    counts: Floats
    means: Floats
    sample_scores: Floats


def places_in(study: Study, rows: Ints) -> Ints:
    """Each gene's place among those that the study measures, or -1."""
    measured = study.rows
    places = np.searchsorted(measured, rows).clip(max=len(measured) - 1)
    return np.where(measured[places] == rows, places, -1)


def chance_in(study: Study) -> Chance:
    count = min(REFERENCE_GENES, study.info.genes)
    values = study.centred(np.random.default_rng(0).choice(study.info.genes, count, replace=False))
    measured = ~np.isnan(values)
    means = np.nansum(values, axis=1, keepdims=True) / measured.sum(axis=1, keepdims=True)
    centred = np.where(measured, values - means, 0)
    units = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    r = (units @ units.T)[~np.eye(count, dtype=bool)] if count > 1 else np.zeros(1)
    # Unrelated genes would spread this much; a study of a few genes may happen not to.
    spread = max(float(r.std()), study.info.samples**-0.5)
    return Chance(float(r.mean()), spread, float((centred**2).sum() / measured.sum()))


def movement_in(study: Study, chance: Chance, rows: Ints, signs: Floats) -> Movement:
    """`signs` are 1, or -1 for genes that should move against the others."""
    places = places_in(study, rows)
    places, signs = places[places >= 0], signs[places >= 0]
    bases = np.zeros(len(places), np.float32) if study.one_channel else study.medians[places]
    sums = np.zeros((4, study.info.samples))
    _add_genes(study.codes, places, study.steps[places] * signs, bases * signs, sums)
    units, counts, totals, squares = sums

    genes = len(places)
    pairs = genes * (genes - 1) or np.nan
    coherence = (float(units @ units) - genes) / pairs
    expected = chance.mean_r * (float(signs.sum()) ** 2 - genes) / pairs
    means = totals / np.fmax(counts, 1)
    variances = np.fmax(squares / np.fmax(counts, 1) - means**2, 0)
    # The study's usual variance keeps tiny, uniform changes from scoring high.
    scores = np.sqrt(counts) * means / np.sqrt(variances + chance.variance)
    score = (coherence - expected) / chance.spread_r
    return Movement(genes, coherence, expected, score, counts, means, scores)


def best_studies(movements: Sequence[Movement]) -> list[int]:
    """The studies that measure the query, by score; those with none by their best sample."""
    keys = {
        place: (np.nan_to_num(moved.score, nan=-np.inf), np.abs(moved.sample_scores).max())
        for place, moved in enumerate(movements)
        if moved.genes
    }
    return sorted(keys, key=keys.__getitem__, reverse=True)


def best_samples(movements: Sequence[Movement], count: int) -> list[tuple[int, int]]:
    """Study and sample of those where the query moves most, either way, best first."""
    needed = min(FEWEST_GENES, max(1, *(moved.counts.max() for moved in movements)))
    found = []
    for study, moved in enumerate(movements):
        strength = np.where(moved.counts >= needed, np.abs(moved.sample_scores), -1)
        order = np.argsort(-strength, kind="stable")[: min(count, np.sum(strength >= 0))]
        found.append((np.full(len(order), study), order, strength[order], np.arange(len(order))))
    studies, samples, strength, turn = map(np.concatenate, zip(*found, strict=True))
    chosen = np.lexsort((-strength, turn >= count * STUDY_SHARE))[:count]
    chosen = chosen[np.argsort(-strength[chosen], kind="stable")]
    return list(zip(studies[chosen].tolist(), samples[chosen].tolist(), strict=True))


@kernel
def _add_genes(codes: Ints, places: Ints, steps: Floats, bases: Floats, sums: Floats) -> None:
    """By sample, add the genes as centred unit vectors, their count, values and squares."""
    for gene in range(len(places)):
        row = codes[places[gene]]
        n = total = squares = 0
        for sample in range(len(row)):
            code = row[sample] * (row[sample] != MISSING)
            n, total, squares = n + (row[sample] != MISSING), total + code, squares + code * code
        mean, step, base = total / n, steps[gene], bases[gene]
        scale = np.sign(step) / np.sqrt(squares - total * mean)
        for sample in range(len(row)):
            seen = np.float64(row[sample] != MISSING)
            value = seen * (base + step * row[sample])
            sums[0, sample] += seen * scale * (row[sample] - mean)
            sums[1, sample] += seen
            sums[2, sample] += value
            sums[3, sample] += value * value
