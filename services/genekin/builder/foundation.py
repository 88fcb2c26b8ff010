"""What every build step stands on: the tree, genes, studies and ortholog tables."""

from dataclasses import asdict

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from genekin.base.arrays import Ints, SparseRows
from genekin.base.errors import InputError
from genekin.base.progress import Progress
from genekin.builder import extending
from genekin.builder.catalogue import Catalogue
from genekin.builder.orthologs.tables import Links, read_links
from genekin.builder.species_tree import parse_tree, to_newick
from genekin.builder.studies.quality import check_shared_ids, measure_agreement
from genekin.builder.studies.reading import SpeciesStudies, read_studies
from genekin.corpus.checksums import sha256
from genekin.corpus.corpus import Corpus
from genekin.corpus.draft import Draft, Inherited
from genekin.corpus.folder import Folder
from genekin.corpus.genes import Genes
from genekin.corpus.manifest import Manifest, SpeciesEntry
from genekin.corpus.names import Names
from genekin.corpus.positions import Positions
from genekin.corpus.publishing import Staging, keep_only
from genekin.formats.networks import read_network
from genekin.v1.corpus_pb2 import CorpusInfo, Source, SpeciesInfo


def lay_foundation(
    manifest: Manifest, base: Corpus | None, staging: Staging, progress: Progress
) -> Draft:
    tree = parse_tree(manifest.tree, list(manifest.species))
    root = Folder(staging.path)
    root.write_json("tree", asdict(tree))
    catalogues, studies = _read_species(manifest, base, staging, progress)
    genes = {
        name: [catalogues[name].numbers(study.gene_ids) for study in found.studies]
        for name, found in studies.items()
    }

    progress("Reading orthologs")
    tables = [read_links(entry, manifest, catalogues) for entry in manifest.orthologs]
    info = CorpusInfo(name=manifest.name, description=manifest.description, tree=to_newick(tree))
    info.notes.extend(table.note for table in tables)
    if base:
        tables += extending.stored_links(base)
        extending.credit(base, info)
    info.sources.extend(s for s in _sources(manifest, studies) if s not in list(info.sources))

    rows, tableless = {}, [name for name, catalogue in catalogues.items() if catalogue.open]
    for name, entry in manifest.species.items():
        progress(f"Writing {name}")
        species = info.species.add(name=name, taxon=entry.taxon, notes=studies[name].notes)
        folder = root / "species" / name
        rows[name] = _write_genes(entry, catalogues.pop(name), genes[name], tables, species, folder)
        for index, study in enumerate(studies[name].studies):
            study.install(folder / "studies" / str(index), rows[name][genes[name][index]])
            species.studies.append(study.info)
            species.samples += study.info.samples
    corpus = Corpus(root, info)
    _write_tables(tables, rows, corpus)

    progress("Comparing studies")
    for measured in corpus.expressed:
        measured.info.analyses.append("search")
        if measured.name in tableless:
            check_shared_ids(measured)
        for assay in measured.assays.values():
            if len(assay.studies) > 1:
                measure_agreement(assay)
    # A base's genes come first in their catalogue, in the order of their rows.
    inherited = {
        name: Inherited(species, rows[name][: species.info.genes])
        for name, species in (base.species.items() if base else ())
    }
    return Draft(manifest, corpus, progress, base, inherited)


def _read_species(
    manifest: Manifest, base: Corpus | None, staging: Staging, progress: Progress
) -> tuple[dict[str, Catalogue], dict[str, SpeciesStudies]]:
    catalogues, studies = {}, {}
    for name, entry in manifest.species.items():
        progress(f"Reading {name}: genes")
        catalogues[name], stored = Catalogue.read(name, entry.genes, entry.taxon), []
        if base and name in base.species:
            catalogues[name] = extending.add_genes(
                base.species[name], catalogues[name], base.version
            )
            stored = extending.stored_studies(base.species[name])
        studies[name] = read_studies(entry, catalogues[name], staging.cache, progress, stored)
    reasons = [note for found in studies.values() for note in found.notes]
    if reasons and not any(found.studies for found in studies.values()):
        raise InputError(" ".join(["The manifest has no usable study.", *reasons[:10]]))
    keep_only(staging.cache, {key for found in studies.values() for key in found.cache_keys})
    return catalogues, studies


def _write_genes(
    entry: SpeciesEntry,
    catalogue: Catalogue,
    studies: list[Ints],
    tables: list[Links],
    info: SpeciesInfo,
    folder: Folder,
) -> Ints:
    """Put the genes in their final order, and return each catalogue number's row."""
    linked = [
        table.pairs[side].to_numpy()
        for table in tables
        for name, side in zip(table.species, ("first", "second"), strict=True)
        if name == catalogue.species
    ]
    if not studies and not linked:
        if entry.studies:
            reasons = " ".join(info.notes[:10])
            raise InputError(f"{info.name} has no usable study and no orthologs. {reasons}")
        # With no data, prior knowledge may rank any gene.
        for network in entry.networks if catalogue.open else ():
            pairs = read_network(network.path, entry.taxon, names=network.names)
            catalogue.admit([*pairs["first"], *pairs["second"]])
        linked = [np.arange(len(catalogue.records))]

    records = catalogue.records
    measured = np.zeros(len(records), np.int32)
    for genes in studies:
        measured[genes] += 1
    rankable = measured > 0
    for genes in linked:
        rankable[genes] = True
    by_id = np.array(sorted(range(len(records)), key=lambda gene: records[gene].gene_id), int)
    order = by_id[np.lexsort((~rankable[by_id], measured[by_id] == 0))]

    ordered = [records[gene] for gene in order.tolist()]
    Genes.write(folder / "genes", ordered)
    Names.of(ordered).write(folder / "genes")
    (folder / "genes").write_array("studies_measured", measured[order][: rankable.sum()])
    info.genes, info.measured_genes = len(records), int(np.count_nonzero(measured))
    info.placed_genes = len(Positions.read(folder / "genes").order)
    return np.argsort(order).astype(np.int32)


def _write_tables(tables: list[Links], rows: dict[str, Ints], corpus: Corpus) -> None:
    directed: dict[tuple[str, str], list[pl.DataFrame]] = {}
    for table in tables:
        turned = table.pairs.select(first="second", second="first", support="support")
        directed.setdefault(table.species, []).append(table.pairs)
        directed.setdefault(table.species[::-1], []).append(turned)
    for names, parts in directed.items():
        source, target = (corpus.species[name] for name in names)
        pairs = pl.concat(parts, how="vertical_relaxed").group_by("first", "second").max()
        first, second, support = (column.to_numpy() for column in pairs)
        places = rows[source.name][first], rows[target.name][second]
        links = csr_array((support, places), shape=(source.rankable, target.rankable))
        links.sort_indices()
        source.write_ortholog_table(target.name, SparseRows.of(links))


def _sources(manifest: Manifest, studies: dict[str, SpeciesStudies]) -> list[Source]:
    known = {path: digest for found in studies.values() for path, digest in found.hashes.items()}
    species = manifest.species.values()
    entries = [
        manifest,
        *manifest.orthologs,
        *species,
        *(entry for one in species for entry in (*one.studies, *one.networks)),
    ]
    paths = dict.fromkeys(path for entry in entries for path in entry.files())
    return [
        Source(path=manifest.relative(path), sha256=known.get(path) or sha256(path))
        for path in paths
    ]
