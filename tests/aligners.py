import pytest

from genekin.orthology.aligner import ALIGNERS, installed

needs_aligner = pytest.mark.skipif(not installed(), reason="needs DIAMOND or BLAST+ on the PATH")

EACH_ALIGNER = [
    pytest.param(name, marks=pytest.mark.skipif(name not in installed(), reason=f"needs {name}"))
    for name in ALIGNERS
]
