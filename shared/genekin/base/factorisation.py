"""Principal factors and whitening of genes-by-features matrices.

A build holds BLAS to one thread, so the large products are spread over the kernel threads here.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import starmap

import numpy as np
from scipy import linalg

from genekin.base.arrays import Floats
from genekin.base.kernels import in_parallel

_EXTRA_COLUMNS = 64
# Blocks are joined up to this width, since BLAS is slow on narrow ones.
_PANEL = 512
_GRAIN = 256


def centred(features: Floats) -> Floats:
    means: Floats = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    return features - means


def unit_rows(features: Floats) -> Floats:
    return features / np.maximum(row_lengths(features), 1e-9)[:, None]


def row_lengths(features: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", features, features))
    return lengths


def product(tall: Floats, other: Floats) -> Floats:
    """tall @ other"""
    out = np.empty((len(tall), other.shape[1]), np.float32)
    in_parallel(lambda i, j: np.matmul(tall[i:j], other, out=out[i:j]), len(tall), grain=_GRAIN)
    return out


def cross_product(tall: Floats, other: Floats) -> Floats:
    """tall.T @ other"""
    parts: dict[int, Floats] = {}
    in_parallel(lambda i, j: parts.setdefault(i, tall[i:j].T @ other[i:j]), len(tall), grain=_GRAIN)
    return reduce(np.add, (parts[start] for start in sorted(parts)))


def principal_axes(features: Floats, most: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of X'X, descending, and their vectors as columns."""
    values, vectors = linalg.eigh(cross_product(features, features), driver="evd")
    return np.maximum(values[::-1][:most], 0), vectors[:, ::-1][:, :most].copy()


def whiten(features: Floats, ridge: float, most: int) -> Floats:
    """X V (L + ridge sum(L))^(-1/2) for centred X, so that no one programme drowns the rest."""
    values, vectors = principal_axes(features, most)
    floor = max(ridge * float(np.square(row_lengths(features)).sum()), 1e-12)
    return product(features, vectors / np.sqrt(values + np.float32(floor)))


def leading_factors(blocks: Callable[[], Iterator[Floats]], width: int, most: int) -> Floats:
    """X V, for up to `most` principal axes V of the matrix X whose column blocks are streamed.

    A narrow X is factorised exactly. A wide one is never formed: two passes find the span of
    its leading factors, by a randomised SVD with one power iteration (Halko et al. 2011).
    """
    sketch = most + _EXTRA_COLUMNS
    if width <= 2 * sketch:
        features = np.hstack(list(blocks()))
        return product(features, principal_axes(features, most)[1])
    rng = np.random.default_rng(0)
    probes = ((p, rng.standard_normal((p.shape[1], sketch), np.float32)) for p in _panels(blocks()))
    span = reduce(np.add, starmap(product, probes))
    basis = _inverse_root_scaled(span, span)
    image = reduce(np.add, (product(p, cross_product(p, basis)) for p in _panels(blocks())))
    # Nystrom's approximation of X X' from its action on the basis saves a third pass.
    features = _inverse_root_scaled(image, basis)
    return product(features, principal_axes(features, most)[1])


def _inverse_root_scaled(matrix: Floats, against: Floats) -> Floats:
    """M (A'M)^(-1/2), without the directions that rounding has left empty."""
    values, vectors = np.linalg.eigh(cross_product(against, matrix).astype(np.float64))
    kept = values > 1e-6 * values[-1]
    return product(matrix, (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32))


def _panels(blocks: Iterator[Floats]) -> Iterator[Floats]:
    held: list[Floats] = []
    for block in blocks:
        held.append(block)
        if sum(part.shape[1] for part in held) >= _PANEL:
            yield np.hstack(held)
            held = []
    if held:
        yield np.hstack(held)
