"""The comparisons in a table of statistics, as DESeq2, edgeR, limma, Seurat and scanpy write it.

A table may hold several: side by side, with each one's name in its titles, or one below the other,
with a column that names the cluster.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.memo import cached_property
from genekin.formats.gene_list.columns import SIGNS, Column, Texts
from genekin.formats.layout import column_key, title_words

_P = r"p ?(val(ue)?s?)?"
# By the words of a title. What is left of the title names the comparison.
_STATISTICS = {
    kind: re.compile(rf"\b({pattern})\b")
    for kind, pattern in {
        "padj": rf"{_P} ?(adj(ust(ed)?)?|fdr|bh|bonferroni|corrected)"
        rf"|(adj(ust(ed)?)?|fdr( adjusted| corrected)?|bh|corrected) ?{_P}"
        r"|(fdr )?q ?val(ue)?s?|fdr( step up)?|^q$",
        "p": r"p ?val(ue)?s?|^p$",
        "fold": r"(avg ?|mean ?|summary )?((log ?(2|10)?|ln) ?(fc|fold ?changes?|ratio)|l2?fc"
        r"|fold ?changes?|fc)|^avg diff$|^coef",
    }.items()
}
_MINUS_LOG = re.compile(r"\b(neg|minus|m)? ?log ?(10)? ?(?=[pq]\b|[pq] ?val|p? ?adj|fdr)")
# Standard errors, and the like, of a statistic.
_ABOUT_A_STATISTIC = re.compile(r"\b(se|stderr|sd|abs|rank|cutoff|threshold)\b")
_GROUP_TITLE = re.compile(
    r"(seurat|cell)?(clusters?|group|contrast|comparison|celltype|ident)(id)?"
)
_NOT_GROUPS = {*SIGNS, "ns", "no", "yes", "true", "false", "stable", "nochange", "unchanged"}
_NOT_GROUPS |= {"significant", "notsignificant", "notsig", "nosig", "sig", "none", "not"}
_MOST_GROUPS = 500
# In a whole table at least this share of the genes is not significant.
_UNCHANGED = 0.1
USUAL_CUTOFF = 0.05


@dataclass(frozen=True, eq=False)
class Contrast:
    name: str
    padj: Column | None = None
    p: Column | None = None
    fold: Column | None = None
    # Places in the columns.
    rows: Ints | slice = field(default_factory=lambda: slice(None))

    @property
    def tested(self) -> bool:
        return bool(self.padj or self.p)

    def cells(self, column: Column) -> Texts:
        return column.cells[self.rows]

    def numbers(self, column: Column) -> Floats:
        return column.numbers[self.rows]

    def p_values(self, column: Column) -> Floats:
        numbers = self.numbers(column)
        return 10 ** -np.abs(numbers) if _is_minus_log(column) else numbers

    @cached_property
    def adjusted(self) -> Floats | None:
        """Adjusted p-values, which are made here if the table has plain ones only."""
        if self.padj:
            return self.p_values(self.padj)
        if not self.p:
            return None
        from genekin.base.statistics import benjamini_hochberg  # brings numba with it

        values = self.p_values(self.p).copy()
        values[~np.isnan(values)] = benjamini_hochberg(values[~np.isnan(values)])
        return values

    @cached_property
    def is_whole(self) -> bool:
        """Whether the genes that did not change are listed too."""
        column = self.p or self.padj
        values = self.p_values(column) if column else np.empty(0)
        return bool(np.sum(values > USUAL_CUTOFF) > _UNCHANGED * np.sum(~np.isnan(values)))

    @cached_property
    @np.errstate(divide="ignore", over="ignore")
    def log2_folds(self) -> Floats | None:
        """None if there are none, or if it is unclear whether they are ratios or logarithms."""
        if not self.fold:
            return None
        values, title = self.numbers(self.fold), column_key(self.fold.title)
        # Before version 4, Seurat took natural logarithms, and called them avg_logFC.
        if re.search("avglogfc|avgdiff|lnf", title):
            return values / math.log(2)
        if re.search("log|l2?fc|coef", title):
            return values * math.log2(10) if "log10" in title else values
        sizes = np.abs(values)
        if not np.any((sizes > 0) & (sizes < 1)):
            # A halving is -2, as Partek and CLC write it.
            return np.where(values == 0, 0, np.copysign(np.log2(sizes), values))
        if np.any(values < 0):
            return values
        return np.log2(values) if self.is_whole else None

    def is_named_in(self, column: Column) -> bool:
        return f" {title_words(self.name)} " in f" {title_words(column.title)} "


def find_contrasts(columns: Sequence[Column], genes: Column, *, by_group: bool) -> list[Contrast]:
    """The comparisons among the columns of one sheet: at least one, though it may have no figures.

    A table without p-values is divided by cluster only if `by_group`.
    """
    contrasts = _side_by_side(columns)
    if (by_group or contrasts[0].tested) and (groups := _groups(columns, genes)):
        contrasts = [
            replace(contrast, name=f"{group}/{contrast.name}".strip("/"), rows=np.array(rows))
            for group, rows in groups.items()
            for contrast in contrasts
        ]
    return contrasts


def is_fold_change(column: Column) -> bool:
    return _statistic(column)[0] == "fold"


def is_p_value(column: Column) -> bool:
    return _statistic(column)[0] in ("p", "padj")


def _is_minus_log(column: Column) -> bool:
    """As for a volcano plot. The log of `mid_log_padj` is a phase of growth."""
    found = _MINUS_LOG.search(title_words(column.title))
    return bool(found and ("10" in found[0] or not _are_probabilities(column)))


def _are_probabilities(column: Column) -> bool:
    return not np.any((column.numbers < 0) | (column.numbers > 1))


def _statistic(column: Column) -> tuple[str, str]:
    """What a column holds, and the rest of its title."""
    words = title_words(column.title)
    if (column.sample and not column.is_numeric) or _ABOUT_A_STATISTIC.search(words):
        return "", ""
    if logged := _is_minus_log(column):
        words = _MINUS_LOG.sub(" ", words).strip()
    for kind, pattern in _STATISTICS.items():
        if pattern.search(words) and (kind == "fold" or logged or _are_probabilities(column)):
            return kind, " ".join(pattern.sub(" ", words, count=1).split())
    return "", ""


def _side_by_side(columns: Sequence[Column]) -> list[Contrast]:
    found: dict[str, dict[str, Column]] = {kind: {} for kind in _STATISTICS}
    titles, seen = Counter(column.title for column in columns), Counter[str]()
    # Where a figure is given in two ways, plain p-values and logged fold changes are the surer.
    for column in sorted(columns, key=lambda c: ("log" in c.title.lower()) != is_fold_change(c)):
        kind, rest = _statistic(column)
        seen[column.title] += 1
        if titles[column.title] > 1:
            # The comparisons' names were in a row above, so they go by number.
            rest = f"{rest} {seen[column.title]}".strip()
        if kind:
            found[kind].setdefault(rest, column)
    names = found["padj"] or found["p"]
    if len(names) > 1:
        return [
            Contrast(
                _as_written(name, column.title),
                found["padj"].get(name),
                found["p"].get(name),
                found["fold"].get(name),
            )
            for name, column in names.items()
        ]
    name = next(iter(names), "")
    only = {
        kind: by_name.get(name) or (next(iter(by_name.values())) if len(by_name) == 1 else None)
        for kind, by_name in found.items()
    }
    return [Contrast("", only["padj"], only["p"], only["fold"])]


def _as_written(words: str, title: str) -> str:
    found = re.search(r"[\W_]+".join(map(re.escape, words.split())), title, re.IGNORECASE)
    return found[0] if found and words else words or title


def _groups(columns: Sequence[Column], genes: Column) -> dict[str, list[int]]:
    """The rows of each cluster, by a column that says so or that explains why genes repeat."""
    named = genes.cells[genes.filled]
    repeats = len(named) > 1.2 * len(set(named))
    titled = [column for column in columns if _GROUP_TITLE.fullmatch(column_key(column.title))]
    for column in titled + [column for column in columns if repeats and not _statistic(column)[0]]:
        values = set(column.cells)
        if not 1 < len(values) <= _MOST_GROUPS or set(map(column_key, values)) <= _NOT_GROUPS:
            continue
        if column in titled or (
            2 * len(values) <= len(named)
            and len(set(named + "\t" + column.cells[genes.filled])) > 0.95 * len(named)
        ):
            groups: dict[str, list[int]] = {}
            for row, cell in enumerate(column.cells):
                groups.setdefault(cell.removesuffix(".0") or "(none)", []).append(row)
            return groups
    return {}
