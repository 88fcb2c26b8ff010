"""A value for each base of a genome: bigWig or wig."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pybigtools

from genekin.base.arrays import Floats, Ints
from genekin.base.errors import InputError
from genekin.formats.bed import Region
from genekin.formats.text import open_text, read_start

_BIGWIG = (b"\x26\xfc\x8f\x88", b"\x88\x8f\xfc\x26")
# A genome's wig can be many gigabytes, so it is read this many characters at a time.
_CHUNK = 2**22
_WORDS = re.compile(r"\n[ \t]*((?:[fvtb#]|chr)[^\n]*)")


class _Intervals(NamedTuple):
    chrom: str
    starts: Ints
    ends: Ints
    values: Floats


def read_track(path: Path, regions: Sequence[Region]) -> list[Floats]:
    """The values of each region along its own strand; NaN where the track has none."""
    values = [np.full(region.end - region.start, np.nan, np.float32) for region in regions]
    fill = _fill_from_bigwig if read_start(path, 4) in _BIGWIG else _fill_from_wig
    chroms = fill(path, regions, values)
    if regions and all(np.isnan(part).all() for part in values):
        wanted = dict.fromkeys(region.chrom for region in regions)
        raise InputError(
            f"{path.name} has no value in any promoter. It covers {', '.join(chroms)[:80]}; the "
            f"promoters are on {', '.join(wanted)[:80]}. Use one assembly, with the same names."
        )
    return [
        part[::-1] if region.strand == "-" else part
        for region, part in zip(regions, values, strict=True)
    ]


def _key(chrom: str) -> str:
    """UCSC's chrI is Ensembl's I."""
    return chrom.lower().removeprefix("chr")


def _fill_from_bigwig(path: Path, regions: Sequence[Region], values: Sequence[Floats]) -> list[str]:
    try:
        with path.open("rb") as file, pybigtools.open(file) as track:
            chroms = {_key(chrom): chrom for chrom in track.chroms()}
            for region, part in zip(regions, values, strict=True):
                if len(part) and (chrom := chroms.get(_key(region.chrom))):
                    part[:] = track.values(chrom, region.start, region.end, fillna=None)
    except (pybigtools.BBIReadError, OSError, ValueError) as error:
        raise InputError(
            f"Cannot read {path.name} as bigWig ({error}). Unpack it, or download it again."
        ) from error
    return list(chroms.values())


def _fill_from_wig(path: Path, regions: Sequence[Region], values: Sequence[Floats]) -> list[str]:
    places = defaultdict(list)
    for place, region in enumerate(regions):
        places[_key(region.chrom)].append((region.start, region.end, place))
    spans = {chrom: np.array(found) for chrom, found in places.items()}
    chroms = {}
    for chrom, starts, ends, scores in _read_wig(path):
        chroms[chrom] = None
        if (span := spans.get(_key(chrom))) is None:
            continue
        order = np.argsort(starts, kind="stable")
        starts, ends, scores = starts[order], ends[order], scores[order]
        for start, end, place in span[(span[:, 0] < ends[-1]) & (span[:, 1] > starts[0])]:
            positions = np.arange(start, end)
            at = np.searchsorted(starts, positions, "right") - 1
            covered = (at >= 0) & (positions < ends[at])
            values[place][covered] = scores[at[covered]]
    return list(chroms)


def _read_wig(path: Path) -> Iterator[_Intervals]:
    kind, chrom, start, step, span = "", "", 0, 1, 1
    for line, data in _sections(path):
        try:
            if line.startswith(("fixedStep", "variableStep")):
                kind, *pairs = line.split()
                keys = dict(pair.split("=") for pair in pairs)
                chrom, step, span = (
                    keys["chrom"],
                    int(keys.get("step", 1)),
                    int(keys.get("span", 1)),
                )
                start = int(keys["start"]) - 1 if kind == "fixedStep" else 0
            elif line and not line.startswith(("#", "track", "browser")):
                raise ValueError("it is no declaration")
            if not data.strip():
                continue
            numbers = np.array(data.split(), np.float64)
            if kind == "fixedStep":
                if len(numbers) > data.count("\n"):
                    raise ValueError("a line holds several values")
                starts = start + step * np.arange(len(numbers))
                start += step * len(numbers)
            elif kind == "variableStep":
                positions, numbers = numbers.reshape(-1, 2).T
                starts = positions.astype(np.int64) - 1
            else:
                raise ValueError("its values follow no declaration")
        except (ValueError, KeyError) as error:
            raise InputError(
                f"Cannot read {path.name} as wig, at {(line or data.strip())[:80]!r}: {error}. "
                "Give bigWig, or wig in fixedStep or variableStep sections."
            ) from error
        yield _Intervals(chrom, starts, starts + span, numbers)


def _sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each line of words, and the numbers below it. A long section goes on under an empty line."""
    with open_text(path) as text:
        while chunk := text.read(_CHUNK) + text.readline():
            parts = ["", *_WORDS.split("\n" + chunk)]
            yield from zip(parts[::2], parts[1::2], strict=True)
