"""Withholds genes' annotations, to calibrate a method and to measure it."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from genekin.annotation.prediction.heldout import Accuracy, Guesses, calibrate, fifths, withhold
from genekin.annotation.prediction.labels import Labels
from genekin.annotation.prediction.neighbours import Method, Neighbours, best_columns
from genekin.base.arrays import Floats, Ints

SPLITS = 3
BLOCK = 512
# Terms kept for each gene: far more than any useful cutoff lets through.
_DEPTH = 300
_CALIBRATION_DEPTH = 30


def blocks(genes: Ints) -> Iterator[Ints]:
    return (genes[start : start + BLOCK] for start in range(0, len(genes), BLOCK))


def evaluate(
    method: Method, labels: Labels, genes: Ints, weights: Floats | None = None
) -> dict[str, Accuracy]:
    """Mean accuracy on fifths of `genes`, by kind of cutoff. Each split is trained afresh."""
    splits = [_evaluate(method, labels, part, weights) for part in islice(fifths(genes), SPLITS)]
    return {
        cutoff: Accuracy(*np.mean([split[cutoff] for split in splits], axis=0).tolist())
        for cutoff in splits[0]
    }


def _evaluate(
    method: Method, labels: Labels, withheld: Ints, weights: Floats | None
) -> dict[str, Accuracy]:
    training = withhold(labels.matrix, withheld)
    scorer, frequency = method.train(training, weights), training.sum(axis=0).astype(np.float32)
    by_method, by_frequency = [], []
    for genes in blocks(withheld):
        scores, _ = scorer(method.neighbours(genes))
        distances = labels.distances(genes)
        by_method.append(_guesses(scores, distances))
        by_frequency.append(_guesses(frequency[None], distances))
    guesses, baseline = (
        Guesses(*map(np.concatenate, zip(*parts, strict=True)))
        for parts in (by_method, by_frequency)
    )
    own = {"paper": guesses.accuracy(method.cutoff)} if method.cutoff else {}
    return {"best": guesses.best(), **own, "frequency": baseline.best()}


def _guesses(scores: Floats, distances: Floats) -> Guesses:
    """One row of scores stands for every gene."""
    best = best_columns(scores, _DEPTH)
    scores, kept = (np.take_along_axis(part, best, 1) for part in (scores, distances))
    return Guesses(
        np.broadcast_to(scores, kept.shape), kept, np.count_nonzero(distances == 0, axis=1)
    )


def precision_curve(
    method: Method, labels: Labels, withheld: Ints, neighbours: Neighbours, weights: Floats | None
) -> Floats | None:
    """Precision by score for the terms that `predict` would list; None if it would list none."""
    tested = np.isin(withheld, labels.genes)
    scorer = method.train(withhold(labels.matrix, withheld), weights)
    scores, _ = scorer(Neighbours(neighbours.rows[tested], neighbours.similarity[tested]))
    scores = labels.most_specific(scores)
    best = best_columns(scores, _CALIBRATION_DEPTH)
    scores = np.take_along_axis(scores, best, 1)
    right = np.take_along_axis(labels.matrix[withheld[tested]].toarray(), best, 1)
    made = scores > method.cutoff
    return calibrate(scores[made], right[made]) if made.any() else None
