"""Two corpora, compared set by set: did the added data help?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, NamedTuple

from genekin.base.errors import InputError
from genekin.base.wording import counted
from genekin.client.frames import Tabular
from genekin.client.layout import Block, Text, as_html
from genekin.client.results.evaluation import EvaluateResult
from genekin.formats.table_files import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SETS_SHOWN = 8
# Chance levels that differ by more than this factor make precision hard to compare.
_LIKE_CHANCE = 1.1


class SetDifference(NamedTuple):
    set: str
    # Cross-validated average precision of the combined list, in this corpus and in the other.
    precision: float
    other_precision: float
    difference: float
    chance: float
    other_chance: float


class Comparison(Tabular):
    """The mean difference in average precision over the sets that both corpora can test.

    `interval` is the 95% confidence interval of a paired t-test; None for a single set.
    """

    def __init__(self, this: EvaluateResult, other: EvaluateResult) -> None:
        self.this, self.other = this, other
        self.sets = sorted(_differences(this, other), key=lambda row: -row.difference)
        if not self.sets:
            raise InputError(
                "No set can be cross-validated in both corpora. Check that both know the "
                f"{this.species} genes by these names."
            )
        self.precision = fmean(row.precision for row in self.sets)
        self.other_precision = fmean(row.other_precision for row in self.sets)
        self.difference = self.precision - self.other_precision
        self.interval = _paired_interval([row.difference for row in self.sets])

    @property
    def verdict(self) -> str:
        finding, spread = "No clear difference", ""
        if self.interval:
            low, high = self.interval
            spread = f" (95% interval {low:+.4f} to {high:+.4f})"
            if low > 0 or high < 0:
                finding = "This corpus does " + ("better" if low > 0 else "worse")
        return (
            f"{finding}: average precision is {self.precision:.4f} against the other's "
            f"{self.other_precision:.4f}, a difference of {self.difference:+.4f}{spread}, "
            f"over {counted(len(self.sets), 'set')}."
        )

    @property
    def notes(self) -> list[str]:
        notes = []
        if lost := len(self.this.results) - len(self.sets):
            notes.append(f"Left out, since not both corpora can test them: {counted(lost, 'set')}.")
        chance = fmean(row.chance for row in self.sets)
        other_chance = fmean(row.other_chance for row in self.sets)
        if max(chance, other_chance) > _LIKE_CHANCE * min(chance, other_chance):
            notes.append(
                f"Chance precision is {chance:.4f} here and {other_chance:.4f} in the other: the "
                "corpus that ranks more genes has the harder task."
            )
        return notes

    def table(self) -> Table:
        """A row for each set, largest gain first."""
        return Table(SetDifference._fields, self.sets)

    def to_dict(self) -> dict[str, Any]:
        figures = ("precision", "other_precision", "difference", "interval", "verdict", "notes")
        return {
            "corpus": self.this.corpus.to_dict(),
            "other_corpus": self.other.corpus.to_dict(),
            **{name: getattr(self.this, name) for name in ("method", "species", "evidence")},
            **{name: getattr(self, name) for name in figures},
            "sets": [row._asdict() for row in self.sets],
        }

    def plot(self) -> Figure:
        """Each set's precision in one corpus against the other."""
        from genekin.client.plots import plot_pairs

        pairs = [(row.other_precision, row.precision) for row in self.sets]
        return plot_pairs(pairs, self.verdict)

    def blocks(self) -> Iterator[Block]:
        yield Text(self.verdict, "bold")
        yield from map(Text, self.notes)
        gains = [row for row in self.sets if row.difference > 0]
        losses = [row for row in reversed(self.sets) if row.difference < 0]
        for title, rows in (("Better", gains), ("Worse", losses)):
            if rows:
                yield Text(f"{title} for {counted(len(rows), 'set')}, most of all:", "heading")
                shown = [(row.set, *(f"{x:.3f}" for x in row[1:4])) for row in rows[:_SETS_SHOWN]]
                yield Table(["set", "this corpus", "the other", "difference"], shown)

    def __repr__(self) -> str:
        return f"<Comparison: {self.verdict}>"

    def _repr_html_(self) -> str:
        return as_html(self.blocks())


def on_shared_genes(
    sets: list[tuple[str, list[str]]], this: EvaluateResult, other: EvaluateResult
) -> dict[int, tuple[str, list[str]]]:
    """By place, the sets that the corpora read differently, cut to the genes that both can use."""
    changed = {}
    for place, ((name, genes), *results) in enumerate(
        zip(sets, this.results, other.results, strict=True)
    ):
        here, there = (
            {gene.input for gene in result.unused if gene.reason != "duplicate"}
            for result in results
        )
        if here != there and not any(result.skipped for result in results):
            changed[place] = name, [gene for gene in genes if gene not in here | there]
    return changed


def _differences(this: EvaluateResult, other: EvaluateResult) -> Iterator[SetDifference]:
    for here, there in zip(this.results, other.results, strict=True):
        one, two = here.confidence.average_precision, there.confidence.average_precision
        if one is not None and two is not None:
            chances = (each.confidence.chance_precision or 0.0 for each in (here, there))
            yield SetDifference(here.set, one, two, one - two, *chances)


def _paired_interval(differences: list[float]) -> tuple[float, float] | None:
    from scipy.special import stdtrit

    if (count := len(differences)) < 2:
        return None
    margin = float(stdtrit(count - 1, 0.975)) * stdev(differences) / math.sqrt(count)
    return fmean(differences) - margin, fmean(differences) + margin
