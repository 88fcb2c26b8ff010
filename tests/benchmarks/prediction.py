"""The precision that `predict` states, beside the precision that it has on withheld genes.

    python -m tests.benchmarks.prediction CORPUS [--species NAME]... [--method NAME] [--top N]

Each fifth of the annotated genes is set aside in turn, and the method is trained and calibrated
without it. A gene's terms are right or wrong together, so a group of a few hundred is noisy.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, eye_array

from genekin.annotation.go.annotations import Annotations
from genekin.annotation.prediction.heldout import fifths
from genekin.annotation.prediction.predictor import METHODS, Predictor
from genekin.base.arrays import SparseRows
from genekin.bundled.locate import locate_corpus

VOTERS = {"1": (1, 1), "2": (2, 2), "3-5": (3, 5), "more": (6, np.inf)}
STATED = {"under 10%": (0, 0.1), "10-25%": (0.1, 0.25), "25-50%": (0.25, 0.5), "more": (0.5, 1)}
# Of each fifth.
GENES = 1500


def with_terms(annotations, genes, held):
    """The annotations, where these genes have only `held`, which never vote."""
    full = annotations.terms_of.csr(held.shape[1]).astype(np.int8)
    full.data += 1
    others = ~np.isin(np.arange(full.shape[0]), genes)[:, None]
    placed = eye_array(full.shape[0], dtype=np.int8, format="csc")[:, genes] @ held
    mixed = csr_array(full * others + placed).sorted_indices()
    mixed.eliminate_zeros()
    mixed.data = mixed.data > 1
    return replace(annotations, terms_of=SparseRows.of(mixed))


def outcomes(corpus, species, method, top):
    """By what is withheld: each prediction's voters, stated precision, and whether it is right."""
    whole = Predictor(corpus, species, Annotations.read(corpus, species))
    folds = [
        outcomes_of(corpus, whole, method, genes[:GENES], top) for genes in fifths(whole.annotated)
    ]
    return {name: np.concatenate([fold[name] for fold in folds]) for name in folds[0]}


def outcomes_of(corpus, whole, method, genes, top):
    species, random = whole.species, np.random.default_rng(1)
    truth = sum(labels.of(genes) for labels in whole.labels.values())
    some = sum(labels.thinned(genes, random) for labels in whole.labels.values())
    right = {(genes[row], term) for row, term in zip(*truth.nonzero(), strict=True)}
    unseen, partly_seen, seen = (
        Predictor(corpus, species, with_terms(whole.annotations, genes, held))
        for held in (csr_array(truth.shape, dtype=bool), some, truth)
    )
    calibrations = unseen.calibrate(method)

    def predict(predictor, new_only):
        predictor.calibrations = lambda method: calibrations
        found = predictor.predict(method, list(calibrations), genes, top, new_only=new_only)
        return np.array([(p.voters, p.precision, (p.gene, p.term) in right) for p in found])

    return {
        "all annotations withheld": predict(unseen, True),
        "a random share withheld, new terms": predict(partly_seen, True),
        "none withheld, every new term counted wrong": predict(seen, False),
    }


def grouped(found, column, groups):
    """By group: how many predictions, their mean stated precision, and their real one."""
    rows = {
        name: found[(found[:, column] >= low) & (found[:, column] <= high)]
        for name, (low, high) in groups.items()
    }
    return {name: (len(own), *own[:, 1:].mean(axis=0)) for name, own in rows.items() if len(own)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--species", action="append")
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    parser.add_argument("--top", type=int, default=10, help="terms for each gene")
    arguments = parser.parse_args()
    corpus = locate_corpus(arguments.corpus)
    for name in arguments.species or ("human", "yeast"):
        tested = outcomes(corpus, corpus.species[name], arguments.method, arguments.top)
        for withheld, found in tested.items():
            print(f"{name}, {withheld}: stated / real precision (predictions)")
            for by, column, groups in (("voters", 0, VOTERS), ("stated", 1, STATED)):
                cells = (
                    f"{group}: {stated:.1%} / {real:.1%} ({count:,})"
                    for group, (count, stated, real) in grouped(found, column, groups).items()
                )
                print(f"  by {by}  " + "   ".join(cells))


if __name__ == "__main__":
    main()
