import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genekin.base.errors import InputError
from genekin.formats.motifs import read_motifs

COUNTS = np.array([[20, 0, 0, 0], [5, 10, 5, 0], [0, 0, 1, 19], [2, 4, 6, 8]])


def rows(matrix):
    return [" ".join(f"{value:g}" for value in row) for row in matrix]


def jaspar(counts):
    return [">M1 Abc", *(f"{b} [ {row} ]" for b, row in zip("ACGT", rows(counts.T), strict=True))]


def pfm(counts):
    return [">M1\tAbc", *rows(counts.T)]


def meme(counts):
    heading = f"letter-probability matrix: alength= 4 w= {len(counts)} nsites= 20 E= 0"
    return ["MEME version 4", "", "MOTIF M1 Abc", heading, *rows(counts / 20), "URL none"]


def transfac(counts):
    numbered = (f"{place:02} {row} N" for place, row in enumerate(rows(counts), 1))
    return ["AC M1", "XX", "ID Abc", "P0 A C G T", *numbered, "XX", "//"]


def homer(counts):
    return [">ACTN\tAbc(Zf)/ChIP-Seq/Homer\t6.2\t-100\t0\tT:4.0(3%)", *rows(counts / 20)]


WRITERS = [jaspar, pfm, meme, transfac, homer]


def read(folder, lines, ending="\n", encoding="utf-8"):
    (folder / "m.txt").write_bytes(ending.join(lines).encode(encoding))
    return read_motifs(folder / "m.txt")


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8-sig"), (" \r\n\r\n ", "utf-16")])
def test_every_format_gives_the_same_motifs(tmp_path, write, ending, encoding):
    motifs = read(tmp_path, ["# Exported", *write(COUNTS), *write(COUNTS[:3])], ending, encoding)
    assert [motif.name for motif in motifs] == ["Abc", "Abc"]
    assert motifs[0].counts == pytest.approx(COUNTS)
    assert motifs[1].counts == pytest.approx(COUNTS[:3])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from(WRITERS), st.integers(1, 30), st.integers(0, 99))
def test_any_matrix_survives_any_format(tmp_path_factory, write, width, seed):
    counts = np.random.default_rng(seed).multinomial(20, [0.1, 0.05, 0.8, 0.05], width)
    (motif,) = read(tmp_path_factory.mktemp("motif"), write(counts))
    assert motif.counts == pytest.approx(counts)


def test_meme_probabilities_are_not_rounded_to_counts(tmp_path):
    lines = ["MEME version 4", "MOTIF m", "letter-probability matrix: nsites= 1", ".4 .3 .2 .1"]
    (motif,) = read(tmp_path, lines)
    assert motif.counts[0] / motif.counts.sum() == pytest.approx([0.4, 0.3, 0.2, 0.1])


def test_a_transfac_record_with_no_matrix_is_no_motif(tmp_path):
    assert len(read(tmp_path, [*transfac(COUNTS), "VV Release 2", "XX", "//"])) == 1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (jaspar(COUNTS) + jaspar(COUNTS)[:3], "begins 2 motifs and completes 1"),
        (transfac(COUNTS)[:-3], "begins 1 motif and completes 0"),
        ([*jaspar(COUNTS)[:4], "T [ 1 2 ]"], "as JASPAR"),
        (jaspar(-COUNTS), "neither counts nor probabilities"),
        (meme(COUNTS)[:-2], "3 of its 4 rows"),
        ([*homer(COUNTS), "0.5 0.5"], "four numbers"),
        ([">gene", "ACGT"], "as JASPAR"),
        (["<html>"], "holds no motifs"),
        ([], "holds no motifs"),
    ],
)
def test_damage_is_named(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, lines)
