"""What the analyses of a gene list share: secondary lists, orthologs, and an answer's heading."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from google.protobuf.message import Message

from genekin.base import limits
from genekin.base.arrays import Ints
from genekin.base.errors import InputError
from genekin.base.wording import examples
from genekin.coordinator.backends import Backends
from genekin.internal.common_pb2 import Array, GeneRows
from genekin.internal.orthology_pb2 import TranslateRequest
from genekin.rpc.arrays import pack, unpack
from genekin.v1.common_pb2 import GeneSet, Query

Answer = TypeVar("Answer", bound=Message)


def sign(backends: Backends, answer: Answer, species: str, query: Query | None = None) -> Answer:
    """Say which corpus and species an answer is about, and what became of its query's names."""
    heading = {"corpus": backends.stamp, "species": backends.species(species)}
    answer.MergeFrom(type(answer)(**heading, **({"query": query} if query else {})))
    return answer


def check_sets(sets: Sequence[GeneSet], limit: int) -> None:
    limits.check_limit(len(sets), limit, "sets")
    for name, count in Counter(entry.name for entry in sets).items():
        if not name or count > 1:
            problem = f"Two sets are named {name[:80]!r}" if name else "A set has no name"
            raise InputError(f"{problem}. Give each set a name of its own.")


def unusable(query: Query) -> list[str]:
    """The names that gave no gene. A repeat did give one."""
    return [gene.input for gene in query.unused if gene.reason != "duplicate"]


def left_out(name: str, query: Query) -> list[str]:
    """A note on the names of a secondary list that mean no one gene, if there are any."""
    unknown = unusable(query)
    note = f"Left out of {name}, unknown or ambiguous ({len(unknown):,}): {examples(unknown)}."
    return [note] if unknown else []


def background_of(
    backends: Backends, genes: GeneRows, names: Sequence[str]
) -> tuple[Array | None, list[str]]:
    """The rows of the background that a user gave for these genes, if any, and notes on it."""
    if not names:
        return None, []
    background = backends.resolve_list(genes.species, names)
    if set(background.genes.rows).isdisjoint(genes.rows):
        raise InputError(
            "The background has none of the list's genes. It must hold every gene that could "
            "have been in the list, the list's own included."
        )
    rows = np.array(background.genes.rows, np.int32)
    return pack(rows), left_out("the background", background.query)


def best_orthologs(backends: Backends, species: str, rows: Sequence[int]) -> dict[str, Ints]:
    """By species with studies: the measured gene that stands for each of these there, or -1."""
    request = TranslateRequest(
        corpus_version=backends.corpus.version,
        species=species,
        rows=pack(np.array(rows, np.int32)),
    )
    targets = backends.orthology.Translate(request).targets
    return {name: unpack(found) for name, found in targets.items()}
