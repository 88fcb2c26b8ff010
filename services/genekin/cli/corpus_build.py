from pathlib import Path
from typing import Annotated

import typer

from genekin import client
from genekin.cli import options
from genekin.cli.corpus_info import write_report
from genekin.cli.output import Output, note, show_progress


def build(
    manifest: Annotated[Path, typer.Argument(help="A TOML file that lists the data.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new folder, or a corpus to bring up to date.")
    ],
    format: options.Format = "",
) -> None:
    """Build a corpus from a manifest, and report what was read, merged and left out."""
    output = Output.of(format, None)
    with client.build(manifest, out, progress=show_progress()) as kin:
        write_report(kin.corpus(), output)


def pack(
    corpus: Annotated[str, typer.Argument(help='A corpus folder, or "bundled".')],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
) -> None:
    """Write a corpus as one small file to hand on."""
    from genekin.corpus.checksums import sha256

    out = out.expanduser()
    client.pack(corpus, out, progress=show_progress())
    note(f"Wrote {out}: {out.stat().st_size / 1e6:,.1f} MB, SHA-256 {sha256(out)}")


def unpack(
    file: Annotated[Path, typer.Argument(help="A file that `corpus pack` wrote.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or a corpus to replace.")],
    format: options.Format = "",
) -> None:
    """Check a packed corpus, and build its indexes again."""
    output = Output.of(format, None)
    with client.unpack(file, out, progress=show_progress()) as kin:
        write_report(kin.corpus(), output)
