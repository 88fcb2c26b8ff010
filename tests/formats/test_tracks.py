import numpy as np
import pybigtools
import pytest

from genekin.base.errors import InputError
from genekin.formats import tracks
from genekin.formats.bed import Region

REGIONS = [Region("chrI", 0, 40, "a"), Region("I", 25, 260, "b", 0, "-"), Region("X", 0, 3, "c")]


def random_track(rng):
    """Wig text, and the same values base by base."""
    lines, values, at = ["track type=wiggle_0", "# made up"], np.full(260, np.nan, np.float32), 0
    for _ in range(6):
        span, kind = rng.integers(1, 4), rng.integers(3)
        step = span + rng.integers(3)
        heading = [f"fixedStep start={at + 1} step={step}", "variableStep", "#bedGraph"][kind]
        lines.append(f"{heading} chrom=chrI span={span}")
        for value in rng.normal(size=rng.integers(1, 7)).round(2):
            lines.append(["", f"{at + 1}\t", f"chrI {at} {at + span} "][kind] + str(value))
            values[at : at + span] = value
            at += step
    return "\r\n".join(lines), values


def assert_reads_as(path, values):
    first, second, absent = tracks.read_track(path, REGIONS)
    np.testing.assert_array_equal(first, values[:40])
    np.testing.assert_array_equal(second, values[25:][::-1])
    assert np.isnan(absent).all()


@pytest.mark.parametrize("seed", range(20))
def test_wig_wherever_it_is_cut_into_chunks(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(tracks, "_CHUNK", 1 + seed**2)
    text, values = random_track(np.random.default_rng(seed))
    (tmp_path / "t.wig").write_bytes(text.encode())
    assert_reads_as(tmp_path / "t.wig", values)


def test_bigwig(tmp_path):
    _, values = random_track(np.random.default_rng(0))
    intervals = [("chrI", at, at + 1, v) for at, v in enumerate(values.tolist()) if not np.isnan(v)]
    pybigtools.open(str(tmp_path / "t.bw"), "w").write({"chrI": 200}, iter(intervals))
    assert_reads_as((tmp_path / "t.bw").rename(tmp_path / "track"), values)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"fixedStep chrom=NC_1 start=1\n1\n", "covers NC_1; the promoters are on chrI"),
        (b"fixedStep chrom=chrI\n1\n", "as wig"),
        (b"fixedStep chrom=chrI start=1\n1 0.5\n2 0.5\n", "as wig"),
        (b"variableStep chrom=chrI\n1\n2\n", "as wig"),
        (b"chrI\t0\t5\tx\n", "as wig"),
        (b"0.5\n", "follow no fixedStep"),
        (b"\x26\xfc\x8f\x88\x04\x00cut short", "as bigWig"),
    ],
)
def test_damage_is_named(tmp_path, content, message):
    (tmp_path / "track").write_bytes(content)
    with pytest.raises(InputError, match=message):
        tracks.read_track(tmp_path / "track", REGIONS)
