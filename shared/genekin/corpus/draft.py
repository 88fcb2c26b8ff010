"""A corpus that is being built."""

from dataclasses import dataclass

from genekin.base.progress import Progress
from genekin.corpus.corpus import Corpus
from genekin.corpus.manifest import Manifest


@dataclass(frozen=True)
class Draft:
    """What each service's build step is given.

    Genes, names, studies, ortholog tables and the tree are already in `corpus`, as is the work of
    earlier steps. A step writes under `species.folder / <its name>`, and reports by appending to
    `species.info.notes` and `species.info.analyses`.
    """

    manifest: Manifest
    corpus: Corpus
    progress: Progress
