"""A gene list as people paste or save it: lines of names, or a table with a column of genes."""

import io
from itertools import compress

from genekin.base import limits
from genekin.base.errors import InputError, choose
from genekin.formats.gene_list.columns import ALL, columns_of
from genekin.formats.gene_list.lines import read_lines, split_text
from genekin.formats.gene_list.ranking import refuse_alphabetical
from genekin.formats.gene_list.selection import has_cutoff, read_columns
from genekin.formats.gene_list.vocabulary import Vocabulary
from genekin.formats.hidden_rows import hidden_note, shown_rows
from genekin.formats.text import to_utf8, unpack
from genekin.formats.workbook import is_workbook, sheet_rows
from genekin.v1.gene_list_pb2 import GeneList, GeneListRequest

ROLES = ("query", "candidates", "background", "ranking")
_NAME = "The gene list"
_UNPACKED_BYTES = 4 * limits.REQUEST_BYTES


def read_gene_list(request: GeneListRequest, vocabulary: Vocabulary) -> GeneList:
    request = _checked(request)
    content = unpack(io.BytesIO(request.content or request.text.encode()), _NAME, _UNPACKED_BYTES)
    needs_table = request.column.lower() not in ("", ALL) or any(
        (request.signed, request.contrast, request.rank_by, has_cutoff(request))
    )
    if is_workbook(content):
        sheets = sheet_rows(content, _NAME, _UNPACKED_BYTES)
        is_shown = shown_rows(content, _NAME, _UNPACKED_BYTES)
    else:
        text = to_utf8(content, _NAME).decode()
        sheets, is_shown = {"": split_text(text, vocabulary, is_table=needs_table)}, lambda *_: True
    rows = [row for part in sheets.values() for row in part]
    limits.check_limit(len(rows), limits.LISTED_GENES, "rows in a gene list")
    one_cell_a_row = len(sheets) == 1 and all(sum(map(bool, row)) == 1 for row in rows)
    if rows and (needs_table or not (len(rows) == 1 or one_cell_a_row)):
        tables = [
            columns_of(part, title, vocabulary, is_shown, named=len(sheets) > 1)
            for title, part in sheets.items()
        ]
        return read_columns([column for table in tables for column in table], request, vocabulary)
    shown = [is_shown(title, row) for title, part in sheets.items() for row in part]
    found = read_lines([cell for row in compress(rows, shown) for cell in row if cell], vocabulary)
    found.notes.extend(hidden_note(shown.count(False)))
    if request.role == "ranking":
        refuse_alphabetical(found.genes)
    return found


def _checked(asked: GeneListRequest) -> GeneListRequest:
    """The request with its role spelled out."""
    size = len(asked.content) + len(asked.text.encode())
    limits.check_limit(size, limits.REQUEST_BYTES, "bytes in a gene list")
    if asked.HasField("max_padj") and not 0 < asked.max_padj <= 1:
        raise InputError(
            f"A cut-off for adjusted p-values is above 0 and at most 1, not {asked.max_padj:g}."
        )
    if asked.HasField("min_fold") and not 1 <= asked.min_fold < float("inf"):
        raise InputError(
            f"The least fold change is 1 or more, not {asked.min_fold:g}. It is no logarithm: "
            "2 keeps the genes that double or halve, which is a log2 fold change of 1."
        )
    request = GeneListRequest()
    request.CopyFrom(asked)
    request.role = choose("role", asked.role or ROLES[0], ROLES)
    return request
