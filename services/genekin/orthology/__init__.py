"""Names to genes, genes to their orthologs, and paralog families."""
