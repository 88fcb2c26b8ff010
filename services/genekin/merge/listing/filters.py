"""Which genes of a list may be hits, and the best of them."""

import re

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.errors import InputError, MissingDataError, choose
from genekin.base.memo import kept_with_first
from genekin.base.ranks import largest
from genekin.corpus.corpus import Corpus, Species
from genekin.corpus.genes import canonical_type
from genekin.internal.merge_pb2 import Listing
from genekin.merge.listing.tissues import expressed_in
from genekin.merge.tree import NodeList

_PLACE = r"(\d[\d,_]*(?:\.\d+)?)\s*([km]?)b?p?"
_REGION = re.compile(
    rf"(?:chr(?:omosome)?[ _]?)?([^:\s]+)(?:\s*[:\s]\s*{_PLACE}\s*(?:-|\.\.|–|\s)\s*{_PLACE})?",  # noqa: RUF001
    re.IGNORECASE,
)
_UNITS = {"": 1, "k": 1e3, "m": 1e6}


def passing(corpus: Corpus, source: Species, query: Ints, listing: Listing) -> Mask | None:
    """Which rankable genes pass the filters, if there are any."""
    tests = []
    if listing.gene_types:
        tests.append(_of_types(source, tuple(listing.gene_types)))
    if listing.HasField("candidates"):
        tests.append(np.isin(np.arange(source.rankable), listing.candidates.rows[:]))
    if listing.region:
        tests.append(in_region(source, listing.region))
    if listing.expressed_in:
        tests.append(expressed_in(corpus, source, listing.expressed_in).genes)
    if listing.hide_paralogs:
        tests.append(np.ones(source.rankable, bool))
        tests[-1][np.setdiff1d(source.paralogs.columns_of(query), query)] = False
    return np.logical_and.reduce(tests) if tests else None


def best_places(node: NodeList, scores: Floats, allowed: Mask, top: int | None) -> Ints:
    """The places in the node of its best allowed genes; ties go to the lower gene row."""
    if top is None:
        places: Ints = np.flatnonzero(allowed)
    else:
        places = largest(np.where(allowed, scores, np.float32(-np.inf)), top)
        places = places[allowed[places]]
    return places[np.argsort(order_keys(node, scores, places))[:top]]


def order_keys(node: NodeList, scores: Floats, places: Ints) -> Ints:
    """Whole numbers that ascend as scores fall, and then as gene rows rise. They sort quickly."""
    bits = (0 - scores[places]).astype(np.float32).view(np.int32).astype(np.int64)
    keys: Ints = np.where(bits < 0, bits ^ 0x7FFFFFFF, bits) << 32 | node.genes[places]
    return keys


def in_region(source: Species, region: str) -> Mask:
    """The genes that start in a chromosome, or in a stretch of one: chr20:40,000,000-45Mb."""
    positions = source.positions
    found = _REGION.fullmatch(region.strip())
    if not found:
        raise InputError(
            f"{region[:80]!r} is no region. Write a chromosome, or a stretch of one such as "
            "chr20:40000000-45000000."
        )
    if not positions.names or (found[2] and positions.starts.max() < 0):
        raise MissingDataError(
            f"This corpus does not say where the genes of {source.name} start. Give its `genes` "
            "table the columns `chromosome` and `start`, and build it again."
        )
    name = choose("chromosome", re.sub(r"(?i)^m$", "MT", found[1]), positions.names)
    inside: Mask = positions.chromosomes == positions.names.index(name)
    if found[2]:
        first, last = (float(re.sub("[,_]", "", found[n])) for n in (2, 4))
        # In 40-45Mb, the unit is both numbers'.
        last *= _UNITS[found[5].lower()]
        scaled = first * _UNITS[(found[3] or found[5]).lower()]
        first = scaled if found[3] or scaled <= last else first
        if first > last:
            raise InputError(f"The region {region[:80]} ends before it starts.")
        inside &= (first <= positions.starts) & (positions.starts <= last)
    return inside[: source.rankable]


@kept_with_first(32)
def _of_types(source: Species, wanted: tuple[str, ...]) -> Mask:
    types = source.genes.types
    known = sorted(set(types) - {""})
    if not known:
        raise InputError(
            f"The genes of {source.name} have no types to filter by. "
            "Give the manifest a `genes` table with a `type` column."
        )
    chosen = {choose("gene type", canonical_type(name), known) for name in wanted}
    return np.array([name in chosen for name in types[: source.rankable]])
