"""What is known about genes: GO enrichment, GO prediction and literature cohesion."""
