from genekin.cli import options
from genekin.cli.output import note
from genekin.client import Client


@options.with_groups
def orthologs(query: options.Query, common: options.Common) -> None:
    """List each gene's orthologs in every other species."""
    output = common.output()
    result = common.ask(Client.orthologs, genes=query)
    if result.without_orthologs:
        note(f"No ortholog in any species: {', '.join(result.without_orthologs)}.")
    output.write(result)
