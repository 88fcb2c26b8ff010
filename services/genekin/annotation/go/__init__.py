"""The Gene Ontology, a species' annotations, and enrichment."""
