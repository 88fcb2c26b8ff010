"""One promoter for each gene: the kilobase before it, from UCSC or from a RefSeq genome."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from Bio.Seq import reverse_complement

from genekin.base.errors import InputError
from genekin.builder.fetch import refseq
from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.organisms import Organism
from genekin.builder.fetch.task import Site, Task
from genekin.builder.source_files import tab_rows, write_fasta, write_rows
from genekin.formats.fasta import read_fasta

LENGTH = 1000

_UCSC = "https://hgdownload.soe.ucsc.edu/goldenPath"
# NM_000299_up_1000_chr1_201282452_f chr1:201282452-201283451
_UCSC_TITLE = re.compile(r"(\S+?)_up_\d+_\S+_([fr]) (\S+):(\d+)-(\d+)")
_REFGENE_TRANSCRIPT, _REFGENE_SYMBOL = 1, 12


class Promoter(NamedTuple):
    # As the columns of BED: 0-based and half-open.
    chromosome: str
    start: int
    end: int
    gene: str
    strand: str
    sequence: str


def promoters(site: Site, organism: Organism) -> Task:
    read: Callable[[Path, Path], Iterator[Promoter]]
    if organism.ucsc:
        read, folder = from_ucsc, f"{_UCSC}/{organism.ucsc}"
        downloads = [
            Download(f"{folder}/{shelf}/{file}", f"{organism.name}/{file}")
            for shelf, file in (("bigZips", "upstream1000.fa.gz"), ("database", "refGene.txt.gz"))
        ]
    else:
        read, kinds = from_refseq, (refseq.GENOME, refseq.FEATURE_TABLE)
        downloads = [refseq.download(organism, kind) for kind in kinds]

    def finish(sequences: Path, genes: Path) -> None:
        found = list(read(sequences, genes))
        if not found:
            raise InputError(f"No sequence of {sequences.name} belongs to a gene of {genes.name}.")
        fasta, bed = (site.path(f"{organism.name}/promoters.{kind}.gz") for kind in ("fa", "bed"))
        write_fasta(fasta, ((each.gene, each.sequence) for each in found))
        write_rows(bed, ((*each[:4], 0, each.strand) for each in found))
        site.manifest.add_species_key(organism.name, "promoters", fasta)
        site.manifest.add_species_key(organism.name, "promoter_regions", bed)

    return Task(organism.name, "promoters", downloads, finish)


def from_ucsc(upstream: Path, refgene: Path) -> Iterator[Promoter]:
    """UCSC gives one record for each transcript. A gene takes that of its oldest mRNA."""
    symbols = {row[_REFGENE_TRANSCRIPT]: row[_REFGENE_SYMBOL] for row in tab_rows(refgene)}
    candidates = []
    for record in read_fasta(upstream):
        if (title := _UCSC_TITLE.match(record.title)) and title[1] in symbols:
            transcript, direction, chromosome, first, last = title.groups()
            strand = "+" if direction == "f" else "-"
            promoter = Promoter(
                chromosome, int(first) - 1, int(last), symbols[transcript], strand, record.sequence
            )
            # Names such as chr6_GL000250v2_alt are not on the primary assembly.
            order = ("_" in chromosome, not transcript.startswith("NM_"), len(transcript))
            candidates.append((order, transcript, promoter))
    chosen: dict[str, Promoter] = {}
    for *_, promoter in sorted(candidates):
        chosen.setdefault(promoter.gene, promoter)
    yield from sorted(chosen.values())


def from_refseq(genome: Path, feature_table: Path) -> Iterator[Promoter]:
    """Cut the promoter of each protein-coding gene; it is shorter at a chromosome's end."""
    chromosomes = {record.id: record.sequence for record in read_fasta(genome)}
    for feature in refseq.genes(feature_table):
        if feature["class"] != "protein_coding":
            continue
        chromosome, strand = feature["genomic_accession"], feature["strand"]
        dna, before, after = chromosomes[chromosome], int(feature["start"]) - 1, int(feature["end"])
        if strand == "+":
            start, end = max(before - LENGTH, 0), before
        else:
            start, end = after, min(after + LENGTH, len(dna))
        if start < end:
            sequence = dna[start:end] if strand == "+" else reverse_complement(dna[start:end])
            yield Promoter(chromosome, start, end, feature["GeneID"], strand, sequence)
