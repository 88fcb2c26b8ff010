import gzip

import pytest

from genekin.base.errors import InputError
from genekin.formats.fasta import Record, read_fasta

TEXT = "Promoters\r\n\r\n> a first\r\nac gt\r\n\r\nNN \r\n;comment\r\n>b\r\nTT"


@pytest.mark.parametrize(
    "content", [TEXT.encode(), TEXT.encode("utf-16"), gzip.compress(TEXT.encode("utf-8-sig"))]
)
def test_any_way_of_saving_gives_the_same_records(tmp_path, content):
    (tmp_path / "f").write_bytes(content)
    assert list(read_fasta(tmp_path / "f")) == [("a first", "ACGTNN"), ("b", "TT")]


@pytest.mark.parametrize(
    "title", ["G1 x", "G1::chrI:0-9(+)", "G1(-)", "G1_up_1000_chrI_1_f", "sp|G1|G_YEAST"]
)
def test_names_within_a_header(title):
    assert "G1" in Record(title, "").names


@pytest.mark.parametrize(
    ("text", "message"), [("ACGT", "not FASTA"), (">\nAC", "no name"), (">a\nAC>b\nGT", "'>'")]
)
def test_damage_is_named(tmp_path, text, message):
    (tmp_path / "f").write_text(text)
    with pytest.raises(InputError, match=message):
        list(read_fasta(tmp_path / "f"))
