"""The species tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from genekin.base.memo import cached_property

# The list of every gene on all the evidence. It stands above the root, so no clade has this name.
COMBINED = "combined"


@dataclass(frozen=True)
class Clade:
    """A species, or an ancestor with two or more children."""

    name: str
    children: tuple["Clade", ...] = ()

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Clade":
        return cls(value["name"], tuple(map(cls.from_json, value["children"])))

    @cached_property
    def species(self) -> tuple[str, ...]:
        return tuple(name for child in self.children for name in child.species) or (self.name,)

    def walk(self, parent: str = COMBINED) -> Iterator[tuple["Clade", str]]:
        """Every clade with its parent's name, parents first."""
        yield self, parent
        for child in self.children:
            yield from child.walk(self.name)
