"""Which motifs only echo a better one, by matching at the same places."""

import numpy as np

from genekin.base.arrays import Ints
from genekin.tfbs.index import MotifIndex

# The share of either motif's sites that overlap the other's.
SAME_SITES = 0.5
# Enough to tell that share.
_PROMOTERS = 100


class Leaders:
    """The motifs, taken best first, whose sites in a list's promoters are their own."""

    def __init__(self, index: MotifIndex, places: Ints) -> None:
        self._index, self._places = index, np.sort(places)[:_PROMOTERS]
        # By motif id: its sites' starts and ends in `index.bases`, ascending.
        self._sites: dict[str, Ints] = {}

    def fold(self, motif: int, cutoff: int) -> str:
        """The id of the leader whose sites this motif shares; if there is none, it leads."""
        index = self._index
        found = index.sites(motif, self._places, cutoff)
        sites = index.starts[found[:, 0]] + found[:, 1:3].T
        for leader, theirs in self._sites.items():
            if max(_share(sites, theirs), _share(theirs, sites)) > SAME_SITES:
                return leader
        self._sites[index.ids[motif]] = sites
        return ""


def _share(sites: Ints, others: Ints) -> float:
    """Of `sites`, that overlap one of `others`."""
    begun = np.searchsorted(others[0], sites[1])
    ended = np.searchsorted(others[1], sites[0], side="right")
    return int(np.count_nonzero(begun > ended)) / max(sites.shape[1], 1)
