"""Text as lines of names, unless it turns out to be a table."""

import re
from itertools import islice

from genekin.base import limits
from genekin.base.go_ids import GO_ID
from genekin.base.wording import examples
from genekin.formats.gene_list.columns import (
    COLUMNS,
    NO_NAME,
    SAMPLE,
    has_header,
    is_gene_title,
    ungrouped,
)
from genekin.formats.gene_list.vocabulary import Vocabulary
from genekin.formats.layout import (
    Row,
    find_separator,
    find_start,
    is_number,
    split_line,
    split_table,
)
from genekin.v1.gene_list_pb2 import GeneList

# As Python and R print a list, over as many lines as it takes.
_PRINTED_LIST = re.compile(r"""\s*(\w*\(|[\[{]|\[\d+\]\s)[\[\s]*["']""")


def split_text(text: str, vocabulary: Vocabulary, *, is_table: bool) -> list[Row]:
    """Cells if the text is a table, and otherwise each line as one cell."""
    limits.check_limit(text.count("\n"), 2 * limits.LISTED_GENES, "lines in a gene list")
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 2 and all(ungrouped(line.strip()).isdecimal() for line in lines[1:SAMPLE]):
        lines = [ungrouped(line.strip()) for line in lines]
    whole = ([line.strip()] for line in lines)
    sample = list(islice((line for line in lines if not line.startswith("#")), SAMPLE))
    if len(sample) < 2 or max(map(len, sample)) > 100 * COLUMNS or _PRINTED_LIST.match(text):
        return list(whole)
    separator = find_separator(sample)
    rows = [split_line(line.rstrip("\r"), separator) for line in sample]
    rows = rows[find_start(rows) :]
    if not is_table:
        widths, body = [len(row) for row in rows], sample[-len(rows) :]
        if 2 * sum(width > 1 for width in widths) <= len(widths):
            return list(whole)
        # Names such as PHT1;1 hold a separator.
        if 2 * sum(tally.names == tally.known == 1 for tally in vocabulary.each(body)) > len(body):
            return list(whole)
        if all(GO_ID.match(row[0]) for row in rows):
            return list(whole)
        # Names run on from line to line, with no header above them.
        in_columns = separator != " " and len(set(widths)) == 1 and len(rows) > widths[0]
        if not in_columns and _all_genes(rows, vocabulary):
            return list(whole)
    text, width = "\n".join(line.strip(" ") for line in lines), max(map(len, rows), default=0)
    return list(filter(any, split_table(text, separator, width)))


def _all_genes(rows: list[Row], vocabulary: Vocabulary) -> bool:
    cells = [cell for row in rows for cell in row if cell]
    found = vocabulary.tally(cells)
    numbers = sum(map(is_number, cells))
    distinct = len(found.genes) > 0.6 * found.names
    return distinct and numbers in (0, len(cells)) and not has_header(rows, vocabulary)


def read_lines(lines: list[str], vocabulary: Vocabulary) -> GeneList:
    """Leave out comments, titles and a header, since some of their words may be genes."""
    skipped = {line for line in lines if line.startswith("#") and line not in NO_NAME}
    prose = [line for line in lines if " " in line and re.search(r"[a-z]{3}", line)]
    if all(GO_ID.match(line) for line in lines[1:]):
        # Terms with their names. Above a list of genes, the same line is its title.
        prose = [line for line in prose if not GO_ID.match(line)]
    prose = [line for line in prose[:SAMPLE] if not re.match(r"\S+[,;\t]", line)]
    for line, found in zip(prose, vocabulary.each(prose), strict=True):
        if 2 * found.known <= found.names:
            skipped.add(line)
    first = next((line for line in lines if line not in skipped), "")
    if len(lines) > 1 and is_gene_title(first):
        skipped.add(first)
    genes = [line for line in lines if line not in skipped] or lines
    words = [line for line in lines if line in skipped and len(genes) < len(lines)]
    notes = [f"Read as a title, not as genes: {examples(words)}."] * bool(words)
    return GeneList(genes=genes, notes=notes)
