"""A table of expression values: plain, PCL, GCT, or a counting tool's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import polars as pl
import polars.selectors as cs

from genekin.base.arrays import Floats
from genekin.base.errors import InputError
from genekin.base.wording import counted, examples
from genekin.formats.layout import TOTAL, column_key, is_number
from genekin.formats.numbers import MISSING, is_missing, refuse_grouping_points, to_numbers
from genekin.formats.studies.titles import chosen_columns, is_id_column, possible_samples
from genekin.formats.table import Table

# Between the genes of a row that matches several.
SEVERAL = "///"
# What stands in a header above the genes.
_CORNER = re.compile(
    r"^$|^[a-z _.]*(gene|id|name|orf|probe|symbol|locus|time|sample)[a-z _.]*$", re.I
)
# Rows that counting tools and clustering programs add.
SUMMARY_ROW = (
    r"^(__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|EWEIGHT|EORDER|AID|no_feature|ambiguous"
    rf"|too_low_aQual|not_aligned|alignment_not_unique|{TOTAL})$"
)


@dataclass
class Matrix:
    """Values as a file has them: rows by samples, NaN or infinite where missing."""

    # The file's name, for messages.
    source: str
    # By column title, each column that might name the rows' genes.
    labels: dict[str, list[str]]
    samples: list[str]
    values: Floats
    # What the file itself says.
    kind: str | None = None
    title: str = ""
    sample_titles: dict[str, str] = field(default_factory=dict)
    # Set where a file holds several studies.
    name: str = ""
    # The rows are an array's probes, and a number among their ids is no Entrez id.
    probes: bool = False
    # The rows may be transcripts, whatever their ids look like.
    quantified: bool = False
    # False while some columns may yet be statistics or annotations.
    samples_known: bool = True
    notes: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        return next(iter(self.labels.values()))

    def keep_samples(self, places: list[int]) -> None:
        if len(places) < len(self.samples):
            self.samples = [self.samples[place] for place in places]
            self.values = self.values[:, places]

    def transposed(self) -> "Matrix":
        notes = [*self.notes, "The samples are in rows."]
        labels = {"header": self.samples}
        turned = replace(self, labels=labels, samples=self.ids, values=self.values.T, notes=notes)
        turned.samples_known = True
        return turned


def are_numbers(cells: Sequence[str]) -> bool:
    sample = [cell for cell in cells[:: len(cells) // 200 + 1] if cell.lower() not in MISSING]
    return 2 * sum(is_number(cell.split("///")[0].strip()) for cell in sample) > len(sample)


def label_columns(
    cells: pl.DataFrame, header: Sequence[str], places: Iterable[int]
) -> dict[str, list[str]]:
    """The first column and those that may name genes; positions would pass for Entrez ids."""
    labels: dict[str, list[str]] = {}
    for place in places:
        names, title = cells[str(place)].to_list(), header[place]
        if any(names) and (place == 0 or is_id_column(title) or not are_numbers(names)):
            labels[title if title and title not in labels else f"column {place + 1}"] = names
    return labels


def read_matrix(table: Table, columns: Sequence[str] = ()) -> Matrix:
    """`columns` name the samples. Without them, every column of numbers may be one."""
    header, keys = table.header, [column_key(title) for title in table.header]
    if header[0].startswith("N_") and table.is_shaped("tnnn") and not any(header[4:]):
        return _star_counts(table)
    if {"testid", "value1", "value2"} <= set(keys):
        raise InputError(f"{table.name} holds Cuffdiff's tests. Give its genes.fpkm_tracking.")
    described, skip = _gct_sizes(table) or (0, 0)
    if headless := not skip and _lacks_header(header):
        header = ["gene", *(f"sample {n}" for n in range(1, len(header)))]
    places = chosen_columns(header, columns, table.name) if columns else possible_samples(header)
    places = [p for p in places if not 0 < p <= described and not is_id_column(header[p])]
    matrix = _read(table, header, 0 if headless else 1 + skip, places)
    if headless and len(header) > 2:
        matrix.notes.append("The first row is read as a gene, not as a header.")
    if {"geneid", "chr", "start", "end", "strand", "length"} <= set(keys):
        matrix.kind = "counts"
    matrix.quantified = bool({"efflength", "effectivelength"}.intersection(keys))
    matrix.samples_known = bool(columns)
    return matrix


def _lacks_header(first: list[str]) -> bool:
    """Samples may be named by numbers too, but times and doses ascend."""
    numbers = [cell for cell in first[1:] if is_number(cell)]
    if not numbers or not all(map(_may_be_number, first[1:])) or _CORNER.search(first[0]):
        return False
    order = [float(re.match(r"-?\d*", cell)[0].rstrip("-") or 0) for cell in numbers]  # type: ignore[index]
    return len(first) == 2 or order != sorted(order) or not any(order)


def _star_counts(table: Table) -> Matrix:
    """STAR counts reads three ways, and only one fits the library."""
    header = ["gene", "unstranded", "first strand", "second strand", *table.header[4:]]
    matrix = _read(table, header, 0, [1, 2, 3])
    if len(matrix.samples) < 3:
        raise InputError(f"{table.name} starts as STAR's gene counts do, but lacks their columns.")
    _, first, second = np.nansum(matrix.values, axis=0)
    column = 1 if first > 4 * second else 2 if second > 4 * first else 0
    matrix.notes.append(f"Read STAR's {matrix.samples[column]} counts.")
    matrix.keep_samples([column])
    matrix.kind = "counts"
    return matrix


def _gct_sizes(table: Table) -> tuple[int, int] | None:
    """In GCT 1.3, how many columns describe the rows, and how many rows the columns."""
    found = re.fullmatch(r"#1\.3 \d+ \d+ (\d+) (\d+)", " ".join(table.preamble))
    return (int(found[1]), int(found[2])) if found else None


def _read(table: Table, header: list[str], skip: int, possible: list[int]) -> Matrix:
    """Those of the `possible` columns that hold numbers are the samples."""
    body = table.head[skip:]
    key = _key_column(header, body, table.name)
    candidates = [place for place in possible if place != key]
    refuse_grouping_points((row[place] for row in body for place in candidates), table.name)
    frame, notes = _parse(table, header, skip, candidates)
    names = frame[str(key)]
    samples = [place for place, dtype in enumerate(frame.dtypes) if dtype != pl.String]
    text = [place for place, dtype in enumerate(frame.dtypes) if dtype == pl.String]
    if not samples or frame.is_empty():
        raise InputError(
            f"{table.name} has no column of samples below its header, "
            f"{examples(header, 8)}. A study needs a column of genes and one for each sample."
        )
    rest = sorted(set(range(len(header))).difference(samples, [key]))
    if others := [header[place] for place in rest if header[place]]:
        notes.append(f"Not samples: {counted(len(others), 'column')}, {examples(others)}.")

    summary = names.str.contains(SUMMARY_ROW)
    if summaries := names.filter(summary).to_list():
        notes.append(f"Not genes: {counted(len(summaries), 'summary row')}, {examples(summaries)}.")
        frame = frame.filter(~summary)
    if (names == "").any():
        frame = frame.filter(pl.any_horizontal(pl.col(str(key)) != "", cs.numeric().is_not_null()))
    values = frame.select(map(str, samples)).to_numpy(order="fortran", writable=True)
    values = values if values.dtype.kind == "f" else values.astype(np.float64)
    if not (labels := label_columns(frame, header, text)):
        raise _no_genes(table.name)
    kind = "counts" if "__no_feature" in summaries else None
    return Matrix(table.name, labels, [header[p] for p in samples], values, kind, notes=notes)


def _key_column(header: list[str], body: list[list[str]], name: str) -> int:
    """The column that names the rows: the first, unless that is a sample."""
    if not body or _CORNER.search(header[0]) or is_id_column(header[0]):
        return 0
    if not all(_may_be_number(row[0]) for row in body):
        return 0
    words = [p for p in range(len(header)) if not all(_may_be_number(row[p]) for row in body)]
    # As pandas writes its index in Parquet: after the samples.
    if words == [len(header) - 1] and all(row[-1] for row in body):
        return words[0]
    if not _starts_with_a_sample(body):
        return 0
    if not words:
        raise _no_genes(name)
    return words[0]


def _starts_with_a_sample(body: list[list[str]]) -> bool:
    """Ids are whole numbers from 1 up that say nothing of the next column; times ascend."""
    pairs = pl.DataFrame([row[:2] for row in body], orient="row")
    pairs = pairs.select(pl.all().str.replace(",", ".").cast(pl.Float64, strict=False))
    first = pairs.to_series().drop_nulls()
    if first.is_sorted() and first.n_unique() > 1:
        return False
    ranks = pl.corr(pl.first(), pl.last(), method="spearman")
    alike = len(first) >= 6 and pairs.width > 1 and (pairs.select(ranks).item() or 0) > 0.7
    return alike or bool((first % 1 != 0).any() or (first < 0).any() or (first == 0).sum() > 1)


def _no_genes(name: str) -> InputError:
    return InputError(
        f"{name} has no column of gene names. Put them in the first column; if they are the "
        "numbers there, title it `gene_id`."
    )


def _parse(
    table: Table, header: list[str], skip: int, candidates: list[int]
) -> tuple[pl.DataFrame, list[str]]:
    """Every column: as floats if it is among `candidates` and holds numbers, or else as text."""
    # The first rows only suggest the types. A cell that does not fit ends the quick way.
    columns = list(zip(*islice(table.head, skip, skip + 3), strict=True))
    likely = [p for p in candidates if not columns or all(map(_may_be_number, columns[p]))]
    if len(likely) == len(candidates) or 2 * len(likely) > len(candidates):
        frame = table.typed(skip, set(likely))
        unlikely = [str(place) for place in candidates if place not in likely]
        if frame is not None and not any(frame[c].str.contains(r"^\W?\d").any() for c in unlikely):
            return frame, []
    return _parse_text(table.cells(skip), header, [str(place) for place in candidates], table.name)


def _may_be_number(cell: str) -> bool:
    return is_number(cell) or cell.lower() in MISSING


def _parse_text(
    cells: pl.DataFrame, header: list[str], candidates: list[str], name: str
) -> tuple[pl.DataFrame, list[str]]:
    if not candidates:
        return cells, []
    numbers = to_numbers(cells.select(candidates), name)
    given = cells.select(~is_missing(pl.col(candidates))).to_numpy()
    read = numbers.select(pl.all().is_not_null()).to_numpy() & given
    samples = np.flatnonzero((read.sum(axis=0) > (given & ~read).sum(axis=0)) | ~given.any(axis=0))
    stray = (given & ~read)[:, samples]
    # Units, conditions, a repeated header or a footer: words, and no number.
    wordy = stray.any(axis=1) & ~read[:, samples].any(axis=1)
    if len(samples) == 1:  # then a mistyped number is all that its row has
        only = cells[candidates[samples[0]]]
        wordy &= ~(only.str.contains(r"\d") & (only != header[int(only.name)])).to_numpy()
    for row, column in np.argwhere(stray & ~wordy[:, None])[:1].tolist():
        place = int(candidates[samples[column]])
        raise InputError(
            f"In {name}, the column {header[place]!r:.80} holds numbers, but has "
            f"{cells[row, place]!r:.80} for {cells[row, 0]!r:.80}. "
            "Make that cell a number, empty or NA, or delete the column if it is no sample."
        )
    frame = cells.with_columns(numbers.select(candidates[column] for column in samples))
    if words := cells["0"].filter(wordy).to_list():
        note = f"Not genes: {counted(len(words), 'row')} of text, {examples(words)}."
        return frame.filter(~wordy), [note]
    return frame, []
