"""Writes a manifest from the files in a folder: what each is, and whose."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from genekin.base.errors import InputError
from genekin.builder.init.borrowing import borrow_species
from genekin.builder.init.file_kinds import assay_of, kind_of, platform_of
from genekin.builder.init.species_names import find_species, species_in, valid_name
from genekin.builder.manifest_file import ALIGNMENTS, BORROWED, FETCHED, MANIFEST, ManifestFile
from genekin.builder.source_files import write_rows
from genekin.formats.studies.expression import holds_one_sample
from genekin.orthology.proteins import gene_names, gene_symbol, product, read_proteins

_OWN_FOLDERS = {ALIGNMENTS, BORROWED, FETCHED}
_NEVER_DATA = re.compile(r"^[.~]|^readme|\.(toml|md|py|r|sh|log|pdf|png|html|ipynb)$", re.I)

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
#               Other measurements take an assay, such as "protein" or "fitness".
#   networks    Pairs of genes that interact; BioGRID's and STRING's own files too.
#   go          For enrichment and prediction.
#   gene2pubmed or descriptions            For literature.
#   promoters and motifs                   For binding sites.
#   proteins    For `corpus orthologs`, and for naming genes with --sequence.

"""


class Inventory:
    """Adds a folder's unlisted files to its manifest, and keeps a report of that."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}.")
        self.manifest = ManifestFile.open_or_start(folder / MANIFEST, _GUIDE)
        # Each as species, key and file.
        self.added: list[tuple[str, str, str]] = []
        self.left_out: list[str] = []

    def run(self, species: Sequence[str], lender: Path, borrow: Sequence[str]) -> None:
        """`species` overrides the names of folders; `borrow` names species of another manifest."""
        kinds = dict(self._kinds())
        own = list(map(valid_name, species)) or self._own_species(kinds)
        everyone = list(dict.fromkeys([*own, *self.manifest.species, *borrow]))

        files: dict[str, list[tuple[str, Path]]] = {name: [] for name in everyone}
        for path, kind in kinds.items():
            named = species_in(Path(self._shown(path)), everyone)
            if kind == "blast":
                within_one = len(everyone) == 1 or "self" in path.name.lower()
                kind = "protein_hits" if within_one else "orthologs"
            if kind in ("ontology", "abstracts"):
                self._add_shared(kind, path)
            elif kind == "orthologs":
                self._add_orthologs(named if len(named) == 2 else everyone, path)
            elif kind != "platform" and (named or len(own) == 1):
                files[(named or own)[0]].append((kind, path))
            elif kind != "platform":
                self._leave(path, f"is `{kind}` of no clear species. Move it to that one's folder")
        platforms = [path for path, kind in kinds.items() if kind == "platform"]
        for name, found in files.items():
            self._add_species(name, found, {platform_of(path): path for path in platforms})
        for path in sorted(set(platforms) - self.manifest.files()):
            self._leave(path, "is the platform of no series matrix here")

        for name in borrow_species(self.manifest, lender, borrow) if borrow else ():
            self._report(name, "all its data", self.manifest.folder / BORROWED / name)
        if not self.manifest.species:
            problem = f"{self.manifest.path.parent} holds no studies, orthologs or proteins."
            raise InputError(" ".join([problem, *self.left_out[:5]]))
        self.manifest.save()

    def _kinds(self) -> Iterator[tuple[Path, str]]:
        listed = self.manifest.files()
        for path in _data_files(self.manifest.folder):
            try:
                if path not in listed:
                    yield path, kind_of(path)
            except InputError as error:
                self.left_out.append(str(error))

    def _own_species(self, kinds: dict[Path, str]) -> list[str]:
        """Whose the folder's files may be. Those of a fetched species are usually all fetched."""
        outside = self.manifest.species_outside
        known = outside(BORROWED, FETCHED) or outside(BORROWED)
        shown = {Path(self._shown(path)): kind for path, kind in kinds.items()}
        return find_species(shown, known, self.manifest.folder.name)

    def _add_shared(self, key: str, path: Path) -> None:
        if key == "abstracts":
            self.manifest.add_abstracts(path)
        elif not self.manifest.add_key(key, path):
            self._leave(path, f"would be a second `{key}`")
            return
        self._report("", key, path)

    def _add_orthologs(self, species: Sequence[str], path: Path) -> None:
        if len(species) == 2:
            self.manifest.add_orthologs(species[0], species[1], path)
            self._report(" and ".join(species), "orthologs", path)
        else:
            self._leave(path, "may be orthologs. If so, put its two species in the file's name")

    def _add_species(
        self, species: str, files: list[tuple[str, Path]], platforms: dict[str, Path]
    ) -> None:
        # Counting tools write a file for each library: those in one folder are one study.
        libraries: dict[Path, list[Path]] = defaultdict(list)
        for key, path in files:
            if key == "studies" and holds_one_sample(path):
                libraries[path.parent].append(path)
            elif key == "studies":
                platform = platforms.get(platform_of(path) or "none", "")
                self.manifest.add_study(species, path, platform=platform, **assay_of(path))
            elif key == "networks":
                self.manifest.add_network(species, path, names=_names_for(path, files))
            elif key == "names":
                continue
            elif not self.manifest.add_species_key(species, key, path):
                self._leave(path, f"would be a second `{key}` of {species}")
                continue
            self._report(species, key, path)
        if all(len(paths) == 1 for paths in libraries.values()):  # a folder for each, then
            libraries = {Path(): [path for (path,) in libraries.values()]}
        for paths in libraries.values():
            self.manifest.add_study(species, paths)
        for key, path in files:
            if key == "proteins" and not self.manifest.has(species, "genes", "studies"):
                self._add_genes_of(species, path)

    def _add_genes_of(self, species: str, proteins: Path) -> None:
        """An organism with no database has its genes' names only in its proteins' headers."""
        if (path := proteins.with_name(f"{species}.genes.tsv")).exists():
            return
        rows = [["gene_id", "symbol", "other_ids", "description", "type"]]
        for protein in read_proteins(proteins):
            gene = gene_names(protein)[0]
            accession = "" if "|" in protein.id or protein.id == gene else protein.id
            description = " ".join(product(protein).replace('"', "'").split())
            rows.append([gene, gene_symbol(protein), accession, description, "protein-coding"])
        write_rows(path, rows)
        self.manifest.add_species_key(species, "genes", path)
        self._report(species, "genes, from the proteins", path)

    def _report(self, species: str, key: str, path: Path) -> None:
        self.added.append((species, key, self._shown(path)))

    def _leave(self, path: Path, reason: str) -> None:
        self.left_out.append(f"{self._shown(path)} {reason}.")

    def _shown(self, path: Path) -> str:
        return path.relative_to(self.manifest.folder).as_posix()


def _names_for(network: Path, files: list[tuple[str, Path]]) -> Path | str:
    """STRING starts the names of all its files with the taxon."""
    start = f"{network.name.partition('.')[0]}."
    return next((path for key, path in files if key == "names" and path.name.startswith(start)), "")


def _data_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        built = {name for name in folders if Path(parent, name, "CURRENT").exists()}
        folders[:] = sorted(name for name in set(folders) - built - _OWN_FOLDERS if name[0] != ".")
        paths = (Path(parent, name) for name in sorted(files) if not _NEVER_DATA.search(name))
        yield from filter(Path.is_file, paths)
