from pathlib import Path

from genekin.base.errors import InputError
from genekin.cli import options
from genekin.cli.output import Output
from genekin.cli.search import SearchOptions, write_search


@options.with_groups
def report(asked: SearchOptions, common: options.Common) -> None:
    """Write a search and its analyses as one web page that opens offline.

    The default is --out report.html. With --format json, it gives the same parts as data.
    """
    as_page = common.format.lower() in ("", "html")
    output = Output.of(common.format, common.out or (Path("report.html") if as_page else None))
    if output.format not in ("html", "json"):
        raise InputError(
            "A report holds several tables, so it is html or json. Add --out report.html, or "
            "get one table from search, enrich, cohesion or motifs."
        )
    with common.open() as kin:
        arguments = asked.arguments(kin, common, top=100)
        if output.format == "html":
            write_search(kin.search(**arguments), output)
        else:
            output.write(kin.report(**arguments))
