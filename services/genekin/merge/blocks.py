"""A block of evidence: the genes of one species that some data measures, seen from the source."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Ints, places_of, union_of_rows
from genekin.base.memo import kept_with_first
from genekin.base.methods import EXPRESSION
from genekin.corpus.corpus import Corpus, Species


@dataclass(frozen=True, eq=False)
class Block:
    species: Species
    # The species' own genes, ascending. Scores have one column for each.
    rows: Ints
    # For each rankable gene of the source, the place in `rows` of its best target, or -1.
    targets: Ints
    # Its place among the blocks of a plan, and that of its genes among theirs, from 1.
    number: int
    lines: slice


class Searched(NamedTuple):
    """What a search uses of one species."""

    whole: Block
    assays: dict[str, Block]
    # Empty for all of them.
    studies: tuple[str, ...]
    # For each rankable gene of the source, the row of its best target in `whole`, or -1.
    translations: Ints


@kept_with_first(64)
def searched_in(
    corpus: Corpus,
    source: Species,
    expression_only: bool,
    chosen: tuple[tuple[str, tuple[str, ...]], ...],
    shuffle: float,
) -> dict[str, Searched]:
    """By species. `chosen` has the studies to use in each, or nothing for all of them."""
    searched: dict[str, Searched] = {}
    blocks: list[Block] = []

    def block(species: Species, targets: Ints, rows: Ints) -> Block:
        start = blocks[-1].lines.stop if blocks else 1
        lines = slice(start, start + len(rows))
        places = places_of(rows, species.measured)[targets]
        blocks.append(Block(species, rows, places, len(blocks), lines))
        return blocks[-1]

    for species in corpus.expressed:
        studies = dict(chosen).get(species.name, ())
        assays = [a for a in species.assays.values() if not expression_only or a.name == EXPRESSION]
        if assays and (studies or not chosen):
            targets = source.best_targets(species.name, shuffle)
            parts = {a.name: block(species, targets, a.rows_in(studies)) for a in assays}
            if len(parts) > 1:
                block(species, targets, union_of_rows([part.rows for part in parts.values()]))
            translations = np.where(blocks[-1].targets >= 0, targets, -1).astype(np.int32)
            searched[species.name] = Searched(blocks[-1], parts, studies, translations)
    return searched
