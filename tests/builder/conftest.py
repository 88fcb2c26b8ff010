import json

import pytest

from genekin.builder import build as builder

GENES = """gene_id\tsymbol\tentrez_id\tother_ids\tsynonyms
G1\tAAA\t7\tUniProtKB:P00001\told|shared
G2\tBBB\t8\t\tshared
G3\tnan\t9\t\t
G4\tna\t10\t\t
G5\tEEE\t11\t\t
"""


class Lab:
    """A folder of input files, built without the services' steps."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "corpus"
        self.steps = []
        self.write("genes.tsv", GENES)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def build(self, manifest):
        self.steps.clear()
        return builder.build_corpus(
            self.write("corpus.toml", manifest), self.out, self.steps.append
        )

    def species(self, content, *, genes=True, name="study.tsv", **keys):
        """The species that has one study, in a file with this content."""
        if content is not None:
            self.write(name, content)
        keys = {"path": name, "values": "log_ratio"} | keys
        entry = ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items() if value)
        table = 'genes = "genes.tsv"' if genes else ""
        return self.build(f"[species.x]\n{table}\nstudies = [{{ {entry} }}]").species["x"]

    def study(self, content, **keys):
        """The study's report, and its logged values by gene id."""
        species = self.species(content, **keys)
        (study,) = species.studies
        values = study.logged().astype(float).round(2).tolist()
        return study.info, dict(
            zip((species.genes.ids[r] for r in study.rows), values, strict=True)
        )


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "STEPS", ())
    return Lab(tmp_path)
