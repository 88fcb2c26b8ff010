"""From a manifest to a corpus."""
