"""DNA as numbers, and motifs as scores."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.tfbs.lanes import POWER_STEPS

# A base's code is its place here.
LETTERS = "ACGTN"
UNKNOWN = LETTERS.index("N")
# Scores are whole 64ths of a bit, so that every scan gives a site exactly the same one.
UNIT = POWER_STEPS
# No score of a motif this wide overflows 16 bits.
WIDEST = 75
# Added to each column, shared out by the background.
PSEUDOCOUNT = 0.8
# Thousands of counts do not make a mismatch impossible: this much of each column is background.
NOISE = 0.01

_CODES = np.full(256, UNKNOWN, np.uint8)
_CODES[list(b"ACGTUacgtu")] = [0, 1, 2, 3, 3] * 2
# By the set of bases, with A as the lowest bit.
_IUPAC = np.array(list("NACMGRSVTWYHKDBN"))


def encode(sequence: str) -> Ints:
    return _CODES[np.frombuffer(sequence.encode("ascii"), np.uint8)]


def background_of(bases: Ints) -> Floats:
    """Base frequencies over both strands, so that a site scores the same on either."""
    counts = np.array([np.count_nonzero(bases == base) for base in range(4)]) + 1
    gc = float(np.clip((counts[1] + counts[2]) / counts.sum(), 0.1, 0.9))
    return np.array([0.5 - gc / 2, gc / 2, gc / 2, 0.5 - gc / 2])


def log_odds(counts: Floats, background: Floats) -> Ints:
    """Positions by bases, in UNITs."""
    smoothed = (counts + PSEUDOCOUNT * background) / (counts.sum(1, keepdims=True) + PSEUDOCOUNT)
    odds = (1 - NOISE) * smoothed / background + NOISE
    scores: Ints = np.rint(UNIT * np.log2(odds)).astype(np.int16)
    return scores


def probabilities(counts: Floats) -> Floats:
    """A position with no counts prefers no base."""
    padded = np.where(counts.any(axis=1, keepdims=True), counts, 1)
    shares: Floats = padded / padded.sum(axis=1, keepdims=True)
    return shares


def information(shares: Floats) -> Floats:
    """Bits at each position, as logos draw them."""
    bits: Floats = 2 + (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
    return bits


def consensus(shares: Floats) -> str:
    """IUPAC letters for the bases that are at least half as likely as the likeliest."""
    likely = shares >= shares.max(axis=1, keepdims=True) / 2
    return "".join(_IUPAC[likely @ (1, 2, 4, 8)])
