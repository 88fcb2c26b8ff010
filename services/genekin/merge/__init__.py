"""The phylogenetic merge tree, the neighbour graph, and how far to trust a list."""
