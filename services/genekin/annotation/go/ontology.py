"""The ontology as a corpus keeps it: its terms, and the links between them."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from genekin.base.arrays import Ints, SparseRows
from genekin.base.errors import choose
from genekin.base.memo import cached_property
from genekin.corpus.corpus import Corpus
from genekin.corpus.folder import Folder

OBSOLETE = -2
# What GAF, gene2go and everyday speech call the namespaces.
_SHORT_NAMES = {
    **dict.fromkeys(("bp", "p", "process"), "biological_process"),
    **dict.fromkeys(("mf", "f", "function"), "molecular_function"),
    **dict.fromkeys(("cc", "c", "component"), "cellular_component"),
}


@dataclass(frozen=True)
class Terms:
    ids: list[str]
    names: list[str]
    namespaces: list[str]
    # For each term, its place in `namespaces`.
    namespace_of: Ints
    # Ids that are no longer in use, each with the term that it was merged into, or OBSOLETE.
    former_ids: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def are_in(corpus: Corpus) -> bool:
        return _folder(corpus).has("ids.json")

    @classmethod
    def read(cls, corpus: Corpus) -> Self:
        folder = _folder(corpus)
        ids, names, namespaces = map(folder.json, ("ids", "names", "namespaces"))
        former = folder.json("former_ids") if folder.has("former_ids.json") else {}
        return cls(ids, names, namespaces, folder.array("namespace_of"), former)

    def write(self, corpus: Corpus) -> None:
        for name in ("ids", "names", "namespaces", "former_ids"):
            _folder(corpus).write_json(name, getattr(self, name))
        _folder(corpus).write_array("namespace_of", self.namespace_of)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By every id, present or former."""
        return self.former_ids | {term_id: number for number, term_id in enumerate(self.ids)}

    def find(self, term_id: str) -> int | None:
        number = self.numbers.get(term_id.strip().upper(), OBSOLETE)
        return None if number == OBSOLETE else number

    @property
    def default_namespace(self) -> str:
        """Processes, where the ontology has them."""
        return min(self.namespaces, key=lambda name: name != "biological_process")

    def find_namespace(self, name: str) -> int:
        spelled = _SHORT_NAMES.get(name.strip().lower(), name.strip().replace(" ", "_"))
        return self.namespaces.index(choose("namespace", spelled, self.namespaces))


class Hierarchy(NamedTuple):
    """Terms by their parents: by is_a alone, and by is_a or part_of."""

    is_a: SparseRows
    parents: SparseRows

    @classmethod
    def read(cls, corpus: Corpus) -> Self:
        return cls(*map(_folder(corpus).sparse, cls._fields))

    def write(self, corpus: Corpus) -> None:
        for name, links in self._asdict().items():
            _folder(corpus).write_sparse(name, links)


def _folder(corpus: Corpus) -> Folder:
    return corpus.folder / "annotation"
