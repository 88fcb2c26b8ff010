"""An open corpus: an immutable folder that every service maps into memory."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genekin.base.arrays import Ints, Mask, SparseRows
from genekin.base.errors import CorpusError, choose
from genekin.base.memo import cached_property
from genekin.base.methods import DATA, EXPRESSION, KNOWLEDGE, NETWORKS, PAPERS
from genekin.corpus.assays import Assay, Factors
from genekin.corpus.folder import Folder
from genekin.corpus.genes import Genes
from genekin.corpus.graph import Graph
from genekin.corpus.knowledge import Citations, Interactions
from genekin.corpus.names import Names
from genekin.corpus.peaks import Peaks
from genekin.corpus.positions import Positions
from genekin.corpus.studies import Study
from genekin.corpus.tree import COMBINED, Clade
from genekin.internal.common_pb2 import GeneRows
from genekin.v1.common_pb2 import CorpusStamp
from genekin.v1.corpus_pb2 import CorpusInfo, SpeciesInfo


@dataclass(frozen=True, eq=False)
class Species:
    """One species' part of the corpus.

    Services read its arrays only through these methods, and each `write_` has one caller.

    Gene rows run: measured genes, then the others that have an ortholog, then the rest. An array
    over the first one or two groups therefore needs no index of its own.
    """

    info: SpeciesInfo
    folder: Folder

    @cached_property
    def name(self) -> str:
        return self.info.name

    @cached_property
    def measured(self) -> int:
        """How many genes some study of this species measures."""
        return self.info.measured_genes

    @cached_property
    def studies_measured(self) -> Ints:
        """For each gene that is measured or has an ortholog, how many studies measure it."""
        return (self.folder / "genes").array("studies_measured")

    @cached_property
    def rankable(self) -> int:
        """How many genes are measured or have an ortholog."""
        return len(self.studies_measured)

    @cached_property
    def genes(self) -> Genes:
        return Genes(self.folder / "genes")

    @cached_property
    def names(self) -> Names:
        return Names.read(self.folder / "genes")

    @cached_property
    def studies(self) -> list[Study]:
        return [
            Study(info, self.folder / "studies" / str(index))
            for index, info in enumerate(self.info.studies)
        ]

    @cached_property
    def assays(self) -> dict[str, Assay]:
        """Its studies by what they measure; expression comes first."""
        studies: dict[str, list[Study]] = {EXPRESSION: []}
        for study in self.studies:
            studies.setdefault(study.assay, []).append(study)
        folder = self.folder / "search"
        return {
            name: Assay(name, own, folder if name == EXPRESSION else folder / "assays" / name)
            for name, own in studies.items()
            if own
        }

    @cached_property
    def expression(self) -> list[Study]:
        return [study for study in self.studies if study.assay == EXPRESSION]

    def graph(self, evidence: str = DATA) -> Graph:
        """Each gene's nearest genes by every assay, by expression, or by one kind of knowledge."""
        return Graph.read(self._graph_folder(evidence))

    def write_graph(self, evidence: str, graph: Graph) -> None:
        graph.write(self._graph_folder(evidence))

    @cached_property
    def assays_reaching(self) -> list[str]:
        """The assays that measure its genes or their orthologs."""
        return [kind for kind in self.info.kinds if kind not in KNOWLEDGE] or [EXPRESSION]

    def _graph_folder(self, evidence: str) -> Folder:
        apart = evidence == EXPRESSION and self.assays_reaching != [EXPRESSION]
        folder = self.folder / "merge"
        return folder / evidence if apart or evidence in KNOWLEDGE else folder

    @property
    def strata(self) -> Ints:
        """A few ways to group the rankable genes that any search favours alike: ways by genes."""
        return np.atleast_2d((self.folder / "merge").array("strata"))

    def write_strata(self, strata: Ints) -> None:
        (self.folder / "merge").write_array("strata", strata)

    @property
    def embedding(self) -> Factors | None:
        """Each rankable gene's leading factors in the space of its graph."""
        folder = self.folder / "merge"
        return Factors.read(folder) if folder.has("factors.npy") else None

    def write_embedding(self, factors: Factors) -> None:
        factors.write(self.folder / "merge")

    @cached_property
    def peaks(self) -> Peaks:
        return Peaks.read(self.folder / "merge")

    def write_peaks(self, peaks: Peaks) -> None:
        peaks.write(self.folder / "merge")

    @cached_property
    def positions(self) -> Positions:
        return Positions.read(self.folder / "genes")

    @property
    def knowledge(self) -> list[str]:
        """The kinds of prior knowledge that it has of its own."""
        return [NETWORKS] * bool(self.info.networks) + [PAPERS] * bool(self.info.papers)

    @cached_property
    def knowledge_reaching(self) -> list[str]:
        """Those that it has of its genes or of their orthologs."""
        return [kind for kind in self.info.kinds if kind in KNOWLEDGE]

    @cached_property
    def citations(self) -> Citations:
        if not self.info.papers:
            return Citations.none(self.info.genes)
        return Citations.read(self.folder / "knowledge")

    @cached_property
    def interactions(self) -> Interactions:
        if not self.info.networks:
            return Interactions.none(self.info.genes)
        return Interactions.read(self.folder / "knowledge")

    def write_knowledge(self, known: Citations | Interactions) -> None:
        known.write(self.folder / "knowledge")

    def ortholog_table(self, target: str) -> SparseRows | None:
        """The manifest's own pairs with another species, if it has a table of them."""
        folder, name = self.folder / "orthology", f"table.{target}"
        return folder.sparse(name) if folder.has(f"{name}.data.npy") else None

    def write_ortholog_table(self, target: str, table: SparseRows) -> None:
        (self.folder / "orthology").write_sparse(f"table.{target}", table)

    def write_orthologs(self, target: str, links: SparseRows) -> None:
        (self.folder / "orthology").write_sparse(f"links.{target}", links)

    def write_best_targets(self, target: str, rows: Ints) -> None:
        (self.folder / "orthology").write_array(f"best.{target}", rows)

    def write_paralogs(self, paralogs: SparseRows, families: Ints) -> None:
        (self.folder / "orthology").write_sparse("paralogs", paralogs)
        (self.folder / "orthology").write_array("families", families)

    def orthologs(self, target: str) -> SparseRows:
        """Support for each link from this species' rankable genes to another's."""
        return (self.folder / "orthology").sparse(f"links.{target}")

    def best_targets(self, target: str, shuffle: float = 0) -> Ints:
        """For each rankable gene, the row of its best target protein, or -1.

        Only measured genes are targets, and within a species each is its own. `shuffle` permutes
        that share of the assignments, the same way in every process.
        """
        targets: Ints = (self.folder / "orthology").array(f"best.{target}")
        if not shuffle or target == self.name:
            return targets
        rng = np.random.default_rng(list(target.encode()))
        assigned = rng.permutation(np.flatnonzero(targets >= 0))
        moved = assigned[: round(shuffle * len(assigned))]
        shuffled = targets.copy()
        shuffled[moved] = targets[np.roll(moved, 1)]
        return shuffled

    @cached_property
    def has_evidence(self) -> Mask:
        """For each rankable gene, whether any study measures it or an ortholog of it."""
        return (self.folder / "orthology").array("has_evidence")

    def write_has_evidence(self, genes: Mask) -> None:
        (self.folder / "orthology").write_array("has_evidence", genes)

    @cached_property
    def families(self) -> Ints:
        """For each rankable gene, its family: a chain of paralogs."""
        return (self.folder / "orthology").array("families")

    @cached_property
    def paralogs(self) -> SparseRows:
        """For each rankable gene, the others that share an ortholog with it."""
        return (self.folder / "orthology").sparse("paralogs")


class Corpus:
    def __init__(self, folder: Folder, info: CorpusInfo) -> None:
        self.info = info
        self.folder = folder
        self.species = {
            entry.name: Species(entry, self.folder / "species" / entry.name)
            for entry in info.species
        }

    @property
    def version(self) -> str:
        return self.info.version

    @property
    def stamp(self) -> CorpusStamp:
        return CorpusStamp(name=self.info.name, version=self.info.version)

    @cached_property
    def tree(self) -> Clade:
        return Clade.from_json(self.folder.json("tree"))

    @property
    def nodes(self) -> list[str]:
        return [COMBINED, *(clade.name for clade, _ in self.tree.walk())]

    @cached_property
    def expressed(self) -> list[Species]:
        """The species that have studies of their own, and so a search worker."""
        return [species for species in self.species.values() if species.measured]

    def linked_to(self, source: Species) -> list[Species]:
        """The source, and then each species in which it has orthologs."""
        others = (one for one in self.species.values() if source.info.orthologs.get(one.name))
        return [source, *others]

    def find_species(self, name: str) -> Species:
        """The species that a user means; no name means the first."""
        return self.species[choose("species", name or self.info.species[0].name, self.species)]

    def checked_species(self, version: str, name: str) -> Species:
        """The species that another service means, provided that it has the same build open."""
        if version != self.version:
            raise CorpusError(
                f"A service has corpus version {self.version} open, but its caller has "
                f"{version[:64] or 'none'}. Start every service on the same version."
            )
        return self.find_species(name)

    def gene_rows(self, species: Species, rows: Sequence[int]) -> GeneRows:
        return GeneRows(corpus_version=self.version, species=species.name, rows=rows)
