"""Adds to a manifest. What it already says stays, with its comments and its layout."""

import glob
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Self

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from genekin.base.errors import InputError
from genekin.builder.source_files import create_text
from genekin.formats.text import read_text

MANIFEST = "corpus.toml"
# The folders beside it that commands fill, and list in it, themselves.
FETCHED, BORROWED, ALIGNMENTS = "fetched", "borrowed", "alignments"

Value = Path | str | int | list[str] | list[Path]


class ManifestFile:
    """Unlike a `Manifest`, this may be unfinished: a species may not have its orthologs yet."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.folder = Path(os.path.abspath(path)).parent  # noqa: PTH100 (keeps symbolic links)
        try:
            self._toml: Any = tomlkit.parse(text)
        except TOMLKitError as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from error
        sections = self._toml.get("species", {})
        if not isinstance(sections, dict) or not all(
            isinstance(section, dict) for section in sections.values()
        ):
            raise InputError(f"{path}: write each species as a section, such as [species.yeast].")
        self._listed = self.files()
        self._saved = self._on_disk()

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path, read_text(path))

    @classmethod
    def open_or_start(cls, path: Path, comments: str = "") -> Self:
        if path.exists():
            return cls.open(path)
        return cls(path, comments + tomlkit.dumps({"name": path.resolve().parent.name}))

    def save(self) -> None:
        # A fetch or an alignment can take hours, which is time enough to edit the file.
        if self._on_disk() != self._saved:
            raise InputError(
                f"{self.path} was changed while this command ran, and is left as it is. "
                "Run the command again."
            )
        with create_text(self.path.resolve()) as file:
            file.write(tomlkit.dumps(self._toml))
        self._saved = self._on_disk()

    @property
    def species(self) -> list[str]:
        return list(self._toml.get("species", {}))

    def species_outside(self, *folders: str) -> list[str]:
        """The species whose files are in none of these folders."""
        return [
            name
            for name in self.species
            if not any((self.folder / folder / name).is_dir() for folder in folders)
        ]

    @property
    def tree(self) -> str:
        return str(self._toml.get("tree", ""))

    @tree.setter
    def tree(self, newick: str) -> None:
        self._toml["tree"] = newick

    def species_path(self, species: str, key: str) -> Path | None:
        value = self._toml.get("species", {}).get(species, {}).get(key)
        return None if value is None else self.folder / Path(str(value)).expanduser()

    def taxon(self, species: str) -> int | None:
        taxon = self._section(species).get("taxon")
        return int(taxon) if isinstance(taxon, int) else None

    def files(self) -> set[Path]:
        """Every file that some value names, or matches as a glob."""
        texts = set(_texts(self._toml.unwrap()))
        globs = (glob.glob(text, root_dir=self.folder, recursive=True) for text in texts)  # noqa: PTH207
        return {Path(os.path.normpath(self.folder / name)) for name in chain(texts, *globs)}

    def links(self, first: str, second: str) -> bool:
        """Whether some table of orthologs joins the two species."""
        tables = (table for table in _entries(self._toml, "orthologs") if isinstance(table, dict))
        return any(table.get("species") in ([first, second], [second, first]) for table in tables)

    def has(self, species: str, *keys: str) -> bool:
        return any(key in self._section(species) for key in keys)

    def add_key(self, key: str, value: Value) -> bool:
        """Set a key that is not set yet, and say whether it now has this value."""
        return self._set_default(self._toml, key, value)

    def add_species_key(
        self, species: str, key: str, value: Value, instead_of: Path | None = None
    ) -> bool:
        if instead_of and self.species_path(species, key) == instead_of:
            self._section(species)[key] = self._written(value)
        return self._set_default(self._section(species), key, value)

    def add_abstracts(self, pattern: Path) -> None:
        if (written := self._written(pattern)) not in _entries(self._toml, "abstracts"):
            _append(self._toml, "abstracts", written)

    def add_orthologs(self, first: str, second: str, path: Path, **more: Value) -> None:
        _append(self._toml, "orthologs", self._inline(species=[first, second], path=path, **more))

    def add_study(self, species: str, path: Path | list[Path], **more: Value) -> None:
        """Unless the manifest already has it. Several paths are the samples of one study."""
        if not self._listed.issuperset(paths := path if isinstance(path, list) else [path]):
            self._listed.update(paths)
            _append(self._section(species), "studies", self._inline(path=path, **more))

    def add_network(self, species: str, path: Path, **more: Value) -> None:
        if path not in self._listed:
            self._listed.add(path)
            _append(self._section(species), "networks", self._inline(path=path, **more))

    def _on_disk(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def _set_default(self, table: Any, key: str, value: Value) -> bool:
        return bool(table.setdefault(key, self._written(value)) == self._written(value))

    def _section(self, species: str) -> Any:
        sections = self._toml.setdefault("species", tomlkit.table(is_super_table=True))
        return sections.setdefault(species, {})

    def _inline(self, **values: Value) -> InlineTable:
        table = tomlkit.inline_table()
        table.update({key: self._written(value) for key, value in values.items() if value})
        return table

    def _written(self, value: Value) -> Any:
        if isinstance(value, Path):
            return Path(os.path.relpath(value, self.folder)).as_posix()
        return list(map(self._written, value)) if isinstance(value, list) else value


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        prose = ("name", "title", "description", "source", "link", "assay", "tags", "tree")
        yield from _texts([each for key, each in value.items() if key not in prose])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def _entries(table: Any, key: str) -> list[Any]:
    """A manifest may give one entry where it could give a list."""
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def _append(table: Any, key: str, entry: Any) -> None:
    if isinstance(table.get(key), AoT):
        table[key].append(dict(entry))
        return
    if not isinstance(table.get(key), list):
        entries = tomlkit.array()
        entries.extend(_entries(table, key))
        table[key] = entries.multiline(True)
    table[key].append(entry)
