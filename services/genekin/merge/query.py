"""One query through the whole tree: each list's scores, and how well they recover the query."""

from dataclasses import dataclass, replace

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.errors import Advice, InputError
from genekin.base.memo import cached_property
from genekin.base.methods import ALL, DATA, EXPRESSION, LEAST_GENES
from genekin.base.wording import examples
from genekin.corpus.tree import COMBINED
from genekin.merge.cross_validation import Validation
from genekin.merge.folds import QueryGenes
from genekin.merge.methods import Fits
from genekin.merge.order_statistics import merge_with_ranking
from genekin.merge.scoring import Scorer
from genekin.merge.tree import NodeList


class TooFewGenesError(InputError):
    """No species has enough of the query's genes for the method."""


@dataclass(frozen=True)
class Search:
    """A query, and the species' scores for it and for each of its folds."""

    scorer: Scorer
    query: QueryGenes
    fits: Fits
    # Other evidence to merge with `combined`: gene rows, best first.
    ranking: Ints | None = None

    @classmethod
    def of(cls, scorer: Scorer, query: QueryGenes, ranking: Ints | None = None) -> "Search":
        return cls(scorer, query, scorer.score(query.rows, query.fits), ranking)

    def __post_init__(self) -> None:
        if not self.fits.species and self.fits.method == "msgr":
            raise _too_few_genes(self.scorer, self.query)

    def scores(self, node: NodeList, sides: tuple[int, ...]) -> Floats:
        """Sides by fits by the node's genes."""
        by_side = [self.fits.scores(node, side) for side in sides]
        if self.ranking is not None and node.name == COMBINED:
            places = node.places[self.ranking]
            # The query may have come from the top of the ranking, so the folds go without it.
            by_side = [scores.copy() for scores in by_side]
            for scores in by_side:
                unreached = scores[0] == 0
                unreached[places[places >= 0]] = False
                scores[0] = merge_with_ranking(scores[:1], places[places >= 0])[0] * ~unreached
        return _stacked(by_side)

    def validate(self, name: str) -> Validation:
        node = self.fits.nodes[name]
        if not len(node.genes):
            back = Advice("node", COMBINED) if name != COMBINED else None
            raise InputError(f"{name} has no list: {why_empty(self.scorer, node)}.", back)
        return Validation(node, self.scores(node, self.query.sides), self.query)

    def p_value(self, validation: Validation) -> float:
        """Some node of the tree looks good by luck, so each allows for them all (Bonferroni)."""
        return min(validation.p_value * (1 if validation.node.name == COMBINED else self._tried), 1)

    @cached_property
    def _tried(self) -> int:
        return sum(len(node.genes) > 0 for node in self.fits.nodes.values())

    @property
    def kinds(self) -> dict[str, tuple[NodeList, Floats]]:
        """Each kind of evidence by itself: its genes, and sides by fits by those."""
        by_side = [self.fits.kinds(side) for side in self.query.sides]
        return {
            name: (node, _stacked([kinds[name][1] for kinds in by_side]))
            for name, (node, _) in by_side[0].items()
        }

    def validate_kinds(self) -> dict[str, Validation]:
        return self.fits.once(
            Validation,
            lambda: {name: Validation(*kind, self.query) for name, kind in self.kinds.items()},
        )

    def with_knowledge(self) -> "Search":
        """The same query on all the evidence."""
        fits, scorer = self.fits, self.scorer.on_all_evidence()
        every_assay = fits.evidence == DATA or fits.source.assays_reaching == [EXPRESSION]
        if fits.method == "network" and every_assay:
            fits = replace(fits, evidence=ALL)
        else:
            fits = scorer.score(fits.rows, np.sign(fits.weights).astype(np.int64))
        return replace(self, scorer=scorer, fits=fits)


def why_empty(scorer: Scorer, node: NodeList) -> str:
    species = scorer.corpus.species.get(node.name)
    if node.name == COMBINED:
        return f"no species measures {LEAST_GENES[scorer.plan.method]} of the genes"
    if species is None:
        return "no gene is ranked under two of its children"
    if not species.expression and (not species.measured or scorer.plan.evidence == EXPRESSION):
        return "no expression data"
    return "too few query genes in the studies searched"


def _stacked(by_side: list[Floats]) -> Floats:
    return np.stack(by_side) if len(by_side) > 1 else by_side[0][None]


def _too_few_genes(scorer: Scorer, query: QueryGenes) -> TooFewGenesError:
    least = LEAST_GENES["msgr"]
    if not scorer.plan.studies:
        return TooFewGenesError(
            f"msgr needs at least {least} query genes that are measured in the same samples. Add "
            "genes, or use the network method, which works from one gene up.",
            Advice("method", "network"),
        )
    names = [name for chosen in scorer.plan.studies for name in chosen.names]
    blocks = (scorer.block(scorer.corpus.species[chosen.species]) for chosen in scorer.plan.studies)
    measured = max((block.targets[query.rows] >= 0 for block in blocks), key=np.count_nonzero)
    species, rows = query.origin
    lacking = examples(species.genes.symbols[row] for row in rows[~measured])
    subject = (
        f"study {names[0]} measures" if len(names) == 1 else f"studies {examples(names)} measure"
    )
    return TooFewGenesError(
        f"The {subject} {measured.sum()} of the {len(rows)} query genes"
        + (f" (not {lacking})" if lacking else "")
        + f", and a search on chosen studies needs {least} that share samples. Choose other "
        "studies, or search them all."
    )
