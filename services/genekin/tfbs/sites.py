"""Where one motif's sites are."""

import numpy as np

from genekin.base.arrays import Ints
from genekin.base.kernels import kernel
from genekin.tfbs.matrices import UNKNOWN


@kernel
def find_sites(scores: Ints, cutoff: int, bases: Ints, starts: Ints, promoters: Ints) -> Ints:
    """A row for each site: promoter, start, end, strand (1 or -1) and score.

    Matches that overlap, on either strand, are one site with the strand and score of the best.
    """
    width = len(scores)
    room = 0
    for promoter in promoters:
        room += (starts[promoter + 1] - starts[promoter]) // width
    sites = np.empty((room, 5), np.int32)
    last = -1
    for promoter in promoters:
        sequence = bases[starts[promoter] : starts[promoter + 1]]
        known = reached = 0
        for end in range(1, len(sequence) + 1):
            known = 0 if sequence[end - 1] == UNKNOWN else known + 1
            if known < width:
                continue
            forward = reverse = 0
            for position in range(width):
                base = sequence[end - width + position]
                forward += scores[position, base]
                reverse += scores[width - 1 - position, 3 - base]
            score = max(forward, reverse)
            if score < cutoff:
                continue
            if end - width >= reached:
                last += 1
                sites[last, 0], sites[last, 1], sites[last, 4] = promoter, end - width, cutoff - 1
            if score > sites[last, 4]:
                sites[last, 3], sites[last, 4] = 1 if forward >= reverse else -1, score
            sites[last, 2] = reached = end
    return sites[: last + 1]
