"""Principal factors and whitening of genes-by-features matrices."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import linalg

from genekin.base.arrays import Floats

_EXTRA_COLUMNS = 64
# Blocks are joined up to this width, since BLAS is slow on narrow ones.
_PANEL = 512


def centred(features: Floats) -> Floats:
    return features - features.mean(axis=0, dtype=np.float64).astype(np.float32)


def unit_rows(features: Floats) -> Floats:
    return features / np.maximum(row_lengths(features), 1e-9)[:, None]


def row_lengths(features: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", features, features))
    return lengths


def principal_axes(features: Floats, most: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of X'X, descending, and their vectors as columns."""
    values, vectors = linalg.eigh(features.T @ features, driver="evd", check_finite=False)
    return np.maximum(values[::-1][:most], 0), vectors[:, ::-1][:, :most]


def whiten(features: Floats, ridge: float, most: int) -> Floats:
    """X V (L + ridge sum(L))^(-1/2) for centred X, so that no one programme drowns the rest."""
    values, vectors = principal_axes(features, most)
    floor = max(ridge * float(np.square(row_lengths(features)).sum()), 1e-12)
    return features @ (vectors / np.sqrt(values + floor)).astype(np.float32)


def leading_factors(blocks: Callable[[], Iterator[Floats]], width: int, most: int) -> Floats:
    """X V, for up to `most` principal axes V of the matrix X whose column blocks are streamed.

    A narrow X is factorised exactly. A wide one is never formed: two passes find the span of
    its leading factors, by a randomised SVD with one power iteration (Halko et al. 2011).
    """
    sketch = most + _EXTRA_COLUMNS
    if width <= 2 * sketch:
        features = np.hstack(list(blocks()))
        return features @ principal_axes(features, most)[1]
    rng = np.random.default_rng(0)
    span = sum(p @ rng.standard_normal((p.shape[1], sketch), np.float32) for p in _panels(blocks()))
    basis = _inverse_root_scaled(span, span)
    image = sum(panel @ (panel.T @ basis) for panel in _panels(blocks()))
    # Nystrom's approximation of X X' from its action on the basis saves a third pass.
    features = _inverse_root_scaled(image, basis)
    return features @ principal_axes(features, most)[1]


def _inverse_root_scaled(matrix: Floats, against: Floats) -> Floats:
    """M (A'M)^(-1/2), without the directions that rounding has left empty."""
    values, vectors = np.linalg.eigh((against.T @ matrix).astype(np.float64))
    kept = values > 1e-6 * values[-1]
    return matrix @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)


def _panels(blocks: Iterator[Floats]) -> Iterator[Floats]:
    held: list[Floats] = []
    for block in blocks:
        held.append(block)
        if sum(part.shape[1] for part in held) >= _PANEL:
            yield np.hstack(held)
            held = []
    if held:
        yield np.hstack(held)
