import pytest

from genekin.base.errors import InputError
from genekin.corpus.manifest import Manifest

LEAST = '[species.yeast]\nstudies = ["*.tsv"]\n'


@pytest.fixture
def read(tmp_path):
    folder = tmp_path / "my [data]"
    folder.mkdir()
    for name in ("b.tsv", "a.tsv"):
        (folder / name).touch()

    def read(text, encoding="utf-8"):
        (folder / "corpus.toml").write_text(text, encoding)
        return Manifest.read(folder / "corpus.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_globs_are_relative_to_the_manifest(read, encoding):
    manifest = read(LEAST, encoding)
    (entry,) = manifest.species["yeast"].studies
    assert list(map(manifest.relative, entry.path)) == ["a.tsv", "b.tsv"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '[species.yeast]\nstudys = ["a.tsv"]',
            "yeast: unknown key `studys`. Did you mean `studies`",
        ),
        (LEAST + 'tree = "yeast;"', "`tree`. It belongs at the top"),
        (LEAST.replace('"*.tsv"', '{ path = "a.tsv", valeus = "tpm" }'), r"studies\[1\].*`values`"),
        (LEAST.replace('"*.tsv"', '{ path = "a.tsv", values = "rpkm" }'), "'tpm'.*not 'rpkm'"),
        (LEAST.replace("tsv", "csv"), r"no file matches \*.csv"),
        (LEAST + 'genes = "genes.txt"', "yeast.genes: there is no file"),
        (LEAST.replace("yeast", '"../up"'), "cannot name a species"),
        (LEAST + LEAST.replace("yeast", "Yeast"), "is taken"),
        (LEAST + "[species.worm]", "worm needs `studies`"),
        ('orthologs = [{ species = ["yeast", "wrm"], path = "a.tsv" }]\n' + LEAST, "'wrm'"),
        ("[species.yeast\n", "not valid TOML.*line 1"),
        ("", "species: this is required"),
    ],
)
def test_a_mistake_is_named_with_its_fix(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
