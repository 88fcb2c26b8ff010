"""Motif matrices: JASPAR, MEME, TRANSFAC and HOMER."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from Bio import motifs as biopython

from genekin.base.arrays import Floats
from genekin.base.errors import InputError
from genekin.base.wording import counted
from genekin.formats.text import read_text

# MEME's rule for a matrix of probabilities that does not say how many sites it came from.
DEFAULT_SITES = 20


class Motif(NamedTuple):
    id: str
    name: str
    # Positions by ACGT.
    counts: Floats


def read_motifs(path: Path) -> list[Motif]:
    """Every motif of a file, whose content tells its format."""
    lines = [line.strip() for line in read_text(path).splitlines()]
    text = "".join(f"{line}\n" for line in lines if line and not line.startswith("#"))
    kind, read, heading = _format_of(text, path.name)
    try:
        motifs = [_checked(motif) for motif in read(text)]
        # Biopython drops a motif that is cut short, and says nothing.
        if (begun := len(re.findall(heading, text, re.MULTILINE))) != len(motifs):
            raise ValueError(f"it begins {counted(begun, 'motif')} and completes {len(motifs)}")
    except Exception as error:  # Biopython raises bare Exception for rows of unequal length.
        raise InputError(
            f"Cannot read {path.name} as {kind}: {str(error).rstrip('.')[:200]}. "
            "Correct it, or download it again."
        ) from error
    return motifs


def _format_of(text: str, name: str) -> tuple[str, Callable[[str], Iterator[Motif]], str]:
    """The format's name, its reader, and the pattern of the line that begins a motif."""
    if re.search(r"^MEME version", text, re.MULTILINE) and "\nMOTIF" in text:
        return "MEME", _read_meme, r"^MOTIF\s"
    if re.search(r"^P[0O]\s+A\s", text, re.MULTILINE):
        return "TRANSFAC", _read_transfac, r"^P[0O]\s"
    if text.startswith(">"):
        # HOMER has a consensus where JASPAR has an id, and then rows of four numbers.
        if re.match(r">[ACGTRYSWKMBDHVN]+[ \t].+\n([\d.e-]+[ \t]+){3}[\d.e-]+\n", text, re.I):
            return "HOMER", _read_homer, r"^>"
        return "JASPAR", _read_jaspar, r"^>"
    raise InputError(f"{name} holds no motifs in JASPAR, MEME, TRANSFAC or HOMER format.")


def _read_jaspar(text: str) -> Iterator[Motif]:
    for block in _blocks(text, ">"):
        for motif in biopython.parse(io.StringIO(block), "jaspar"):
            yield Motif(motif.matrix_id, _name_in(block, motif.name), _counts(motif))


def _read_transfac(text: str) -> Iterator[Motif]:
    # One record at a time: Biopython gives a record that has no matrix the one before it.
    records = (io.StringIO(record) for record in re.split(r"(?<=\n//\n)", text))
    motifs = (one for each in records for one in biopython.parse(each, "transfac", strict=False))
    for number, motif in enumerate(motifs, 1):
        accession = motif.get("AC") or motif.get("ID") or f"motif{number}"
        yield Motif(accession, motif.get("NA") or motif.get("ID") or accession, _counts(motif))


def _read_homer(text: str) -> Iterator[Motif]:
    for block in _blocks(text, ">"):
        header, *rows = block.splitlines()
        label = (header.split("\t") if "\t" in header else header.split())[1]
        # Labels read "Oct4(POU,Homeobox)/mES-Oct4-ChIP-Seq(GSE11431)/Homer".
        yield Motif(label, re.split(r"[(/,]", label)[0] or label, _matrix(label, rows))


def _read_meme(text: str) -> Iterator[Motif]:
    """Biopython's reader is not used: it rounds probabilities to whole counts, and drops names."""
    for block in _blocks(text, r"MOTIF\s"):
        accession, *more = block.partition("\n")[0].split("width")[0].split()[1:]
        found = re.search(r"^letter-probability matrix:(.*)\n((?:[\d.].*\n)*)", block, re.MULTILINE)
        if not found:
            raise ValueError(f"{accession} has no letter-probability matrix")
        keys = dict(re.findall(r"(\w+)\s*=\s*(\S+)", found[1]))
        matrix = _matrix(accession, found[2].splitlines())
        if len(matrix) != int(keys.get("w", len(matrix))):
            raise ValueError(f"{accession} has {len(matrix)} of its {keys['w']} rows")
        name = more[0] if more and more[0] != "MEME" else accession
        yield Motif(accession, name, matrix * max(float(keys.get("nsites", DEFAULT_SITES)), 1))


def _blocks(text: str, heading: str) -> list[str]:
    return re.split(f"^(?={heading})", text, flags=re.MULTILINE)[1:]


def _name_in(block: str, default: str) -> str:
    """All of a JASPAR header after the id: Biopython keeps one word."""
    return " ".join(block.partition("\n")[0][1:].split()[1:]) or default


def _matrix(label: str, lines: list[str]) -> Floats:
    rows = [line.split() for line in lines]
    if not rows or any(len(row) != 4 for row in rows):
        raise ValueError(f"each row of {label} needs four numbers, for A, C, G and T")
    return np.array(rows, np.float64)


def _counts(motif: Any) -> Floats:
    return np.array([motif.counts[base] for base in "ACGT"], np.float64).T


def _checked(motif: Motif) -> Motif:
    counts = motif.counts
    if not counts.any() or not np.isfinite(counts).all() or (counts < 0).any():
        raise ValueError(f"{motif.id} holds neither counts nor probabilities")
    if np.allclose(counts.sum(axis=1), 1, atol=0.02) and (counts % 1).any():
        return motif._replace(counts=counts * DEFAULT_SITES)
    return motif
