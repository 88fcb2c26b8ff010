"""The public API, and the pipelines that call the other services."""
