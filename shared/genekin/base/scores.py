"""Genes' scores for several fits, in 16 bits: half the bytes to send, and to rank."""

from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel

LARGEST_CODE = 2**15 - 1


class FitScores(NamedTuple):
    """Fits by genes, as codes times a step for each fit. Only a score of 0 has the code 0."""

    codes: Ints
    steps: Floats

    @classmethod
    def of(cls, scores: Floats) -> "FitScores":
        codes, steps = np.empty(scores.shape, np.int16), np.empty(len(scores), np.float32)
        _quantise(np.ascontiguousarray(scores, np.float32), codes, steps)
        return cls(codes, steps)

    @classmethod
    def from_bytes(cls, codes: bytes, steps: bytes) -> "FitScores":
        floats = np.frombuffer(steps, np.float32)
        return cls(np.frombuffer(codes, np.int16).reshape(len(floats), -1), floats)

    def fit(self, number: int) -> "FitScores":
        return FitScores(self.codes[number : number + 1], self.steps[number : number + 1])


@kernel
def _quantise(scores: Floats, codes: Ints, steps: Floats) -> None:
    bits, largest = scores.view(np.int32), steps.view(np.int32)
    for fit in range(len(scores)):
        row, signed, out, top = scores[fit], bits[fit], codes[fit], np.int32(0)
        # Magnitudes are ordered like their bits, whose maximum compiles to vector instructions.
        for gene in range(len(row)):
            top = max(top, np.int32(signed[gene] & np.int32(0x7FFFFFFF)))
        largest[fit] = top
        scale = np.float32(LARGEST_CODE) / max(steps[fit], np.float32(1e-30))
        steps[fit] /= LARGEST_CODE
        for gene in range(len(row)):
            code = np.int32(np.rint(row[gene] * scale))
            out[gene] = code if code else np.int32(row[gene] > 0) - np.int32(row[gene] < 0)
