"""From ortholog tables to links between every two species, best targets and paralogs."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genekin.base.arrays import Ints

Links = sparse.csr_array[Any]


def no_links(sources: int, targets: int) -> Links:
    return cast("Links", sparse.csr_array((sources, targets), dtype=np.float32))


def chain_links(source: str, tables: Callable[[str], Mapping[str, Links]]) -> dict[str, Links]:
    """Link `source` to each species that it can reach, along the shortest chain of tables.

    Support multiplies along a chain and adds up over the genes in between.
    """
    links = dict(tables(source))
    queue = deque(links)
    while queue:
        through = queue.popleft()
        for target, table in tables(through).items():
            if target != source and target not in links:
                # Scaled, so that a long chain of bit scores cannot overflow.
                links[target] = links[through] @ (table / table.data.max(initial=1e-30))
                queue.append(target)
    return links


def best_targets(links: Links) -> Ints:
    """The best target protein of Chen et al. 2007: each source gene's target, or -1.

    Each gene takes its best target; where several take the same one, the best of them keeps it.
    Ties go to the lower row.
    """
    pairs = links.tocoo()
    order = np.lexsort((pairs.col, pairs.row, -pairs.data))
    for genes in (pairs.row, pairs.col):
        order = order[np.sort(np.unique(genes[order], return_index=True)[1])]
    best = np.full(links.shape[0], -1, np.int32)
    best[pairs.row[order]] = pairs.col[order]
    return best


def paralogs(links: Iterable[Links], genes: int) -> Links:
    """True where two different genes share an ortholog."""
    shared = sparse.csr_array((genes, genes), dtype=bool)
    for table in links:
        linked = table.astype(bool)
        shared += linked @ linked.T
    shared = (sparse.triu(shared, 1) + sparse.tril(shared, -1)).tocsr()
    shared.sort_indices()
    return shared


def families(paralogs: Links) -> Ints:
    return connected_components(paralogs, directed=False)[1].astype(np.int32)
