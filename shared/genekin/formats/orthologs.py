"""Ortholog tables of every format, as groups of genes. A pair is a group of two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from genekin.base.errors import InputError
from genekin.base.wording import examples
from genekin.formats.blast import blast_hits, is_blast
from genekin.formats.layout import column_key, is_number
from genekin.formats.numbers import as_ids, as_taxa, to_scores
from genekin.formats.table import Table, open_table

MAX_EVALUE = 1e-5
_SCORES = ["score", "support", "bit score", "bits", "confidence", "weight", "identity"]
_PAIR_TITLE = re.compile(r"[a-z]*(gene|species|symbol|protein|ortholog)[a-z]*[12]?|[a-z]{3,}id")
_GROUP_TITLES = [
    "DB Class Key",
    "HomoloGene ID",
    "HID",
    "orthogroup",
    "group",
    "group id",
    "family",
]
_SPECIES_TITLES = ["NCBI Taxon ID", "taxon id", "tax id", "taxon", "species", "organism"]
_GENE_TITLE = re.compile(r"(entrez|ncbi|ensembl)?gene(id|symbol|name)?|symbol|mousemgiid|hgncid")
_BIOMART = re.compile(r"(.*?)(?:ensembl)?(?:gene(?:stableid|id|name)|associatedgenename)")


@dataclass(frozen=True)
class Groups:
    """Two genes of different species in one group are orthologs, with support weight x weight."""

    format: str
    # By what the file calls each species: `group`, `weight`, and then columns of names.
    members: dict[str, pl.DataFrame]
    # The file does not say which species is which, so each row may run either way.
    unordered: bool = False


def read_orthologs(path: Path, sheet: str = "", species: Sequence[str] = ()) -> Groups:
    """`species` are names that would mark a first row as a header."""
    table = open_table(path, sheet)
    if len(table.header) < 2:
        raise InputError(f"{path.name} has one column. Orthologs need one for each species.")
    if is_blast(table):
        hits = blast_hits(table).filter(pl.col("evalue") <= MAX_EVALUE)
        return _pairs("BLAST", hits.select("query", "subject"), hits["bits"])
    for read in (_alliance, _compara, _by_class, _biomart, _inparanoid, _homologene, _orthofinder):
        if groups := read(table):
            return groups
    return _pair_table(table, species)


def _pairs(kind: str, names: pl.DataFrame, support: pl.Series | None) -> Groups:
    """One species a column, one pair a row."""
    weight = pl.lit(1.0) if support is None else support.sqrt()
    members = {
        title: names.select(group=pl.int_range(pl.len()), weight=weight, name=pl.col(title))
        for title in names.columns
    }
    return Groups(kind, members, unordered=True)


def _by_species(kind: str, rows: pl.DataFrame) -> Groups:
    parts = rows.partition_by("species", as_dict=True, include_key=False)
    return Groups(kind, {str(species): part for (species,), part in parts.items()})


def _two_sided(
    kind: str, pairs: pl.DataFrame, sides: list[list[str]], support: pl.Series
) -> Groups:
    """Each row has, for both its genes, the species and two names."""
    group, weight = pl.int_range(pl.len()), support.sqrt()
    rows = (
        pairs.select(group=group, weight=weight, species=species, name1=first, name2=second)
        for species, first, second in sides
    )
    return _by_species(kind, pl.concat(rows))


def _alliance(table: Table) -> Groups | None:
    if table.find("Gene1SpeciesTaxonID") is None:
        return None
    sides = [[f"Gene{n}SpeciesTaxonID", f"Gene{n}ID", f"Gene{n}Symbol"] for n in (1, 2)]
    rows = table.select([*sides[0], *sides[1]], ["AlgorithmsMatch"])
    support = _support(rows["AlgorithmsMatch"], table.name)
    return _two_sided("Alliance", rows, sides, support)


def _compara(table: Table) -> Groups | None:
    if table.find("homology_gene_stable_id") is None:
        return None
    own = ["species", "gene_stable_id", "protein_stable_id"]
    sides = [own, [f"homology_{name}" for name in own]]
    rows = table.select([*sides[0], *sides[1], "homology_type"], ["identity", "homology_identity"])
    rows = rows.filter(pl.col("homology_type").str.starts_with("ortholog"))
    one, other = (_support(rows[name], table.name) for name in ("identity", "homology_identity"))
    return _two_sided("Ensembl Compara", rows, sides, (one + other) / 2)


def _biomart(table: Table) -> Groups | None:
    """`Gene stable ID` and `Gene name` are one species', `Human gene stable ID` another's."""
    keys = [column_key(title) for title in table.header]
    columns: dict[str, list[str]] = {}
    for place, key in enumerate(keys):
        if found := _BIOMART.fullmatch(key):
            columns.setdefault(found[1], []).append(str(place))
    if len(columns) < 2 or "" not in columns:
        return None
    cells = table.cells(1).with_row_index("group")
    members = {}
    for species, names in columns.items():
        identity = [p for p, key in enumerate(keys) if key.startswith(f"idtarget{species}gene")]
        weight = _support(cells[str(identity[0])], table.name) if species and identity else 1.0
        members[species or "the data set"] = cells.select(
            "group", pl.lit(weight).alias("weight"), *names
        )
    return Groups("BioMart", members)


def _by_class(table: Table) -> Groups | None:
    """A gene a row, with its species and its group, as in MGI's homology reports."""
    group = table.find(*_GROUP_TITLES)
    species = table.find(*_SPECIES_TITLES)
    if group is None or species is None:
        return None
    keys = map(column_key, table.header)
    names = {f"name{place}": place for place, key in enumerate(keys) if _GENE_TITLE.fullmatch(key)}
    if not names:
        raise InputError(f"{table.name} has groups and species, but no column `gene_id`.")
    rows = table.by_position({"species": species, "group": group, **names}, skip=1)
    rows = rows.filter(pl.col("group") != "").select(
        "species", "group", pl.lit(1.0).alias("weight"), *names
    )
    return _by_species("groups", rows)


def _inparanoid(table: Table) -> Groups | None:
    """Cluster, bit score, species, inparalog score and name, with no header."""
    if not table.is_shaped("nntn.") or not any(
        re.match("[01]([.,]|$)", row[3]) for row in table.head
    ):
        return None
    cells = table.cells(0, range(5))
    # The inparalog scores show the decimal mark, so the other one groups thousands.
    grouping = r"\." if cells["3"].str.contains(",").any() else ","
    bits = cells["1"].str.replace_all(rf"{grouping}(\d{{3}})\b", "$1")
    weight = _support(bits, table.name).sqrt() * _support(cells["3"], table.name)
    return _by_species("InParanoid", cells.select(species="2", group="0", weight=weight, name="4"))


def _homologene(table: Table) -> Groups | None:
    """Group, taxon, Entrez id, symbol, protein GI and accession, with no header."""
    if not table.is_shaped("nnnt.t"):
        return None
    cells = table.cells(0, range(4)).with_columns(as_taxa(pl.col("1")), as_ids(pl.col("2")))
    rows = cells.select(species="1", group="0", weight=1.0, entrez_id="2", symbol="3")
    return _by_species("HomoloGene", rows)


def _orthofinder(table: Table) -> Groups | None:
    """Orthogroups, hierarchical orthogroups, or the orthologues of two species."""
    grouped = re.fullmatch(r"(N\d+\.H)?OG\d+", table.head[-1][0])
    if (groups := table.find("hog", "orthogroup")) is None and not grouped:
        return None
    cells = table.cells(1).with_row_index("group")
    members = {
        title: cells.select("group", weight=1.0, name=pl.col(str(place)).str.split(","))
        .explode("name")
        .with_columns(pl.col("name").str.strip_chars())
        for place, title in enumerate(table.header)
        if place != (groups or 0)
        and title
        and column_key(title) not in ("og", "genetreeparentclade")
    }
    return Groups("OrthoFinder", members)


def _pair_table(table: Table, species: Sequence[str]) -> Groups:
    """Two columns of genes and perhaps one of scores, with or without a header."""
    score = table.find(*_SCORES)
    if score is None and len(table.header) == 3 and is_number(table.header[2]):
        score = 2
    headed = score is not None and not is_number(table.header[score])
    headed |= any(column_key(cell) in map(column_key, species) for cell in table.header)
    headed |= any(_PAIR_TITLE.fullmatch(column_key(cell)) for cell in table.header)
    if not headed and sum(map(is_number, table.header)) > 3:
        raise InputError(
            f"{table.name} is in no known format of orthologs: its first row has "
            f"{examples(table.header, 8)}. Give two columns of genes, and perhaps one of scores."
        )
    cells = table.cells(int(headed))
    titles = table.header if headed and len(set(table.header)) == len(table.header) else []
    names = cells.select(
        pl.col(column).alias(titles[place] if titles and titles[place] else f"column {place + 1}")
        for place, column in enumerate(cells.columns)
        if place != score and (place < 2 or (cells[column] != "").any())
    )
    support = None if score is None else _support(cells[str(score)], table.name)
    return _pairs("pairs", names, support)


def _support(cells: pl.Series, name: str) -> pl.Series:
    """Positive numbers. A pair with a score of 0, or none, ranks below all the others."""
    positive = to_scores(cells, name).replace(0, None)
    return positive.fill_null(positive.min() / 2 if positive.count() else 1.0)  # type: ignore[operator]
