"""The rows that a table gives: those in view that pass its cut-offs, with their directions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genekin.base import limits
from genekin.base.arrays import Floats, Mask
from genekin.base.errors import Advice, InputError
from genekin.base.wording import counted, examples
from genekin.formats.gene_list.columns import Column, Texts, find_column
from genekin.formats.gene_list.contrasts import USUAL_CUTOFF
from genekin.formats.gene_list.directions import signed_columns, signs_of
from genekin.formats.gene_list.parts import Part, choose_parts
from genekin.formats.gene_list.ranking import rank
from genekin.formats.gene_list.vocabulary import Vocabulary
from genekin.formats.hidden_rows import hidden_note
from genekin.v1.gene_list_pb2 import Cutoffs, GeneList, GeneListRequest

# Programs write a smaller p-value as 0, and a change from nothing as infinite.
_LEAST_P, _LARGEST = 1e-300, 300
_MOST_ROWS = 1_000_000


@dataclass(frozen=True)
class _Rows:
    names: Texts
    shown: Mask
    # NaN where the table has no figure, for this gene or for any.
    padj: Floats
    p: Floats
    log2_fold: Floats
    sign: Floats

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, chosen: NDArray[Any]) -> "_Rows":
        return _Rows(*(column[chosen] for column in vars(self).values()))

    @property
    def tested(self) -> list[str]:
        """DESeq2 gives no adjusted p-value to a gene that is too weakly expressed to be tested."""
        return list(dict.fromkeys(self.names[~np.isnan(self.padj)]))

    @property
    def strength(self) -> Floats:
        """How far each gene lies towards a corner of the volcano plot (Xiao et al. 2014).

        By p-values alone, tiny changes in well-measured genes would crowd out large ones.
        """
        p = np.where(np.isnan(self.p), self.padj, self.p)
        figures = np.minimum([-np.log10(np.maximum(p, _LEAST_P)), np.abs(self.log2_fold)], _LARGEST)
        return np.where(np.isnan(figures).all(axis=0), 0, np.nanprod(figures, axis=0))


def read_columns(columns: list[Column], request: GeneListRequest, names: Vocabulary) -> GeneList:
    found = GeneList()
    if not (parts := choose_parts(columns, request, names, found)):
        return found
    if request.role == "ranking":
        _rank(parts, request, found)
        return found
    limits.check_limit(sum(len(part.shown) for part in parts), _MOST_ROWS, "rows to read together")
    each = [_figures(part, _signs(part, parts, request, found)) for part in parts]
    every = _Rows(*map(np.concatenate, zip(*each, strict=True)))
    rows = every[every.names != ""]
    # Lists side by side are of unequal length.
    if (nameless := len(every) - len(rows)) and len(parts) == 1:
        found.notes.append(f"Left out {counted(nameless, 'row')} with no name there.")
    if request.role == "background":
        _take_tested(rows, parts, found)
        return found
    taken = _visible(rows, found)
    if any(part.contrast.tested for part in parts) or has_cutoff(request):
        taken = _cut(taken, parts, request, names, found)
        _offer_background(rows, parts, found)
    _give_directions(taken, parts, request, found)
    return found


def _signs(part: Part, parts: list[Part], request: GeneListRequest, found: GeneList) -> Floats:
    if request.signed:
        return signs_of(find_column(part.beside, request.signed), part.contrast, strict=True)
    # Among several lists, nothing says which of them another column is about.
    offered = signed_columns(part.beside if len(parts) == 1 else [], part.contrast)
    found.signed_columns.extend(c.label for c in offered if c.label not in found.signed_columns)
    return signs_of(offered[0], part.contrast) if offered else np.zeros(len(part.shown))


def _figures(part: Part, signs: Floats) -> list[NDArray[Any]]:
    """The columns of `_Rows`, for one part."""
    contrast, absent = part.contrast, np.full(len(signs), np.nan)
    p_values = contrast.p_values(contrast.p) if contrast.p else None
    figures = contrast.adjusted, p_values, contrast.log2_folds
    return [part.names, part.shown, *(absent if each is None else each for each in figures), signs]


def _visible(rows: _Rows, found: GeneList) -> _Rows:
    found.notes.extend(hidden_note(int(np.sum(~rows.shown))))
    return rows[rows.shown]


def _rank(parts: list[Part], request: GeneListRequest, found: GeneList) -> None:
    if len(parts) > 1:
        option = "contrast" if found.contrasts else "column"
        raise InputError(f"A ranking comes from one {option}, not from all.", Advice(option))
    (part,) = parts
    found.notes.extend(hidden_note(int(np.sum(~part.shown))))
    scores = [column for column in part.beside if column not in part.genes]
    rank(np.where(part.shown, part.names, ""), scores, part.contrast, request.rank_by, found)


def _take_tested(rows: _Rows, parts: list[Part], found: GeneList) -> None:
    if all(part.contrast.tested for part in parts):
        found.genes.extend(rows.tested)
        found.notes.append(f"Took all {counted(len(found.genes), 'gene')} that the table tested.")
    else:
        found.genes.extend(_visible(rows, found).names)
    del found.signed_columns[:]


def _offer_background(rows: _Rows, parts: list[Part], found: GeneList) -> None:
    tested = rows.tested
    if all(part.contrast.is_whole for part in parts) and found.cutoffs.passed < len(tested):
        found.background.extend(tested)


def has_cutoff(request: GeneListRequest) -> bool:
    return request.HasField("max_padj") or request.HasField("min_fold")


def _cutoffs(parts: list[Part], request: GeneListRequest) -> Cutoffs:
    cutoffs = Cutoffs()
    contrasts = [part.contrast for part in parts]
    first = contrasts[0]
    if column := first.padj or first.p:
        cutoffs.padj_column, cutoffs.adjusted_here = column.label, not first.padj
        cutoffs.max_padj = request.max_padj or USUAL_CUTOFF
    tested = [contrast.tested for contrast in contrasts]
    if (request.max_padj or any(tested)) and not all(tested):
        raise _lacks("p-values", "padj, FDR or adj.P.Val", parts)
    if first.fold and first.log2_folds is not None:
        cutoffs.fold_column = first.fold.label
    if request.HasField("min_fold"):
        if any(found.log2_folds is None for found in contrasts):
            raise _lacks("log fold changes", "log2FoldChange or logFC", parts)
        cutoffs.min_fold = request.min_fold
    return cutoffs


def _lacks(figures: str, titles: str, parts: list[Part]) -> InputError:
    has = examples((column.label for column in parts[0].beside if column.title), 12)
    return InputError(
        f"There is a cut-off for {figures}, but the list has no one column of them, with a title "
        f"such as {titles}." + (f" Its columns are: {has}." if has else "")
    )


def _cut(
    rows: _Rows,
    parts: list[Part],
    request: GeneListRequest,
    vocabulary: Vocabulary,
    found: GeneList,
) -> _Rows:
    """The rows that pass, one for each gene, in the table's order unless they are too many."""
    found.cutoffs.CopyFrom(_cutoffs(parts, request))
    cutoffs, passing, rules = found.cutoffs, rows, []
    if 0 < cutoffs.max_padj < 1:
        passing = passing[passing.padj < cutoffs.max_padj]
        adjusted = ", adjusted by Benjamini and Hochberg's rule," * cutoffs.adjusted_here
        rules.append(f"{cutoffs.padj_column}{adjusted} below {cutoffs.max_padj:g}")
    if cutoffs.min_fold:
        least = math.log2(cutoffs.min_fold) - 1e-9
        passing = passing[np.abs(passing.log2_fold) >= least]
        rules.append(f"a change of {cutoffs.min_fold:g}-fold or more")
    strongest: dict[str, int] = {}
    for row in np.argsort(-passing.strength, kind="stable").tolist():
        strongest.setdefault(passing.names[row], row)
    cutoffs.tested = len(rows.tested) if 0 < cutoffs.max_padj < 1 else len(set(rows.names))
    cutoffs.passed = len(strongest)
    rule = " and ".join(rules)
    if rows and not strongest:
        raise _none_passes(rows, cutoffs, rule)
    most = limits.QUERY_GENES if request.role == "query" else len(strongest)
    taken = np.array(list(strongest.values())[:most], int)
    taken = taken[_one_way_each(passing[taken], vocabulary)]
    cutoffs.taken = len(taken)
    some = f"{cutoffs.passed:,} of {counted(cutoffs.tested, 'gene')}"
    if rule:
        found.notes.append(f"{some} {'has' if cutoffs.passed == 1 else 'have'} {rule}.")
    if cutoffs.passed > most:
        used = {"p-value": cutoffs.padj_column, "fold change": cutoffs.fold_column}
        by = " and ".join(figure for figure, column in used.items() if column)
        found.notes.append(f"Took the {most:,} strongest by {by}; a query holds no more.")
        return passing[taken]
    return passing[np.sort(taken)]


def _none_passes(rows: _Rows, cutoffs: Cutoffs, rule: str) -> InputError:
    cause = f"None of the {counted(cutoffs.tested, 'gene')} has {rule}."
    least = np.fmin.reduce(rows.padj)
    if cutoffs.min_fold and not least >= cutoffs.max_padj:
        return InputError(cause, Advice("min_fold"))
    hint = "" if math.isnan(least) else f" The smallest is {least:.2g}."
    return InputError(cause + hint, Advice("max_padj"))


def _one_way_each(rows: _Rows, vocabulary: Vocabulary) -> Mask:
    """Two names of one gene may go opposite ways. The earlier row, which is stronger, stands."""
    if len(set(rows.sign)) < 2:
        return np.ones(len(rows), bool)
    first: dict[int, float] = {}
    named = zip(rows.sign.tolist(), vocabulary.each(rows.names.tolist()), strict=True)
    agree = [all(first.setdefault(g, sign) == sign for g in tally.genes) for sign, tally in named]
    return np.array(agree)


def _give_directions(
    rows: _Rows, parts: list[Part], request: GeneListRequest, found: GeneList
) -> None:
    up, down, unsigned = (list(rows.names[rows.sign == sign]) for sign in (1, -1, 0))
    if not request.signed:
        found.genes.extend(rows.names)
        if up and down:
            found.falling.extend(down)
        else:
            del found.signed_columns[:]
        return
    label = find_column(parts[0].beside, request.signed).label
    if not up and not down:
        raise InputError(
            f"Column {label} gives no direction. "
            "Choose one with log fold changes, or with the words up and down."
        )
    found.genes.extend(up)
    found.down.extend(down)
    note = f"By {label}, {len(up):,} go up and {len(down):,} go down."
    found.notes.append(
        f"{note} Left out, with no sign: {examples(unsigned)}." if unsigned else note
    )
