"""Every service wired into one process, and the bundled example."""
