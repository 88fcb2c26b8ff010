"""AnnData (h5ad): cells pooled into samples, a block at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

import h5py
import numpy as np
from scipy.sparse import csc_array, csr_array

from genekin.base.arrays import Floats
from genekin.base.errors import InputError, choose
from genekin.base.wording import counted, examples
from genekin.formats.matrix import Matrix

# With more rows than this, a file holds single cells, which are too noisy to be samples.
_UNPOOLED = 200
_POOLS = 5_000
_BLOCK_VALUES = 2**23
_COUNT_LAYERS = ("counts", "raw_counts", "count")


def read_anndata(file: h5py.File, name: str, pool_by: Sequence[str], layer: str) -> Matrix:
    cells = _annotations(file, "obs")
    samples, pools = _pools(cells, pool_by, name)
    layers = {key: key for key in ("X", "raw.X", "raw/X") if key in file}
    layers = {"raw" if key != "X" else key: key for key in layers}
    layers |= {key: f"layers/{key}" for key in file.get("layers", ())}
    # X is often scaled, and cut down to the genes that vary most.
    layer = choose(
        "layer", layer or next((k for k in (*_COUNT_LAYERS, "raw") if k in layers), "X"), layers
    )
    genes = _annotations(file, layers[layer].replace("X", "var") if layer == "raw" else "var")

    pooled = np.flatnonzero(pools >= 0)
    pooling = csc_array((np.ones(len(pooled)), (pools[pooled], pooled)), (len(samples), len(pools)))
    sums = np.zeros((len(samples), len(genes["index"])))
    whole, largest = True, 0.0
    for rows, columns, block in _blocks(file[layers[layer]], len(pools), sums.shape[1]):
        sums[:, columns] += (pooling[:, rows] @ block).toarray()
        whole = whole and bool(((block.data >= 0) & (block.data % 1 == 0)).all())
        largest = max(largest, block.data.max(initial=0))
    matrix = Matrix(name, genes, samples, sums.T, "counts" if whole else None)
    if not whole:
        matrix.values = matrix.values / np.bincount(pools[pooled])
    if pool_by:
        matrix.kind = matrix.kind or ("log_intensity" if largest < 30 else "tpm")
        if unlabelled := len(pools) - len(pooled):
            matrix.notes.append(f"Left out {counted(unlabelled, 'cell')} with no label.")
        matrix.notes.append(
            f"{'Summed' if whole else 'Averaged'} {counted(len(pooled), 'cell')} of layer {layer} "
            f"by {' and '.join(pool_by)}, as {matrix.kind}."
        )
    return matrix


def strings(values: Any) -> list[str]:
    return [
        v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values[:].tolist()
    ]


def _pools(cells: dict[str, list[str]], pool_by: Sequence[str], name: str) -> tuple[list[str], Any]:
    """The samples' names, and each cell's sample or -1."""
    count = len(cells["index"])
    if not pool_by and count <= _UNPOOLED:
        return cells["index"], np.arange(count)
    usable = [
        key for key, labels in cells.items() if 1 < len(set(labels)) <= min(_POOLS, count / 2)
    ]
    fix = f"Set `pool_by` to one or more of its annotations: {examples(usable, 30)}."
    if not pool_by:
        raise InputError(f"{name} holds {count:,} cells, which must be pooled into samples. {fix}")
    columns = [cells[choose("cell annotation", key, cells)] for key in pool_by]
    labels = [", ".join(parts) if all(parts) else "" for parts in zip(*columns, strict=True)]
    places = {label: place for place, label in enumerate(sorted(set(labels) - {""}))}
    if len(places) > _POOLS:
        raise InputError(f"{name} would make {len(places):,} pools; the limit is {_POOLS:,}. {fix}")
    return list(places), np.array([places.get(label, -1) for label in labels])


def _annotations(file: h5py.File, key: str) -> dict[str, list[str]]:
    """The index, and then the columns of labels or whole numbers, in any of AnnData's encodings."""
    frame = file[key]
    legacy = isinstance(frame, h5py.Dataset)
    titles = list(frame.dtype.names if legacy else frame)
    index = titles[0] if legacy else frame.attrs.get("_index", "_index")
    columns = {}
    for title in dict.fromkeys([index, *titles]):
        column = frame[title]
        categories = file.get(
            f"uns/{title}_categories" if legacy else f"{key}/__categories/{title}"
        )
        if isinstance(column, h5py.Group):
            categories = column.get("categories")
            column = column.get("codes", column.get("values"))
        if isinstance(categories, h5py.Group):
            categories = categories["values"]
        if categories is not None:
            # A code of -1, for no label, lands on the last.
            labels = [*strings(categories), ""]
            columns[title] = [labels[code] for code in column[:].tolist()]
        elif column is not None and column.dtype.kind in ("SO" if "var" in key else "SOiub"):
            columns[title] = strings(column)
    return {"index": columns.pop(index)} | columns


def _blocks(stored: Any, cells: int, genes: int) -> Iterator[tuple[slice, slice, Any]]:
    """Sparse blocks of the matrix, each with its cells and its genes."""
    encoding = str(stored.attrs.get("encoding-type", stored.attrs.get("h5sparse_format", "")))
    by_gene = "csc" in encoding
    count, width = (genes, cells) if by_gene else (cells, genes)
    step = max(1, _BLOCK_VALUES // max(width, 1))
    for start in range(0, count, step):
        span = slice(start, min(start + step, count))
        if isinstance(stored, h5py.Dataset):
            dense: Floats = stored[span].astype(np.float64)
            block = csr_array(dense)
        else:
            pointers = stored["indptr"][start : span.stop + 1]
            held = slice(pointers[0], pointers[-1])
            parts = stored["data"][held].astype(np.float64), stored["indices"][held]
            block = csr_array((*parts, pointers - pointers[0]), (span.stop - start, width))
            block.check_format()
        yield (slice(None), span, block.T) if by_gene else (span, slice(None), block)
