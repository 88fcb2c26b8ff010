"""The distributed system on loopback, with no containers: `make stack` and the cluster tests."""
