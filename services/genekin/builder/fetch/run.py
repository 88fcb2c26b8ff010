"""Carries out a plan. A failure costs only its own task, and a later run takes up the rest."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from genekin.base.errors import BusyError, GenekinError, InputError, UnavailableError
from genekin.base.progress import Progress, silent
from genekin.builder.fetch.downloads import Downloads
from genekin.builder.fetch.eutils import Eutils
from genekin.builder.fetch.organisms import ORGANISMS, Organism, newick
from genekin.builder.fetch.plan import Plan
from genekin.builder.fetch.task import Site
from genekin.builder.fetch.web import Web
from genekin.builder.manifest_file import FETCHED, MANIFEST, ManifestFile

# So many timeouts in a row mean that the network is down, not that some files are bad.
_FAILURES_IN_A_ROW = 3


@contextmanager
def open_site(
    folder: Path, web: Web, *, api_key: str = "", refresh: bool = False
) -> Iterator[Site]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to fetch into.")
    with closing(web):
        manifest = ManifestFile.open_or_start(folder / MANIFEST)
        downloads = Downloads(web, manifest.folder / FETCHED, refresh=refresh)
        yield Site(downloads, Eutils(web, api_key), manifest)


def run_plan(site: Site, plan: Plan, progress: Progress = silent) -> list[str]:
    """Download, and list in the manifest, all that can be. Returns what failed, and why."""
    folder = site.downloads.folder
    folder.mkdir(parents=True, exist_ok=True)
    if plan.bytes > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"The downloads need {plan.bytes / 1e6:,.0f} MB, but {folder} has {free / 1e6:,.0f} MB "
            "free. Make room, or ask for less."
        )
    try:
        with FileLock(folder / ".lock", timeout=0):
            _add_species(site.manifest, plan.organisms)
            return _run_tasks(site, plan, progress)
    except Timeout:
        raise BusyError(f"Another fetch is writing to {folder}. Wait for it to end.") from None


def _run_tasks(site: Site, plan: Plan, progress: Progress) -> list[str]:
    failures, in_a_row = [], 0
    for number, task in enumerate(plan.tasks, 1):
        progress(f"{number}/{len(plan.tasks)} {task.title}: {Path(task.downloads[0].file).name}")
        try:
            task.finish(*map(site.downloads.get, task.downloads))
            in_a_row = 0
        except GenekinError as error:
            failures.append(f"{task.title}: {error}")
            in_a_row += isinstance(error, UnavailableError)
        except (LookupError, ValueError) as error:
            failures.append(f"{task.title}: the provider's format has changed ({error!r:.100}).")
        site.manifest.save()
        if in_a_row == _FAILURES_IN_A_ROW and number < len(plan.tasks):
            return [*failures, f"Stopped there, with {len(plan.tasks) - number} more to fetch."]
    return failures


def _add_species(manifest: ManifestFile, organisms: list[Organism]) -> None:
    """The tree follows the species, unless the user has written one or added species to it."""
    before = _known_tree(manifest)
    for organism in organisms:
        manifest.add_species_key(organism.name, "taxon", organism.taxon)
    if manifest.tree in ("", before) and (tree := _known_tree(manifest)):
        manifest.tree = tree


def _known_tree(manifest: ManifestFile) -> str:
    if len(manifest.species) < 2 or not ORGANISMS.keys() >= set(manifest.species):
        return ""
    return newick([ORGANISMS[name] for name in manifest.species])
