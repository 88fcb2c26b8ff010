"""The `genekin` command."""

import atexit
import gc
import os
import sys

import typer

from genekin.base.errors import BusyError, GenekinError, UnavailableError
from genekin.cli import (
    batch,
    cohesion,
    corpus_build,
    corpus_fetch,
    corpus_info,
    corpus_init,
    corpus_orthologs,
    enrich,
    evaluate,
    explain,
    motifs,
    orthologs,
    partners,
    predict,
    report,
    search,
    serve,
    vectors,
)
from genekin.cli.output import note

app = typer.Typer(
    help="Search the data of many species for the genes that belong with yours.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(search.search)
app.command()(batch.batch)
app.command()(explain.explain)
app.command()(evaluate.evaluate)
app.command()(partners.partners)
app.command()(enrich.enrich)
app.command()(predict.predict)
app.command()(predict.evaluate_prediction)
app.command()(cohesion.cohesion)
app.command()(motifs.motifs)
app.command()(orthologs.orthologs)
app.command()(vectors.similarity)
app.command()(vectors.embedding)
app.command()(report.report)
app.command()(serve.serve)
app.command()(serve.service)

corpus = typer.Typer(help="Build and inspect corpora.", no_args_is_help=True)
corpus.command()(corpus_init.init)
corpus.command()(corpus_fetch.fetch)
corpus.command()(corpus_orthologs.orthologs)
app.add_typer(corpus, name="corpus")
corpus.command()(corpus_build.build)
corpus.command()(corpus_info.info)
corpus.command()(corpus_build.pack)
corpus.command()(corpus_build.unpack)


def main() -> None:
    """Run a command. Bad input exits 2, and a service that cannot answer now exits 1."""
    # The last collection, as Python exits, would walk every object for nothing.
    atexit.register(gc.freeze)
    try:
        app()
    except GenekinError as error:
        fix = f" Try {error.advice.as_flag()}." if error.advice else ""
        note(f"Error: {error.cause}{fix}")
        sys.exit(1 if isinstance(error, BusyError | UnavailableError) else 2)
    except UnicodeEncodeError as error:
        note(f"Error: {error.object!a} is not UTF-8 text. Type it again, or give it in a file.")
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python must not flush to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        note(f"Error: {error.filename or 'a file'}: {error.strerror or error}.")
        sys.exit(2)
