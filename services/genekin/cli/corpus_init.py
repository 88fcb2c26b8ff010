import shlex
from pathlib import Path
from typing import Annotated

import typer

from genekin.cli.output import Output, note
from genekin.formats.table_files import Table


def init(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where your files are.")],
    species: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Whose files they are; repeatable. Default: by folder."),
    ] = None,
    borrow: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Add this species of the bundled example; repeatable."),
    ] = None,
) -> None:
    """Write FOLDER/corpus.toml from the files found. Run it again to add new ones."""
    from genekin.builder.init.inventory import Inventory
    from genekin.builder.orthologs.homology import unaligned
    from genekin.bundled.locate import SOURCES

    inventory = Inventory(folder)
    inventory.run(species or (), SOURCES / "corpus.toml", borrow or ())
    if inventory.added:
        Output.of("table", None).write_table(Table(["species", "key", "file"], inventory.added))
    for reason in inventory.left_out:
        note(f"Left out: {reason}")
    manifest = inventory.manifest.path
    note(f"Wrote {manifest}. Check it, then run:" if inventory.added else "No new files. Next:")
    if any(first != second for first, second in unaligned(inventory.manifest)):
        note(f"  genekin corpus orthologs {shlex.quote(str(manifest))}")
    note(f"  {build_command(manifest)}")


def build_command(manifest: Path) -> str:
    out = manifest.with_name("corpus")
    return shlex.join(["genekin", "corpus", "build", str(manifest), "--out", str(out)])
