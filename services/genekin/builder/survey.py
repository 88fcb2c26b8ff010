"""Writes a manifest from the files in a folder: what each is, and whose."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from genekin.base.errors import InputError
from genekin.builder.borrowing import BORROWED, borrow_species, own_species
from genekin.builder.file_kinds import kind_of, platform_of
from genekin.builder.manifest_file import MANIFEST, ManifestFile
from genekin.builder.placing import find_species, species_in, valid_name
from genekin.builder.source_files import create_text
from genekin.orthology.proteins import gene_names, gene_symbol, product, read_proteins

# Folders that genekin's own commands fill, and list in the manifest themselves.
_OWN_FOLDERS = {BORROWED, "fetched", "alignments"}
_NEVER_DATA = re.compile(
    r"^[.~]|^readme|\.(toml|md|py|r|sh|log|pdf|png|html|ipynb)$", re.IGNORECASE
)

_GUIDE = """\
# What to build a corpus from. Paths are relative to this file, and may be globs.
# Build it with `genekin corpus build corpus.toml --out corpus`.
#
# At the top:
#   tree = "((human,mouse)Mammal,yeast)Opisthokont;"   Default: one root over all species.
#   orthologs   Tables that link two species. `genekin corpus orthologs` makes them from proteins.
#   ontology    GO terms, as OBO.          abstracts   PubMed XML, or a table.
#
# Under each species, of which the first is the default for searches:
#   genes       Symbols, aliases and ids: NCBI gene_info, or a table with `gene_id`.
#   studies     Expression. Each can also take a title, tags, a platform that maps its probes, and
#               values = "counts", "tpm", "intensity", "log_intensity" or "log_ratio".
#               Without `values`, the build infers the kind and reports it.
#   go          For enrichment and prediction.
#   gene2pubmed or descriptions            For literature.
#   promoters and motifs                   For binding sites.
#   proteins    For `corpus orthologs`, and for naming genes with --sequence.

"""


@dataclass
class Survey:
    manifest: ManifestFile
    # Each as species, key and file.
    added: list[tuple[str, str, str]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def add(self, species: str, key: str, path: Path) -> None:
        self.added.append((species, key, self.shown(path)))

    def shown(self, path: Path) -> str:
        return path.relative_to(self.manifest.folder).as_posix()


def survey_folder(
    folder: Path,
    species: Sequence[str] = (),
    lender: Path | None = None,
    borrow: Sequence[str] = (),
) -> Survey:
    """Add the folder's unlisted files to its manifest, and the species to `borrow` from `lender`."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    survey = Survey(manifest := ManifestFile.open_or_start(folder / MANIFEST, _GUIDE))
    kinds = {}
    for path in _unlisted_files(manifest):
        try:
            kinds[path] = kind_of(path)
        except InputError as error:
            survey.left_out.append(str(error))

    relative = {path.relative_to(manifest.folder): kind for path, kind in kinds.items()}
    own = own_species(manifest)
    if species:
        own = list(dict.fromkeys([*own, *map(valid_name, species)]))
    else:
        own = find_species(relative, own, manifest.folder.name)
    everyone = list(dict.fromkeys([*own, *manifest.species, *borrow]))
    platforms = {platform_of(path): path for path, kind in kinds.items() if kind == "platform"}
    # Gene tables first, so that a proteome knows whether it has to stand in for one.
    for path in sorted(kinds, key=lambda path: (kinds[path] != "genes", kinds[path] == "proteins")):
        named = species_in(path.relative_to(manifest.folder), everyone)
        if reason := _place(survey, path, kinds[path], named, own, everyone, platforms):
            survey.left_out.append(f"{survey.shown(path)} {reason}.")
    used = manifest.files()
    survey.left_out += [
        f"{survey.shown(path)} is the platform of no series matrix here."
        for path in platforms.values()
        if path not in used
    ]
    if lender and borrow:
        for name in borrow_species(manifest, lender, borrow):
            survey.add(name, "all its data", manifest.folder / BORROWED / name)
    if not manifest.species:
        raise InputError(
            " ".join([f"{folder} holds no studies, orthologs or proteins.", *survey.left_out[:5]])
        )
    manifest.save()
    return survey


def _unlisted_files(manifest: ManifestFile) -> Iterator[Path]:
    listed = manifest.files()
    for parent, folders, files in os.walk(manifest.folder):
        built = {name for name in folders if Path(parent, name, "CURRENT").exists()}
        folders[:] = sorted(name for name in set(folders) - built - _OWN_FOLDERS if name[0] != ".")
        paths = (Path(parent, name) for name in sorted(files) if not _NEVER_DATA.search(name))
        yield from (path for path in paths if path.is_file() and path not in listed)


def _place(
    survey: Survey,
    path: Path,
    kind: str,
    named: list[str],
    own: list[str],
    everyone: list[str],
    platforms: dict[str, Path],
) -> str:
    """List one file in the manifest, or say why not. `named` are the species in its path."""
    manifest = survey.manifest
    if kind == "platform":
        return ""
    if kind in ("ontology", "abstracts"):
        if kind == "abstracts":
            manifest.add_abstracts(path)
        elif not manifest.add_key(kind, path):
            return "is a second ontology"
        survey.add("", kind, path)
        return ""
    if kind == "blast":
        within_one = len(everyone) == 1 or "self" in path.name.lower()
        kind = "protein_hits" if within_one else "orthologs"
    if kind == "orthologs":
        if len(pair := named if len(named) == 2 else everyone) != 2:
            return "may be orthologs. If so, put the names of its two species in the file's name"
        manifest.add_orthologs(pair[0], pair[1], path)
        survey.add(" and ".join(pair), kind, path)
        return ""
    if not named and len(own) != 1:
        return f"is `{kind}` of no clear species. Move it to a folder named after its species"
    species = (named or own)[0]
    if kind == "studies":
        platform = platforms.get(platform_of(path) or "none")
        manifest.add_study(species, path, platform=platform or "")
    elif not manifest.add_species_key(species, kind, path):
        return f"would be a second `{kind}` of {species}"
    survey.add(species, kind, path)
    if kind == "proteins" and not manifest.has(species, "genes", "studies"):
        _genes_from_proteins(survey, species, path)
    return ""


def _genes_from_proteins(survey: Survey, species: str, proteins: Path) -> None:
    """An organism with no database has its genes' names only in its protein headers."""
    path = proteins.with_name(f"{species}.genes.tsv")
    if path.exists():
        return
    with create_text(path) as table:
        table.write("gene_id\tsymbol\tother_ids\tdescription\ttype\n")
        for protein in read_proteins(proteins):
            gene, other = gene_names(protein)[0], protein.id
            cells = [gene, gene_symbol(protein), "" if "|" in other or other == gene else other]
            cells += [" ".join(product(protein).replace('"', "'").split()), "protein-coding"]
            table.write("\t".join(cells) + "\n")
    survey.manifest.add_species_key(species, "genes", path)
    survey.add(species, "genes", path)
