"""How much more a conserved site counts."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.tfbs.matrices import UNIT

# A fully conserved site counts as 2 ** 4 sites that are not.
CONSERVED_BITS = 4
# A site is judged by this many bases at its centre.
CORE = 8


def site_bonus(track: Floats) -> Ints:
    """In UNITs, what conservation adds to a site centred on each base. No value adds nothing.

    Probabilities (phastCons) are used as they are. Other scores (phyloP) are conserved above 0,
    and fully so from the 99th percentile of those.
    """
    conserved = np.fmax(track, 0, dtype=np.float32)
    if conserved.max() > 1:
        conserved = np.minimum(conserved / np.quantile(conserved[conserved > 0], 0.99), 1)
    window = np.full(CORE, CONSERVED_BITS * UNIT / CORE, np.float32)
    return np.rint(np.convolve(conserved, window)[CORE // 2 - 1 :][: len(track)]).astype(np.int16)
