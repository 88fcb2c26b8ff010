"""What a fetch will download and how large it is, worked out before anything is written."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from genekin.base.errors import InputError, UnavailableError, choose
from genekin.base.progress import Progress, silent
from genekin.builder.fetch import annotations, biogrid, geo
from genekin.builder.fetch.downloads import Download
from genekin.builder.fetch.literature import literature
from genekin.builder.fetch.organisms import ORGANISMS, Organism, find_organism
from genekin.builder.fetch.positions import positions
from genekin.builder.fetch.promoters import promoters
from genekin.builder.fetch.proteomes import proteins
from genekin.builder.fetch.spell import spell
from genekin.builder.fetch.task import Site, Task
from genekin.builder.fetch.web import AbsentError

PARTS = (
    "positions",
    "geo",
    "fitness",
    "networks",
    "orthologs",
    "proteins",
    "go",
    "literature",
    "motifs",
)


@dataclass(frozen=True)
class Wanted:
    """What the user asked for."""

    organisms: Sequence[Organism]
    accessions: Sequence[str]
    spell: bool
    parts: Collection[str]
    # GEO data sets for each species; None for all.
    data_sets: int | None
    # Abstracts for each gene.
    papers: int

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        skip: Sequence[str] = (),
        data_sets: int | None = 20,
        papers: int = 10,
    ) -> "Wanted":
        """`names` mixes species, GEO accessions and the word `spell`."""
        words = [word.strip() for name in names for word in name.split(",") if word.strip()]
        if not words:
            raise InputError("Name a species, a GEO accession, or spell.")
        accessions = [word.upper() for word in words if geo.ACCESSION.fullmatch(word)]
        species = [word for word in words if word.upper() not in (*accessions, "SPELL")]
        skipped = {choose("part", part, PARTS) for parts in skip for part in parts.split(",")}
        return cls(
            list(dict.fromkeys(map(find_organism, species))),
            list(dict.fromkeys(accessions)),
            "SPELL" in map(str.upper, words),
            [part for part in PARTS if part not in skipped],
            data_sets,
            papers,
        )


@dataclass
class Size:
    """What one line of the plan still has to download."""

    files: int = 0
    bytes: int = 0
    # False if it rests on a guess, or on a file whose provider gives no size.
    exact: bool = True


@dataclass
class Plan:
    organisms: list[Organism]
    tasks: list[Task] = field(default_factory=list)
    # By the title of the tasks.
    sizes: dict[str, Size] = field(default_factory=dict)
    # What was asked for but will not be fetched, and why.
    left_out: list[str] = field(default_factory=list)

    @property
    def files(self) -> int:
        return sum(size.files for size in self.sizes.values())

    @property
    def bytes(self) -> int:
        return sum(size.bytes for size in self.sizes.values())


def make_plan(site: Site, wanted: Wanted, progress: Progress = silent) -> Plan:
    studies = [spell(site)] if wanted.spell else []
    for accession in wanted.accessions:
        progress(f"Looking up {accession}")
        studies += geo.accession_tasks(site, accession)
    named = [*wanted.organisms, *(ORGANISMS[task.species] for task in studies)]
    plan = Plan(list(dict.fromkeys(named)))

    if "geo" in wanted.parts:
        for organism in wanted.organisms:
            progress(f"Listing GEO's data sets for {organism.name}")
            if not (found := geo.data_sets(site, organism, wanted.data_sets)):
                plan.left_out.append(f"{organism.name} GEO studies: GEO has no data set of it.")
            studies += found

    progress("Asking for the size of each file")
    counted: set[Download] = set()
    for task in [*_reference_tasks(site, wanted, plan), *studies]:
        try:
            sizes = [site.downloads.size(each) for each in task.downloads if each not in counted]
        except AbsentError as error:
            plan.left_out.append(f"{task.title}: {error}")
            continue
        except UnavailableError as error:
            raise UnavailableError(
                f"{error} Try again later, or go without {task.title} by using --skip."
            ) from None
        counted.update(task.downloads)
        plan.tasks.append(task)
        line = plan.sizes.setdefault(task.title, Size())
        line.files += sum(size != 0 for size in sizes)
        line.bytes += sum(filter(None, sizes)) + task.estimate
        line.exact &= None not in sizes and not task.estimate
    if not plan.tasks:
        raise InputError(" ".join(["There is nothing to fetch.", *plan.left_out[:5]]))
    return plan


def _reference_tasks(site: Site, wanted: Wanted, plan: Plan) -> Iterator[Task]:
    """Everything but GEO and SPELL. A species that only an accession brings gets just its names."""
    for organism in plan.organisms:
        parts = wanted.parts if organism in wanted.organisms else ()
        if organism.gene_info:
            yield annotations.gene_names(site, organism)
        elif "proteins" not in parts:
            yield proteins(site, organism)
        offered = _offered(site, organism, wanted)
        if lacking := [part for part in offered if part in parts and not offered[part]]:
            plan.left_out.append(f"{organism.name} {', '.join(lacking)}: no provider has any.")
        for part, tasks in offered.items():
            if part in parts:
                yield from tasks

    if "go" in wanted.parts and wanted.organisms:
        yield annotations.ontology(site)
    # Species from an earlier fetch into this folder are linked to the new ones too.
    earlier = [ORGANISMS[name] for name in site.manifest.species if name in ORGANISMS]
    covered = [each for each in dict.fromkeys([*earlier, *plan.organisms]) if each.in_alliance]
    if "orthologs" in wanted.parts and len(covered) > 1:
        yield annotations.alliance_orthologs(site, covered)


def _offered(site: Site, organism: Organism, wanted: Wanted) -> dict[str, list[Task]]:
    """The tasks of each part, or none where no provider has it for the species."""
    offered = {
        "positions": [positions(site, organism)] if organism.refseq else [],
        "proteins": [proteins(site, organism)],
        "networks": [biogrid.interactions(site, organism)] if organism.in_biogrid else [],
        "go": [annotations.go_annotations(site, organism)],
        "literature": [literature(site, organism, wanted.papers)] if organism.gene_info else [],
        "motifs": [],
    }
    if organism.jaspar:
        offered["motifs"] = [annotations.motifs(site, organism), promoters(site, organism)]
    if organism.name == "human":
        offered["fitness"] = [annotations.gene_effects(site)]
    return offered
