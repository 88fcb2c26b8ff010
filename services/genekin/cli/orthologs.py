from genekin.cli import options
from genekin.cli.output import Output, note, note_query
from genekin.cli.sequences import SequenceFile, with_sequences


def orthologs(
    genes: options.Genes = None,
    genes_file: options.GenesFile = None,
    sequence: SequenceFile = None,
    column: options.Column = "",
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """List each gene's orthologs in every other species."""
    output = Output.of(format, out)
    with options.open_client(corpus, server) as kin:
        genes = with_sequences(kin, genes, sequence, species)
        names = options.read_genes(kin, genes, genes_file, species, column)
        response = kin.orthologs(names, species=species)
    note_query(response.query)
    if response.without_orthologs:
        note(f"No ortholog in any species: {', '.join(response.without_orthologs)}.")
    output.write(response)
