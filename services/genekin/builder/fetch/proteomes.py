"""UniProt's reference proteomes, which hold one protein for each gene."""

from collections import defaultdict
from pathlib import Path

from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.organisms import Organism
from genekin.builder.fetch.task import Site, Task
from genekin.builder.source_files import create_text, tab_rows, write_fasta
from genekin.formats.fasta import Record, read_fasta

_UNIPROT = "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase"
_ENTREZ, _LOCUS, _SYMBOL, _SYNONYM = "GeneID", "Gene_OrderedLocusName", "Gene_Name", "Gene_Synonym"

# For one protein: by kind, its names in other databases.
CrossReferences = dict[str, list[str]]


def proteins(site: Site, organism: Organism) -> Task:
    """Where NCBI has no gene table for the species, the proteome gives that too."""
    # Proteins are renamed by whatever the gene table is surest to hold.
    kinds = (_ENTREZ, _LOCUS, _SYMBOL) if organism.gene_info else (_LOCUS,)

    def finish(fasta: Path, mapping: Path) -> None:
        references = _read_mapping(mapping)
        genes: dict[str, Record] = {}
        for record in read_fasta(fasta):
            known = references[_accession(record)]
            names = (known[kind][0] for kind in kinds if known[kind])
            genes.setdefault(next(names, _accession(record)), record)
        renamed = site.path(f"{organism.name}/proteins.faa.gz")
        write_fasta(renamed, ((gene, record.sequence) for gene, record in genes.items()))
        site.manifest.add_species_key(organism.name, "proteins", renamed)
        if not organism.gene_info:
            table = site.path(f"{organism.name}/genes.tsv.gz")
            _write_genes(table, genes, references)
            site.manifest.add_species_key(organism.name, "genes", table)

    kingdom = "Bacteria" if "Bacteria" in organism.lineage else "Eukaryota"
    folder = f"{_UNIPROT}/reference_proteomes/{kingdom}/{organism.proteome.partition('_')[0]}"
    files = [f"{organism.proteome}.{kind}.gz" for kind in ("fasta", "idmapping")]
    downloads = [Download(f"{folder}/{file}", f"{organism.name}/{file}") for file in files]
    return Task(organism.name, "proteins", downloads, finish)


def _accession(record: Record) -> str:
    """From `sp|P04637|P53_HUMAN`."""
    return record.id.split("|")[1] if "|" in record.id else record.id


def _read_mapping(path: Path) -> dict[str, CrossReferences]:
    references: dict[str, CrossReferences] = defaultdict(lambda: defaultdict(list))
    for accession, kind, name, *_ in tab_rows(path):
        if kind in (_ENTREZ, _LOCUS, _SYMBOL, _SYNONYM) and " " not in name:
            references[accession][kind].append(name)
    return references


def _write_genes(
    path: Path, genes: dict[str, Record], references: dict[str, CrossReferences]
) -> None:
    with create_text(path) as table:
        table.write("gene_id\tsymbol\tother_ids\tsynonyms\tdescription\ttype\n")
        for gene, record in genes.items():
            known = references[_accession(record)]
            # UniProt writes HP_0001 where arrays and papers write HP0001.
            ids = f"UniProtKB:{_accession(record)}|locus:{gene.replace('_', '')}"
            product = record.title.partition(" ")[2].partition(" OS=")[0]
            symbol, synonyms = next(iter(known[_SYMBOL]), gene), "|".join(known[_SYNONYM])
            table.write(f"{gene}\t{symbol}\t{ids}\t{synonyms}\t{product}\tprotein-coding\n")
