"""The names of a species' genes: NCBI gene_info, or a table with a `gene_id` column."""

from pathlib import Path

import polars as pl

from genekin.base.errors import InputError
from genekin.formats.layout import TOTAL
from genekin.formats.numbers import as_ids
from genekin.formats.table import Table, open_table

_OPTIONAL = [
    *("symbol", "entrez_id", "other_ids", "synonyms", "description", "type"),
    *("chromosome", "start", "map_location"),
]
_AUTHORITY = "Symbol_from_nomenclature_authority"
_LISTS = ["other_ids", "synonyms"]
# Other titles of the columns: Ensembl BioMart's, biomaRt's, HGNC's, NCBI Datasets' and a GTF's.
_TITLES = {
    "gene_id": ["Gene stable ID", "ensembl_gene_id"],
    "symbol": [
        *("Gene symbol", "Approved symbol", "hgnc_symbol", "mgi_symbol"),
        *("Gene name", "external_gene_name"),
    ],
    "entrez_id": ["NCBI gene (formerly Entrezgene) ID", "NCBI gene ID", "entrezgene_id"],
    "synonyms": ["Gene Synonym", "external_synonym", "aliases"],
    "description": ["Gene description"],
    "type": ["Gene type", "gene_biotype", "biotype"],
    "chromosome": [
        *("Chromosome/scaffold name", "chromosome_name", "chromosomes"),
        *("chr", "chrom", "seqname", "seqnames", "seqid"),
    ],
    "start": [
        *("Gene start (bp)", "start_position", "gene_start", "chromStart", "txStart", "begin"),
        "start_position_on_the_genomic_accession",
    ],
    "map_location": ["Karyotype band", "band", "cytoband"],
}
# Unplaced genes, and those on a scaffold or a patch, which says little of their neighbours.
_NO_CHROMOSOME = (
    r"(?i)^(un|unknown|unplaced|un_.*|.*_(random|alt|fix|patch)|(chr_)?(hschr|hg\d).*)$"
)


def read_gene_table(path: Path, taxon: int | None = None) -> pl.DataFrame:
    """One row a gene, by `gene_id`, with the fields of a `GeneRecord`.

    `other_ids` and `synonyms` are lists. Rows that repeat an id are merged.
    """
    table = open_table(path)
    if table.find("tax_id") is not None and table.find("dbXrefs") is not None:
        genes = _gene_info(table, taxon)
    else:
        genes = table.select(["gene_id"], _OPTIONAL, **_TITLES)
    # NCBI writes - and R writes NA for nothing, but fly has a gene `na`, so case counts.
    genes = genes.with_columns(pl.exclude("gene_id").replace(["-", "NA"], ""))
    genes = genes.filter(~pl.col("gene_id").str.contains(f"^{TOTAL}?$")).with_columns(
        pl.col("gene_id", "entrez_id", "chromosome").str.replace(r"^(\d+)\.0$", "$1")
    )
    genes = _with_places(genes)
    if genes.is_empty():
        raise InputError(f"{path.name} lists no gene.")
    if genes["gene_id"].is_duplicated().any():
        genes = _merge_repeats(genes)
    names = pl.element().str.strip_chars()
    lists = pl.col(_LISTS).str.split("|").list.eval(names.filter(names != ""))
    starts = (
        pl.col("start").cast(pl.Float64, strict=False).cast(pl.Int64, strict=False).fill_null(-1)
    )
    return genes.with_columns(lists, starts).select("gene_id", *_OPTIONAL).sort("gene_id")


def _with_places(genes: pl.DataFrame) -> pl.DataFrame:
    """Chromosomes as 20, X, MT or IV; bands as 20q13.12; starts as plain numbers; or else empty."""
    # X|Y marks a gene of the region that both share, which is mapped on X.
    chromosome, band = (
        pl.col(name).str.replace(r"\s*([|;]| and ).*", "")
        for name in ("chromosome", "map_location")
    )
    # Ensembl calls a bacterium's one chromosome just that.
    chromosome = chromosome.str.replace(r"(?i)^chr(omosome)?$", "1")
    chromosome = chromosome.str.replace(r"(?i)^chr(omosome)?[ _]?(.+)", "$2")
    chromosome = chromosome.str.replace(r"(?i)^(m|mt|mito|mitochondrion(_genome)?)$", "MT")
    genes = genes.with_columns(chromosome=chromosome.str.replace(_NO_CHROMOSOME, ""))
    placed = pl.col("chromosome") != ""
    # BioMart leaves the chromosome out of a band.
    band = pl.when(band.str.contains(r"^[pq]\d")).then(pl.col("chromosome") + band).otherwise(band)
    # A start is a whole number, so any mark before three digits groups thousands. R writes 1e+05.
    start = as_ids(pl.col("start").str.replace(r"[.,]0{1,2}$", "")).str.replace(",", ".")
    return genes.with_columns(
        map_location=pl.when(placed).then(band).otherwise(pl.lit("")),
        start=pl.when(placed).then(start).otherwise(pl.lit("")),
    )


def _merge_repeats(genes: pl.DataFrame) -> pl.DataFrame:
    """BioMart gives a gene one row for each synonym or accession."""

    def given(name: str) -> pl.Expr:
        return pl.col(name).filter(pl.col(name) != "").unique(maintain_order=True)

    return genes.group_by("gene_id").agg(
        *(given(name).first().fill_null("") for name in _OPTIONAL if name not in _LISTS),
        other_ids=given("other_ids").append(given("entrez_id").slice(1)).str.join("|"),
        synonyms=given("synonyms").append(given("symbol").slice(1)).str.join("|"),
    )


def _gene_info(table: Table, taxon: int | None) -> pl.DataFrame:
    rows = table.select(
        ["tax_id", "GeneID", "Symbol", "dbXrefs"],
        [
            *("LocusTag", "Synonyms", "description", "type_of_gene", "chromosome", "map_location"),
            _AUTHORITY,
        ],
    ).filter(pl.col("Symbol") != "NEWENTRY")
    rows = rows.filter(pl.col("tax_id") == _choose_taxon(rows["tax_id"], taxon, table.name))
    locus = pl.col("LocusTag").replace(["-", ""], None)
    # The id that the species' own community uses, where it is unique.
    own_id = pl.coalesce(pl.col("dbXrefs").str.extract(r"(FBgn\d+|WBGene\d+)"), locus)
    # NCBI calls MT-CO2 COX2. Data files do so too, so its own symbol stays an id of the gene.
    symbol = pl.coalesce(pl.col(_AUTHORITY).replace(["-", ""], None), "Symbol")
    return rows.select(
        gene_id=pl.when(own_id.is_not_null() & own_id.is_unique()).then(own_id).otherwise("GeneID"),
        symbol=symbol,
        entrez_id="GeneID",
        other_ids=pl.concat_str(
            pl.col("dbXrefs").replace("-", None),
            locus,
            locus.str.extract(r"^(?:CELE|Dmel)_(.+)"),
            pl.when(symbol != pl.col("Symbol")).then("NCBI:" + pl.col("Symbol")),
            separator="|",
            ignore_nulls=True,
        ),
        synonyms="Synonyms",
        description="description",
        type="type_of_gene",
        chromosome="chromosome",
        start=pl.lit(""),
        map_location="map_location",
    )


def _choose_taxon(taxa: pl.Series, taxon: int | None, name: str) -> str:
    counts = dict(taxa.value_counts(sort=True).iter_rows())
    commonest: str = next(iter(counts), "")
    # A species' own file also lists a few genes under other strains' ids.
    if (taxon is None or str(taxon) in counts) and counts.get(commonest, 0) >= 0.9 * len(taxa):
        return commonest
    if str(taxon) not in counts:
        raise InputError(
            f"{name} lists the genes of taxon {', '.join(list(counts)[:10])}. "
            "Set the species' `taxon` in the manifest to the one that you mean."
        )
    return str(taxon)
