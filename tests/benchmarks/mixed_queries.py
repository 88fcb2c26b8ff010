"""Splitting on mixtures of yeast complexes, and refinement on withheld pathway members.

    python -m tests.benchmarks.mixed_queries CORPUS COMPLEXES.tab ANSWERS.jsonl

COMPLEXES.tab has the columns ORF and Complex. Each line of ANSWERS.jsonl has a human `query`,
its `withheld` genes, and the `skipped` ones, which count neither way.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
import polars as pl

from genekin.client import connect

TRIALS = 100


def splitting(kin, path):
    table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)
    complexes = dict(table.group_by("Complex").agg("ORF").sort("Complex").iter_rows())
    genome = [hit.gene_id for hit in kin.search(["ACT1"], species="yeast", top="all").hits]
    ribosome, proteasome = (
        [
            gene
            for name, genes in complexes.items()
            if any(w in name for w in words)
            for gene in genes
        ]
        for words in (["cytoplasmic ribosomal"], ["20S proteasome", "19/22S"])
    )
    rng = random.Random(0)

    def split(genes):
        return kin.search(genes, species="yeast", split=True, top=1)

    right = []
    for _ in range(TRIALS):
        parts = rng.sample(ribosome, 20), rng.sample(proteasome, 20)
        strays = rng.sample(sorted(set(genome) - {*ribosome, *proteasome}), 10)
        result = split([*parts[0], *parts[1], *strays])
        groups = [set(group.genes) for group in result.groups]
        found = all(any(len(group & set(part)) >= 18 for group in groups) for part in parts)
        aside = len(strays) - len(set(strays) & set().union(*groups))
        right.append((found and len(groups) == 2, aside >= 7, aside, result.looks_mixed))
    two, enough, aside, flagged = np.mean(right, axis=0)
    print(
        f"20 ribosomal, 20 proteasome and 10 random genes: those two groups in {two:.0%}, "
        f"7 or more set aside in {enough:.0%} (mean {aside:.1f}), flagged as mixed in {flagged:.0%}"
    )
    large = [genes for genes in complexes.values() if len(genes) >= 10]
    alone = [split(genes) for genes in large]
    print(
        f"{len(large)} complexes of 10 or more: one group in "
        f"{np.mean([len(r.groups) == 1 for r in alone]):.0%}, flagged as mixed in "
        f"{np.mean([r.looks_mixed for r in alone]):.0%}, genes set aside "
        f"{np.mean([len(r.outliers) / len(r.query.used) for r in alone]):.0%}"
    )


def average_precision(hits, answer):
    skipped, withheld = set(answer["skipped"]), set(answer["withheld"])
    ranking = [hit.gene_id for hit in hits if hit.gene_id not in skipped][:1000]
    places = [place for place, gene in enumerate(ranking, 1) if gene in withheld]
    return sum(found / place for found, place in enumerate(places, 1)) / len(withheld)


def refinement(kin, path):
    answers = [json.loads(line) for line in path.read_text().splitlines()][::2]
    plain, refined = np.array(
        [
            [average_precision(kin.search(a["query"], top=1300, refine=r).hits, a) for a in answers]
            for r in (False, True)
        ]
    )
    error = (refined - plain).std() / len(plain) ** 0.5
    print(
        f"refinement on {len(answers)} queries: average precision {plain.mean():.4f} to "
        f"{refined.mean():.4f} (standard error of the change {error:.4f})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("complexes", type=Path)
    parser.add_argument("answers", type=Path)
    args = parser.parse_args()
    with connect(args.corpus) as kin:
        splitting(kin, args.complexes)
        refinement(kin, args.answers)


if __name__ == "__main__":
    main()
