"""Each service's build step, in order. A step may read what earlier steps wrote."""

from collections.abc import Callable

from genekin.annotation import build as annotation
from genekin.corpus.draft import Draft
from genekin.merge import build as merge
from genekin.orthology import build as orthology
from genekin.orthology import proteins
from genekin.search import build as search
from genekin.tfbs import build as tfbs

STEPS: tuple[Callable[[Draft], None], ...] = (
    orthology.build,
    proteins.build,
    search.build,
    merge.build,
    annotation.build,
    tfbs.build,
)
