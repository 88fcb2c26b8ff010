"""AnnData (h5ad): cells pooled into samples, a block at a time."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import h5py
import numpy as np
from scipy.sparse import csc_array, csr_array

from genekin.base.arrays import Ints
from genekin.base.errors import InputError, choose
from genekin.base.wording import counted, examples
from genekin.formats.studies.matrix import Matrix, are_numbers
from genekin.formats.studies.titles import is_id_column

# With more rows than this, a file holds single cells, which are too noisy to be samples.
_UNPOOLED = 200
_POOLS = 5_000
# Before AnnData could store a missing label, it wrote the word.
_NO_LABEL = frozenset(("", "nan"))
BLOCK_VALUES = 2**23
_MATRICES = ("X", "raw.X", "raw/X")
_COUNT_LAYERS = ("counts", "raw_counts", "count")


# By title, with `index` first. Each is read only when asked for.
Annotations = Mapping[str, Callable[[], list[str]]]


def read_anndata(file: h5py.File, name: str, pool_by: Sequence[str], layer: str) -> Matrix:
    layers = {key.partition(".")[0].partition("/")[0]: key for key in _MATRICES if key in file}
    layers |= {key: f"layers/{key}" for key in file.get("layers", ())}
    layer = choose_layer(layer, layers)
    var = layers[layer].replace("X", "var") if layer == "raw" else "var"
    genes = {title: read() for title, read in _annotations(file, var).items()}
    stored, cells = file[layers[layer]], _annotations(file, "obs")
    by_gene = "csc" in str(stored.attrs.get("encoding-type", stored.attrs.get("h5sparse_format")))
    return pool_cells(name, layer, genes, cells, pool_by, partial(_rows, stored), by_gene=by_gene)


def choose_layer(layer: str, layers: Collection[str]) -> str:
    """X is often scaled, and cut down to the genes that vary most."""
    default = next((key for key in (*_COUNT_LAYERS, "raw") if key in layers), "X")
    return choose("layer", layer or default, layers)


def pool_cells(
    name: str,
    layer: str,
    genes: Mapping[str, list[str]],
    cells: Annotations,
    pool_by: Sequence[str],
    read: Callable[[slice, int], Any],
    *,
    by_gene: bool = False,
) -> Matrix:
    """Counts are summed in each pool, and other values averaged.

    `read` gives some rows of the values, given their width. A row is a cell, unless `by_gene`.
    """
    samples, pools = _pools(cells, pool_by, name)
    pooled = np.flatnonzero(pools >= 0)
    pooling = csc_array((np.ones(len(pooled)), (pools[pooled], pooled)), (len(samples), len(pools)))
    sums = np.zeros((len(samples), len(genes["index"])))
    whole, largest = True, 0.0
    count, width = (sums.shape[1], len(pools)) if by_gene else (len(pools), sums.shape[1])
    step = max(1, BLOCK_VALUES // max(width, 1))
    for start in range(0, count, step):
        span = slice(start, min(start + step, count))
        block = csr_array(read(span, width), dtype=np.float64)
        if by_gene:
            sums[:, span] = (pooling @ block.T).toarray()
        else:
            sums += (pooling[:, span] @ block).toarray()
        whole = whole and bool(((block.data >= 0) & (block.data % 1 == 0)).all())
        largest = max(largest, block.data.max(initial=0))
    # Flags and counts of cells would pass for Entrez ids.
    labels = {
        title: names
        for title, names in genes.items()
        if title == "index" or (any(names) and (is_id_column(title) or not are_numbers(names)))
    }
    matrix = Matrix(name, labels, samples, sums.T, "counts" if whole else None)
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
    """Labels as text: day 2.0 is `2`, and NaN is no label."""
    if values.dtype.kind == "f":
        digits = np.finfo(values.dtype).precision
        return [f"{value:.{digits}g}".replace("nan", "") for value in values[:].tolist()]
    return [
        value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
        for value in values[:].tolist()
    ]


def _pools(cells: Annotations, pool_by: Sequence[str], name: str) -> tuple[list[str], Ints]:
    """The samples' names, and each cell's sample or -1."""
    if not pool_by:
        names = cells["index"]()
        if len(names) <= _UNPOOLED:
            return names, np.arange(len(names))
        problem = f"holds {len(names):,} cells, which must be pooled into samples"
        raise _not_pooled(cells, f"{name} {problem}.")
    columns = [cells[choose("cell annotation", key, cells)]() for key in pool_by]
    labels = [
        ", ".join(parts) if _NO_LABEL.isdisjoint(parts) else ""
        for parts in zip(*columns, strict=True)
    ]
    places = {label: place for place, label in enumerate(sorted(set(labels) - {""}))}
    if len(places) > _POOLS:
        raise _not_pooled(
            cells, f"{name} would make {len(places):,} pools; the limit is {_POOLS:,}."
        )
    return list(places), np.array([places.get(label, -1) for label in labels])


def _not_pooled(cells: Annotations, problem: str) -> InputError:
    most = min(_POOLS, len(cells["index"]()) / 2)
    usable = [key for key, read in cells.items() if 1 < len(set(read())) <= most]
    return InputError(
        f"{problem} Set `pool_by` to one or more of its annotations: {examples(usable, 30)}. "
        'If each row is a bulk sample, set it to "index".'
    )


def _annotations(file: h5py.File, key: str) -> Annotations:
    """The index and the other columns, in any of AnnData's encodings."""
    frame = file[key]
    legacy = isinstance(frame, h5py.Dataset)
    titles = list(frame.dtype.names if legacy else frame)
    index = titles[0] if legacy else frame.attrs.get("_index", "_index")

    def read(title: str) -> list[str]:
        old = f"uns/{title}_categories" if legacy else f"{key}/__categories/{title}"
        return _labels(frame[title], file.get(old))

    others = (title for title in titles if title not in (index, "index", "__categories"))
    return {"index": partial(read, index)} | {title: partial(read, title) for title in others}


def _labels(column: Any, categories: Any = None) -> list[str]:
    if isinstance(column, h5py.Group):
        if "mask" in column:
            pairs = zip(strings(column["values"]), column["mask"][:], strict=True)
            return ["" if missing else label for label, missing in pairs]
        if "codes" not in column:  # a title with a slash in it
            return []
        column, categories = column["codes"], column["categories"]
    if categories is None:
        return strings(column)
    # A code of -1, for no label, lands on the last.
    labels = [*_labels(categories), ""]
    return [labels[code] for code in column[:].tolist()]


def _rows(stored: Any, span: slice, width: int) -> Any:
    if isinstance(stored, h5py.Dataset):
        return stored[span].astype(np.float64)
    pointers = stored["indptr"][span.start : span.stop + 1]
    held = slice(pointers[0], pointers[-1])
    parts = stored["data"][held].astype(np.float64), stored["indices"][held], pointers - pointers[0]
    block = csr_array(parts, (span.stop - span.start, width))
    block.check_format()
    return block
