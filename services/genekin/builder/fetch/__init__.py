"""Downloads a corpus' sources from their public providers, and lists them in a manifest."""
