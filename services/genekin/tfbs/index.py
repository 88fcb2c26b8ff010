"""One species' motifs, promoters and scan, as a corpus keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.errors import MissingDataError
from genekin.base.memo import cached_property
from genekin.corpus.corpus import Species
from genekin.formats.bed import Region
from genekin.formats.motifs import Motif
from genekin.tfbs.sites import find_sites


class Promoters(NamedTuple):
    """As in a MotifIndex. A scan needs only these and the motifs, so a pack keeps no more."""

    places: Ints
    bases: Ints
    starts: Ints
    conservation: Floats | None
    regions: Sequence[Region | None]


def has_motifs(species: Species) -> bool:
    return (species.folder / "tfbs").has("motifs.json")


def read_unscanned(species: Species) -> tuple[Promoters, list[Motif]]:
    folder = species.folder / "tfbs"
    places, bases, starts, counts = map(folder.array, ("places", "bases", "starts", "counts"))
    track = folder.array("conservation") if folder.json("conserved") else None
    regions = [region and Region(*region) for region in folder.json("regions")]
    ids, names, widths = zip(*folder.json("motifs"), strict=True)
    motifs = map(Motif, ids, names, np.split(counts, np.cumsum(widths[:-1], dtype=int)))
    return Promoters(places, bases, starts, track, regions), list(motifs)


@dataclass(frozen=True, eq=False)
class MotifIndex:
    """A promoter's place is its row in the scan; a motif's is its column."""

    ids: Sequence[str]
    names: Sequence[str]
    counts: Sequence[Floats]
    scores: Sequence[Ints]
    # For each gene row, its promoter's place, or -1.
    places: Ints
    bases: Ints
    starts: Ints
    # Motifs by promoters.
    best: Ints
    # Promoters by motifs.
    surprise: Floats
    # By base, and by promoter.
    conservation: Floats | None
    regions: Sequence[Region | None]

    @classmethod
    def read(cls, species: Species) -> Self:
        if not has_motifs(species):
            raise MissingDataError(
                f"This corpus has no promoters and motifs for {species.name}. Add `promoters` and "
                "`motifs` to its manifest and build it again."
            )
        folder, (promoters, motifs) = species.folder / "tfbs", read_unscanned(species)
        ids, names, counts = zip(*motifs, strict=True)
        scores = np.split(folder.array("scores"), np.cumsum(list(map(len, counts[:-1])), dtype=int))
        best, surprise = folder.array("best"), folder.array("surprise")
        return cls(ids, names, counts, scores, best=best, surprise=surprise, **promoters._asdict())

    def write(self, species: Species) -> None:
        folder = species.folder / "tfbs"
        widths = map(len, self.counts)
        folder.write_json("motifs", list(zip(self.ids, self.names, widths, strict=True)))
        folder.write_array("counts", np.concatenate(self.counts))
        folder.write_array("scores", np.concatenate(self.scores))
        for name in ("places", "bases", "starts", "best", "surprise"):
            folder.write_array(name, getattr(self, name), gzipped=name == "bases")
        folder.write_json("regions", self.regions)
        folder.write_json("conserved", self.conservation is not None)
        if self.conservation is not None:
            folder.write_array("conservation", self.conservation.astype(np.float16), gzipped=True)
        species.info.analyses.append("motifs")

    def sites(self, motif: int, places: Ints, cutoff: int) -> Ints:
        """As `find_sites` gives them, in these promoters."""
        places = places[self.best[motif, places] >= cutoff]
        return find_sites(self.scores[motif], cutoff, self.bases, self.starts, places)

    def length(self, place: int) -> int:
        return int(self.starts[place + 1] - self.starts[place])

    def scaled(self, motif: int, score: float) -> float:
        """A score from 0, the motif's worst possible, to 1, its best."""
        worst, best = self.limits[motif]
        return (score - worst) / (best - worst) if best > worst else 1.0

    @cached_property
    def limits(self) -> list[tuple[int, int]]:
        """Each motif's worst and best possible score."""
        return [(int(scores.min(1).sum()), int(scores.max(1).sum())) for scores in self.scores]
