"""Every motif against every promoter, on both strands.

Scores are looked up four bases at a time, for a block of 32 motifs at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import in_parallel, kernel
from genekin.base.lanes import LANES, load_terms, store
from genekin.tfbs.lanes import add_powers, add_terms, load_floats, max_terms, min_terms
from genekin.tfbs.matrices import UNKNOWN, WIDEST

NO_SITE = np.iinfo(np.int16).min
_BLOCK = 2 * LANES
# No word of a motif ends farther than this from its centre.
_REACH = WIDEST // 2 + 4
# Where each word of four bases starts, from the centre outwards: 0, -4, 4, -8 and so on.
_OFFSETS = np.array([at for step in range(0, _REACH, 4) for at in (step, -step - 4)])
_CACHE_LINE = 64


class Scan(NamedTuple):
    """Motifs by promoters."""

    # The best site's score, or NO_SITE where none fits.
    best: Ints
    # The weighted mean of the odds of all sites, each on its better strand.
    affinity: Floats


def scan(motifs: Sequence[Ints], bases: Ints, starts: Ints, bonus: Ints) -> Scan:
    """Scan promoters that lie end to end in `bases`.

    A site's weight is 2 ** (bonus / UNIT), with the `bonus` of the base at its centre.
    """
    # A motif that scores 0 everywhere adds up the weights.
    motifs = [*motifs, np.zeros((1, 4), np.int16)]
    # Motifs of like width share a block, which costs as much as its widest.
    order = np.argsort([-len(scores) for scores in motifs], kind="stable")
    blocks = [[motifs[m] for m in order[at : at + _BLOCK]] for at in range(0, len(order), _BLOCK)]
    tables = [(_word_table(block), _edge_table(block)) for block in blocks]
    best = np.full((len(blocks), len(starts) - 1, _BLOCK), NO_SITE, np.int16)
    odds = np.zeros(best.shape, np.float32)
    runs = _known_runs(bases, starts)
    kmers = _kmers(bases)

    def work(first: int, last: int) -> None:
        share = runs[slice(*np.searchsorted(runs[:, 0], (first, last)))]
        for block, (words, edges) in enumerate(tables):
            _scan_block(words, edges, kmers, bonus, share, best[block], odds[block])

    in_parallel(work, len(starts) - 1)
    block, lane = np.divmod(np.argsort(order), _BLOCK)
    best, odds = best[block, :, lane], odds[block, :, lane]
    return Scan(best[:-1], odds[:-1] / np.fmax(odds[-1], 1))


def _reaches(width: int) -> tuple[int, int]:
    """How many of a motif's bases lie before its centre, such that it needs the fewest words."""
    before = min(width // 2, max(2, -(-width // 4)) // 2 * 4)
    return before, width - before


def _word_table(block: Sequence[Ints]) -> Ints:
    """Word by 4-mer by strand by motif: what those four bases add to a site's score."""
    frame = np.zeros((2 * _REACH, 4, 2, _BLOCK), np.int16)
    for lane, scores in enumerate(block):
        before, after = _reaches(len(scores))
        frame[_REACH - before : _REACH + after, :, 0, lane] = scores
        frame[_REACH - before : _REACH + after, :, 1, lane] = scores[::-1, ::-1]
    starts = _REACH + _OFFSETS[: max(2, -(-len(block[0]) // 4)), None]
    kmers = np.indices((4, 4, 4, 4)).reshape(4, -1)
    table = sum(frame[starts + place, kmers[place]] for place in range(4))
    return _aligned(np.asarray(table))


def _edge_table(block: Sequence[Ints]) -> Ints:
    """Side by bases left on that side by motif: a ceiling that removes sites that do not fit."""
    reaches = np.zeros((2, 1, _BLOCK), int)
    reaches[:, 0, : len(block)] = np.transpose([_reaches(len(scores)) for scores in block])
    fits = reaches <= np.arange(_REACH + 1)[:, None]
    return np.where(fits, np.iinfo(np.int16).max, NO_SITE).astype(np.int16)


def _aligned(table: Ints) -> Ints:
    """A copy in which no row straddles two cache lines."""
    room = np.empty(table.nbytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: table.nbytes].view(table.dtype)
    copy[:] = table.ravel()
    return copy.reshape(table.shape)


def _known_runs(bases: Ints, starts: Ints) -> Ints:
    """Promoter, start and stop of each stretch with no unknown base, which no site may span."""
    unknown = bases == UNKNOWN
    cuts = np.union1d(starts, np.flatnonzero(unknown[1:] != unknown[:-1]) + 1)
    runs = np.column_stack([np.searchsorted(starts, cuts[:-1], "right") - 1, cuts[:-1], cuts[1:]])
    return runs.compress(~unknown[cuts[:-1]], axis=0)


def _kmers(bases: Ints) -> Ints:
    """The four bases that start at each position, as one byte, with a margin of _REACH."""
    padded = np.pad(bases & 3, (_REACH, _REACH + 3))
    kmers: Ints = padded[:-3] * 64 + padded[1:-2] * 16 + padded[2:-1] * 4 + padded[3:]
    return kmers


@kernel
def _scan_block(
    words: Ints, edges: Ints, kmers: Ints, bonus: Ints, runs: Ints, best: Ints, odds: Floats
) -> None:
    for run in range(len(runs)):
        promoter, start, stop = runs[run, 0], runs[run, 1], runs[run, 2]
        top, total = load_terms(best, promoter * _BLOCK), load_floats(odds, promoter * _BLOCK)
        for at in range(start, stop):
            right, left = _entry(kmers, at, 0), _entry(kmers, at, 1)
            forward = add_terms(load_terms(words, right), load_terms(words, left))
            reverse = add_terms(load_terms(words, right + _BLOCK), load_terms(words, left + _BLOCK))
            for word in range(2, len(words)):
                entry = _entry(kmers, at, word)
                forward = add_terms(forward, load_terms(words, entry))
                reverse = add_terms(reverse, load_terms(words, entry + _BLOCK))
            score = max_terms(forward, reverse)
            if at - start < _REACH or stop - at < _REACH:
                before, after = min(at - start, _REACH), min(stop - at, _REACH)
                score = min_terms(score, load_terms(edges, before * _BLOCK))
                score = min_terms(score, load_terms(edges, (_REACH + 1 + after) * _BLOCK))
            top, total = max_terms(top, score), add_powers(total, score, bonus[np.uint64(at)])
        store(best, promoter * _BLOCK, top)
        store(odds, promoter * _BLOCK, total)


@kernel
def _entry(kmers: Ints, at: int, word: int) -> int:
    """Where the word table has one word of the site that is centred on `at`."""
    # An unsigned index spares the check for a negative one.
    kmer: int = kmers[np.uint64(_REACH + at + _OFFSETS[word])]
    return (256 * word + kmer) * 2 * _BLOCK
