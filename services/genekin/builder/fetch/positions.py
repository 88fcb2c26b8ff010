"""Where each gene starts. NCBI's gene table has only chromosomes and bands; RefSeq has the rest."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from genekin.base.errors import InputError
from genekin.builder.fetch import refseq
from genekin.builder.fetch.annotations import gene_info
from genekin.builder.fetch.organisms import Organism
from genekin.builder.fetch.task import Site, Task
from genekin.builder.source_files import create_text
from genekin.formats.gene_table import read_gene_table


def positions(site: Site, organism: Organism) -> Task:
    def finish(feature_table: Path, names: Path) -> None:
        genes = with_starts(read_gene_table(names, organism.taxon), feature_table)
        with create_text(table := site.path(f"{organism.name}/genes.tsv.gz")) as file:
            joined = pl.col("other_ids", "synonyms").list.join("|")
            file.write(genes.with_columns(joined).write_csv(separator="\t"))
        site.manifest.add_species_key(organism.name, "genes", table, instead_of=names)

    downloads = [refseq.download(organism, refseq.FEATURE_TABLE), gene_info(organism)]
    return Task(organism.name, "positions", downloads, finish)


def with_starts(genes: pl.DataFrame, feature_table: Path) -> pl.DataFrame:
    """A gene that is on both X and Y takes its place on X, which the table lists first."""
    columns = ["entrez_id", "numbered", "sequence", "start"]
    places = pl.DataFrame(list(_places(feature_table)), columns, orient="row")
    if places.is_empty() or not genes["entrez_id"].is_in(places["entrez_id"].implode()).any():
        raise InputError(f"{feature_table.name} places none of the species' genes.")
    # Organelles and a bacterium's one chromosome have no number.
    chromosome = pl.coalesce(pl.col("numbered", "chromosome", "sequence").replace("", None))
    return (
        genes.drop("start")
        .join(places.unique("entrez_id", keep="first"), "entrez_id", "left", maintain_order="left")
        .with_columns(chromosome=chromosome)
        .drop("numbered", "sequence")
    )


def _places(feature_table: Path) -> Iterator[tuple[str, str, str, int]]:
    for gene in refseq.genes(feature_table):
        # A scaffold's or a patch's coordinates are its own, not its chromosome's.
        if gene["GeneID"] and not gene["seq_type"].endswith(("scaffold", "patch")):
            yield gene["GeneID"], gene["chromosome"], gene["genomic_accession"], int(gene["start"])
