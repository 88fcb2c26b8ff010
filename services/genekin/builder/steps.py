"""Each service's build step, in order. A step may read what earlier steps wrote."""

from collections.abc import Callable

from genekin.corpus.draft import Draft

STEPS: tuple[Callable[[Draft], None], ...] = ()
