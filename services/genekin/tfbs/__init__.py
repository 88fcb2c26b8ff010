"""Transcription factor binding sites: promoter scanning, motif enrichment and conservation."""
