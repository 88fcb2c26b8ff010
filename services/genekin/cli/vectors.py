from genekin.cli import options
from genekin.client import Client
from genekin.client.results.record import PICTURE_FORMATS


@options.with_groups
def similarity(query: options.Query, common: options.Common) -> None:
    """Give a symmetric matrix of how alike the genes are in all the data.

    --out also writes a heatmap (.png, .svg, .pdf).
    """
    output = common.output(*PICTURE_FORMATS)
    output.write(common.ask(Client.similarity, genes=query))


@options.with_groups
def embedding(query: options.Query, common: options.Common) -> None:
    """Give each gene's vector from the data of all species, for your own models."""
    output = common.output()
    output.write(common.ask(Client.embedding, genes=query))
