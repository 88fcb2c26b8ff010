"""The unit of fetching: some downloads, and what to make of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from genekin.builder.fetch.downloads import Download, Downloads
from genekin.builder.fetch.eutils import Eutils
from genekin.builder.manifest_file import ManifestFile


@dataclass(frozen=True)
class Site:
    """Where tasks get their data, and where they put it."""

    downloads: Downloads
    eutils: Eutils
    manifest: ManifestFile

    def path(self, file: str) -> Path:
        return self.downloads.folder / file


@dataclass(frozen=True)
class Task:
    # Empty for what all species share.
    species: str
    what: str
    downloads: Sequence[Download]
    # Given the downloaded files in order, converts them if need be and lists them in the manifest.
    finish: Callable[..., object]
    # Bytes that `finish` itself may download, at a guess.
    estimate: int = 0

    @property
    def title(self) -> str:
        return f"{self.species} {self.what}".strip()
