from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from genekin.base.errors import InputError
from genekin.cli import options
from genekin.cli.output import Output, note
from genekin.client.layout import Block, Text, tabulated
from genekin.client.results.corpus import CorpusInfo, NetworkInfo, SpeciesInfo, StudyInfo
from genekin.formats.table_files import Cell, Table


def info(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The same as --corpus.")
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Check every file against its hash.")
    ] = False,
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """Describe a corpus: its species, studies, networks, ortholog coverage and quality."""
    output = Output.of(format, out)
    if verify and server:
        raise InputError("--verify reads the corpus' files. Run it where they are, with --corpus.")
    with options.open_client(folder or corpus, server) as kin:
        described = kin.corpus()
    if verify:
        from genekin.bundled.locate import locate_corpus

        locate_corpus(folder or corpus).verify()
        note("Every file matches its hash.")
    write_report(described, output)


def write_report(corpus: CorpusInfo, output: Output) -> None:
    """In a table format, one row for each study."""
    output.write(corpus, blocks=_blocks(corpus))


def _blocks(corpus: CorpusInfo) -> Iterator[Block]:
    yield Text(f"Corpus {corpus.name}, version {corpus.version}", "bold")
    if corpus.description:
        yield Text(corpus.description)
    yield Text(f"{corpus.tree}\n")
    yield tabulated(map(_species_row, corpus.species))
    for species in corpus.species:
        yield from _species_blocks(species)
    transforms = {s.values: s.transform for species in corpus.species for s in species.studies}
    yield Text("\nWhole corpus", "bold")
    for text in [*(f"{kind}: {how}." for kind, how in sorted(transforms.items())), *corpus.notes]:
        yield Text(f"- {text}")


def _species_row(species: SpeciesInfo) -> dict[str, Cell]:
    return {
        "species": species.name,
        "genes": species.genes,
        "measured": species.measured_genes,
        "with_orthologs": species.genes_with_orthologs,
        "with_position": species.placed_genes,
        "studies": len(species.studies),
        "samples": species.samples,
        "interactions": sum(network.interactions for network in species.networks),
        "papers": species.papers,
    }


def _species_blocks(species: SpeciesInfo) -> Iterator[Block]:
    yield Text(f"\n{species.name}", "bold")
    yield Text(f"Evidence, with its orthologs': {', '.join(species.kinds) or 'none'}")
    if species.analyses:
        yield Text(f"Analyses: {', '.join(species.analyses)}")
    if species.orthologs:
        coverage = sorted(species.orthologs.items(), key=lambda item: (-item[1], item[0]))
        yield Text("Genes with an ortholog in " + ", ".join(f"{s}: {n:,}" for s, n in coverage))
    if species.studies:
        yield tabulated(map(_study_row, species.studies))
        yield tabulated(map(_fate_of_rows, species.studies))
    if species.networks:
        networks = ((n.name, n.genes, n.interactions) for n in species.networks)
        yield Table(["network", "genes", "interactions"], networks)
    described: list[StudyInfo | NetworkInfo] = [*species.studies, *species.networks]
    for data in described:
        if credit := ", ".join(filter(None, [data.source, data.link])):
            yield Text(f"{data.name} is from {credit}")
    notes = [f"{study.name}: {text}" for study in species.studies for text in study.notes]
    for text in [*notes, *species.notes]:
        yield Text(f"- {text}")


def _study_row(study: StudyInfo) -> dict[str, Cell]:
    return {
        "study": study.name,
        "assay": study.assay,
        "values": study.values + (" (inferred)" if study.values_inferred else ""),
        "samples": study.samples,
        "genes": study.genes,
        "missing": f"{study.missing:.1%}",
        "agreement": study.agreement and round(study.agreement, 2),
    }


def _fate_of_rows(study: StudyInfo) -> dict[str, Cell]:
    return {
        "study": study.name,
        "rows": study.rows,
        "unknown": study.unknown_rows,
        "ambiguous": study.ambiguous_rows,
        "constant": study.constant_rows,
        "repeated": study.repeated_rows,
        "discordant": study.genes_with_discordant_probes,
    }
