"""Pairs of genes that interact: plain pairs, SIF, BioGRID's tab2 and tab3, MITAB and STRING."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from genekin.base.arrays import Ints
from genekin.base.errors import InputError
from genekin.base.wording import examples
from genekin.formats.layout import column_key, is_number
from genekin.formats.numbers import as_ids, to_scores
from genekin.formats.table import Table, open_table

# Gives each name's gene number, negative for none.
Finder = Callable[[Sequence[str]], Ints]

BIOGRID_FIELDS = ["BioGRID ID", "Organism ID", "Entrez Gene", "Official Symbol", "Systematic Name"]
_SIDES = ("first", "second")
# STRING's own default. Its files go down to 0.15, which would tie most genes to any query.
_MEDIUM_CONFIDENCE = 0.4
_STRING_ID = r"^(\d{2,})\.(.*[A-Za-z].*)$"
# Databases file one laboratory strain under its species, or under a sister strain.
_SAME_ORGANISM = [(4932, 559292), (4896, 284812), (562, 83333, 511145, 316407), (210, 85962)]
_GENE_TITLE = re.compile(
    r".*(gene|protein|node|interactor|symbol|entrez|uniprot|ensembl|orf|name).*"
    r"|source|target|from|to|bait|prey|first|second|tf|regulator|(id|v|x)[12ab]"
)
_SCORE_TITLE = re.compile(r".*(score|weight|confidence|support|probability)|lls|pint")
_NO_SCORE_TITLE = re.compile(
    r"(adj)?[pq](val(ue)?|adj)?|fdr|evalue|.*(id|ids|year|rank|distance|taxon)|pubmed"
)
# In a table of up to this many columns, the genes come first.
_UNTITLED_COLUMNS = 4
_MITAB_NAMES = (
    r"(?:^|\|)entrez gene/locuslink:(\d+)(?:\||$)",
    r"(?:^|\|)uniprot(?:kb|/swiss-prot):([A-Z][A-Z\d]{5,9})(?:[-|]|$)",
    r':"?([^|:("]+)"?\(gene name\)',
    r':"?([^|:("]+)"?\(locus name\)',
    r"(?:^|\|)entrez gene/locuslink:([^|(]*[A-Za-z][^|(]*)(?:\||$)",
)


class _Interactions(NamedTuple):
    # `first`, `second` and `score`, between the file's own ids.
    pairs: pl.DataFrame
    # `id`, `taxon`, and then each way to name the gene, best first. None where the ids are names.
    interactors: pl.DataFrame | None = None


def read_network(
    path: Path, taxon: int | None = None, *, names: Path | None = None, find: Finder | None = None
) -> pl.DataFrame:
    """Columns `first`, `second` and `score`: each pair of different genes once, at its best score.

    Scores are positive, and 1 where the file has none. `names` is STRING's protein.info or
    protein.aliases. Where a file names a gene in several ways, `find` picks the first it knows.
    """
    found = _read(open_table(path), names)
    if found.interactors is None:
        genes = _ids(found.pairs).to_frame("id").with_columns(name="id")
    else:
        genes = _name_genes(_of_taxon(found.interactors, taxon, path.name), find)
    genes = genes.filter(~pl.col("name").is_in(["", "-", "NA"]))
    # STRING has 14 million rows for human, so pairs are compared as numbers.
    known = genes["name"].unique().sort()
    numbers = genes["name"].rank("dense") - 1
    places = pl.col(_SIDES).cast(pl.Enum(genes["id"]), strict=False).to_physical()
    pairs = found.pairs.select(places, "score").drop_nulls()
    pairs = pairs.with_columns(numbers.gather(pairs[side]).alias(side) for side in _SIDES)
    pairs = pairs.filter(pl.col("first") != pl.col("second"), pl.col("score") > 0)
    if pairs.is_empty():
        raise InputError(f"{path.name} lists no pair of two genes.")
    low, high = pl.min_horizontal(_SIDES), pl.max_horizontal(_SIDES)
    pairs = pairs.group_by(first=low, second=high).agg(pl.max("score")).sort(_SIDES)
    return pairs.with_columns(known.gather(pairs[side]).alias(side) for side in _SIDES)


def _read(table: Table, names: Path | None) -> _Interactions:
    if len(table.header) < 2:
        raise InputError(f"{table.name} has one column. A network needs two columns of genes.")
    if _is_biogrid(table):
        return _biogrid(table)
    return _mitab(table) if _is_mitab(table) else _pairs(table, names)


def _ids(pairs: pl.DataFrame) -> pl.Series:
    return pl.concat([pairs[side].unique() for side in _SIDES]).unique()


def is_network(table: Table) -> bool:
    """Whether it is in a database's own layout. Plain pairs could be orthologs as well."""
    return _is_biogrid(table) or _is_mitab(table) or _is_string(table)


def _is_biogrid(table: Table) -> bool:
    return table.find("BioGRID ID Interactor A") is not None


def _is_mitab(table: Table) -> bool:
    return len(table.header) >= 15 and any(row[9].startswith("taxid:") for row in table.head)


def _is_string(table: Table) -> bool:
    return table.find("combined_score") is not None


def _biogrid(table: Table) -> _Interactions:
    """Its scores are each paper's own, on any scale, so they are not used."""
    fields = BIOGRID_FIELDS.copy()
    if table.find("Organism ID Interactor A") is None:  # tab2
        fields[1] = "Organism"
    sides = [[f"{field} Interactor {side}" for field in fields] for side in "AB"]
    rows = table.select([*sides[0], *sides[1]])
    titles = ["id", "taxon", *fields[2:]]
    ends = (rows.select(**dict(zip(titles, side, strict=True))) for side in sides)
    genes = pl.concat(ends).unique("id", keep="first")
    pairs = rows.select(first=sides[0][0], second=sides[1][0], score=1.0)
    return _Interactions(pairs, genes.select("id", as_ids(pl.exclude("id"))))


def _mitab(table: Table) -> _Interactions:
    """PSI-MI TAB, from BioGRID or IntAct. Only IntAct's score has one scale throughout."""
    places = [*range(6), 9, 10, 14, *[35] * (len(table.header) > 35)]
    rows = table.cells(0, places).filter(pl.col("9").str.starts_with("taxid:"))
    if "35" in rows:  # tested, and found not to interact
        rows = rows.filter(pl.col("35").str.to_lowercase() != "true")
    ends = pl.concat(
        rows.select(
            id=str(side),
            taxon=pl.col(str(9 + side)).str.extract(r"taxid:(-?\d+)"),
            text=pl.concat_str(str(side), str(2 + side), str(4 + side), separator="|"),
        ).unique("id", keep="first")
        for side in (0, 1)
    ).unique("id", keep="first")
    names = {pattern: pl.col("text").str.extract(pattern) for pattern in _MITAB_NAMES}
    score = pl.col("14").str.extract(r"intact-miscore:(\d*\.?\d+)").cast(pl.Float64)
    pairs = rows.select(first="0", second="1", score=score.fill_null(score.min()).fill_null(1.0))
    return _Interactions(pairs, ends.select("id", "taxon", **names))


def _pairs(table: Table, names: Path | None) -> _Interactions:
    """Plain pairs. STRING's links files are such, with the taxon before each id."""
    pairs = _plain_pairs(table)
    if 2 * pairs["first"].head(100).str.contains(_STRING_ID).sum() <= min(len(pairs), 100):
        return _Interactions(pairs)
    if _is_string(table) and pairs.select(pl.max("score") > 1).item():
        pairs = pairs.with_columns(pl.col("score") / 1000)
    if _is_string(table):
        pairs = pairs.filter(pl.col("score") >= _MEDIUM_CONFIDENCE)
    ids = _ids(pairs).to_frame("id")
    parts = (pl.col("id").str.extract(_STRING_ID, group) for group in (1, 2))
    proteins = ids.with_columns(**dict(zip(("taxon", "own"), parts, strict=True)))
    if names:
        proteins = proteins.join(_string_names(names), "id", "left")
        proteins = proteins.select(pl.exclude("own"), "own")
    return _Interactions(pairs, proteins)


def _string_names(path: Path) -> pl.DataFrame:
    """`id`, and then names. Of the aliases, only those that are one gene's alone."""
    table = open_table(path)
    if (place := table.find("preferred_name")) is not None:
        return table.by_position({"id": 0, "symbol": place}, skip=1).unique("id")
    if table.find("alias") is None:
        raise InputError(f"{path.name} is not STRING's protein.info or protein.aliases file.")
    rows = table.by_position({"id": 0, "alias": 1, "source": 2}, skip=1)
    kinds = {
        "entrez": r"(?i)_(GeneID|entrez_id)\b",
        "gene": r"(?i)\bEnsembl_gene\b",
        "symbol": r"(?i)_(HGNC_symbol|GN_Name)\b|\bEnsembl_EntrezGene\b",
        "locus": r"(?i)OrderedLocusNames|RefSeq_locus",
    }
    aliases = {
        kind: pl.col("alias").filter(pl.col("source").str.contains(source)).unique()
        for kind, source in kinds.items()
    }
    alone = {kind: pl.when(found.len() == 1).then(found.first()) for kind, found in aliases.items()}
    return rows.group_by("id").agg(**alone)


def _plain_pairs(table: Table) -> pl.DataFrame:
    header, keys = table.header, [column_key(title) for title in table.header]
    titled = [place for place, key in enumerate(keys) if _GENE_TITLE.fullmatch(key)]
    numeric = [p for p in range(min(len(keys), 50)) if table.is_shaped("." * p + "n")]
    headed = not header[0] or len(titled) > 1 or any(not is_number(header[p]) for p in numeric)
    first, second = _gene_columns(table, titled if headed else [])
    others = [place for place in range(len(keys)) if place not in (first, second) and keys[place]]
    scores = [place for place in others if headed and _SCORE_TITLE.fullmatch(keys[place])]
    if not scores and len(others) == 1 and not _NO_SCORE_TITLE.fullmatch(keys[others[0]]):
        scores = [place for place in others if place in numeric]
    if (combined := table.find("combined_score")) is not None:
        scores = [combined]
    if len(scores) > 1:
        raise InputError(
            f"{table.name} has several scores: {examples(header[place] for place in scores)}. "
            "Keep one, in which higher is better."
        )
    places = {"first": first, "second": second} | dict(zip(["score"], scores, strict=False))
    pairs = table.by_position(places, skip=int(headed))
    if first in numeric:
        pairs = pairs.with_columns(as_ids(pl.col(_SIDES)))
    if not scores:
        return pairs.with_columns(score=1.0)
    given = to_scores(pairs["score"], table.name)
    lowest = given.filter(given > 0).min() or 1.0
    return pairs.with_columns(score=given.fill_null(lowest))


def _gene_columns(table: Table, titled: list[int]) -> tuple[int, int]:
    keys = [column_key(title) for title in table.header]
    # Titles that differ in one mark, as `SymbolA` and `SymbolB` do.
    for first in titled:
        twin = re.sub(r"[1a]$", lambda end: {"1": "2", "a": "b"}[end[0]], keys[first])
        if twin != keys[first] and twin in keys:
            return first, keys.index(twin)
    if len(titled) == 2:
        return titled[0], titled[1]
    if sum(map(bool, keys)) > _UNTITLED_COLUMNS:
        raise InputError(
            f"Cannot tell which columns of {table.name} name the two genes: "
            f"{examples(table.header, 8)}. Title them `gene1` and `gene2`."
        )
    if len(keys) > 2 and not keys[0]:  # the numbers of the rows
        return 1, 2
    # SIF has the kind of interaction between its two genes.
    kinds, last = ({row[place] for row in table.head} for place in (1, -1))
    sif = len(keys) == 3 and not any(map(is_number, last)) and 4 * len(kinds) <= len(last)
    return (0, 2) if sif or (len(keys) == 3 and kinds <= {"pp", "pd", "gi"}) else (0, 1)


def _of_taxon(interactors: pl.DataFrame, taxon: int | None, name: str) -> pl.DataFrame:
    """The species' own interactors, without its viruses' and its partners' in other organisms."""
    taxa = interactors["taxon"].drop_nulls().value_counts(sort=True)["taxon"].to_list()
    same = next((group for group in _SAME_ORGANISM if taxon in group), [taxon])
    wanted = taxa[:1] if taxon is None else list(map(str, same))
    if taxa and not set(wanted).intersection(taxa):
        raise InputError(
            f"{name} has interactions of taxon {examples(taxa)}, but the species' `taxon` is "
            f"{taxon}. Use the species' own file, or correct `taxon`."
        )
    return interactors.filter(pl.col("taxon").is_in(wanted)).drop("taxon")


def _name_genes(interactors: pl.DataFrame, find: Finder | None) -> pl.DataFrame:
    """`id` and `name`: the first of its names that is known, or else the first."""
    names = [column.replace(["-", ""], None) for column in interactors.drop("id")]
    known = [
        pl.when(pl.Series(find(column.fill_null("").to_list()) >= 0)).then(column)
        for column in names
        if find
    ]
    return interactors.select("id", name=pl.coalesce(*known, *names))
