"""The two engines, the `Solution` that is the interface to both, their tables, and their jobs."""
