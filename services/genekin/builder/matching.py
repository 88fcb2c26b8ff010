"""Which gene each row of a study measures."""

from genekin.base.arrays import Ints
from genekin.builder.catalogue import Catalogue
from genekin.corpus.manifest import StudyEntry
from genekin.formats.matrix import Matrix


def match_genes(matrix: Matrix, entry: StudyEntry, catalogue: Catalogue) -> tuple[Matrix, Ints]:
    return matrix, catalogue.admit(matrix.ids)
