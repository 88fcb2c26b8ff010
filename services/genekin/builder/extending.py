"""A base corpus' tree, genes, studies and ortholog tables, as if they had just been read.

The base may have come from anybody, so what indexes an array is checked here.
"""

from itertools import combinations

import numpy as np
import polars as pl

from genekin.base.errors import InputError
from genekin.builder.catalogue import Catalogue
from genekin.builder.orthologs.tables import Links
from genekin.builder.studies.cache import PreparedStudy, fingerprint
from genekin.builder.studies.quality import DISAGREES
from genekin.corpus.corpus import Corpus, Species
from genekin.corpus.draft import check_stored, stored_pairs
from genekin.corpus.genes import GeneRecord
from genekin.corpus.manifest import Manifest, SpeciesEntry, check_assay
from genekin.corpus.names import ALIAS, OTHER_ID
from genekin.corpus.studies import Study
from genekin.v1.corpus_pb2 import CorpusInfo, StudyInfo


def extend_manifest(manifest: Manifest, base: Corpus) -> Manifest:
    """The manifest with the base's species first, their taxa, and a tree that holds them all."""
    species = {}
    for name, stored in base.species.items():
        entry, taxon = manifest.species.get(name, SpeciesEntry()), stored.info.taxon
        if taxon and entry.taxon not in (None, taxon):
            raise InputError(
                f"species.{name} has the taxon {entry.taxon}, but {taxon} in the base. "
                "If it is another organism, give it another name."
            )
        species[name] = entry.model_copy(update={"taxon": taxon or entry.taxon})
    new = {name: entry for name, entry in manifest.species.items() if name not in species}
    tree = f"({base.info.tree.removesuffix(';')},{','.join(new)});" if new else base.info.tree
    whole = manifest.model_copy(update={"species": species | new, "tree": manifest.tree or tree})
    try:
        whole.check_species(base.species)
    except ValueError as error:
        raise InputError(f"{error}. The base has: {', '.join(base.species):.500}.") from error
    return whole


def credit(base: Corpus, info: CorpusInfo) -> None:
    info.sources.extend(base.info.sources)
    info.notes.append(
        f"Adds to the corpus {base.info.name}, version {base.version}, whose own report says what "
        "was left out of its files."
    )


def add_genes(stored: Species, own: Catalogue, version: str) -> Catalogue:
    """The stored genes under their rows' numbers, with what the manifest's table adds to them."""
    records = _stored_genes(stored)
    # A species that was built without a gene table goes on taking in new ids.
    bare = all(gene == GeneRecord(gene.gene_id, gene.gene_id) for gene in records)
    unmatched = {gene.gene_id: row for row, gene in enumerate(records)}
    same = [unmatched.pop(gene.gene_id, None) for gene in own.records]
    for gene, row in zip(own.records, same, strict=True):
        if row is None:
            row = _same_gene(gene, stored, unmatched)
        if row is None:
            records.append(gene)
        else:
            records[row] = _merged(records[row], gene)
    return Catalogue(stored.name, records, open=bare and own.open, origin=version)


def _stored_genes(species: Species) -> list[GeneRecord]:
    genes = species.genes
    check_stored(len(set(genes.ids)) == species.info.genes, f"the genes of {species.name}")
    others: list[list[str]] = [[] for _ in genes.ids]
    synonyms: list[list[str]] = [[] for _ in genes.ids]
    for name, row, kind in species.names.entries():
        if kind == ALIAS:
            synonyms[row].append(name)
        elif kind == OTHER_ID:
            # The index drops a prefix, even an empty one, unless a number follows it.
            others[row].append(name if name.isdigit() else f":{name}")
    columns = genes.ids, genes.symbols, others, synonyms, genes.descriptions, genes.types
    records = [
        GeneRecord(gene_id, symbol, "", tuple(ids), tuple(aliases), *rest)
        for gene_id, symbol, ids, aliases, *rest in zip(*columns, strict=True)
    ]
    positions = species.positions
    # Bands are not stored, but the order that they gave is, and made-up ones give it again.
    bands = {row: f"q{place}" for place, row in enumerate(positions.order.tolist())}
    places = zip(positions.chromosomes.tolist(), positions.starts.tolist(), strict=True)
    for row, (number, start) in enumerate(places):
        if number >= 0:
            chromosome, band = positions.names[number], bands.get(row, "")
            records[row] = records[row]._replace(chromosome=chromosome, start=start, band=band)
    return records


def _same_gene(gene: GeneRecord, stored: Species, unmatched: dict[str, int]) -> int | None:
    """The stored gene that a table knows under another kind of id, if there is one."""
    for name in (gene.gene_id, gene.entrez_id, *gene.other_ids, gene.symbol):
        match = stored.names.match(name)
        if len(match.rows) == 1 and match.kind != "alias":
            return unmatched.pop(stored.genes.ids[match.rows[0]], None)
    return None


def _merged(old: GeneRecord, new: GeneRecord) -> GeneRecord:
    """The table's word stands, but the gene keeps its id and every name that it had."""
    gene = GeneRecord(*(n if n not in ("", -1) else o for o, n in zip(old, new, strict=True)))  # type: ignore[arg-type]
    former = [old.symbol] if old.symbol not in (gene.symbol, old.gene_id) else []
    renamed = [new.gene_id] if new.gene_id != old.gene_id else []
    return gene._replace(
        gene_id=old.gene_id,
        other_ids=(*old.other_ids, *new.other_ids, *renamed),
        synonyms=(*old.synonyms, *new.synonyms, *former),
    )


def stored_studies(species: Species) -> list[PreparedStudy]:
    studies = []
    for study in species.studies:
        check_stored(_is_sound(study, species.info.genes), f"the study {study.info.name}")
        check_assay(study.assay)
        info = StudyInfo()
        info.CopyFrom(study.info)
        # Agreement is measured anew, with the studies that are added.
        info.ClearField("agreement")
        info.notes[:] = [note for note in info.notes if note != DISAGREES]
        ids = [species.genes.ids[row] for row in study.rows.tolist()]
        studies.append(PreparedStudy(info, study.folder.path, fingerprint(ids, study.folder), ids))
    return studies


def _is_sound(study: Study, genes: int) -> bool:
    count, samples = study.info.genes, study.info.samples
    return bool(
        study.codes.shape == (count, samples)
        and study.codes.dtype == np.int16
        and study.rows.shape == study.medians.shape == study.steps.shape == (count,)
        and len(study.samples) == samples
        and (np.diff(study.rows, prepend=-1, append=genes) > 0).all()
        and np.isfinite(study.medians + study.steps).all()
    )


def stored_links(base: Corpus) -> list[Links]:
    tables = []
    for first, second in combinations(base.species.values(), 2):
        if table := first.ortholog_table(second.name):
            shape = first.info.genes, second.info.genes
            rows, columns = stored_pairs(table, shape, f"the orthologs of {first.name}")
            pairs = pl.DataFrame({"first": rows, "second": columns, "support": table.data})
            tables.append(Links((first.name, second.name), pairs, ""))
    return tables
