from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.errors import InputError, UnavailableError
from genekin.base.progress import Progress
from genekin.cli.corpus_init import build_command
from genekin.cli.output import Output, note, show_progress
from genekin.formats.table_files import Table

if TYPE_CHECKING:
    from genekin.builder.fetch.plan import Plan
    from genekin.builder.manifest_file import ManifestFile

NAMES = (
    "Species (human, mouse, rat, zebrafish, fly, worm, yeast, arabidopsis, ecoli, hpylori), "
    "GEO accessions (GDS507, GSE2193), or spell for SGD's yeast compendium."
)
PARTS = "positions, geo, fitness, networks, orthologs, proteins, go, literature, motifs"


def fetch(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help=NAMES)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the files and their manifest.")],
    datasets: Annotated[
        str, typer.Option(metavar="N|all", help="GEO data sets for each species, largest first.")
    ] = "20",
    papers: Annotated[
        int, typer.Option(metavar="N", min=0, max=10_000, help="Abstracts for each gene.")
    ] = 10,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help=f"Of {PARTS}."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the size, and stop.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Download again what is already here.")
    ] = False,
    mirror: Annotated[
        str,
        typer.Option(
            metavar="URL", envvar="GENEKIN_MIRROR", help="Get https://HOST/PATH as URL/HOST/PATH."
        ),
    ] = "",
) -> None:
    """Download public data and write its manifest. NCBI_API_KEY makes the literature faster."""
    from genekin.builder.fetch.plan import Wanted, make_plan
    from genekin.builder.fetch.run import open_site, run_plan
    from genekin.builder.fetch.web import Web

    if not re.fullmatch(r"[1-9][0-9]{0,8}|all", datasets, re.IGNORECASE):
        raise InputError(f"--datasets takes a number from 1 up, or all; not {datasets!r}.")
    wanted = Wanted.of(names, skip or (), int(datasets) if datasets.isdecimal() else None, papers)
    progress, api_key = show_progress(), os.environ.get("NCBI_API_KEY", "")
    with open_site(out, Web(mirror), api_key=api_key, refresh=refresh) as site:
        plan = make_plan(site, wanted, progress)
        _show(plan)
        if dry_run or ((plan.files or plan.bytes) and not yes and not _agreed()):
            return
        failures = run_plan(site, plan, progress)
    if "orthologs" in wanted.parts:
        _align(site.manifest, progress)
    for failure in failures:
        note(f"Failed: {failure}")
    if failures:
        raise UnavailableError(
            f"{site.manifest.path} lists all that arrived. Run the same command again for the rest."
        )
    note(f"Wrote {site.manifest.path}. Next:\n  {build_command(site.manifest.path)}")


def _show(plan: Plan) -> None:
    from rich.filesize import decimal

    def shown(size: int, exact: bool) -> str:
        return decimal(size) if exact else f"about {decimal(size)}"

    rows: list[tuple[str, int, str]] = [
        (title, size.files, shown(size.bytes, size.exact)) for title, size in plan.sizes.items()
    ]
    exact = all(size.exact for size in plan.sizes.values())
    rows.append(("total", plan.files, shown(plan.bytes, exact)))
    Output.of("table", None).write_table(Table(["what", "files", "to download"], rows))
    for reason in plan.left_out:
        note(f"Left out: {reason}")


def _agreed() -> bool:
    if not sys.stdin.isatty():
        raise InputError("Nothing was downloaded. Add --yes to download this much.")
    return typer.confirm("Download?", default=True, err=True)


def _align(manifest: ManifestFile, progress: Progress) -> None:
    """No provider links plants or bacteria to the rest, so their proteins are aligned here."""
    from genekin.builder.orthologs.homology import align_proteomes, unaligned
    from genekin.orthology.aligner import installed

    pairs = [(first, second) for first, second in unaligned(manifest) if first != second]
    if pairs and not installed():
        note(
            f"Not linked yet: {', '.join(map(' with '.join, pairs))}. Install DIAMOND or BLAST+, "
            f"then run `genekin corpus orthologs {manifest.path}`."
        )
    elif pairs:
        for line in align_proteomes(manifest, pairs, progress=progress):
            note(line)
