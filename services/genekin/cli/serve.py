"""The commands that keep running."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.cli import options
from genekin.cli.output import note

if TYPE_CHECKING:
    from genekin.rpc.settings import Settings

NAMES = "orthology, search, merge, annotation, tfbs, coordinator, worker or gateway."


@dataclass(frozen=True)
class Listening:
    """What a server holds, and where it answers."""

    corpus: options.Corpus = None
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Default: 127.0.0.1. Any wider needs GENEKIN_TOKEN."),
    ] = None
    port: Annotated[int | None, typer.Option(metavar="N", help="For HTTP. Default: 8000.")] = None
    grpc_port: Annotated[int | None, typer.Option(metavar="N", help="Default: 50051.")] = None
    public: Annotated[bool, typer.Option("--public", help="Answer anyone, with no token.")] = False

    def settings(self, **more: str | None) -> "Settings":
        from genekin.rpc.settings import Settings

        return Settings.load(**vars(self) | {"public": self.public or None}, **more)


@options.with_groups
def serve(
    listening: Listening,
    state: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="GENEKIN_STATE",
            help="Where jobs are kept. Default: your user's state folder.",
        ),
    ] = None,
) -> None:
    """Serve the web page, HTTP, gRPC and jobs, with no other server."""
    from platformdirs import user_state_path

    from genekin.base.folders import writable_folder
    from genekin.processes.serve import serve

    settings = listening.settings()
    if settings.corpus is None:
        note("Using the bundled example, which is small. Pass --corpus DIR for your own data.")
    serve(settings, state or writable_folder(user_state_path("genekin")), note)


@options.with_groups
def service(
    name: Annotated[str, typer.Argument(metavar="NAME", help=NAMES)],
    species: Annotated[
        str | None, typer.Option(metavar="NAME", help="For search: the species to hold.")
    ] = None,
    queues: Annotated[
        str | None, typer.Option(metavar="LIST", help="For worker. Default: search,report,batch.")
    ] = None,
    *,
    listening: Listening,
) -> None:
    """Run one service of a cluster. GENEKIN_* variables say where the others are."""
    from genekin.processes.services import run_service

    run_service(name, listening.settings(species=species, queues=queues))
