import numpy as np
import pytest

from genekin.base.scores import FitScores
from genekin.merge.blocks import Block
from genekin.merge.lanes import FITS
from genekin.merge.sheet import Columns, Sheet


@pytest.mark.parametrize("fits", [1, 6, FITS])
@pytest.mark.parametrize("genes", [0, 3, 8, 601])
def test_a_list_is_the_plain_sum_of_its_blocks(fits, genes):
    rng = np.random.default_rng(genes)
    scores, start = {}, 1
    for number, size in enumerate([5, 16, 333]):
        targets = rng.integers(-1, size, genes)
        block = Block(None, np.arange(size), targets, number, slice(start, start + size))
        scores[block], start = FitScores.of(rng.standard_normal((fits, size))), start + size
    for blocks in (list(scores), list(scores)[1:]):
        columns = Columns.of(blocks, [block.targets for block in blocks], genes)
        plain = sum(
            scores[b].codes[:, b.targets] * scores[b].steps[:, None] * (b.targets >= 0)
            for b in blocks
        )
        np.testing.assert_allclose(Sheet(scores, fits).summed(columns), plain, atol=1e-6)
