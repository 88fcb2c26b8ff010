"""Files that the builder reads as their providers publish them."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from pathlib import Path

from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.organisms import Organism
from genekin.builder.fetch.task import Site, Task

NCBI_GENE = "https://ftp.ncbi.nlm.nih.gov/gene/DATA"
_ONTOLOGY = "https://purl.obolibrary.org/obo/go/go-basic.obo"
_GAFS = "https://current.geneontology.org/annotations/gaf"
_ALLIANCE = "https://www.alliancegenome.org/download/ORTHOLOGY-ALLIANCE_TSV_COMBINED.tsv.gz"
_JASPAR = "https://jaspar.elixir.no/download/data/2026/CORE"
# On figshare's host for downloads; its main site answers programs with a browser challenge.
_DEPMAP = "https://ndownloader.figshare.com/files/51064667"


def gene_info(organism: Organism) -> Download:
    url = f"{NCBI_GENE}/GENE_INFO/{organism.gene_info}.gene_info.gz"
    return Download(url, f"{organism.name}/gene_info.gz")


def gene_names(site: Site, organism: Organism) -> Task:
    return _under_key(site, organism, "gene names", "genes", gene_info(organism))


def ontology(site: Site) -> Task:
    finish = partial(site.manifest.add_key, "ontology")
    return Task("", "GO terms", [Download(_ONTOLOGY, "go-basic.obo")], finish)


def go_annotations(site: Site, organism: Organism) -> Task:
    download = Download(f"{_GAFS}/{organism.gaf}.gaf.gz", f"{organism.name}/go.gaf.gz")
    return _under_key(site, organism, "GO annotations", "go", download)


def motifs(site: Site, organism: Organism) -> Task:
    url = f"{_JASPAR}/JASPAR2026_CORE_{organism.jaspar}_non-redundant_pfms_jaspar.txt"
    download = Download(url, f"{organism.jaspar}.jaspar")
    return _under_key(site, organism, "motifs", "motifs", download)


def alliance_orthologs(site: Site, organisms: Sequence[Organism]) -> Task:
    def finish(path: Path) -> None:
        for first, second in combinations(organisms, 2):
            if not site.manifest.links(first.name, second.name):
                site.manifest.add_orthologs(first.name, second.name, path)

    return Task("", "orthologs", [Download(_ALLIANCE, "alliance_orthologs.tsv.gz")], finish)


def gene_effects(site: Site) -> Task:
    """How knocking out each human gene changes the growth of cancer cells."""
    finish = partial(
        site.manifest.add_study,
        "human",
        assay="fitness",
        values="log_ratio",
        genes_in="columns",
        title="DepMap: CRISPR knockouts in cancer cell lines",
        source="DepMap Public 24Q4, Broad Institute; CC BY 4.0",
        link="https://doi.org/10.25452/figshare.plus.27993248.v1",
    )
    download = Download(_DEPMAP, "human/depmap_24q4_gene_effects.csv")
    return Task("human", "fitness screens", [download], finish)


def _under_key(site: Site, organism: Organism, what: str, key: str, download: Download) -> Task:
    finish = partial(site.manifest.add_species_key, organism.name, key)
    return Task(organism.name, what, [download], finish)
