"""The Kubernetes manifests, and the command that completes them for a corpus."""
