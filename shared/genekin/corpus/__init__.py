"""The corpus on disk: genes, names, studies, the species tree and each service's arrays."""
