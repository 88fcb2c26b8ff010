"""Aligns the proteomes that a manifest names, and lists the hits in it."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

from genekin.base.errors import InputError, choose
from genekin.base.progress import Progress, silent
from genekin.base.wording import counted, examples
from genekin.builder.catalogue import Catalogue
from genekin.builder.manifest_file import ALIGNMENTS, ManifestFile
from genekin.builder.source_files import write_rows
from genekin.orthology.aligner import align, find_aligner
from genekin.orthology.proteins import gene_names, gene_row, read_proteins

# Deep enough that one direction also finds the best hits of the other.
_HITS = 100


def unaligned(manifest: ManifestFile, only: Collection[str] = ()) -> list[tuple[str, str]]:
    """Pairs of proteomes that no table links yet; a proteome with itself gives `protein_hits`."""
    wanted = {choose("species", name, manifest.species) for name in only or manifest.species}
    proteomes = [name for name in manifest.species if manifest.species_path(name, "proteins")]
    pairs = [
        (first, second)
        for first, second in combinations_with_replacement(proteomes, 2)
        if wanted & {first, second}
        and not (
            manifest.species_path(first, "protein_hits")
            if first == second
            else manifest.links(first, second)
        )
    ]
    return sorted(pairs, key=lambda pair: pair[0] == pair[1])


def align_proteomes(
    manifest: ManifestFile,
    pairs: Collection[tuple[str, str]],
    aligner: str = "",
    progress: Progress = silent,
) -> Iterator[str]:
    """Align each pair and save the manifest, so that an interrupted run loses only one pair.

    Yields a line of report for each.
    """
    aligner = find_aligner(aligner)
    proteome = cache(lambda species: _longest_proteins(manifest, species, progress))
    for first, second in pairs:
        (genes, queries), (targets, subjects) = proteome(first), proteome(second)
        progress(f"Aligning {first} with {'itself' if first == second else second} ({aligner})")
        hits = list(align(queries, subjects, aligner, hits=_HITS))
        if not hits:
            yield f"No protein of {first} is like any of {second}."
            continue
        path = _unused_path(manifest.folder / ALIGNMENTS, f"{first}_{second}")
        write_rows(path, ([genes[one], targets[other], *figures] for one, other, figures in hits))
        if first == second:
            manifest.add_species_key(first, "protein_hits", path)
            found = len({hit.query for hit in hits if hit.query != hit.subject})
        else:
            manifest.add_orthologs(first, second, path)
            found = len({hit.query for hit in hits})
        manifest.save()
        kind = "a paralog" if first == second else f"a hit in {second}"
        yield f"{found:,} of {len(genes):,} {first} genes have {kind}: {ALIGNMENTS}/{path.name}"


def _longest_proteins(
    manifest: ManifestFile, species: str, progress: Progress
) -> tuple[list[str], list[str]]:
    """Gene ids and, for each, its longest protein. Isoforms would pass for paralogs."""
    path = manifest.species_path(species, "proteins") or Path()
    table = manifest.species_path(species, "genes")
    catalogue = Catalogue.read(species, table, manifest.taxon(species))
    longest: dict[str, str] = {}
    unknown = []
    for protein in read_proteins(path):
        if catalogue.open:
            gene = gene_names(protein)[0]
        elif (row := gene_row(protein, catalogue.names)) is not None:
            gene = catalogue.records[row].gene_id
        else:
            unknown.append(protein.id)
            continue
        longest[gene] = max(longest.get(gene, ""), protein.sequence, key=len)
    if not longest:
        raise InputError(
            f"No protein of {path.name} names a gene of {species}. Its headers start "
            f"{examples(unknown, 3)}. List those names in the `genes` table, as `other_ids`."
        )
    if unknown:
        count = counted(len(unknown), "protein")
        progress(f"{path.name}: left out {count} of no known gene ({examples(unknown, 3)})")
    return list(longest), list(longest.values())


def _unused_path(folder: Path, name: str) -> Path:
    """A file of that name may be the user's own, or belong to another manifest."""
    name = re.sub(r"[^\w.-]", "_", name)
    path, number = folder / f"{name}.blast.tsv.gz", 1
    while path.exists():
        number += 1
        path = folder / f"{name}.{number}.blast.tsv.gz"
    return path
