"""From texts to one vector for each gene, and from vectors to links."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from genekin.annotation.bits import Bits, pack_bits
from genekin.annotation.literature.cohesion import LINKED_SHARE
from genekin.annotation.matrices import Matrix
from genekin.base.arrays import Floats
from genekin.base.factorisation import principal_axes, unit_rows

FACTORS = 300
_BLOCK = 1024
_WORD = re.compile(r"[^\W\d_][^\W_]+")
# Entropy weights discount these too, but not enough to keep them out of the shared terms.
_STOP_WORDS = """
    about after against all also among an and are as at be because been before between both but by
    can could did do does during each either for found from had has have here how however if in into
    is it its may more most no not of on one only or other our over results show showed shown some
    study such suggest than that the their then there therefore these they this those through thus
    to two under upon used using via was we were when where whereas whether which while who will
    with within without
"""


def count_words(texts: Sequence[str]) -> tuple[Matrix, list[str]]:
    """Texts by words, and the words."""
    stop_words = set(_STOP_WORDS.split())
    number: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), [0]
    for text in texts:
        found = _WORD.findall(text.lower())
        columns.fromlist([number[word] for word in found if word not in stop_words])
        ends.append(len(columns))
    counts = csr_array(
        (np.ones(len(columns), np.float32), np.asarray(columns), np.array(ends)),
        (len(texts), len(number)),
    )
    counts.sum_duplicates()
    return counts, list(number)


def log_entropy(counts: Matrix) -> Matrix:
    """Weigh documents by words, in rows of unit length. A word spread evenly over all counts 0."""
    documents, words = counts.shape
    shares = counts.data / np.bincount(counts.indices, counts.data, words)[counts.indices]
    entropy = np.bincount(counts.indices, -shares * np.log(shares), words)
    weights = counts.copy()
    weights.data = np.log1p(counts.data) * (1 - entropy / np.log(documents))[counts.indices]
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    weights.data /= np.maximum(lengths, 1e-6).repeat(np.diff(weights.indptr))
    return weights.astype(np.float32)


def latent_vectors(weights: Matrix) -> Floats:
    """Each document on the leading singular vectors, found by subspace iteration; unit length."""
    width = min(FACTORS + 20, *weights.shape)
    by_word = weights.T.tocsr()
    basis = np.random.default_rng(0).standard_normal((weights.shape[0], width), np.float32)
    for _ in range(3):
        basis = weights @ (by_word @ basis)
        values, axes = principal_axes(basis.astype(float), width)
        spanned = values > 1e-10 * values[0]
        basis = basis @ (axes[:, spanned] / np.sqrt(values[spanned])).astype(np.float32)
    values, axes = principal_axes(by_word @ basis, FACTORS)
    return unit_rows(basis @ (axes * np.sqrt(values)))


def link_threshold(vectors: Floats) -> float:
    """The cosine that the top 5% of pairs reach, from the pairs of a sample of genes."""
    sample = np.random.default_rng(0).permutation(len(vectors))[:_BLOCK]
    others = np.arange(len(vectors)) != sample[:, None]
    threshold = np.quantile((vectors[sample] @ vectors.T)[others], 1 - LINKED_SHARE)
    # Documents with nothing in common are never linked.
    return max(float(threshold), 0.01)


def link_bits(vectors: Floats, threshold: float) -> Bits:
    """For each gene, the others that it is linked to."""
    blocks = []
    for start in range(0, len(vectors), _BLOCK):
        linked = vectors[start : start + _BLOCK] @ vectors.T >= threshold
        np.fill_diagonal(linked[:, start:], False)
        blocks.append(pack_bits(linked))
    return np.concatenate(blocks)
