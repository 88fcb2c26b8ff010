"""UniProt's reference proteomes, which hold one protein for each gene."""

from collections import defaultdict
from pathlib import Path

from genekin.base.errors import InputError
from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.organisms import Organism
from genekin.builder.fetch.task import Site, Task
from genekin.builder.source_files import tab_rows, write_fasta, write_rows
from genekin.formats.fasta import Record, read_fasta
from genekin.formats.gene_table import read_gene_table

_UNIPROT = "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase"
_ENTREZ, _LOCUS, _SYMBOL, _SYNONYM = "GeneID", "Gene_OrderedLocusName", "Gene_Name", "Gene_Synonym"
_GENE_COLUMNS = ("gene_id", "symbol", "other_ids", "synonyms", "description", "type")

# For one protein: by kind, its names in other databases.
CrossReferences = dict[str, list[str]]


def proteins(site: Site, organism: Organism) -> Task:
    """Where NCBI has no gene table for the species, the proteome gives that too."""

    def finish(fasta: Path, mapping: Path) -> None:
        references = _read_mapping(mapping)
        known = _known_names(site, organism) if organism.gene_info else None
        proteins = [
            (_genes_of(references[_accession(record)], known) or [_accession(record)], record)
            for record in read_fasta(fasta)
        ]
        genes: dict[str, Record] = {}
        # A gene takes a protein of its own before one that it shares.
        for names, record in sorted(proteins, key=lambda protein: len(protein[0])):
            for name in names:
                genes.setdefault(name, record)
        renamed = site.path(f"{organism.name}/proteins.faa.gz")
        write_fasta(renamed, ((gene, record.sequence) for gene, record in genes.items()))
        site.manifest.add_species_key(organism.name, "proteins", renamed)
        if not organism.gene_info:
            table = site.path(f"{organism.name}/genes.tsv.gz")
            rows = (_gene_row(gene, record, references) for gene, record in genes.items())
            write_rows(table, [_GENE_COLUMNS, *rows])
            site.manifest.add_species_key(organism.name, "genes", table)

    kingdom = "Bacteria" if "Bacteria" in organism.lineage else "Eukaryota"
    folder = f"{_UNIPROT}/reference_proteomes/{kingdom}/{organism.proteome.partition('_')[0]}"
    files = [f"{organism.proteome}.{kind}.gz" for kind in ("fasta", "idmapping")]
    downloads = [Download(f"{folder}/{file}", f"{organism.name}/{file}") for file in files]
    return Task(organism.name, "proteins", downloads, finish)


def _known_names(site: Site, organism: Organism) -> set[str]:
    if (path := site.manifest.species_path(organism.name, "genes")) is None:
        raise InputError("They are named from the gene table, which has not arrived.")
    genes = read_gene_table(path, organism.taxon)
    return {*genes["entrez_id"], *genes["gene_id"], *genes["symbol"]}


def _genes_of(references: CrossReferences, known: set[str] | None) -> list[str]:
    """The protein's genes, by the surest kind of name that the gene table has, if there is one.

    UniProt lists every gene with this sequence: other strains' too, and a species' own copies.
    """
    if known is None:
        return references[_LOCUS][:1]
    kinds = (_ENTREZ, _LOCUS, _SYMBOL)
    found = ([name for name in references[kind] if name in known] for kind in kinds)
    return next(filter(None, found), [])


def _accession(record: Record) -> str:
    """From `sp|P04637|P53_HUMAN`."""
    return record.id.split("|")[1] if "|" in record.id else record.id


def _read_mapping(path: Path) -> dict[str, CrossReferences]:
    references: dict[str, CrossReferences] = defaultdict(lambda: defaultdict(list))
    for accession, kind, name, *_ in tab_rows(path):
        if kind in (_ENTREZ, _LOCUS, _SYMBOL, _SYNONYM) and " " not in name:
            references[accession][kind].append(name)
    return references


def _gene_row(gene: str, record: Record, references: dict[str, CrossReferences]) -> list[str]:
    known = references[_accession(record)]
    # UniProt writes HP_0001 where arrays and papers write HP0001.
    ids = f"UniProtKB:{_accession(record)}|locus:{gene.replace('_', '')}"
    product = record.title.partition(" ")[2].partition(" OS=")[0]
    symbol, synonyms = next(iter(known[_SYMBOL]), gene), "|".join(known[_SYNONYM])
    return [gene, symbol, ids, synonyms, product, "protein-coding"]
