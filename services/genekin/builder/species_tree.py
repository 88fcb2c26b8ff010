"""The species tree, from and to Newick."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from Bio.Phylo import NewickIO

from genekin.base.errors import InputError
from genekin.corpus.tree import COMBINED, Clade


def parse_tree(newick: str, species: Sequence[str]) -> Clade:
    """A tree over exactly these species, in which every ancestor has a name and a fork."""
    try:
        trees = list(NewickIO.parse(io.StringIO(newick.strip() or f"({','.join(species)})root;")))
        (parsed,) = trees
    except (NewickIO.NewickError, ValueError) as error:
        raise InputError(
            f"`tree` is not one Newick tree ({error}). "
            "Write it like ((human,mouse)Mammal,yeast)Opisthokont;"
        ) from error
    taken = {(clade.name or "").lower() for clade in parsed.find_clades()}
    spare = (name for number in count(1) if (name := f"ancestor{number}") not in taken)
    tree = _clade(parsed.root, spare, {name.lower(): name for name in species})
    _check(tree, species)
    return tree


def to_newick(tree: Clade) -> str:
    def text(clade: Clade) -> str:
        plain = not set(clade.name) & set(" ()[]':;,")
        name = clade.name if plain else "'{}'".format(clade.name.replace("'", "''"))
        return f"({','.join(map(text, clade.children))}){name}" if clade.children else name

    return f"{text(tree)};"


def _clade(node: Any, spare: Iterator[str], spellings: dict[str, str]) -> Clade:
    if not node.clades:
        return Clade(spellings.get((node.name or "").lower(), node.name or ""))
    children = tuple(_clade(child, spare, spellings) for child in node.clades)
    return children[0] if len(children) == 1 else Clade(node.name or next(spare), children)


def _check(tree: Clade, species: Sequence[str]) -> None:
    for name in tree.species:
        if name not in species:
            raise InputError(
                f"`tree` has the leaf {name!r}, which is no species of the manifest. "
                f"Take it out, add [species.{name}], or choose from: {', '.join(species)}."
            )
    if absent := [name for name in species if name not in tree.species]:
        raise InputError(f"`tree` lacks {', '.join(absent)}. Add each species to it once.")
    names = Counter([COMBINED, *(clade.name.lower() for clade, _ in tree.walk())])
    name, uses = names.most_common(1)[0]
    if uses > 1:
        problem = "which stands for all the evidence" if name == COMBINED else "more than once"
        raise InputError(f"`tree` uses the name {name!r}, {problem}. Give each node its own.")
