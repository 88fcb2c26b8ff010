"""GO terms for a gene, from the annotations of genes like it."""
