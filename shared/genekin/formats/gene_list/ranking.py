"""A table's genes in the order of its scores, best first."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from genekin.base.arrays import Floats
from genekin.base.errors import Advice, InputError
from genekin.base.wording import counted, examples
from genekin.formats.gene_list.columns import Column, Texts, find_column
from genekin.formats.gene_list.contrasts import Contrast, is_p_value
from genekin.formats.layout import column_key
from genekin.v1.gene_list_pb2 import GeneList

_RANK_TITLE = re.compile(r"(.*[\W_])?(rank(ing)?|order)", re.IGNORECASE)
_SCORE_TITLE = re.compile(r".*scores?|stat(istic)?|.*metric|weight")
# So many names fall into alphabetical order by chance once in 40,000 times.
_TELLING_LENGTH = 8
_SMALL_TIE = 20


def refuse_alphabetical(names: Sequence[str]) -> None:
    """Programs differ in how they sort capitals and hyphens, so a few steps back are allowed."""
    steps = [one.lower() < other.lower() for one, other in pairwise(names) if one != other]
    if len(steps) >= _TELLING_LENGTH - 1 and sum(steps) >= 0.95 * len(steps):
        raise InputError(
            f"The ranking is in alphabetical order ({examples(names, 3)}), and has no scores. "
            "List the genes best first, or add a column titled score, rank or pvalue."
        )


def rank(
    names: Texts, columns: list[Column], contrast: Contrast, rank_by: str, found: GeneList
) -> None:
    """Fill `found` with the names, of which the empty ones are rows to leave out."""
    numeric = [column for column in columns if column.is_numeric and not _numbers_rows(column)]
    found.rank_columns.extend(column.label for column in numeric)
    if rank_by:
        column = find_column(numeric or columns, rank_by)
    elif numeric:
        column = _default(numeric, contrast)
    else:
        found.genes.extend(filter(None, names))
        refuse_alphabetical(found.genes)
        return
    values = contrast.p_values(column) if is_p_value(column) else contrast.numbers(column)
    changes = np.zeros(len(names)) if contrast.log2_folds is None else contrast.log2_folds
    named = names != ""
    scored = named & ~np.isnan(values)
    names, values, changes = names[scored], values[scored], np.nan_to_num(changes[scored])
    _, tie, tie_sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(tie_sizes) < min(2, len(names)) or not len(names):
        raise InputError(f"Column {column.label} gives no order to the genes.", Advice("rank_by"))
    lowest_first = _is_best_when_low(column, values)
    # The alphabet would put whole families first within a large tie.
    drawn = np.array([zlib.crc32(name.encode()) for name in names]) * (tie_sizes[tie] > _SMALL_TIE)
    order = np.lexsort((names, drawn, -np.abs(changes), values if lowest_first else -values))
    found.genes.extend(dict.fromkeys(names[order]))
    found.ranked_by = column.label
    note = f"Ranked by column {column.label}, {'lowest' if lowest_first else 'highest'} first."
    if unscored := int(named.sum()) - len(names):
        note += f" Left out {counted(unscored, 'row')} with no number there."
    found.notes.append(note)


def _default(numeric: list[Column], contrast: Contrast) -> Column:
    ranks = [column for column in numeric if _RANK_TITLE.fullmatch(column.title)]
    scores = [column for column in numeric if _SCORE_TITLE.fullmatch(column_key(column.title))]
    p_values = [column for column in (contrast.p, contrast.padj) if column][:1]
    choices = ranks or p_values or scores or numeric
    if len(choices) > 1 and contrast.name:
        choices = [column for column in choices if contrast.is_named_in(column)] or choices
    if len(choices) > 1:
        choices = [c for c in choices if _is_sorted(contrast.numbers(c))][:1] or choices
    if len(choices) > 1:
        labels = examples((column.label for column in choices), 12)
        raise InputError(f"Several columns could order the ranking: {labels}.", Advice("rank_by"))
    return choices[0]


def _numbers_rows(column: Column) -> bool:
    """Or names genes: R's and pandas' index, and Entrez ids."""
    key = column_key(column.title)
    return (column.number == 1 and key in ("", "x", "index", "unnamed0")) or key.endswith("id")


def _is_sorted(values: Floats) -> bool:
    steps = {one < other for one, other in pairwise(values) if one < other or one > other}
    return len(values) >= _TELLING_LENGTH and len(steps) == 1


def _is_best_when_low(column: Column, values: Floats) -> bool:
    """Ranks and p-values are. Any other score is best when high, as in GSEA's rnk files."""
    if is_p_value(column) or re.fullmatch(r"evalues?|distance", column_key(column.title)):
        return True
    if _RANK_TITLE.fullmatch(column.title):
        return bool(values.min() >= 0)
    if _SCORE_TITLE.fullmatch(column_key(column.title)):
        return False
    ordered = np.sort(values)
    in_order = np.array_equal(values, ordered) and values[0] >= 0 and values[-1] <= 1
    return in_order or np.array_equal(ordered, np.arange(len(values)) + 1)
