import numpy as np
import pytest

from genekin.builder.build import build_corpus
from genekin.client import connect

AACG = ">M1 AACG\nA [ 9 9 0 0 ]\nC [ 0 0 9 0 ]\nG [ 0 0 0 9 ]\nT [ 0 0 0 0 ]\n"


@pytest.fixture
def corpus_of(tmp_path):
    """A client on a corpus of genes g0 to g39, with the given text for each manifest key."""

    def build(promoters, motifs=AACG, **files):
        if isinstance(promoters, dict):
            promoters = "".join(f">{gene}\n{bases}\n" for gene, bases in promoters.items())
        values = np.random.default_rng(0).normal(size=(40, 8)).round(2)
        rows = [["gene", *"abcdefgh"], *([f"g{i}", *map(str, row)] for i, row in enumerate(values))]
        (tmp_path / "study.tsv").write_text("\n".join(map("\t".join, rows)))
        manifest = '[species.bug]\nstudies = [{ path = "study.tsv", values = "log_ratio" }]\n'
        for key, text in {"promoters": promoters, "motifs": motifs, **files}.items():
            (tmp_path / key).write_text(text)
            manifest += f'{key} = "{key}"\n'
        (tmp_path / "corpus.toml").write_text(manifest)
        build_corpus(tmp_path / "corpus.toml", tmp_path / "built", lambda step: None)
        return connect(tmp_path / "built")

    return build
