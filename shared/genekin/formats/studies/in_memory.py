"""An AnnData or a data frame, saved as a study file. Their libraries are never imported."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from genekin.base.errors import InputError
from genekin.formats.studies.anndata import choose_layer, pool_cells, strings
from genekin.formats.studies.titles import is_id_column


class SavedStudy(NamedTuple):
    """The keys of the study's entry in a manifest."""

    path: Path
    values: str | None
    genes_in: str | None
    columns: list[str]


def save_study(
    data: Any, stem: Path, *, pool_by: Sequence[str] = (), layer: str = ""
) -> SavedStudy:
    """Write `stem`.parquet. An AnnData is read as its h5ad file would be, a frame as its table."""
    saved = SavedStudy(stem.with_name(f"{stem.name}.parquet"), None, None, [])
    if hasattr(data, "obs") and hasattr(data, "var"):
        frame, kind = _from_anndata(data, pool_by, layer)
        saved = SavedStudy(saved.path, kind, "rows", ["*"])
    elif pool_by or layer:
        raise InputError("`pool_by` and `layer` are for an AnnData. Leave them out for a table.")
    elif isinstance(data, pl.DataFrame):
        frame = data
    elif hasattr(data, "iloc") and hasattr(data, "columns"):
        frame = _from_pandas(data)
    else:
        raise TypeError(
            f"A study is an AnnData, or a pandas or Polars DataFrame, not {type(data).__name__}."
        )
    frame.write_parquet(saved.path)
    return saved


def _from_anndata(data: Any, pool_by: Sequence[str], layer: str) -> tuple[pl.DataFrame, str | None]:
    layers = {"X": data.X, **data.layers} | ({} if data.raw is None else {"raw": data.raw.X})
    layer = choose_layer(layer, [key for key, values in layers.items() if values is not None])
    var = data.raw.var if layer == "raw" else data.var
    genes = {"index": _labels(var.index)} | {str(title): _labels(var[title]) for title in var}
    cells = {"index": partial(_labels, data.obs.index)}
    cells |= {str(title): partial(_labels, data.obs[title]) for title in data.obs}
    # Rows are slow to cut from a matrix that is stored by column.
    values = layers[layer].tocsr() if hasattr(layers[layer], "tocsr") else layers[layer]
    matrix = pool_cells("The AnnData", layer, genes, cells, pool_by, lambda span, _: values[span])
    # Under this title, an index of Entrez ids is no sample.
    titles = ["gene_id", *list(matrix.labels)[1:], *matrix.samples]
    return _frame(titles, [*matrix.labels.values(), *matrix.values.T]), matrix.kind


def _from_pandas(data: Any) -> pl.DataFrame:
    # Numbers under no title are the rows' own, left over from a filter, if text names the genes.
    text = any(dtype.kind not in "iuf" for dtype in data.dtypes)
    numbered = data.index.names == [None] and data.index.dtype.kind in "iu"
    own = numbered and (text or type(data.index).__name__ == "RangeIndex")
    index = [] if own else [data.index.get_level_values(n) for n in range(data.index.nlevels)]
    titles = [str(level.name or "gene_id" * numbered) for level in index]
    titles += [" ".join(map(str, t)) if isinstance(t, tuple) else str(t) for t in data.columns]
    columns = (
        column.to_numpy(np.float64, na_value=np.nan)
        if column.dtype.kind == "f" or (column.dtype.kind in "iu" and not is_id_column(str(title)))
        else _labels(column)
        for title, column in data.items()
    )
    return _frame(titles, [*map(_labels, index), *columns])


def _labels(column: Any) -> list[str]:
    missing = np.asarray(column.isna())
    labels = strings(np.asarray(column))
    return ["" if absent else label for label, absent in zip(labels, missing, strict=True)]


def _frame(titles: Sequence[str], columns: Sequence[Any]) -> pl.DataFrame:
    """Parquet takes each title once, so a repeated one gets a number."""
    seen = Counter[str]()
    series = []
    for title, column in zip(titles, columns, strict=True):
        seen[title] += 1
        series.append(pl.Series(f"{title} ({seen[title]})" if seen[title] > 1 else title, column))
    return pl.DataFrame(series)
